/* The estimates of the condition number, against the norm of the whole inverse. */
#include "routines/ztester.h"

#include "routines/lapack/solve_case.h"

#include <stdlib.h>

enum { GECON, POCON };

typedef struct {
    pk_z_real_t rcond;
    double expected;
} state;

static double norm_of_inverse(test_case *t)
{
    const dense_call *const c = &t->call;
    dense x = begin_on_host(t, c->n, c->n);
    int32_t *const pivots = allocate(c->n, sizeof *pivots);
    for (int32_t i = 0; i < c->n; i++)
        pivots[i] = i + 1;
    int32_t info = 0;
    x.triangle = c->a.triangle;
    copy_dense(t, &c->a, &x);
    ON_HOST(x.triangle ? pk_zpotri(cpu, c->layout, c->uplo, c->n, BEFORE(x), x.ld, &info)
                       : pk_zgetri(cpu, c->layout, c->n, BEFORE(x), x.ld, pivots, &info));
    x.mirror = x.triangle ? HERMITIAN : UNMIRRORED;
    double norm = 0;
    for (int64_t j = 0; j < c->n; j++) {
        double sum = 0;
        for (int64_t i = 0; i < c->n; i++) {
            const pk_wide value = c->norm == PK_ONE_NORM ? dense_value(t, &x, i, j) : dense_value(t, &x, j, i);
            sum += hypot(value.re.hi, value.im.hi);
        }
        norm = fmax(norm, sum);
    }
    free(pivots);
    end_on_host(x);
    return norm;
}

/* Scaling U, or Cholesky's factor by the root, changes only the norm. */
static void scale_factor(test_case *t, int shift)
{
    const dense factor = t->call.uplo == PK_FULL ? upper_of(t->call.a) : t->call.a;
    for (int64_t j = 0; j < factor.cols && shift != 0; j++)
        for (int64_t i = 0; i < factor.rows; i++)
            if (is_stored(&factor, i, j))
                t->type->set(factor.storage->before, dense_offset(&factor, i, j),
                             scaled(dense_value(t, &factor, i, j), t->call.uplo == PK_FULL ? shift : shift / 2));
}

static void prepare(test_case *t)
{
    state *const s = t->state;
    dense_call *const c = begin_call(t);
    const int64_t kind = t->given.of[OPT_DATA].number;
    const bool is_cholesky = t->tester->variant == POCON;
    c->uplo = is_cholesky ? resolve_choice(t, OPT_UPLO) : PK_FULL;
    c->norm = is_cholesky ? PK_ONE_NORM
                          : resolve(t, OPT_NORM, t->timing || draw_below(t, OPT_NORM, 2) ? PK_ONE_NORM : PK_INF_NORM);
    const int64_t n = c->m = c->n = resolve_size(t, OPT_N);
    c->a = add_dense(t, "A", INPUT, n, n, PK_NO_TRANS, OPT_LDA);
    c->a.triangle = triangle_of(c->uplo);
    fill_factors(t, &c->a, is_cholesky);
    const int64_t weak = n > 0 ? draw_below(t, OPT_INFO, n) : -1; /* which the estimate has to find */
    if (weak >= 0)
        set_element(t, &c->a, weak, weak, is_roomy(t->type) ? 0x1p-5 : 0x1p-2, 0);
    const double norm = t->given.of[OPT_ANORM].is_set ? parse_scalar(t->given.of[OPT_ANORM].text).re.hi : 3;
    s->expected = n == 0 ? 1 : kind == DEFICIENT || kind == HOLDING_NAN ? 0 : 1 / (norm * norm_of_inverse(t));
    if (s->expected == 0)
        set_element(t, &c->a, weak, weak, kind == DEFICIENT ? 0 : NAN, 0);
    const int shift = data_shift(t, kind == HUGE_VALUES ? 4 : 14) / 2 * 2;
    scale_factor(t, shift);
    c->alpha = t->type->scalar(pk_wide_make(ldexp(norm, shift), 0), true);
    t->bytes = stored_bytes(&c->a);
    allow_bits_to_vary_with_threads(t);
}

static pk_status run(test_case *t)
{
    const dense_call *const c = &t->call;
    state *const s = t->state;
    pk_z_real_t norm;
    memcpy(&norm, c->alpha.bytes, sizeof norm);
    return c->uplo == PK_FULL ? pk_zgecon(t->ctx, c->layout, c->norm, c->n, MATRIX(a), norm, &s->rcond)
                              : pk_zpocon(t->ctx, c->layout, c->uplo, c->n, MATRIX(a), norm, &s->rcond);
}

/* The estimate is the norm of one of the inverse's combinations, so it is never too large. */
static void check(test_case *t)
{
    const state *const s = t->state;
    const double found = pk_wide_to_double(pk_z_value_at(&s->rcond, sizeof s->rcond).re);
    if (!(found >= s->expected * (0.999 - t->type->epsilon) && found <= 3 * s->expected))
        case_fail(t, "rcond is %g, and its true value %g", found, s->expected);
}

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    pk_z_t *const work = lapack_work((8 * c->n + 1) * (int64_t)sizeof *work);
    CALL_FORTRAN(function,
                 c->uplo != PK_FULL       ? UPLO(c->uplo)
                 : c->norm == PK_ONE_NORM ? "1"
                                          : "I",
                 INT(c->n), FORTRAN_MATRIX(a), c->alpha.bytes, work + 8 * c->n, work, work + 4 * c->n, INT(0));
}

static void add_peers(test_case *t) { add_blas_peers(t, t->tester->variant == POCON ? "pocon" : "gecon", call_lapack); }

static const sweep sweeps[] = {
    {"--n 0:2,9,40,130 --layout all", 2, false},
    {"--n 30 --data huge,tiny,deficient,nan --vendor all", 1, false},
    {0},
};

#define TESTER(kind)                                                                                                   \
    {                                                                                                                  \
        .variant = (kind), .sweeps = sweeps, .workload = "--n 2048", .state_bytes = sizeof(state), .prepare = prepare, \
        .run = run, .check = check, .add_peers = add_peers, IN_FLOATING_POINT(PK_Z_HAS_QR), .waits = true,             \
        .takes_no_matrix = true                                                                                        \
    }

const routine_tester pk_zgecon_tester = TESTER(GECON);
const routine_tester pk_zpocon_tester = TESTER(POCON);
