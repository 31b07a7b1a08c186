/* Offsets past 2^31: 2 x 2 matrices whose columns lie that far apart, in memory that is hardly touched. */
#include "routines/ztester.h"

#include <sys/mman.h>

static const int64_t LD = (INT64_C(1) << 31) + 16;

/* Where each matrix starts; all four share the two columns. */
enum { A = 0, B = 2, C = 4, D = 6, HEIGHT = 8 };

static void put(test_case *t, pk_z_t *at, int64_t ld, const int *values)
{
    for (int i = 0; i < 4; i++) {
        pk_z_t element;
        t->type->set(&element, 0, pk_wide_make(values[i], 0));
        EXPECT_OK(pk_upload(t->ctx, at + i % 2 + i / 2 * ld, &element, sizeof element));
    }
}

static void expect_matrix(test_case *t, const pk_z_t *at, const int *values)
{
    for (int i = 0; i < 4; i++) {
        pk_z_t element;
        EXPECT_OK(pk_download(t->ctx, &element, at + i % 2 + i / 2 * LD, sizeof element));
        EXPECT(t->type->get(&element, 0).re.hi == values[i]);
    }
}

static void test_products(test_case *t, pk_z_t *x)
{
    const pk_z_scalar_t one = pk_z_one();
    put(t, x + A, LD, (int[]){1, 2, 3, 4});
    put(t, x + B, LD, (int[]){5, 6, 7, 8});
    EXPECT_OK(pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_TRANS, 2, 2, 2, one, x + A, LD, x + B, LD, pk_z_zero(),
                       x + C, LD));
    expect_matrix(t, x + C, (int[]){26, 38, 30, 44});
    EXPECT_OK(pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_TRANS, 2, 2, 0, one, NULL, 2, NULL, 2, pk_z_neg(one),
                       x + C, LD));
    expect_matrix(t, x + C, (int[]){-26, -38, -30, -44});
    EXPECT_OK(
        pk_ztrmm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_UPPER, PK_NO_TRANS, PK_NON_UNIT, 2, 2, one, x + A, LD, x + B, LD));
    expect_matrix(t, x + B, (int[]){23, 24, 31, 32});
}

static void test_symmetric(test_case *t, pk_z_t *x)
{
    const pk_z_scalar_t one = pk_z_one();
    const pk_z_scalar_t zero = pk_z_zero();
    put(t, x + A, LD, (int[]){1, 2, 3, 5});
    put(t, x + B, LD, (int[]){5, 6, 7, 8});
    EXPECT_OK(pk_zsymm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, 2, 2, one, x + A, LD, x + B, LD, zero, x + C, LD));
    expect_matrix(t, x + C, (int[]){17, 40, 23, 54});
    EXPECT_OK(pk_zsyrk(t->ctx, PK_COL_MAJOR, PK_UPPER, PK_NO_TRANS, 2, 2, one, x + A, LD, one, x + C, LD));
    expect_matrix(t, x + C, (int[]){27, 40, 40, 83});
    if (!PK_Z_HAS_CHOLESKY)
        return;
    int32_t info = 0;
    EXPECT_OK(pk_zposv(t->ctx, PK_COL_MAJOR, PK_LOWER, 2, 2, x + A, LD, x + B, LD, &info));
    expect_matrix(t, x + B, (int[]){13, -4, 19, -6});
}

static void test_elementwise(test_case *t, pk_z_t *x)
{
    const pk_z_scalar_t one = pk_z_one();
    put(t, x + A, LD, (int[]){1, 2, 3, 4});
    EXPECT_OK(pk_zlaset(t->ctx, PK_COL_MAJOR, PK_FULL, 2, 2, one, pk_z_neg(one), x + B, LD));
    EXPECT_OK(pk_zgeam(t->ctx, PK_COL_MAJOR, PK_TRANS, PK_NO_TRANS, 2, 2, one, x + A, LD, one, x + B, LD, x + C, LD));
    expect_matrix(t, x + C, (int[]){0, 4, 3, 3});
    EXPECT_OK(pk_zgemv(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, 2, 2, one, x + A, LD, x + B, LD, one, x + C, LD));
    expect_matrix(t, x + C, (int[]){2, 4, 5, 3});
    if (!PK_Z_HAS_NORM)
        return;
    pk_z_scalar_t norm = pk_z_zero();
    EXPECT_OK(pk_zlange(t->ctx, PK_COL_MAJOR, PK_ONE_NORM, 2, 2, x + A, LD, (pk_z_real_t *)&norm));
    EXPECT(pk_z_value(norm).re.hi == 7);
}

/* With `far`, one matrix has its columns far apart. Otherwise two matrices of one column each are far apart. */
static void test_batches(test_case *t, pk_z_t *x, bool far)
{
    const pk_z_scalar_t one = pk_z_one();
    const int64_t n = far ? 2 : 1;
    const int64_t count = far ? 1 : 2;
    put(t, x + A, LD, (int[]){1, 2, 3, 4});
    put(t, x + B, LD, (int[]){5, 6, 7, 8});
    EXPECT_OK(pk_zgemm_batch_strided(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 2, n, n, one, x + A, LD, LD, x + B,
                                     LD, LD, pk_z_zero(), x + C, LD, LD, count));
    expect_matrix(t, x + C, far ? (int[]){23, 34, 31, 46} : (int[]){5, 10, 21, 28});
    EXPECT_OK(pk_ztrmm_batch_strided(t->ctx, PK_COL_MAJOR, PK_RIGHT, PK_UPPER, PK_NO_TRANS, PK_NON_UNIT, 2, n, one,
                                     x + A, LD, LD, x + B, LD, LD, count));
    expect_matrix(t, x + B, far ? (int[]){5, 6, 43, 50} : (int[]){5, 6, 21, 24});
    if (!PK_Z_HAS_CHOLESKY)
        return;
    int32_t *const integers = add_integers(t, "the pivots and info", OUTPUT, 4, sizeof *integers)->data;
    put(t, x + A, LD, (int[]){1, 1, 4, 5});
    EXPECT_OK(pk_zpotrf_batch_strided(t->ctx, PK_COL_MAJOR, PK_LOWER, n, x + A, LD, LD, integers, count));
    expect_matrix(t, x + A, far ? (int[]){1, 1, 4, 2} : (int[]){1, 1, 2, 5});
    put(t, x + A, LD, (int[]){0, 2, 3, -3});
    EXPECT_OK(pk_zgetrf_batch_strided(t->ctx, PK_COL_MAJOR, 2, n, x + A, LD, LD, integers, n, integers + 2, count));
    expect_matrix(t, x + A, far ? (int[]){2, 0, -3, 3} : (int[]){2, 0, 3, -1});
}

static void test_csr2dense(test_case *t, pk_z_t *x)
{
    static const int32_t structure[] = {0, 1, 3, /* indices */ 1, 0, 1};
    int32_t *const integers = add_integers(t, "the structure", OUTPUT, COUNT_OF(structure), sizeof *structure)->data;
    EXPECT_OK(pk_upload(t->ctx, integers, structure, sizeof structure));
    put(t, x + HEIGHT, 2, (int[]){1, 2, 3, 0});
    for (unsigned flags = 0; flags <= PK_CANONICAL; flags++) {
        const pk_zcsr a = {.rows = 2,
                           .cols = 2,
                           .nnz = 3,
                           .flags = flags,
                           .row_ptr = integers,
                           .col_ind = integers + 3,
                           .values = x + HEIGHT};
        EXPECT_OK(pk_zcsr2dense(t->ctx, &a, PK_COL_MAJOR, x + D, LD));
        expect_matrix(t, x + D, (int[]){0, 2, 1, 3});
        EXPECT_OK(pk_zcsr2dense(t->ctx, &a, PK_ROW_MAJOR, x + D, LD));
        expect_matrix(t, x + D, (int[]){0, 1, 2, 3});
    }
}

static void test_huge_offsets(test_case *t)
{
    const size_t bytes = (LD + HEIGHT) * sizeof(pk_z_t);
    void *memory = NULL;
    if (!has_room(t))
        return;
    if (t->backend == PK_BACKEND_CPU)
        memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    else
        pk_malloc(t->ctx, &memory, bytes);
    if (!memory || memory == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr)
        t->skipped = "no room for an array of 2^31 elements";
        return;
    }
    pk_context_set_vendor(t->ctx, 1);
    test_products(t, memory);
    test_symmetric(t, memory);
    test_elementwise(t, memory);
    test_batches(t, memory, true);
    test_batches(t, memory, false);
    test_csr2dense(t, memory);
    if (t->backend == PK_BACKEND_CPU)
        munmap(memory, bytes);
    else
        pk_free(t->ctx, memory);
}

PK_Z_FLOATING_TEST("offsets past 2^31", test_huge_offsets)
