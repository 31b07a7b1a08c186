/* lange, on matrices whose norms are known exactly. */
#include "routines/ztester.h"

#include "harness/random.h"

#include <stdlib.h>

typedef struct {
    pk_z_real_t on_host;
    array *on_device; /* the result of lange_device */
    int shift;        /* every element is scaled by 2^shift */
    bool holds_nan;
} state;

/* An element is a small multiple of 5, or in a complex type of 3 + 4i, so its modulus is exact. One element is by far
 * the largest. The coarsest types get powers of two as multiples. */
static int multiple_at(const test_case *t, const dense *a, int64_t i, int64_t j)
{
    const int64_t at = i + j * a->rows;
    const int multiple =
        at == draw_below(t, OPT_NNZ, a->rows * a->cols) ? -32 : (int)random_below(t->draws, at, 41) - 20;
    return t->type->epsilon > 0x1p-7 ? multiple & -multiple : multiple;
}

static void prepare(test_case *t)
{
    state *const s = t->state;
    dense_call *const c = begin_call(t);
    c->norm = resolve_choice(t, OPT_NORM);
    c->m = resolve_size(t, OPT_M);
    c->n = resolve_size(t, OPT_N);
    const int64_t kind = t->given.of[OPT_DATA].number;
    const int reach = ilogb(greatest_power(t->type)) * 5 / 8;
    s->shift = (kind == HUGE_VALUES ? reach : kind == TINY_VALUES ? -reach : 0) - 7;
    s->shift = (int)pk_max(s->shift, ilogb(least_power(t->type)));
    s->holds_nan = !t->timing && c->m * c->n > 0 && draw_below(t, OPT_DAMAGE, 8) == 0;

    c->a = add_dense(t, "A", INPUT, c->m, c->n, PK_NO_TRANS, OPT_LDA);
    PARALLEL_IF_LARGE(c->m * c->n)
    for (int64_t j = 0; j < c->n; j++) {
        for (int64_t i = 0; i < c->m; i++) {
            const double multiple = ldexp(multiple_at(t, &c->a, i, j), s->shift);
            set_element(t, &c->a, i, j, (PK_Z_IS_COMPLEX ? 3 : 5) * multiple, PK_Z_IS_COMPLEX ? 4 * multiple : 0);
        }
    }
    if (s->holds_nan)
        set_element(t, &c->a, draw_below(t, OPT_ROWS, c->m), draw_below(t, OPT_COLS, c->n), NAN, 0);
    memset(&s->on_host, -1, sizeof s->on_host);
    if (!t->tester->waits)
        s->on_device = add_array_of(t, "the norm", OUTPUT, 1, sizeof(pk_z_real_t), _Alignof(pk_z_scalar_t));
    t->bytes = stored_bytes(&c->a);
}

static pk_status run(test_case *t)
{
    state *const s = t->state;
    const dense_call *const c = &t->call;
    if (s->on_device)
        return pk_zlange_device(t->ctx, c->layout, c->norm, c->m, c->n, MATRIX(a), s->on_device->data);
    return pk_zlange(t->ctx, c->layout, c->norm, c->m, c->n, MATRIX(a), &s->on_host);
}

/* The norm in units of 5 2^shift, or for Frobenius's norm its square. */
static int64_t exact_norm(const test_case *t)
{
    const dense *const a = &t->call.a;
    const bool of_rows = t->call.norm == PK_INF_NORM;
    int64_t greatest = 0;
    int64_t squares = 0;
    PARALLEL_IF_LARGE(a->rows * a->cols, reduction(max : greatest) reduction(+ : squares))
    for (int64_t line = 0; line < (of_rows ? a->rows : a->cols); line++) {
        int64_t total = 0;
        for (int64_t at = 0; at < (of_rows ? a->cols : a->rows); at++) {
            const int64_t modulus = abs(multiple_at(t, a, of_rows ? line : at, of_rows ? at : line));
            total = t->call.norm == PK_MAX_NORM ? pk_max(total, modulus) : total + modulus;
            squares += modulus * modulus;
        }
        greatest = pk_max(greatest, total);
    }
    return t->call.norm == PK_FROBENIUS_NORM ? squares : greatest;
}

static void check(test_case *t)
{
    const state *const s = t->state;
    const pk_wide found =
        pk_z_value_at(s->on_device ? (const void *)s->on_device->after : &s->on_host, sizeof s->on_host);
    if (s->holds_nan) {
        EXPECT(isnan(found.re.hi));
        return;
    }
    const bool is_squared = t->call.norm == PK_FROBENIUS_NORM;
    const pk_wide norm = scaled(found, -s->shift);
    expression difference = {
        .count = 1, .alpha.re.hi = 1, .x = &norm, .y = is_squared ? &norm : NULL, .beta.re.hi = -1};
    difference.c = pk_wide_make((is_squared ? 25.0 : 5.0) * (double)exact_norm(t), 0);
    const element_type scalars = unrounded(t->type);
    t->error = error_ratio(&scalars, &difference, pk_wide_make(0, 0)) / (1 + (double)(t->call.m + t->call.n) / 8);
    EXPECT(t->error <= 1 && found.re.hi >= 0);
}

static void call_lapack(void *function, const dense_call *c, int64_t index)
{
    CALL_FORTRAN(function, &"M1IF"[c->norm - PK_MAX_NORM], INT(c->m), INT(c->n), FORTRAN_MATRIX(a),
                 c -> b.storage->data);
}

static void add_peers(test_case *t)
{
    t->call.b.storage = add_integers(t, "LAPACK's workspace", OUTPUT, t->call.m, sizeof(double));
    add_blas_peers(t, "lange", call_lapack);
}

static const sweep sweeps[] = {
    {"--n 0:2,9,33,70 --layout all --norm all", 1, false},
    {"--n 7 --norm all --data huge,tiny", 2, false},
    {"--m 2100 --n 5 --layout all --norm all", 1, false},
    {"--m 300000 --n 2 --layout all --norm all", 1, true}, /* a GPU takes the rows in two parts */
    {0},
};

#define TESTER(...)                                                                                                    \
    {                                                                                                                  \
        MEMORY_BOUND_DEFAULTS, .sweeps = sweeps, .state_bytes = sizeof(state), .prepare = prepare, .run = run,         \
                               .check = check, .add_peers = add_peers, IN_FLOATING_POINT(PK_Z_HAS_NORM), __VA_ARGS__   \
    }

const routine_tester pk_zlange_tester = TESTER(.waits = true);
const routine_tester pk_zlange_device_tester = TESTER(.waits = false);
