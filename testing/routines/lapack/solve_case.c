#include "routines/lapack/solve_case.h"

#include "harness/random.h"
#include "reference/algebra.h"

#include <complex.h>
#include <stdlib.h>

/* The elements have so few bits that the product of the two triangles is exact in a double. */
void fill_factors(test_case *t, const dense *a, bool is_cholesky)
{
    const int64_t n = a->rows;
    const double unit = ldexp(1, -6 - pk_log2_up(n + 1) / 2);
    for (int64_t index = 0; index < distinct_matrices(t, a); index++) {
        const dense one = matrix_in_batch(a, index);
        for (int64_t at = 0; at < n * n; at++) {
            const int64_t i = at % n;
            const int64_t j = at / n;
            const pk_wide drawn = random_element(t, one.storage, dense_offset(&one, i, j), i == j ? 16 : 32);
            const pk_wide value =
                i != j ? pk_wide_make(rint(drawn.re.hi) * unit, rint(drawn.im.hi) * unit)
                       : pk_wide_make(1.25 + rint(drawn.re.hi) / 64, is_cholesky ? 0 : rint(drawn.im.hi) / 64);
            if (is_stored(&one, i, j))
                t->type->set(one.storage->before, dense_offset(&one, i, j), value);
        }
    }
}

void prepare_solve(test_case *t, pk_uplo uplo)
{
    dense_call *const c = begin_call(t);
    c->uplo = uplo;
    c->m = resolve_size(t, OPT_N);
    c->n = t->timing || draw_below(t, OPT_K, 3) == 0 ? resolve(t, OPT_NRHS, 1) : resolve_size(t, OPT_NRHS);
    resolve_count(t, c->m * pk_max(c->m, c->n));
    c->a = add_dense(t, "A", INPUT, c->m, c->m, PK_NO_TRANS, OPT_LDA);
    c->a.triangle = triangle_of(uplo);
    c->b = add_dense(t, "B", UPDATE, c->m, c->n, PK_NO_TRANS, OPT_LDB);
    fill_factors(t, &c->a, uplo != PK_FULL);
    fill_random(t, &c->b, 1);
    t->bytes = (stored_bytes(&c->a) + 2 * stored_bytes(&c->b)) * (double)c->batch.count;
    t->calls_per_restore = 4;
    allow_bits_to_vary_with_threads(t);
}

void add_random_pivots(test_case *t, int64_t order)
{
    dense_call *const c = &t->call;
    const int64_t gap = t->timing ? 0 : draw_below(t, OPT_STRIDE_IPIV, 3);
    c->stride_ipiv = is_batch(t) ? resolve(t, OPT_STRIDE_IPIV, c->a.stride == 0 ? 0 : order + gap) : 0;
    c->pivots = add_batch_integers(t, "ipiv", INPUT, order, c->stride_ipiv);
    int32_t *const pivots = (int32_t *)c->pivots->before;
    for (int64_t index = 0; index < c->batch.on_host; index++)
        for (int64_t j = 0, at = index * c->stride_ipiv; j < order; j++, at++)
            pivots[at] = (int32_t)(j + 1 + random_below(t->draws, at, order - j));
}

dense unit_lower_of(dense x)
{
    x.cols = pk_min(x.rows, x.cols);
    x.triangle = -1;
    x.unit = true;
    return x;
}

dense upper_of(dense x)
{
    x.rows = pk_min(x.rows, x.cols);
    x.triangle = 1;
    return x;
}

double largest_of(const test_case *t, const dense *x)
{
    const int64_t step = 1 + x->rows * x->cols / (1 << 22); /* a sample of a large one is enough for a bound */
    double largest = 0;
    for (int64_t j = x->cols - 1; j >= 0; j -= step)
        for (int64_t i = 0; i < x->rows; i++)
            largest = fmax(largest, wide_magnitude(dense_value(t, x, i, j)));
    return largest;
}

void check_normwise(test_case *t, dense a, dense x, dense b, double size)
{
    double *const norms = column_norms(t, &x, size * sqrt((double)x.rows));
    check_product(t, (product){.alpha.re.hi = -1, .a = a, .b = x, .beta.re.hi = 1, .c = b, .col_norms = norms});
    free(norms);
}

int64_t *rows_after(const int32_t *pivots, int64_t steps, int64_t rows)
{
    int64_t *const order = allocate(rows, sizeof *order);
    for (int64_t i = 0; i < rows; i++)
        order[i] = i;
    for (int64_t j = 0; j < steps; j++) {
        const int64_t held = order[j];
        order[j] = order[pivots[j] - 1];
        order[pivots[j] - 1] = held;
    }
    return order;
}

/* Row i of the product of two triangles, and of the product of their magnitudes. */
static void multiply_row(const test_case *t, const dense *left, const dense *right, int64_t i, pk_wide *row,
                         double *sizes)
{
    for (int64_t j = 0; j < right->cols; j++) {
        double re = 0;
        double im = 0;
        sizes[j] = 0;
        for (int64_t l = 0; l <= pk_min(i, j); l++) {
            const pk_wide x = dense_value(t, left, i, l);
            const pk_wide y = dense_value(t, right, l, j);
            re += x.re.hi * y.re.hi + t->type->unit_square * x.im.hi * y.im.hi;
            im += x.re.hi * y.im.hi + x.im.hi * y.re.hi;
            sizes[j] += wide_magnitude(x) * wide_magnitude(y);
        }
        row[j] = pk_wide_make(re, im);
    }
}

/* The same row in a field. Its elements are in `scalars`. */
static void multiply_row_exactly(const test_case *t, const dense *left, const dense *right, int64_t i, pk_wide *row,
                                 scalar_bytes *scalars)
{
    const int64_t n = right->cols;
    pk_wide *const terms = allocate(2 * n, sizeof *terms);
    for (int64_t j = 0; j < n; j++) {
        expression sum = {.x = terms, .y = terms + n, .alpha.re.hi = 1};
        for (; sum.count <= pk_min(i, j); sum.count++) {
            terms[sum.count] = dense_value(t, left, i, sum.count);
            terms[n + sum.count] = dense_value(t, right, sum.count, j);
        }
        row[j] = evaluate(t->type, &sum, &scalars[j]);
    }
    free(terms);
}

static void check_matrix(test_case *t, int64_t index, dense lower, dense upper, bool permutes_x)
{
    enum { MOST_CHECKED = 12 }; /* rows, and columns */
    const dense_call *const c = &t->call;
    const int64_t n = c->m;
    const dense b = matrix_in_batch(&c->b, index);
    const dense x = result_of(b);
    const int32_t *const pivots = c->pivots ? (const int32_t *)c->pivots->before + index * c->stride_ipiv : NULL;
    int64_t *const moved = rows_after(pivots, pivots ? n : 0, n);
    pk_wide *const row = allocate(2 * n, sizeof *row);
    pk_wide *const column = row + n;
    double *const sizes = allocate(n, sizeof *sizes);
    scalar_bytes *const scalars = allocate(n, sizeof *scalars);

    for (int64_t i = n - 1; i >= 0; i -= 1 + n / MOST_CHECKED) {
        multiply_row(t, &lower, &upper, i, row, sizes);
        if (!t->type->is_floating)
            multiply_row_exactly(t, &lower, &upper, i, row, scalars);
        for (int64_t j = b.cols - 1; j >= 0; j -= 1 + b.cols / MOST_CHECKED) {
            expression e = residual_of_row(t, n, row, column, dense_value(t, &b, permutes_x ? i : moved[i], j));
            for (int64_t l = 0; l < n; l++) {
                column[l] = dense_value(t, &x, permutes_x ? moved[l] : l, j);
                e.hidden_size += sizes[l] * wide_magnitude(column[l]);
            }
            record_error(t, &b, i, j, error_ratio(t->type, &e, pk_wide_make(0, 0)));
        }
    }
    free(moved);
    free(row);
    free(sizes);
    free(scalars);
}

void check_solve(test_case *t, dense lower, dense upper, bool permutes_x)
{
    if (t->call.b.storage->block) /* rather than on the host alone */
        check_output(t, &t->call.b);
    const int64_t terms = t->call.m * t->call.m * t->call.n;
    for (int64_t step = 0, index = 0; terms > 0 && (index = sampled_matrix(t, terms, step)) >= 0; step++)
        check_matrix(t, index, matrix_in_batch(&lower, index), matrix_in_batch(&upper, index), permutes_x);
}

double largest_of_solution(const test_case *t, const dense *a, const dense *b)
{
    const int64_t n = a->rows;
    const int64_t width = n + b->cols;
    double _Complex *const rows = allocate(n * width, sizeof *rows); /* [A B], for Gauss-Jordan elimination */
    for (int64_t at = 0; at < n * width; at++) {
        const int64_t j = at % width;
        const pk_wide value = dense_value(t, j < n ? a : b, at / width, j < n ? j : j - n);
        rows[at] = value.re.hi + I * (t->type->is_complex ? value.im.hi : 0);
    }
    for (int64_t step = 0; step < n; step++) {
        int64_t best = step;
        for (int64_t i = step; i < n; i++)
            best = cabs(rows[i * width + step]) > cabs(rows[best * width + step]) ? i : best;
        const double _Complex pivot = rows[best * width + step];
        for (int64_t j = width - 1; j >= step; j--) {
            const double _Complex scaled = rows[best * width + j] / pivot;
            rows[best * width + j] = rows[step * width + j];
            rows[step * width + j] = scaled;
        }
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = width - 1; i != step && j >= step; j--)
                rows[i * width + j] -= rows[i * width + step] * rows[step * width + j];
    }
    double largest = 0;
    for (int64_t at = 0; at < n * width; at++)
        largest = at % width < n ? largest : isnan(cabs(rows[at])) ? INFINITY : fmax(largest, cabs(rows[at]));
    free(rows);
    return largest;
}
