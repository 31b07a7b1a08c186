/* The CPU's instructions for bfloat16 flush subnormal factors and sums to zero, which gemm must never let show. Each
 * case hides two terms among ordinary numbers, and their sum is exact in a float. */
#include "routines/ztester.h"

#include <stdlib.h>

enum { M = 131, N = 101, K = 601, LARGEST = M * K };

typedef struct {
    double a[2], b[2];
} two_terms;

static const two_terms cases[] = {
    {{0x1p-130, 0}, {0x1p100, 0}},                      /* a subnormal in A */
    {{0x1p100, 0}, {-0x1p-133, 0}},                     /* and in B */
    {{0x1p-70, 0x1p-71}, {0x1p-70, 0x1p-70}},           /* subnormal products */
    {{0x1.02p-57, -0x1.04p-57}, {0x1.02p-56, 0x1p-56}}, /* normal products that leave 2^-127 */
    {{0x1.02p-56, -0x1.04p-56}, {0x1.02p-56, 0x1p-56}}, /* or 2^-126, which the instructions may have */
};

static pk_z_t element_of(double x) { return pk_z_narrow(pk_z_number(x)); }

/* Row i of A and column j of B hold the terms at steps l and l - 1, and otherwise zeros. The rest is ones. */
static void test_case_at(test_case *t, pk_context *ctx, two_terms terms, bool transposes, const int64_t at[3])
{
    pk_z_t *const a = allocate(LARGEST, sizeof *a);
    pk_z_t *const b = allocate(LARGEST, sizeof *b);
    pk_z_scalar_t *const c = allocate(M * N, sizeof *c);
    const pk_z_t one = element_of(1);
    for (int64_t e = 0; e < LARGEST; e++)
        a[e] = b[e] = one;
    for (int64_t l = 0; l < K; l++) {
        const bool is_term = l == at[2] || l == at[2] - 1;
        a[transposes ? l + at[0] * K : at[0] + l * M] = element_of(is_term ? terms.a[at[2] - l] : 0);
        b[transposes ? at[1] + l * N : l + at[1] * K] = element_of(is_term ? terms.b[at[2] - l] : 0);
    }
    const pk_trans trans = transposes ? PK_TRANS : PK_NO_TRANS;
    EXPECT_OK(pk_zgemm_mixed(ctx, PK_COL_MAJOR, trans, trans, M, N, K, pk_z_one(), a, transposes ? K : M, b,
                             transposes ? N : K, pk_z_zero(), c, M));
    EXPECT(pk_z_value(c[at[0] + at[1] * M]).re.hi == terms.a[0] * terms.b[0] + terms.a[1] * terms.b[1]);
    EXPECT(pk_z_value(c[M / 2 + N / 2 * M]).re.hi == K);
    free(a);
    free(b);
    free(c);
}

static void test_subnormal_products(test_case *t)
{
    static const char *const instruction_sets[] = {"avx512bf16", "amx"};
    static const int64_t places[][3] = {{0, 0, 1}, {M - 1, N - 1, K - 1}, {70, 33, 512}};
    if (t->backend != PK_BACKEND_CPU) {
        t->skipped = "it is about the CPU's instructions";
        return;
    }
    for (int set = 0; set < COUNT_OF(instruction_sets); set++) {
        pk_context *ctx = NULL;
        EXPECT_OK(create_with("PK_ISA", instruction_sets[set], PK_BACKEND_CPU, &ctx));
        for (int variant = 0; ctx && variant < 4; variant++) {
            EXPECT_OK(pk_context_set_threads(ctx, variant % 2 ? 3 : 1));
            for (int i = 0; i < COUNT_OF(cases) * COUNT_OF(places); i++)
                test_case_at(t, ctx, cases[i % COUNT_OF(cases)], variant / 2, places[i / COUNT_OF(cases)]);
        }
        pk_context_destroy(ctx);
    }
}

static bool is_bfloat16(const element_type *type) { return type == &pk_z_type && PK_Z_GPU_BLAS == 'b'; }

RUNTIME_TEST_IF(is_bfloat16, "products with subnormal factors and sums", test_subnormal_products)
