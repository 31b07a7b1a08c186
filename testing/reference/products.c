/* The checks of dense products, residuals and orthogonality. */
#include "reference/checks.h"

#include "harness/random.h"

#include <math.h>
#include <stdlib.h>

/* Some of an operand's rows or columns, each with its k values. */
typedef struct {
    int64_t count;
    int64_t *which;
    pk_wide *values;
} sample;

/* The values of a second operand, if there is one, follow those of the first in each row or column. */
static sample take_sample(const test_case *t, const dense *x, const dense *second, bool of_rows, int64_t count,
                          int64_t k, uint64_t seed)
{
    const int64_t size = of_rows ? x->rows : x->cols;
    const int64_t each = second->storage ? k / 2 : k;
    const sample s = {count, allocate(count, sizeof *s.which), allocate(count * k, sizeof *s.values)};
    PARALLEL_IF_LARGE(count * k)
    for (int64_t i = 0; i < count; i++) {
        const int64_t first = i * size / count;
        const int64_t drawn = first + random_below(seed, i, (i + 1) * size / count - first);
        s.which[i] = i == 0 ? 0 : i == count - 1 ? size - 1 : drawn;
        for (int64_t l = 0; l < k; l++) {
            const dense *const from = l < each ? x : second;
            const int64_t step = l < each ? l : l - each;
            s.values[i * k + l] =
                of_rows ? dense_value(t, from, s.which[i], step) : dense_value(t, from, step, s.which[i]);
        }
    }
    return s;
}

void record_error(test_case *t, const dense *x, int64_t i, int64_t j, double ratio)
{
    if (ratio > 1)
        case_fail(t, "%s(%" PRId64 ", %" PRId64 ") from element %" PRId64 " is off by %.3g times the bound",
                  x->storage->name, i, j, x->offset, ratio);
    t->error = fmax(t->error, ratio);
}

/* A narrow type is left out, because a GPU's matrix units truncate its sums, and such errors add up. */
bool has_random_errors(const test_case *t)
{
    return t->given.of[OPT_DATA].number == UNIFORM && !t->given.of[OPT_MATRIX].is_set && t->type->scalars == t->type;
}

int64_t sampled_matrix(const test_case *t, int64_t terms_each, int64_t sample)
{
    const int64_t budget = needs_mpfr(t->type) ? 1 << 11 : 1 << 16;
    const int64_t samples = pk_min(t->call.batch.on_host, pk_max(3, budget / (terms_each + 8)));
    return sample >= samples ? -1 : sample * (t->call.batch.on_host - 1) / pk_max(samples - 1, 1);
}

/* `e` has the terms of A B for this element. */
static double error_ratio_at(const test_case *t, const product *x, int64_t i, int64_t j, expression e)
{
    const element_type *const type = x->c.storage->type;
    e.alpha = x->alpha;
    e.beta = x->beta;
    e.second_alpha = x->second_alpha;
    e.second_count = x->a2.storage ? e.count / 2 : 0;
    e.early_roundings = x->a.is_result + x->b.is_result;
    e.hidden_size = x->norm + (x->col_norms ? x->col_norms[j] : 0);
    e.is_random = has_random_errors(t);
    e.roundings = x->roundings;
    if (!wide_is_zero(x->beta))
        e.c = x->c_is_identity ? pk_wide_make(i == j, 0) : dense_value(t, &x->c, x->rows_of_c ? x->rows_of_c[i] : i, j);
    const bool is_residual = x->a.is_result || x->b.is_result;
    return error_ratio(type, &e,
                       is_residual ? pk_wide_make(0, 0) : type->get(x->c.storage->after, dense_offset(&x->c, i, j)));
}

void check_product(test_case *t, product x)
{
    const int64_t most_terms = is_batch(t)       ? 1 << 17
                               : x.roundings > 0 ? 1 << 22
                                                 : 1 << 20; /* with a reference in long double */
    const int64_t least_sample = needs_mpfr(t->type) ? 6 : 24;
    const int64_t k = wide_is_zero(x.alpha) ? 0 : x.a.cols * (x.a2.storage ? 2 : 1);
    const int64_t elements = most_terms / (needs_mpfr(t->type) ? 64 : 1) / (k + 8);
    const int64_t side = pk_max(least_sample, (int64_t)sqrt((double)elements));
    const int64_t row_count = pk_min(x.c.rows, pk_max(side, elements / pk_max(x.c.cols, 1)));
    const int64_t col_count = pk_min(x.c.cols, pk_max(side, elements / pk_max(row_count, 1)));
    /* For a triangle, the same rows and columns are drawn, so that the grid meets the diagonal. */
    const uint64_t seed = t->resolved.of[OPT_SEED].number;
    const sample rows = take_sample(t, &x.a, &x.a2, true, row_count, k, seed + !x.c.triangle);
    const sample cols = take_sample(t, &x.b, &x.b2, false, x.c.triangle ? row_count : col_count, k, seed);

    double *const ratios = allocate(rows.count * cols.count, sizeof *ratios);
    PARALLEL_IF_LARGE(rows.count * cols.count * k * (needs_mpfr(t->type) ? 128 : 4))
    for (int64_t at = 0; at < rows.count * cols.count; at++) {
        const int64_t i = rows.which[at % rows.count];
        const int64_t j = cols.which[at / rows.count];
        const expression terms = {
            .count = k, .x = rows.values + at % rows.count * k, .y = cols.values + at / rows.count * k};
        ratios[at] = is_stored(&x.c, i, j) ? error_ratio_at(t, &x, i, j, terms) : 0;
    }
    for (int64_t at = 0; at < rows.count * cols.count; at++)
        record_error(t, &x.c, rows.which[at % rows.count], cols.which[at / rows.count], ratios[at]);
    free(ratios);
    free(rows.which);
    free(rows.values);
    free(cols.which);
    free(cols.values);
}

void check_result(test_case *t, product x)
{
    check_output(t, &x.c);
    const int64_t terms = x.c.rows * x.c.cols * x.a.cols;
    for (int64_t step = 0, index = 0; (index = sampled_matrix(t, terms, step)) >= 0; step++) {
        product one = x;
        one.a = matrix_in_batch(&x.a, index);
        one.b = matrix_in_batch(&x.b, index);
        one.c = matrix_in_batch(&x.c, index);
        one.a2 = matrix_in_batch(&x.a2, index);
        one.b2 = matrix_in_batch(&x.b2, index);
        check_product(t, one);
    }
}

void check_residual(test_case *t, dense l, dense r, dense a, const int64_t *rows)
{
    check_product(t, (product){.alpha.re.hi = -1, .a = l, .b = r, .beta.re.hi = 1, .c = a, .rows_of_c = rows});
}

expression residual_of_row(const test_case *t, int64_t count, const pk_wide *row, const pk_wide *x, pk_wide b)
{
    return (expression){.count = count,
                        .alpha.re.hi = 1,
                        .x = row,
                        .y = x,
                        .beta.re.hi = -1,
                        .c = b,
                        .early_roundings = 1,
                        .is_random = has_random_errors(t)};
}

double normwise_slack(const test_case *t) { return t->type->scalars != t->type ? 8 : 2; }

double *column_norms(const test_case *t, const dense *x, double factor)
{
    double *const norms = allocate(x->cols, sizeof *norms);
    PARALLEL_IF_LARGE(x->rows * x->cols)
    for (int64_t j = 0; j < x->cols; j++) {
        long double squares = 0;
        for (int64_t i = 0; i < x->rows; i++) {
            const long double size = wide_magnitude(dense_value(t, x, i, j));
            squares += size * size;
        }
        norms[j] = factor * (double)sqrtl(squares);
    }
    return norms;
}

void check_orthogonality(test_case *t, dense q)
{
    const dense identity = {.storage = q.storage, .rows = q.cols, .cols = q.cols, .triangle = -1};
    q = result_of(q);
    check_product(t, (product){.alpha.re.hi = -1,
                               .a = adjoint_of(q),
                               .b = q,
                               .beta.re.hi = 1,
                               .c = identity,
                               .c_is_identity = true,
                               .norm = normwise_slack(t)});
}
