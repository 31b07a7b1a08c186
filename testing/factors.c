/* A factorisation is judged by its residual. Among a test's members are some that must fail, beside ones that must not.
 */
#include "factors.h"

#include <math.h>
#include <stdlib.h>

typedef enum { REGULAR, FAILING, ZERO_FIRST, WITH_NAN, TIED } member_kind;

static member_kind kind_of(const trial *t, int64_t member)
{
    static const member_kind kinds[] = {REGULAR, FAILING, REGULAR, TIED, WITH_NAN, REGULAR, ZERO_FIRST};
    return t->timing ? REGULAR : kinds[(member + t->draws % 2 * 3) % COUNT_OF(kinds)];
}

/* Where such a member goes wrong. */
static int64_t bad_column(const trial *t, int64_t member, int64_t order)
{
    return kind_of(t, member) == ZERO_FIRST || order == 0 ? 0 : (int64_t)((t->draws / 2 + member) % order);
}

static void expect_info(trial *t, int64_t member, int64_t expected)
{
    const int32_t found = ((const int32_t *)((factoring *)t->state)->info->after)[member];
    if (found != expected)
        trial_fail(t, "info of member %" PRId64 " is %d, not %" PRId64, member, found, expected);
}

static void finish_preparing(trial *t, int64_t elements_each)
{
    factoring *const s = t->state;
    s->info = add_batch_integers(t, "info", OUTPUT, 1, 1, s->a.size);
    s->call.a = operand_of(&s->a);
    s->call.info = s->info->data;
    s->call.count = s->a.size.count;
    t->bytes = 2 * (double)elements_each * (double)t->type->bytes * (double)s->call.count;
    t->calls_per_restore = 1;
}

static bool is_indefinite(const trial *t, int64_t member)
{
    return kind_of(t, member) != REGULAR && kind_of(t, member) != TIED;
}

void prepare_potrf(trial *t)
{
    factoring *const s = t->state;
    settle_vendor(t);
    s->call = (blas_call){POTRF, settle_choice(t, OPT_LAYOUT), .uplo = settle_choice(t, OPT_UPLO)};
    const int64_t n = s->call.m = s->call.n = settle_size(t, OPT_N);
    /* Transposed, the upper triangle is the lower one of a Hermitian matrix too, and U^T is its factor. */
    s->a = add_batch(t, "A", UPDATE, n, n, s->call.layout, s->call.uplo == PK_LOWER ? PK_NO_TRANS : PK_TRANS, OPT_LDA,
                     OPT_STRIDE_A, settle_count(t, n * n));
    s->a.first.triangle = -1;
    fill_batch(t, &s->a, 0.35 / sqrt(1 + (double)n));
    for (int64_t member = 0; member < s->a.size.held && n > 0; member++) {
        const dense a = member_of(&s->a, member);
        for (int64_t i = 0; i < n; i++) { /* an imaginary part there is to be ignored */
            const pk_wide drawn = random_element(t, a.storage, dense_offset(&a, i, i), 0.375);
            set_element(t, &a, i, i, 1.625 + drawn.re.hi, t->timing ? 0 : drawn.im.hi);
        }
        const member_kind kind = kind_of(t, member);
        const int64_t j = bad_column(t, member, n);
        if (is_indefinite(t, member))
            set_element(t, &a, j, j, kind == FAILING ? -1 : kind == WITH_NAN ? NAN : 0, 0);
    }
    finish_preparing(t, n * (n + 1) / 2);
}

void check_potrf(trial *t)
{
    const factoring *const s = t->state;
    const int64_t n = s->call.n;
    check_coverage(t, &s->a, (coverage){.may_be_nan = is_indefinite});
    for (int64_t member = 0; member < s->a.size.held; member++)
        expect_info(t, member, n > 0 && is_indefinite(t, member) ? bad_column(t, member, n) + 1 : 0);
    for (int64_t index = 0, member = 0; (member = checked_member(t, &s->a, n * n * n, index)) >= 0; index++) {
        dense a = member_of(&s->a, member);
        a.rows = a.cols = is_indefinite(t, member) ? bad_column(t, member, n) : n;
        a.mirror = HERMITIAN;
        dense l = a;
        l.mirror = UNMIRRORED;
        l.is_result = true;
        const dense adjoint = adjoint_of(l);
        check_residual(t, &l, &adjoint, pk_wide_make(1, 0), &a, NULL);
        for (int64_t i = 0; i < l.rows; i++)
            EXPECT(dense_value(t, &l, i, i).re.hi > 0 && dense_value(t, &l, i, i).im.hi == 0);
    }
}

/* Every pivot but the first is tied with all below it. The first is in the last row, and is the largest only by
 * LAPACK's measure, |re| + |im|. It sends row 0 to the end, where that must win no tie. */
static void fill_tied(const trial *t, const dense *a)
{
    for (int64_t j = 0; j < a->cols; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            const int64_t row = i == 0 ? a->rows - 1 : i == a->rows - 1 ? 0 : i;
            set_element(t, a, row, j, i < j ? 0 : j == 0 ? -1.25 : i == j ? 1 : -1, 0);
        }
    }
    set_element(t, a, a->rows - 1, 0, t->type->is_complex ? 0.75 : 1.5, t->type->is_complex ? 0.75 : 0);
}

static bool has_nan(const trial *t, int64_t member) { return kind_of(t, member) == WITH_NAN; }
static bool is_singular(const trial *t, int64_t member) { return is_indefinite(t, member) && !has_nan(t, member); }

void prepare_getrf(trial *t)
{
    factoring *const s = t->state;
    settle_vendor(t);
    s->call = (blas_call){GETRF, settle_choice(t, OPT_LAYOUT), .m = settle_size(t, OPT_M)};
    const int64_t m = s->call.m;
    const int64_t n = s->call.n = settle_size(t, OPT_N);
    const int64_t steps = pk_min(m, n);
    s->a = add_batch(t, "A", UPDATE, m, n, s->call.layout, PK_NO_TRANS, OPT_LDA, OPT_STRIDE_A, settle_count(t, m * n));
    fill_batch(t, &s->a, data_scale(t));
    for (int64_t member = 0; member < s->a.size.held && steps > 0; member++) {
        const dense a = member_of(&s->a, member);
        const int64_t j = bad_column(t, member, steps);
        if (kind_of(t, member) == TIED)
            fill_tied(t, &a);
        if (has_nan(t, member))
            set_element(t, &a, m / 2, j, NAN, 0);
        for (int64_t i = 0; is_singular(t, member) && i < m; i++) { /* info is the first of them */
            set_element(t, &a, i, j, 0, 0);
            set_element(t, &a, i, steps - 1, 0, 0);
        }
    }
    s->call.stride_ipiv = settle_ld(t, OPT_STRIDE_IPIV, steps);
    s->pivots = add_batch_integers(t, "ipiv", OUTPUT, steps, s->call.stride_ipiv, s->a.size);
    s->call.ipiv = s->pivots->data;
    finish_preparing(t, m * n);
}

static void check_pivots(trial *t, int64_t member)
{
    const factoring *const s = t->state;
    const int64_t steps = pk_min(s->call.m, s->call.n);
    const int32_t *const pivots = (const int32_t *)s->pivots->after + member * s->call.stride_ipiv;
    for (int64_t j = 0; j < steps; j++)
        if (pivots[j] <= j || pivots[j] > s->call.m ||
            (kind_of(t, member) == TIED && pivots[j] != (j == 0 ? s->call.m : j + 1)))
            trial_fail(t, "ipiv[%" PRId64 "] of member %" PRId64 " is %d", j, member, pivots[j]);
    if (steps > 0 && member + 1 < s->a.size.held)
        EXPECT(is_poison(s->pivots, (const char *)(pivots + steps), (s->call.stride_ipiv - steps) * sizeof *pivots));
}

static int64_t first_zero_pivot(const trial *t, const batch *factors, int64_t member)
{
    dense u = member_of(factors, member);
    u.is_result = true;
    for (int64_t j = 0; j < pk_min(u.rows, u.cols); j++)
        if (wide_is_zero(dense_value(t, &u, j, j)))
            return j + 1;
    return 0;
}

/* Partial pivoting keeps the multipliers within 1, or complex ones within the root of 2. */
static void check_multipliers(trial *t, const dense *l)
{
    const double most =
        (t->type->is_complex ? sqrt(2) : 1) * (1 + 4 * t->type->epsilon + (data_scale(t) < 1 ? 1e-3 : 0));
    for (int64_t j = 0; j < l->cols; j++)
        for (int64_t i = j + 1; i < l->rows; i++)
            EXPECT(hypot(dense_value(t, l, i, j).re.hi, t->type->is_complex ? dense_value(t, l, i, j).im.hi : 0) <=
                   most);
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

void check_getrf(trial *t)
{
    const factoring *const s = t->state;
    const int64_t steps = pk_min(s->call.m, s->call.n);
    check_coverage(t, &s->a, (coverage){.may_be_nan = has_nan});
    for (int64_t member = 0; member < s->a.size.held; member++) {
        check_pivots(t, member);
        if (!has_nan(t, member))
            expect_info(t, member, first_zero_pivot(t, &s->a, member));
        /* A coarse type's random matrix can be singular by chance; the residual still judges it. */
        if (!has_nan(t, member) && (t->type->epsilon < 1e-5 || steps == 0 || kind_of(t, member) == ZERO_FIRST) &&
            !t->timing)
            expect_info(t, member, steps > 0 && is_singular(t, member) ? bad_column(t, member, steps) + 1 : 0);
    }
    const int64_t terms = s->call.m * s->call.n * steps;
    for (int64_t index = 0, member = 0;
         steps > 0 && trial_is_alive(t) && (member = checked_member(t, &s->a, terms, index)) >= 0; index++) {
        if (has_nan(t, member))
            continue;
        const dense a = member_of(&s->a, member);
        dense l = a;
        dense u = a;
        l.is_result = u.is_result = l.unit = true;
        l.cols = u.rows = steps;
        l.triangle = -1;
        u.triangle = 1;
        int64_t *const rows =
            rows_after((const int32_t *)s->pivots->after + member * s->call.stride_ipiv, steps, a.rows);
        check_residual(t, &l, &u, pk_wide_make(1, 0), &a, rows);
        check_multipliers(t, &l);
        free(rows);
    }
}

const sweep potrf_sweeps[] = {
    {"--n 0:34 --layout all --uplo all", 1, false},
    {"--n 47:49,63:65,75,110,200 --count 7 --vendor all", 1, false},
    {"--n 2 --count 70001", 1, false},
    {0},
};

const sweep getrf_sweeps[] = {
    {"--n 0:34 --layout all", 2, false},
    {"--n 47:49,64,75,110,200 --count 7 --vendor all", 1, false},
    {"--m 33,64,65,130,256,257 --n 1,16,17,32 --count 3", 1, false}, /* a row for each thread of a block */
    {"--m 2000 --n 3,20 --count 5 --layout all", 1, false},          /* a panel outgrows shared memory */
    {"--m 3,20 --n 2000 --count 5 --layout all", 1, false},
    {"--n 3,9 --data tiny --count 7", 2, false},
    {"--n 6,34 --data tiny --count 130", 1, false}, /* in half precision, some pivots round to zero */
    {"--m 3 --n 4 --layout col --lda 30 --stride_a 3 --count 10", 1, false}, /* A interleaves */
    {"--m 2 --n 2 --count 70001", 1, false},
    {0},
};
