#include "matrices/dense.h"

#include "matrices/batch.h"
#include "matrices/sparse.h"
#include "reference/exact.h"

#include <math.h>
#include <stdlib.h>

/* The manual allows a narrow type one copy of each operand in scalars, and a batch at least a panel of 8 columns. In a
 * batch on the CPU, each thread may have 8 of those. */
static void allow_workspace_for(test_case *t, const dense *x)
{
    const int64_t cols = t->type->scalars != t->type ? x->cols + 16 : is_batch(t) ? 8 : 0;
    const int copies = is_batch(t) && t->backend == PK_BACKEND_CPU ? 8 * threads_of(t) : 1;
    t->workspace_allowance += (double)(x->rows + 16) * (double)cols * (double)t->type->scalars->bytes * copies;
}

dense add_dense(test_case *t, const char *name, array_role role, int64_t rows, int64_t cols, pk_trans trans, option ld)
{
    dense x = {.rows = rows, .cols = cols, .conjugate = trans == PK_CONJ_TRANS};
    x.by_columns = (t->call.layout == PK_COL_MAJOR) == (trans == PK_NO_TRANS);
    x.ld = resolve_ld(t, ld, run_length(&x));
    if ((double)x.ld * (double)run_count(&x) > 0x1p50)
        fatal("a matrix is too large");
    if (is_batch(t))
        x.stride = resolve_stride(t, &x, role,
                                  ld == OPT_LDA    ? OPT_STRIDE_A
                                  : ld == OPT_LDB  ? OPT_STRIDE_B
                                  : ld == OPT_LDU  ? OPT_STRIDE_U
                                  : ld == OPT_LDVT ? OPT_STRIDE_VT
                                                   : OPT_STRIDE_C);
    x.storage = add_elements(t, name, role, plan_batch_array(t, dense_extent(&x), x.stride));
    allow_workspace_for(t, &x);
    return x;
}

dense transpose_of(dense x)
{
    const int64_t rows = x.rows;
    x.rows = x.cols;
    x.cols = rows;
    x.by_columns = !x.by_columns;
    x.triangle = -x.triangle;
    return x;
}

dense adjoint_of(dense x)
{
    x.conjugate = !x.conjugate;
    return transpose_of(x);
}

dense result_of(dense x)
{
    x.is_result = true;
    return x;
}

dense matrix_in_batch(const dense *x, int64_t index)
{
    dense one = *x;
    one.offset += index * x->stride;
    return one;
}

pk_wide dense_value(const test_case *t, const dense *x, int64_t i, int64_t j)
{
    const bool mirrors = x->mirror != UNMIRRORED && !is_stored(x, i, j);
    if (!mirrors && !is_stored(x, i, j))
        return pk_wide_make(i == j, 0);
    const char *const elements = x->is_result ? x->storage->after : x->storage->before;
    const int64_t at = mirrors ? dense_offset(x, j, i) : dense_offset(x, i, j);
    const bool conjugates = x->conjugate != (mirrors && x->mirror == HERMITIAN);
    const bool is_real = x->mirror == HERMITIAN && i == j;
    if (!t->type->is_complex || !(conjugates || is_real))
        return x->storage->type->get(elements, at);
    const pk_wide value = x->storage->type->get(elements, at);
    return (pk_wide){value.re, is_real ? (pk_wide_real){0} : pk_wide_negated(value.im)};
}

void set_element(const test_case *t, const dense *x, int64_t i, int64_t j, double re, double im)
{
    t->type->set(x->storage->before, dense_offset(x, i, j), pk_wide_make(re, im));
}

void fill_one_matrix(test_case *t, const dense *x, double scale)
{
    PARALLEL_IF_LARGE(x->rows * x->cols)
    for (int64_t run = 0; run < run_count(x); run++)
        for (int64_t at = 0; at < run_length(x); at++)
            if (is_stored(x, x->by_columns ? at : run, x->by_columns ? run : at))
                x->storage->type->set(x->storage->before, x->offset + at + run * x->ld,
                                      random_element(t, x->storage, x->offset + at + run * x->ld, scale));
}

void fill_random(test_case *t, const dense *x, double scale)
{
    for (int64_t index = 0; index < distinct_matrices(t, x); index++) {
        const dense one = matrix_in_batch(x, index);
        fill_one_matrix(t, &one, scale);
    }
}

int data_shift(const test_case *t, int margin)
{
    const int64_t kind = t->given.of[OPT_DATA].number;
    return kind == HUGE_VALUES   ? (int)pk_max(ilogb(greatest_power(t->type)) - margin - !is_roomy(t->type), 0)
           : kind == TINY_VALUES ? (int)pk_min(ilogb(least_power(t->type)) + margin, 0)
                                 : 0;
}

void fill_general(test_case *t, const dense *x)
{
    const int64_t kind = t->given.of[OPT_DATA].number;
    const int range = ilogb(greatest_power(t->type));
    const int shift = data_shift(t, kind == HUGE_VALUES ? 9 : 4 - ilogb(t->type->epsilon));
    if (is_batch(t))
        fill_one_matrix(t, x, 1);
    else
        fill_from_matrix(t, x, 1);
    for (int64_t j = 0; j < x->cols && kind != UNIFORM; j++) {
        for (int64_t i = 0; i < x->rows; i++) {
            const int graded = (int)(range * (j * 5 % 7 - 3) / 8 - range * i / x->rows / 2);
            const pk_wide value = kind == DEFICIENT && j == x->cols / 3       ? pk_wide_make(0, 0)
                                  : kind == DEFICIENT && j == x->cols / 2 + 1 ? dense_value(t, x, i, 0)
                                                                              : dense_value(t, x, i, j);
            t->type->set(x->storage->before, dense_offset(x, i, j), scaled(value, kind == SPREAD ? graded : shift));
        }
    }
    if (kind == HOLDING_NAN && t->type->has_nan && x->rows * x->cols > 0)
        set_element(t, x, x->rows / 2, x->cols / 3, NAN, 0);
}

dense begin_on_host(const test_case *t, int64_t rows, int64_t cols)
{
    dense x = {.storage = allocate(1, sizeof(array)),
               .rows = rows,
               .cols = cols,
               .by_columns = t->call.layout == PK_COL_MAJOR};
    x.ld = run_length(&x);
    char *const elements = allocate(rows * cols, t->type->bytes);
    *x.storage = (array){
        .name = "a matrix on the host", .type = t->type, .before = elements, .after = elements, .data = elements};
    PARALLEL_IF_LARGE(rows * cols)
    for (int64_t at = 0; at < rows * cols; at++)
        t->type->set(elements, at, pk_wide_make(0, 0));
    return x;
}

void end_on_host(dense x)
{
    free(x.storage->before);
    free(x.storage);
}

void copy_dense(const test_case *t, const dense *from, const dense *to)
{
    PARALLEL_IF_LARGE(to->rows * to->cols)
    for (int64_t j = 0; j < to->cols; j++)
        for (int64_t i = 0; i < to->rows; i++)
            if (is_stored(to, i, j))
                t->type->set(to->storage->before, dense_offset(to, i, j), dense_value(t, from, i, j));
}

dense block_of(dense x, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    x.offset = dense_offset(&x, row, col);
    x.rows = rows;
    x.cols = cols;
    return x;
}

void allow_panels_of(test_case *t, const dense *x)
{
    const double threads = t->backend == PK_BACKEND_CPU ? threads_of(t) : 1;
    const double bytes = (double)t->type->scalars->bytes;
    t->workspace_allowance += (32 * threads * (double)x->rows + 3072 * (double)x->cols) * bytes;
    if (is_batch(t)) /* whose chunks have two matrices or more; a narrow type copies all */
        t->workspace_allowance += (10 * threads + (t->type->scalars != t->type ? (double)t->call.batch.count : 0)) *
                                  (double)(x->rows + 16) * (double)(x->cols + 16) * bytes;
    t->bits_vary = t->backend == PK_BACKEND_CPU ? BY_THREADS : BY_NOTHING; /* the panels' width does */
}

void resolve_from_matrix(test_case *t, option rows, option cols)
{
    const int64_t largest = t->timing ? 512 : 200;
    const host_matrix *const matrix = is_batch(t) ? NULL : named_matrix(t);
    if (matrix) {
        resolve(t, rows, pk_min(matrix->rows, largest));
        resolve(t, cols, pk_min(matrix->cols, largest));
    }
}

void fill_from_matrix(test_case *t, const dense *x, double scale)
{
    const host_matrix *const matrix = is_batch(t) ? NULL : named_matrix(t);
    fill_random(t, x, matrix ? 0 : scale);
    /* Products must stay within the type's range. */
    const double largest = matrix ? largest_value(matrix) : 0;
    const int shift = largest > greatest_power(t->type) / 4096 && isfinite(largest) ? -ilogb(largest) : 0;
    for (int64_t i = 0; matrix && i < pk_min(x->rows, matrix->rows); i++) {
        for (int64_t entry = matrix->offsets[i]; entry < matrix->offsets[i + 1]; entry++) {
            const int64_t j = matrix->indices[entry];
            if (j < x->cols && is_stored(x, i, j))
                t->type->set(x->storage->before, dense_offset(x, i, j),
                             scaled(matrix_value(t, matrix, x->storage, entry), shift));
        }
    }
}

void add_result(test_case *t, pk_uplo uplo)
{
    dense_call *const c = &t->call;
    const bool is_read = !wide_is_zero(c->beta.value);
    c->c = add_dense(t, "C", is_read ? UPDATE : OUTPUT, c->m, c->n, PK_NO_TRANS, OPT_LDC);
    c->c.triangle = triangle_of(uplo);
    if (is_read)
        fill_random(t, &c->c, 1);
    t->calls_per_restore = is_read && !wide_is_one(c->beta.value) ? 16 : 0;
}

double data_scale(const test_case *t)
{
    return t->given.of[OPT_DATA].number == TINY_VALUES && t->type->is_floating
               ? fmax(0.125 / greatest_power(t->type), 16 * least_power(t->type))
               : 1;
}

void spoil_imaginary_diagonal(test_case *t, const dense *x)
{
    const bool spoils = x->mirror == HERMITIAN && t->type->is_complex && t->type->has_nan && !t->timing;
    for (int64_t i = 0; spoils && i < x->rows; i += 2) {
        pk_wide value = t->type->get(x->storage->before, dense_offset(x, i, i));
        value.im = (pk_wide_real){.hi = NAN};
        t->type->set(x->storage->before, dense_offset(x, i, i), value);
    }
}

double stored_bytes(const dense *x)
{
    const double elements = (double)x->rows * (double)x->cols;
    return (x->triangle ? (elements + (double)pk_min(x->rows, x->cols)) / 2 : elements) *
           (double)x->storage->type->bytes;
}

double product_flops(const test_case *t, int64_t m, int64_t n, int64_t k)
{
    return (t->type->is_complex ? 8.0 : 2.0) * (double)m * (double)n * (double)k;
}
