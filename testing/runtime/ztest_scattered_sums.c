/* The sums of a transposed sparse product, which a GPU makes in fixed point: each has a scale of its own. */
#include "routines/ztester.h"

enum { REPEATS = 256, MOST_ENTRIES = 4 * REPEATS };

/* The terms of one element of y. */
typedef struct {
    int repeats;
    double first, later, sum;
} column;

/* A is one row, with duplicates. Its other columns are empty. */
static void expect_sums(test_case *t, const column *columns, int count, int64_t width)
{
    array *const indices = add_integers(t, "the structure", OUTPUT, 2 + MOST_ENTRIES, sizeof(int32_t));
    array *const values = add_elements(t, "the values", OUTPUT, MOST_ENTRIES);
    pk_z_t *const x = add_elements(t, "x and y", OUTPUT, 1 + width)->data;
    int32_t *const integers = (int32_t *)indices->before;
    int32_t nnz = 0;
    for (int j = 0; j < count; j++) {
        for (int i = 0; i < columns[j].repeats; i++, nnz++) {
            integers[2 + nnz] = j;
            t->type->set(values->before, nnz, pk_wide_make(i == 0 ? columns[j].first : columns[j].later, 0));
        }
    }
    integers[0] = 0;
    integers[1] = nnz;
    EXPECT_OK(pk_upload(t->ctx, indices->data, integers, indices->bytes));
    EXPECT_OK(pk_upload(t->ctx, values->data, values->before, values->bytes));
    pk_z_put(t, x, 1, 0);
    const pk_zcsr a = {.rows = 1,
                       .cols = width,
                       .nnz = nnz,
                       .row_ptr = indices->data,
                       .col_ind = (int32_t *)indices->data + 2,
                       .values = values->data};
    EXPECT_OK(pk_zcsrmv(t->ctx, PK_TRANS, pk_z_one(), &a, x, pk_z_zero(), x + 1));
    for (int j = 0; j < count; j++)
        EXPECT(isnan(columns[j].sum) ? isnan(pk_z_get(t, x + 1 + j).re.hi)
                                     : pk_z_holds(t, x + 1 + j, columns[j].sum, 0));
    EXPECT(pk_z_holds(t, x + width, 0, 0));
}

static void test_scattered_sums(test_case *t)
{
    if (PK_Z_GPU_BLAS == 0) {
        t->skipped = "a GPU transposes the matrix in this type";
        return;
    }
    const double huge = greatest_power(t->type);
    const double tiny = least_power(t->type);
    const double epsilon = t->type->epsilon;
    const column finite[] = {
        {REPEATS, 1.5, 1.5, 1.5 * REPEATS}, /* the word wraps around */
        {REPEATS, -1.5, -1.5, -1.5 * REPEATS}, {2, huge, huge / 2, 1.5 * huge}, {3, tiny, 2 * tiny, 5 * tiny},
        {2, 1, epsilon, 1 + epsilon},          {2, 1 + epsilon, -1, epsilon},   {2, 0, 0, 0},
    };
    const column infinite[] = {
        {3, INFINITY, -1, INFINITY},
        {3, 1, -INFINITY, -INFINITY},
        {2, INFINITY, -INFINITY, NAN},
        {2, INFINITY, NAN, NAN},
        {2, 1, 2, 3},
    };
    expect_sums(t, finite, COUNT_OF(finite), 1 + COUNT_OF(finite));
    expect_sums(t, finite, COUNT_OF(finite), (int64_t)8 * MOST_ENTRIES); /* few sums have terms */
    if (!PK_Z_IS_COMPLEX)
        expect_sums(t, infinite, COUNT_OF(infinite), 1 + COUNT_OF(infinite));
}

PK_Z_FLOATING_TEST("scattered sums", test_scattered_sums)
