#include "routines/lapack/spectrum_case.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>

static int64_t kind_of_spectrum(const test_case *t, int64_t index)
{
    static const int mixed[] = {UNIFORM, HOLDING_NAN,      DEFICIENT, CLUSTERED, ZEROS,
                                GRADED,  HOLDING_INFINITY, EXCHANGE,  SPREAD,    TINY_VALUES};
    const setting given = t->given.of[OPT_DATA];
    const int64_t kind =
        given.is_set || t->timing || !is_batch(t) ? given.number : mixed[(index + t->draws % 2 * 4) % COUNT_OF(mixed)];
    return (kind == HOLDING_NAN && !t->type->has_nan) || (kind == HOLDING_INFINITY && !t->type->has_infinity) ? UNIFORM
                                                                                                              : kind;
}

bool is_not_finite(const test_case *t, int64_t index)
{
    return t->call.k > 0 &&
           (kind_of_spectrum(t, index) == HOLDING_NAN || kind_of_spectrum(t, index) == HOLDING_INFINITY);
}

/* Values that fall by 80 binades; or repeated ones, ones that a double barely tells apart, zeros, and pairs. */
static double value_of(int64_t kind, int64_t i, int64_t order)
{
    const double clustered[] = {1, -0.5 + (double)i * 0x1p-50, 0, (double)(int64_t)(i / 8 + 1) / 64};
    return kind == SPREAD ? exp2(-80 * (double)i / (double)order) : clustered[i % 4];
}

static double reflected(int64_t i) { return (double)(i * 7 % 11 - 5) + 0.25; }

/* Of H D H, for the reflector H whose vector has these sums. */
static double reflected_element(int64_t kind, int64_t i, int64_t j, int64_t order, double squares, double weighted)
{
    const double outer = 2 * reflected(i) * reflected(j) / squares;
    return (i == j ? value_of(kind, i, order) : 0) -
           outer * (value_of(kind, i, order) + value_of(kind, j, order) - 2 * weighted / squares);
}

/* Wilkinson's matrices of this order, one after another. Their greatest eigenvalues come in very close pairs. */
static double wilkinson_element(int64_t i, int64_t j, int64_t order, double glue)
{
    return i == j                   ? fabs((double)(i % order) - (double)(order - 1) / 2)
           : llabs(i - j) > 1       ? 0
           : i / order == j / order ? 1
                                    : glue;
}

static void fill_structured(test_case *t, const dense *a, int64_t kind)
{
    enum { GLUED_ORDER = 21 };
    const int64_t order = pk_max(a->rows, a->cols);
    double squares = 0;
    double weighted = 0;
    for (int64_t i = 0; i < order; i++) {
        squares += reflected(i) * reflected(i);
        weighted += reflected(i) * reflected(i) * value_of(kind, i, order);
    }
    PARALLEL_IF_LARGE(a->rows * a->cols)
    for (int64_t j = 0; j < a->cols; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            const double x = kind == CLUSTERED || kind == SPREAD
                                 ? reflected_element(kind, i, j, order, squares, weighted)
                             : kind == WILKINSON ? wilkinson_element(i, j, order, 0)
                             : kind == GLUED     ? wilkinson_element(i, j, GLUED_ORDER, sqrt(t->type->epsilon))
                             : kind == DEFICIENT ? (double)((i % 3 + 1) * (j % 3 + 1))
                                                 : kind == EXCHANGE && i + j + 1 == a->cols;
            const int64_t turns = t->type->is_complex ? (i + 3 * j) % 4 : 0; /* a unitary similarity */
            if (is_stored(a, i, j))
                set_element(t, a, i, j, turns % 2 ? 0 : turns ? -x : x, turns == 1 ? x : turns == 3 ? -x : 0);
        }
    }
}

static void fill_scaled(test_case *t, const dense *a, int64_t kind)
{
    const int64_t length = a->rows + a->cols;
    const int64_t binades = pk_min(-3 * ilogb(t->type->epsilon) / 2, -ilogb(least_power(t->type)));
    const int shift = kind == HUGE_VALUES   ? (int)pk_max(ilogb(greatest_power(t->type)) - 3 - pk_log2_up(length), 0)
                      : kind == TINY_VALUES ? (int)pk_min(ilogb(least_power(t->type)) + 20, 0)
                                            : 0;
    fill_one_matrix(t, a, 1);
    for (int64_t j = 0; j < a->cols; j++)
        for (int64_t i = 0; i < a->rows; i++)
            if (is_stored(a, i, j))
                t->type->set(
                    a->storage->before, dense_offset(a, i, j),
                    scaled(dense_value(t, a, i, j), kind == GRADED ? (int)(-binades * (i + j) / length) : shift));
}

void fill_with_spectrum(test_case *t, const dense *a)
{
    for (int64_t index = 0; index < distinct_matrices(t, a) && t->call.k > 0; index++) {
        const dense one = matrix_in_batch(a, index);
        const int64_t kind = kind_of_spectrum(t, index);
        if (kind == GRADED || kind == HUGE_VALUES || kind == TINY_VALUES)
            fill_scaled(t, &one, kind);
        else if (kind == DEFICIENT || kind == SPREAD || kind >= CLUSTERED)
            fill_structured(t, &one, kind);
        else if (is_batch(t))
            fill_one_matrix(t, &one, 1);
        else
            fill_from_matrix(t, &one, 1);
        spoil_imaginary_diagonal(t, &one);
        if (is_not_finite(t, index))
            set_element(t, &one, a->triangle > 0 ? 0 : a->rows - 1, a->cols / 2, kind == HOLDING_NAN ? NAN : -INFINITY,
                        0);
    }
}

void add_values(test_case *t, option stride, size_t bytes, size_t alignment)
{
    dense_call *const c = &t->call;
    c->stride_values = is_batch(t) ? resolve(t, stride, c->k + (t->timing ? 0 : draw_below(t, stride, 3))) : 0;
    c->values = add_array_of(t, "the values", OUTPUT, plan_batch_array(t, c->k, c->stride_values), bytes, alignment);
    c->value_bytes = bytes;
    add_info(t);
    if (!is_batch(t) && is_not_finite(t, 0))
        t->expected = PK_NOT_CONVERGED;
    t->calls_per_restore = 1;

    const double longer = (double)pk_max(c->m, c->n);
    const double at_once = !is_batch(t)                   ? 1
                           : t->backend == PK_BACKEND_CPU ? 16.0 * threads_of(t)
                                                          : (double)c->batch.count;
    t->workspace_allowance +=
        at_once * (longer + 12 * (double)c->k + 512) * (double)(c->k + 16) * (double)t->type->scalars->bytes;
    const dense tall = {.rows = pk_max(c->m, c->n), .cols = pk_max(c->k, pk_max(c->b.cols, c->c.rows))};
    allow_panels_of(t, &tall);
}

static long double long_part(pk_wide_real x) { return ldexpl((long double)x.hi + x.lo, x.exponent); }

static long double _Complex long_value(const test_case *t, const dense *x, int64_t i, int64_t j)
{
    const pk_wide value = dense_value(t, x, i, j);
    return long_part(value.re) + I * long_part(value.im);
}

static long double square_of(long double _Complex x) { return creall(x) * creall(x) + cimagl(x) * cimagl(x); }

/* An SVD leaves each pair of columns a few roundings from orthogonal, and those of one column may add up. LAPACK's,
 * which the CPU may call, drops elements of up to 50 eps. */
static double roundings_for(const test_case *t, const dense *a)
{
    const bool may_be_lapacks = t->backend == PK_BACKEND_CPU && t->resolved.of[OPT_VENDOR].number;
    const double of_svd = t->call.jobvt ? (double)t->call.k / 8 + (may_be_lapacks ? 50 : 0) : 0;
    return 8 + sqrt((double)pk_max(a->rows, a->cols)) + of_svd;
}

/* Of a length that a long double has added up. */
static long double error_allowed(const test_case *t, const dense *a, double epsilon, long double norm)
{
    return 2 * roundings_for(t, a) * (fmaxl(epsilon, DBL_EPSILON / 16) * norm + least_power(t->type));
}

static void check_norm(test_case *t, const dense *a, const pk_wide *values)
{
    long double of_a = 0;
    long double of_values = 0;
    PARALLEL_IF_LARGE(a->rows * a->cols, schedule(static))
    for (int64_t j = 0; j < a->cols; j++) {
        long double of_column = 0;
        for (int64_t i = 0; i < a->rows; i++)
            of_column += square_of(long_value(t, a, i, j));
        PARALLEL_PRAGMA(omp critical) /* Clang's reduction of a long double needs libatomic */
        of_a += of_column;
    }
    for (int64_t j = 0; j < t->call.k; j++)
        of_values += square_of(long_part(values[j].re));
    const long double allowed = error_allowed(t, a, fmax(t->type->scalar_epsilon, DBL_EPSILON), sqrtl(of_a));
    record_error(t, a, 0, 0, (double)(fabsl(sqrtl(of_a) - sqrtl(of_values)) / allowed));
}

static bool is_below(pk_wide_real a, pk_wide_real b)
{
    const long double gap = ldexpl(b.hi, b.exponent) - ldexpl(a.hi, a.exponent);
    return gap + (ldexpl(b.lo, b.exponent) - ldexpl(a.lo, a.exponent)) > 0;
}

void check_values(test_case *t, bool descend, pk_wide (*read)(const void *value), value_check *check)
{
    enum { ALWAYS_CHECKED = 10 }; /* one of each kind */
    const dense_call *const c = &t->call;
    pk_wide *const values = allocate(c->k, sizeof *values);
    for (int64_t index = 0, step = 0; index < c->batch.on_host; index++) {
        const bool has_failed = is_not_finite(t, index);
        const bool is_sampled = index == sampled_matrix(t, 8 * c->m * c->n * c->k, step);
        expect_info(t, index, has_failed);
        step += is_sampled;
        if (c->k == 0)
            continue;
        const char *const first = c->values->after + index * c->stride_values * c->value_bytes;
        for (int64_t j = 0; j < c->k; j++) {
            values[j] = read(first + j * c->value_bytes);
            EXPECT(!is_poison(c->values, first + j * c->value_bytes, c->value_bytes) || has_failed);
            EXPECT(has_failed ? isnan(values[j].re.hi)
                              : isfinite(values[j].re.hi) && (!descend || values[j].re.hi >= 0));
            EXPECT(j == 0 || !is_below(values[j - descend].re, values[j - !descend].re));
        }
        EXPECT(index + 1 == c->batch.on_host ||
               is_poison(c->values, first + c->k * c->value_bytes, (c->stride_values - c->k) * c->value_bytes));
        if (has_failed || !case_is_alive(t) || !(is_sampled || (index < ALWAYS_CHECKED && !t->timing)))
            continue;
        const dense a = matrix_in_batch(&c->a, index);
        check_norm(t, &a, values);
        check(t, index, values);
    }
    free(values);
}

static double greatest_of(const test_case *t, const pk_wide *values)
{
    return fmax(wide_magnitude(values[0]), wide_magnitude(values[t->call.k - 1]));
}

/* Each column is checked where it is largest, which tests its value, and in other rows. */
void check_pairs(test_case *t, dense a, dense right, dense left, const pk_wide *values)
{
    const int64_t budget = (needs_mpfr(t->type) ? 1 << 12 : 1 << 18) / (is_batch(t) ? 8 : 1) / (a.cols + 8);
    const int64_t cols = pk_min(t->call.k, pk_max(budget / 2, 8));
    const int64_t rows = pk_clamp(budget / cols, 2, a.rows);
    pk_wide *const terms = allocate(2 * a.cols, sizeof *terms);
    for (int64_t sample = 0; sample < cols; sample++) {
        const int64_t j = sample * (t->call.k - 1) / pk_max(cols - 1, 1);
        int64_t largest = 0;
        for (int64_t i = 0; i < a.rows; i++)
            if (wide_magnitude(dense_value(t, &left, i, j)) > wide_magnitude(dense_value(t, &left, largest, j)))
                largest = i;
        for (int64_t l = 0; l < a.cols; l++)
            terms[a.cols + l] = dense_value(t, &right, l, j);
        for (int64_t step = 0; step < rows; step++) {
            const int64_t i = (largest + step * a.rows / rows) % a.rows;
            for (int64_t l = 0; l < a.cols; l++)
                terms[l] = dense_value(t, &a, i, l);
            const expression e = {.count = a.cols,
                                  .x = terms,
                                  .y = terms + a.cols,
                                  .alpha.re.hi = 1,
                                  .beta.re = pk_wide_negated(values[j].re),
                                  .c = dense_value(t, &left, i, j),
                                  .early_roundings = 1,
                                  .hidden_size = greatest_of(t, values),
                                  .roundings = roundings_for(t, &a)};
            record_error(t, &left, i, j, error_ratio(t->type, &e, pk_wide_make(0, 0)));
        }
    }
    free(terms);
}

void check_lengths(test_case *t, dense a, dense right, const pk_wide *values)
{
    enum { MOST_CHECKED = 8 };
    const long double allowed = error_allowed(t, &a, t->type->epsilon, greatest_of(t, values));
    for (int64_t j = t->call.k - 1; j >= 0; j -= 1 + t->call.k / MOST_CHECKED) {
        long double squares = 0;
        for (int64_t i = 0; i < a.rows; i++) {
            long double _Complex sum = 0;
            for (int64_t l = 0; l < a.cols; l++)
                sum += long_value(t, &a, i, l) * long_value(t, &right, l, j);
            squares += square_of(sum);
        }
        record_error(t, &right, 0, j, (double)(fabsl(sqrtl(squares) - long_part(values[j].re)) / allowed));
    }
}
