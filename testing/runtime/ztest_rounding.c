/* A narrow type rounds each result once. In these cases, a partial result that was rounded would overflow a half, or
 * lose what the answer needs. The orders are larger than every back end's block sizes. */
#include "routines/ztester.h"

static int64_t order_for(const test_case *t) { return t->backend == PK_BACKEND_CPU ? 601 : 4201; }

static void test_solves(test_case *t, pk_z_t *a, pk_z_t *b, int64_t n)
{
    pk_z_set_matrix(t, a, n, n, 0, 100);
    pk_z_set_matrix(t, b, n, 1, 1000, 1000);
    EXPECT_OK(pk_ztrsm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, n, 1, pk_z_number(100), a, n,
                       b, n));
    EXPECT(pk_z_holds(t, b, 1000, 0) && pk_z_holds(t, b + n - 1, 1000, 0));

    /* The first unknown is a third, and the last 3 x - 1 as a multiple of the type's epsilon. */
    pk_z_set_matrix(t, a, n, n, 0, 3);
    pk_z_put(t, a + n - 1, -3, 0);
    pk_z_put(t, a + n * n - 1, t->type->epsilon, 0);
    pk_z_set_matrix(t, b, n, 1, -1, 1);
    EXPECT_OK(
        pk_ztrsm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, n, 1, pk_z_one(), a, n, b, n));
    EXPECT(fabs(pk_z_get(t, b + n - 1).re.hi) < 0x1p-8);

    /* With L = (3, 0; 1, 1), the first solve gives 1/3 and 17/48, and the second takes a third of their difference. */
    pk_z_set_matrix(t, a, 2, 2, 1, 3);
    pk_z_put(t, a + 3, 1, 0);
    pk_z_put(t, b, 1, 0);
    pk_z_put(t, b + 1, 0.6875, 0);
    EXPECT_OK(pk_zpotrs(t->ctx, PK_COL_MAJOR, PK_LOWER, 2, 1, a, 2, b, 2));
    EXPECT(fabs(144 * pk_z_get(t, b).re.hi + 1) < t->type->epsilon);
}

static void test_products(test_case *t, pk_z_t *a, pk_z_t *b, int64_t n)
{
    /* The last row is (-100, 0, ..., 0, 100). */
    pk_z_t *const c = b + n;
    pk_z_set_matrix(t, a, n, n, 0, 100);
    pk_z_put(t, a + n - 1, -100, 0);
    pk_z_set_matrix(t, b, n, 1, 1000, 1000);
    EXPECT_OK(pk_zsymm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, n, 1, pk_z_one(), a, n, b, n, pk_z_zero(), c, n));
    EXPECT(pk_z_holds(t, c, 0, 0) && pk_z_holds(t, c + n - 1, 0, 0));
    EXPECT_OK(
        pk_ztrmm(t->ctx, PK_COL_MAJOR, PK_LEFT, PK_LOWER, PK_NO_TRANS, PK_NON_UNIT, n, 1, pk_z_one(), a, n, b, n));
    EXPECT(pk_z_holds(t, b + n - 1, 0, 0));

    /* Off the diagonal, the two products cancel. */
    pk_z_set_matrix(t, a, 2, 1, 100, 100);
    pk_z_set_matrix(t, b, 2, 1, -1000, 1000);
    pk_z_set_matrix(t, c, 2, 2, 3, 3);
    EXPECT_OK(pk_zsyr2k(t->ctx, PK_COL_MAJOR, PK_LOWER, PK_NO_TRANS, 2, 1, pk_z_one(), a, 2, b, 2, pk_z_one(), c, 2));
    EXPECT(pk_z_holds(t, c + 1, 3, 0));
}

/* With a11 = 3 and an1 = 1, the last pivot is ann - 1/3: less than what rounding ln1 would change it by. */
static void test_cholesky(test_case *t, pk_z_t *a, pk_z_t *b, int64_t n)
{
    const double third = rounded_to(t->type, pk_wide_make(1.0 / 3 + t->type->epsilon / 8, 0)).re.hi;
    const double pivot = third - 1.0 / 3;
    int32_t info = -1;
    pk_z_set_matrix(t, a, n, n, 0, 3);
    pk_z_put(t, a + n - 1, 1, 0);
    pk_z_put(t, a + n * n - 1, third, 0);
    pk_z_set_matrix(t, b, n, 1, 0, 0);
    pk_z_put(t, b + n - 1, 1, 0);
    EXPECT_OK(pk_zposv(t->ctx, PK_COL_MAJOR, PK_LOWER, n, 1, a, n, b, n, &info));
    EXPECT(fabs(pk_z_get(t, a + n * n - 1).re.hi / sqrt(pivot) - 1) < t->type->epsilon);
    EXPECT(fabs(pk_z_get(t, b + n - 1).re.hi * pivot - 1) < t->type->epsilon);
}

/* 1000 ones at (0, 1), mixed with as many at (0, 0); and one at (1, 1). */
static void test_duplicates(test_case *t, pk_z_t *values, pk_z_t *dense)
{
    enum { ENTRIES = 2001 };
    array *const integers = add_integers(t, "the structure", OUTPUT, ENTRIES + 3, sizeof(int32_t));
    int32_t *const host = (int32_t *)integers->before;
    for (int i = 0; i < ENTRIES; i++)
        host[3 + i] = 1 - i % 2;
    memcpy(host, (int32_t[]){0, ENTRIES - 1, ENTRIES}, 3 * sizeof *host);
    EXPECT_OK(pk_upload(t->ctx, integers->data, host, integers->bytes));
    pk_z_set_matrix(t, values, ENTRIES, 1, 1, 1);
    const pk_zcsr a = {.rows = 2,
                       .cols = 2,
                       .nnz = ENTRIES,
                       .row_ptr = integers->data,
                       .col_ind = (int32_t *)integers->data + 3,
                       .values = values};
    EXPECT_OK(pk_zcsr2dense(t->ctx, &a, PK_ROW_MAJOR, dense, 2));
    EXPECT(pk_z_holds(t, dense, 1000, 0) && pk_z_holds(t, dense + 1, 1000, 0));
    EXPECT(pk_z_holds(t, dense + 2, 0, 0) && pk_z_holds(t, dense + 3, 1, 0));
}

static void test_rounding(test_case *t)
{
    if (!PK_Z_IS_NARROW || !PK_Z_HAS_CHOLESKY || t->type->epsilon > 0x1p-7 || t->type->epsilon < 0x1p-10) {
        t->skipped = "the type is not as narrow as half or bfloat16";
        return;
    }
    const int64_t n = order_for(t);
    pk_z_t *const a = add_elements(t, "A", OUTPUT, n * n)->data;
    pk_z_t *const b = add_elements(t, "B and C", OUTPUT, 2 * n)->data;
    for (int vendor = 0; vendor < 2; vendor++) {
        pk_context_set_vendor(t->ctx, vendor);
        test_solves(t, a, b, n);
        test_products(t, a, b, n);
        test_cholesky(t, a, b, n);
    }
    test_duplicates(t, a, b);
    //% if "make" in type.defined and type.gpu_blas
#if PK_Z_IS_NARROW
    const pk_z_t made = pk_z_make(1 + PK_Z_EPSILON / 2 + 0x1p-40); /* a float would hold only the tie */
    EXPECT(t->type->get(&made, 0).re.hi == 1 + PK_Z_EPSILON);
#endif
    //% endif
}

PK_Z_FLOATING_TEST("one rounding of each result", test_rounding)
