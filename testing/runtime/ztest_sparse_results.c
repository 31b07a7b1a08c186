/* The corners of sparse products and sums, and dense Matrix Market files. */
#include "routines/ztester.h"

#include "matrices/sparse_input.h"

static void *integers(test_case *t, int64_t count, int64_t first, int64_t step)
{
    array *const x = add_integers(t, "a structure", INPUT, count, sizeof(int64_t));
    for (int64_t i = 0; i < count; i++)
        ((int64_t *)x->before)[i] = first + i * step;
    upload_array(t, x);
    return x->data;
}

static pk_z_t *ones(test_case *t, int64_t count)
{
    array *const x = add_elements(t, "the values", INPUT, count);
    for (int64_t i = 0; i < count; i++)
        ((pk_z_t *)x->before)[i] = pk_z_narrow(pk_z_one());
    upload_array(t, x);
    return x->data;
}

/* The count is the same work in every type. */
static bool is_first_type(const element_type *type) { return pk_z_is_this_type(type) && type == registry[0]->type; }

/* A column of ones times a row of them. */
static void test_huge_count(test_case *t)
{
    enum { N = 46341 };
    pk_z_t *const values = ones(t, N);
    void *const counting = integers(t, N + 1, 0, 1);
    const pk_zcsr column = {N, 1, N, PK_INDEX_64, 0, PK_CANONICAL, counting, integers(t, N, 0, 0), values};
    const pk_zcsr row = {1, N, N, PK_INDEX_64, 0, PK_CANONICAL, integers(t, 2, 0, N), counting, values};
    pk_zcsr out = {.rows = N, .cols = N, .row_ptr = integers(t, N + 1, 0, 0)};
    EXPECT_STATUS(pk_zspgemm_count(t->ctx, &column, &row, &out), PK_INVALID_SIZE);
    expect_message(t, t->ctx, "the 2147488281 entries do not fit 32-bit offsets");
    out.index = PK_INDEX_64_32;
    EXPECT_OK(pk_zspgemm_count(t->ctx, &column, &row, &out));
    EXPECT(out.nnz == (int64_t)N * N);
    expect_on_device(t, (int64_t *)out.row_ptr + N, &out.nnz, sizeof out.nnz);
}

static pk_status waited(test_case *t, pk_status status) { return status != PK_SUCCESS ? status : pk_sync(t->ctx); }

/* B's one row has three entries among 2^50 columns. */
static void test_hypersparse(test_case *t)
{
    const int64_t apart = INT64_C(1) << 48;
    const int64_t columns[] = {5, 5 + apart, 5 + 2 * apart};
    const pk_zcsr a = {1, 1, 1, PK_INDEX_64, 0, PK_CANONICAL, integers(t, 2, 0, 1), integers(t, 1, 0, 0), ones(t, 3)};
    pk_zcsr b = {1,       4 * apart, 3, PK_INDEX_64, 0, PK_CANONICAL, integers(t, 2, 0, 3), integers(t, 3, 5, apart),
                 a.values};
    pk_zcsr out = {1,
                   b.cols,
                   0,
                   PK_INDEX_64,
                   0,
                   0,
                   integers(t, 2, 0, 0),
                   integers(t, 3, 0, 0),
                   add_elements(t, "the result", OUTPUT, 3)->data};
    const pk_z_t one = pk_z_narrow(pk_z_one());
    EXPECT_OK(pk_zspgemm_count(t->ctx, &a, &b, &out));
    EXPECT_OK(pk_zspgemm(t->ctx, &a, &b, &out));
    expect_on_device(t, out.col_ind, columns, sizeof columns);
    expect_elements(t, out.values + 2, &one, 1);

    b.col_ind = integers(t, 3, 5, apart + 1);
    EXPECT_STATUS(waited(t, pk_zspgemm_update(t->ctx, &a, &b, &out)), PK_INVALID_STRUCTURE);
    expect_message(t, t->ctx, "out lacks an entry of the result in row 0");
    out.nnz = 1;
    out.row_ptr = a.row_ptr;
    EXPECT_STATUS(waited(t, pk_zspgemm(t->ctx, &a, &b, &out)), PK_INVALID_STRUCTURE);
    expect_message(t, t->ctx, "does not fit the entries of row 0");
}

/* One row of ones, in so many columns from the first, a step apart. */
static pk_zcsr row_of_ones(test_case *t, int64_t count, int64_t first, int64_t step)
{
    return (pk_zcsr){.rows = 1,
                     .cols = 9,
                     .nnz = count,
                     .index = PK_INDEX_64,
                     .flags = PK_CANONICAL,
                     .row_ptr = integers(t, 2, 0, count),
                     .col_ind = integers(t, count, first, step),
                     .values = ones(t, count)};
}

static void test_sums(test_case *t)
{
    const pk_z_scalar_t one = pk_z_one();
    const pk_zcsr a = row_of_ones(t, 2, 0, 2);
    const pk_zcsr b = row_of_ones(t, 2, 2, 1);
    const pk_z_t sums[] = {pk_z_narrow(one), pk_z_narrow(pk_z_zero()), pk_z_narrow(pk_z_add(one, one)),
                           pk_z_narrow(one)};
    pk_zcsr out = row_of_ones(t, 4, 0, 1);
    EXPECT_OK(pk_zspgeam_update(t->ctx, one, &a, one, &b, &out));
    expect_elements(t, out.values, sums, 4);

    pk_zcsr shorter = out;
    shorter.row_ptr = integers(t, 2, 0, shorter.nnz = 3);
    for (int first = 0; first < 2; first++) { /* it lacks an entry of B, and then one of A */
        shorter.col_ind = (int64_t *)out.col_ind + first;
        EXPECT_STATUS(waited(t, pk_zspgeam_update(t->ctx, one, &a, one, &b, &shorter)), PK_INVALID_STRUCTURE);
        expect_message(t, t->ctx, "out lacks an entry of the result in row 0");
    }
    for (int count = 2; count <= 4; count += 2) {
        out.row_ptr = integers(t, 2, 0, out.nnz = count);
        EXPECT_STATUS(waited(t, pk_zspgeam(t->ctx, one, &a, one, &b, &out)), PK_INVALID_STRUCTURE);
        expect_message(t, t->ctx, "does not fit the entries of row 0");
    }
}

static void test_broken_sums(test_case *t)
{
    const pk_z_scalar_t one = pk_z_one();
    const pk_zcsr a = row_of_ones(t, 2, 0, 2);
    pk_zcsr out = row_of_ones(t, 4, 0, 1);
    const pk_zcsr broken[] = {row_of_ones(t, 3, 4, 0), row_of_ones(t, 3, 7, 1)};
    for (int i = 0; i < 4; i++) {
        EXPECT_STATUS(pk_zspgeam_count(t->ctx, i % 2 ? &a : broken + i / 2, i % 2 ? broken + i / 2 : &a, &out),
                      PK_INVALID_STRUCTURE);
        expect_message(t, t->ctx, i < 2 ? "entry 1 (from 0) is out of order" : "an index outside the matrix, in row 0");
    }
    expect_on_device(t, out.row_ptr, (int64_t[]){0, 4}, 2 * sizeof(int64_t));

    out.nnz = 5; /* more than its arrays hold */
    EXPECT_STATUS(waited(t, pk_zspgeam_update(t->ctx, one, &a, one, &a, &out)), PK_INVALID_STRUCTURE);
    expect_message(t, t->ctx, "row_ptr is broken at row 0");
}

static bool has_files(const element_type *type)
{
    return pk_z_is_this_floating_type(type) && type->can_read && type->can_write;
}

static void test_dense_files(test_case *t)
{
    char path[PATH_BYTES];
    FILE *const file = temporary_file(path);
    fputs("%%MatrixMarket matrix array real symmetric\r\n2 2\r\n1\r\n-2\r\n0.5", file);
    fclose(file);
    array *const given = add_elements(t, "the matrix", INPUT, 8);
    pk_z_t *const back = add_elements(t, "what is read", OUTPUT, 6)->data;
    pk_file_header header = {0};
    EXPECT_OK(pk_zdense_read(t->ctx, path, PK_COL_MAJOR, 2, 2, back, 3));
    EXPECT(pk_z_holds(t, back + 1, -2, 0) && pk_z_holds(t, back + 3, -2, 0) && pk_z_holds(t, back + 4, 0.5, 0));
    EXPECT_STATUS(pk_zdense_read(t->ctx, path, PK_COL_MAJOR, 4, 1, back, 4), PK_FILE_ERROR);
    expect_message(t, t->ctx, ":2: the matrix is 2 x 2, but must be 4 x 1");

    for (int i = 0; i < 8; i++)
        t->type->set(given->before, i, i == 1 ? pk_wide_make(-0.0, 0) : random_element(t, given, i, 1));
    upload_array(t, given);
    EXPECT_OK(pk_zdense_write(t->ctx, path, PK_ROW_MAJOR, 2, 3, given->data, 4));
    EXPECT_OK(pk_read_file_header(t->ctx, path, &header));
    EXPECT(header.rows == 2 && header.cols == 3 && header.is_complex == PK_Z_IS_COMPLEX);
    EXPECT_OK(pk_zdense_read(t->ctx, path, PK_ROW_MAJOR, 2, 3, back, 3));
    expect_elements(t, back, given->before, 3);
    expect_elements(t, back + 3, (const pk_z_t *)given->before + 4, 3);
    EXPECT_OK(pk_zdense_write(t->ctx, path, PK_COL_MAJOR, 0, 3, NULL, 0));
    EXPECT_OK(pk_zdense_read(t->ctx, path, PK_COL_MAJOR, 0, 3, NULL, 0));
    remove(path);
}

RUNTIME_TEST_IF(is_first_type, "a product with more than 2^31 entries", test_huge_count)
PK_Z_RUNTIME_TEST("a product with far more columns than entries", test_hypersparse)
PK_Z_RUNTIME_TEST("sums whose patterns do not fit", test_sums)
PK_Z_RUNTIME_TEST("sums of broken matrices", test_broken_sums)
RUNTIME_TEST_IF(has_files, "dense files", test_dense_files)
