/* axpy, copy, scal, dotc, dotu and nrm2. The call's A is x, and its B is y. */
#include "routines/ztester.h"

#include "matrices/vectors.h"

#include <stdlib.h>

enum { AXPY, COPY, SCAL, DOTC, DOTU, NRM2 };

typedef struct {
    union {
        pk_z_scalar_t scalar;
        pk_z_real_t real;
    } on_host;
    array *on_device; /* the result of a reduction that does not wait */
} state;

static void prepare_elementwise(test_case *t)
{
    const int routine = t->tester->variant;
    dense_call *const c = &t->call;
    c->n = resolve_size(t, OPT_N);
    c->alpha = routine == COPY ? t->type->scalar(pk_wide_make(1, 0), false)
                               : resolve_scalar(t, OPT_ALPHA, routine == AXPY ? "0.5" : "-1");
    if (routine == SCAL) {
        c->a = c->b = add_vector(t, "x", wide_is_zero(c->alpha.value) ? OUTPUT : UPDATE, c->n, OPT_INCX);
        return;
    }
    c->a = add_vector(t, "x", INPUT, c->n, OPT_INCX);
    c->b = add_vector(t, "y", routine == AXPY ? UPDATE : OUTPUT, c->n, OPT_INCY);
    if (wide_is_zero(c->alpha.value))
        fill_bytes(c->a.storage->before, c->a.storage->poison, c->a.storage->bytes);
}

/* Applies --data: huge or tiny values, whose squares the type cannot hold. The norm itself stays in range, and so do
 * the low digits of a double-double. */
static void make_extreme(test_case *t, const dense *x)
{
    const int64_t kind = t->given.of[OPT_DATA].number;
    const int reach = ilogb(greatest_power(t->type)) * 7 / 8;
    for (int64_t i = 0; kind >= HUGE_VALUES && i < (x->ld == 0 ? pk_min(x->rows, 1) : x->rows); i++) {
        const bool is_huge = kind == HUGE_VALUES || (kind == HUGE_AND_TINY && i > x->rows / 2);
        const int shift = (is_huge ? reach : -reach) - (int)(i * 4 / x->rows);
        t->type->set(x->storage->before, dense_offset(x, i, 0), scaled(dense_value(t, x, i, 0), shift));
    }
}

static size_t result_bytes(const test_case *t)
{
    return t->tester->variant == NRM2 ? sizeof(pk_z_real_t) : sizeof(pk_z_scalar_t);
}

static void prepare_reduction(test_case *t)
{
    state *const s = t->state;
    dense_call *const c = &t->call;
    c->n = resolve_size(t, OPT_N);
    c->a = add_vector(t, "x", INPUT, c->n, OPT_INCX);
    c->b = t->tester->variant == NRM2 ? c->a : add_vector(t, "y", INPUT, c->n, OPT_INCY);
    if (t->tester->variant == NRM2)
        make_extreme(t, &c->a);
    memset(&s->on_host, -1, sizeof s->on_host);
    if (!t->tester->waits)
        s->on_device = add_array_of(t, "the result", OUTPUT, 1, result_bytes(t), _Alignof(pk_z_scalar_t));
}

static pk_status run(test_case *t)
{
    state *const s = t->state;
    const dense_call *const c = &t->call;
    void *const result = s->on_device ? s->on_device->data : &s->on_host;
    switch (t->tester->variant) {
    case AXPY:
        return pk_zaxpy(t->ctx, c->n, ALPHA, MATRIX(a), MATRIX(b));
    case COPY:
        return pk_zcopy(t->ctx, c->n, MATRIX(a), MATRIX(b));
    case SCAL:
        return pk_zscal(t->ctx, c->n, ALPHA, MATRIX(a));
    case DOTC:
        return (s->on_device ? pk_zdotc_device : pk_zdotc)(t->ctx, c->n, MATRIX(a), MATRIX(b), result);
    case DOTU:
        return (s->on_device ? pk_zdotu_device : pk_zdotu)(t->ctx, c->n, MATRIX(a), MATRIX(b), result);
    default:
        return (s->on_device ? pk_znrm2_device : pk_znrm2)(t->ctx, c->n, MATRIX(a), result);
    }
}

/* A copy must keep every bit. Otherwise a long vector is sampled, apart from its end. */
static void check_elementwise(test_case *t)
{
    const dense_call *const c = &t->call;
    const size_t size = t->type->bytes;
    const bool adds = t->tester->variant == AXPY;
    const bool copies = !adds && wide_is_one(c->alpha.value);
    const int64_t step = c->n / (needs_mpfr(t->type) ? 1 << 12 : 1 << 20) | 1;
    double worst = 0;
    check_gaps(t, &c->b);
    PARALLEL_IF_LARGE(c->n, reduction(max : worst))
    for (int64_t i = 0; i < c->n; i++) {
        const char *const found = c->b.storage->after + dense_offset(&c->b, i, 0) * size;
        if (copies && memcmp(found, c->a.storage->before + dense_offset(&c->a, i, 0) * size, size) != 0)
            case_fail(t, "element %" PRId64 " is not an exact copy", i);
        if (i % step != 0 && i < c->n - 64)
            continue;
        const pk_wide x = dense_value(t, &c->a, i, 0);
        expression e = {.count = !wide_is_zero(c->alpha.value), .alpha = c->alpha.value, .x = &x, .beta.re.hi = adds};
        e.c = adds ? dense_value(t, &c->b, i, 0) : pk_wide_make(0, 0);
        worst = fmax(worst, error_ratio(t->type, &e, t->type->get(found, 0)));
    }
    t->error = worst;
    EXPECT(worst <= 1);
}

/* Checks `found` against the dot product plus the beta c of `e`. Both vectors are scaled by 2^shift. */
static void check_dot_product(test_case *t, int shift, expression e, pk_wide found)
{
    const int64_t n = t->call.n;
    dense x = t->call.a;
    x.conjugate = t->tester->variant != DOTU;
    pk_wide *const terms = allocate(2 * (n + 1), sizeof *terms);
    PARALLEL_IF_LARGE(n)
    for (int64_t i = 0; i < n; i++) {
        terms[i] = scaled(dense_value(t, &x, i, 0), shift);
        terms[n + i] = scaled(dense_value(t, &t->call.b, i, 0), shift);
    }
    e.count = n;
    e.x = terms;
    e.y = terms + n;
    e.alpha = pk_wide_make(1, 0);
    e.is_random = has_random_errors(t) && x.ld != 0; /* equal terms all round the same way */
    const element_type scalars = unrounded(t->type);
    t->error = error_ratio(&scalars, &e, found);
    EXPECT(t->error <= 1);
    free(terms);
}

/* The sum of the squares, less the norm's square, must be zero. All of it is scaled into the range of a double. */
static void check_norm(test_case *t, pk_wide found)
{
    int shift = INT32_MAX;
    for (int64_t i = 0; i < t->call.n; i++) {
        const pk_wide value = dense_value(t, &t->call.a, i, 0);
        if (value.re.hi != 0)
            shift = (int)pk_min(shift, -ilogb(value.re.hi) - value.re.exponent);
    }
    shift = shift == INT32_MAX ? 0 : shift;
    const pk_wide norm = scaled(found, shift);
    check_dot_product(t, shift, (expression){.beta = {pk_wide_negated(norm.re), norm.im}, .c = norm},
                      pk_wide_make(0, 0));
    EXPECT(found.re.hi >= 0 && isfinite(found.re.hi));
}

static void check_reduction(test_case *t)
{
    const state *const s = t->state;
    const void *const result = s->on_device ? (const void *)s->on_device->after : &s->on_host;
    const pk_wide found =
        t->type->is_floating ? pk_z_value_at(result, result_bytes(t)) : t->type->scalars->get(result, 0);
    if (t->tester->variant == NRM2)
        check_norm(t, found);
    else
        check_dot_product(t, 0, (expression){0}, found);
}

//% if type.cblas
#ifdef HAS_CBLAS_PEER
static bool run_blas(test_case *t)
{
    state *const s = t->state;
    const dense_call *const c = &t->call;
    const int routine = t->tester->variant;
    const pk_z_scalar_t alpha = ALPHA;
    if (routine == AXPY)
        cblas_zaxpy(c->n, FOR_CBLAS(alpha), MATRIX(a), MATRIX(b));
    else if (routine == COPY)
        cblas_zcopy(c->n, MATRIX(a), MATRIX(b));
    else if (routine == SCAL)
        cblas_zscal(c->n, FOR_CBLAS(alpha), MATRIX(a));
    else if (routine == NRM2)
#if PK_Z_IS_COMPLEX
        s->on_host.real = _Generic(s->on_host.real, float : cblas_scnrm2, default : cblas_dznrm2)(c->n, MATRIX(a));
    else
        (routine == DOTC ? cblas_zdotc_sub : cblas_zdotu_sub)(c->n, MATRIX(a), MATRIX(b), &s->on_host);
#else
        s->on_host.real = cblas_znrm2(c->n, MATRIX(a));
    else
        s->on_host.scalar = cblas_zdot(c->n, MATRIX(a), MATRIX(b));
#endif
    return true;
}
#endif
//% endif

static void add_peers(__attribute__((unused)) test_case *t)
{
#ifdef HAS_CBLAS_PEER
    if (t->backend == PK_BACKEND_CPU)
        add_competitor(t, (competitor){.name = "BLAS", .run = run_blas});
#endif
}

static const sweep sweeps[] = {
    {"--n 0:5,15:17,33,65,257", 4, false},
    {"--n 140001 --incx 1 --incy 1 --alpha 0.75-1.25i", 2, false}, /* several threads, and pairwise sums */
    {"--n 9001 --incx 1,-2 --incy 1 --shift 0,1", 1, false},
    {"--n 70001 --incx 1 --incy 1 --shift 0 --alpha 0.75-1.25i", 1, true},
    {0},
};

static const sweep norm_sweeps[] = {
    {"--n 0:5,15:17,33,65,257", 3, false},
    {"--n 1,3,70,17000 --incx 1,-2 --data uniform,huge,tiny,huge-and-tiny", 1, false},
    {"--n 70001 --incx 1 --shift 0 --data uniform,huge-and-tiny", 1, true},
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        .workload = "--n 16000000", .gpu_workload = "--n 64000000", .state_bytes = sizeof(state), .run = run,          \
        .add_peers = add_peers, .takes_no_matrix = true, __VA_ARGS__                                                   \
    }
#define ELEMENTWISE(...)                                                                                               \
    TESTER(.sweeps = sweeps, .prepare = prepare_elementwise, .check = check_elementwise, __VA_ARGS__)
#define REDUCTION(...) TESTER(.prepare = prepare_reduction, .check = check_reduction, __VA_ARGS__)
#define NORM(...) REDUCTION(.variant = NRM2, .sweeps = norm_sweeps, IN_FLOATING_POINT(PK_Z_HAS_NORM), __VA_ARGS__)

const routine_tester pk_zaxpy_tester = ELEMENTWISE(.variant = AXPY);
const routine_tester pk_zcopy_tester = ELEMENTWISE(.variant = COPY);
const routine_tester pk_zscal_tester = ELEMENTWISE(.variant = SCAL);
const routine_tester pk_zdotc_tester = REDUCTION(.variant = DOTC, .sweeps = sweeps, .waits = true);
const routine_tester pk_zdotc_device_tester = REDUCTION(.variant = DOTC, .sweeps = sweeps);
const routine_tester pk_zdotu_tester = REDUCTION(.variant = DOTU, .sweeps = sweeps, .waits = true);
const routine_tester pk_zdotu_device_tester = REDUCTION(.variant = DOTU, .sweeps = sweeps);
const routine_tester pk_znrm2_tester = NORM(.waits = true);
const routine_tester pk_znrm2_device_tester = NORM(.waits = false);
