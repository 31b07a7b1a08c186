/* Sums of more ones than a float can count one by one. */
#include "routines/ztester.h"

enum { TERMS = 17 << 20 };
static const double SCALE = 0x1p-12; /* brings their sum into a half's range */

static void test_norms(test_case *t, const pk_z_t *ones)
{
    pk_z_scalar_t sum = pk_z_zero();
    EXPECT_OK(pk_zdotu(t->ctx, TERMS, ones, 1, ones, 1, &sum));
    EXPECT(pk_z_value(sum).re.hi == TERMS);
    for (int way = 0; PK_Z_HAS_NORM && way < 4; way++) {
        const bool is_row = way % 2;
        const bool by_columns = way / 2;
        pk_z_scalar_t norm = pk_z_zero();
        EXPECT_OK(pk_zlange(t->ctx, by_columns ? PK_COL_MAJOR : PK_ROW_MAJOR, is_row ? PK_INF_NORM : PK_ONE_NORM,
                            is_row ? 1 : TERMS, is_row ? TERMS : 1, ones, is_row == by_columns ? 1 : TERMS,
                            (pk_z_real_t *)&norm));
        EXPECT(pk_z_value(norm).re.hi == TERMS);
    }
}

/* The call is to leave the scaled sum in y. */
#define EXPECT_SUM(call) (pk_z_put(t, y, 0, 0), EXPECT_OK(call), EXPECT(pk_z_holds(t, y, TERMS * SCALE, 0)))

static void test_products(test_case *t, const pk_z_t *ones, pk_z_t *y)
{
    pk_context *const ctx = t->ctx;
    const pk_z_scalar_t alpha = pk_z_number(SCALE);
    const pk_z_scalar_t zero = pk_z_zero();
    EXPECT_SUM(pk_zgemv(ctx, PK_COL_MAJOR, PK_NO_TRANS, 2, TERMS, alpha, ones, 2, ones, 1, zero, y, 1));
    EXPECT_SUM(pk_zgemv(ctx, PK_COL_MAJOR, PK_TRANS, TERMS, 1, alpha, ones, TERMS, ones, 1, zero, y, 1));
    EXPECT_SUM(
        pk_zgemm(ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, 2, 1, TERMS, alpha, ones, 2, ones, TERMS, zero, y, 2));
    EXPECT_SUM(pk_zgemm_batch_strided(ctx, PK_COL_MAJOR, PK_TRANS, PK_NO_TRANS, 1, 1, TERMS, alpha, ones, TERMS, 0,
                                      ones, TERMS, 0, zero, y, 1, 1, 2));
    EXPECT_SUM(pk_zsyrk(ctx, PK_COL_MAJOR, PK_LOWER, PK_NO_TRANS, 1, TERMS, alpha, ones, 1, zero, y, 1));
}

/* All of the entries lie at (0, 0). */
static void test_sparse_products(test_case *t, pk_z_t *ones, pk_z_t *y)
{
    array *const integers = add_integers(t, "the structure", OUTPUT, TERMS + 1, sizeof(int32_t));
    int32_t *const zeros = integers->data;
    memset(integers->before, 0, integers->bytes);
    ((int32_t *)integers->before)[TERMS] = TERMS;
    if (!case_is_alive(t))
        return;
    EXPECT_OK(pk_upload(t->ctx, zeros, integers->before, integers->bytes));
    pk_zcsr csr = {.rows = 1, .cols = 1, .nnz = TERMS, .row_ptr = zeros + TERMS - 1, .col_ind = zeros, .values = ones};
    const pk_zell ell = {.rows = 1, .cols = 1, .width = TERMS, .col_ind = zeros, .values = ones};
    const pk_z_scalar_t alpha = pk_z_number(SCALE);
    pk_context_set_threads(t->ctx, 1);
    pk_context_set_deterministic(t->ctx, 0);
    EXPECT_SUM(pk_zcsrmv(t->ctx, PK_NO_TRANS, alpha, &csr, ones, pk_z_zero(), y));
    EXPECT_SUM(pk_zcsrmv(t->ctx, PK_TRANS, alpha, &csr, ones, pk_z_zero(), y));
    EXPECT_SUM(pk_zellmv(t->ctx, PK_NO_TRANS, alpha, &ell, ones, pk_z_zero(), y));
    pk_context_set_deterministic(t->ctx, 1);
    pk_context_set_threads(t->ctx, 0);
    if (PK_Z_IS_NARROW) /* the plain sum is out of its range */
        return;
    EXPECT_OK(pk_zcsr2dense(t->ctx, &csr, PK_COL_MAJOR, y, 1));
    EXPECT(pk_z_holds(t, y, TERMS, 0));
    EXPECT_OK(pk_zcsr_sum_duplicates(t->ctx, &csr));
    EXPECT(csr.nnz == 1 && pk_z_holds(t, ones, TERMS, 0));
}

static void test_long_sums(test_case *t)
{
    if (t->type->scalar_epsilon != 0x1p-23 || !PK_Z_HAS_TO_WIDE) {
        t->skipped = "the type does not compute in floats";
        return;
    }
    if (!has_room(t))
        return;
    pk_z_t *ones = NULL;
    pk_z_t *const y = add_elements(t, "the sums", OUTPUT, 2)->data;
    EXPECT_OK(pk_malloc(t->ctx, (void **)&ones, sizeof *ones * 2 * TERMS));
    pk_z_set_matrix(t, ones, TERMS, 2, 1, 1);
    test_norms(t, ones);
    for (int vendor = 0; vendor < 2; vendor++) {
        pk_context_set_vendor(t->ctx, vendor);
        test_products(t, ones, y);
    }
    test_sparse_products(t, ones, y);
    EXPECT_OK(pk_free(t->ctx, ones));
}

PK_Z_FLOATING_TEST("long sums", test_long_sums)
