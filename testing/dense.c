#include "dense.h"

#include "exact.h"
#include "matrices.h"
#include "random.h"

#include <math.h>
#include <stdlib.h>

static int64_t run_length(const dense *x) { return x->by_columns ? x->rows : x->cols; }
static int64_t run_count(const dense *x)
{
    return x->rows == 0 || x->cols == 0 ? 0 : x->by_columns ? x->cols : x->rows;
}

dense add_dense(trial *t, const char *name, array_role role, int64_t rows, int64_t cols, pk_layout layout,
                pk_trans trans, option ld)
{
    dense x = {.rows = rows, .cols = cols, .conjugate = trans == PK_CONJ_TRANS};
    x.by_columns = (layout == PK_COL_MAJOR) == (trans == PK_NO_TRANS);
    x.ld = settle_ld(t, ld, run_length(&x));
    if ((double)x.ld * (double)run_count(&x) > 0x1p50)
        give_up("%s is too large", name);
    /* The last run has no padding: the array may end there. */
    x.storage = add_elements(t, name, role, run_count(&x) ? (run_count(&x) - 1) * x.ld + run_length(&x) : 0);
    return x;
}

static bool is_stored(const dense *x, int64_t i, int64_t j)
{
    return i == j ? !x->unit : x->triangle != (i > j ? 1 : -1);
}

void fill_random(trial *t, const dense *x, double scale)
{
    PARALLEL_IF_LARGE(x->rows * x->cols)
    for (int64_t run = 0; run < run_count(x); run++)
        for (int64_t at = 0; at < run_length(x); at++)
            if (is_stored(x, x->by_columns ? at : run, x->by_columns ? run : at))
                t->type->set(x->storage->before, at + run * x->ld,
                             random_element(t, x->storage, at + run * x->ld, scale));
}

void settle_from_matrix(trial *t, option rows, option cols)
{
    const int64_t largest = t->timing ? 512 : 200;
    const host_matrix *const matrix = named_matrix(t);
    if (matrix) {
        settle(t, rows, pk_min(matrix->rows, largest));
        settle(t, cols, pk_min(matrix->cols, largest));
    }
}

void make_difficult(trial *t, const dense *x, bool is_left)
{
    const int64_t kind = t->given.of[OPT_DATA].number;
    const int reach = ilogb(greatest_power(t->type)) / 5;
    const int64_t half = (is_left ? x->cols : x->rows) / 2;
    for (int64_t at = 0; kind != UNIFORM && at < x->rows * x->cols; at++) {
        const int64_t i = at % x->rows;
        const int64_t j = at / x->rows;
        pk_wide value = t->type->get(x->storage->before, dense_offset(x, i, j));
        if (kind == SPREAD) {
            value = scaled(value, (int)random_below(is_left, at, 2 * reach + 1) - reach);
        } else if (half > 0 && (is_left ? j : i) / half == 1) {
            value =
                t->type->get(x->storage->before, is_left ? dense_offset(x, i, j - half) : dense_offset(x, i - half, j));
            value = is_left ? (pk_wide){pk_wide_negated(value.re), pk_wide_negated(value.im)} : value;
        }
        t->type->set(x->storage->before, dense_offset(x, i, j), value);
    }
}

void fill_from_matrix(trial *t, const dense *x, double scale)
{
    const host_matrix *const matrix = named_matrix(t);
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

void check_padding(trial *t, const dense *x)
{
    const size_t size = t->type->bytes;
    for (int64_t run = 0; run + 1 < run_count(x); run++)
        if (!is_poison(x->storage, x->storage->after + (run * x->ld + run_length(x)) * size,
                       (x->ld - run_length(x)) * size))
            trial_fail(t, "the padding of %s was written", x->storage->name);
}

static pk_wide value_before(const trial *t, const dense *x, int64_t i, int64_t j)
{
    if (!is_stored(x, i, j))
        return pk_wide_make(i == j, 0);
    pk_wide value = t->type->get(x->storage->before, dense_offset(x, i, j));
    value.im = x->conjugate && t->type->is_complex ? pk_wide_negated(value.im) : value.im;
    return value;
}

/* Some of an operand's rows or columns, each with its k values. */
typedef struct {
    int64_t count;
    int64_t *which;
    pk_wide *values;
} sample;

static sample take_sample(const trial *t, const dense *x, bool of_rows, int64_t count, int64_t k)
{
    const int64_t size = of_rows ? x->rows : x->cols;
    const sample s = {count, allocate(count, sizeof *s.which), allocate(count * k, sizeof *s.values)};
    PARALLEL_IF_LARGE(count * k)
    for (int64_t i = 0; i < count; i++) {
        const int64_t first = i * size / count;
        const int64_t drawn =
            first + random_below(t->settled.of[OPT_SEED].number + of_rows, i, (i + 1) * size / count - first);
        s.which[i] = i == 0 ? 0 : i == count - 1 ? size - 1 : drawn;
        for (int64_t l = 0; l < k; l++)
            s.values[i * k + l] = of_rows ? value_before(t, x, s.which[i], l) : value_before(t, x, l, s.which[i]);
    }
    return s;
}

void check_written(trial *t, const dense *c)
{
    PARALLEL_IF_LARGE(c->rows * c->cols)
    for (int64_t run = 0; run < run_count(c); run++) {
        for (int64_t at = 0; at < run_length(c); at++) {
            const pk_wide value = t->type->get(c->storage->after, at + run * c->ld);
            if (isnan(value.re.hi) || isnan(value.im.hi))
                trial_fail(t, "%s(%" PRId64 ", %" PRId64 ") is NaN: poison was read, or it was not written",
                           c->storage->name, c->by_columns ? at : run, c->by_columns ? run : at);
        }
    }
}

void check_product(trial *t, pk_wide alpha, const dense *a, const dense *b, pk_wide beta, const dense *c)
{
    const int64_t most_terms = needs_mpfr(t->type) ? 1 << 14 : 1 << 20;
    const int64_t least_sample = needs_mpfr(t->type) ? 6 : 24;
    const int recursion_depth =
        (a->triangle || b->triangle) && a->cols > 192 ? 2 + (int)pk_max(pk_log2_up(a->cols / 96), a->cols / 1024) : 0;
    check_padding(t, c);
    check_written(t, c);
    const int64_t k = wide_is_zero(alpha) ? 0 : a->cols;
    const int64_t elements = most_terms / (k + 8);
    const int64_t side = pk_max(least_sample, (int64_t)sqrt((double)elements));
    const int64_t row_count = pk_min(c->rows, pk_max(side, elements / pk_max(c->cols, 1)));
    const sample rows = take_sample(t, a, true, row_count, k);
    const sample cols = take_sample(t, b, false, pk_min(c->cols, pk_max(side, elements / pk_max(row_count, 1))), k);

    double worst = 0;
    PARALLEL_IF_LARGE(rows.count * cols.count * k * (needs_mpfr(t->type) ? 128 : 4), reduction(max : worst))
    for (int64_t at = 0; at < rows.count * cols.count; at++) {
        const int64_t i = rows.which[at % rows.count];
        const int64_t j = cols.which[at / rows.count];
        const expression e = {k,
                              rows.values + at % rows.count * k,
                              cols.values + at / rows.count * k,
                              alpha,
                              beta,
                              wide_is_zero(beta) ? beta : value_before(t, c, i, j),
                              recursion_depth};
        const double share = share_of_bound(t->type, &e, t->type->get(c->storage->after, dense_offset(c, i, j)));
        if (share > 1)
            trial_fail(t, "%s(%" PRId64 ", %" PRId64 ") is off by %.3g times the bound", c->storage->name, i, j, share);
        worst = fmax(worst, share);
    }
    t->error = worst;
    free(rows.which);
    free(rows.values);
    free(cols.which);
    free(cols.values);
}

double product_flops(const trial *t, int64_t m, int64_t n, int64_t k)
{
    return (t->type->is_complex ? 8.0 : 2.0) * (double)m * (double)n * (double)k;
}
