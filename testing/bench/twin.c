#include "bench/twin.h"

#include "harness/signatures.h"

static void swap(settings *s, option first, option second)
{
    const setting saved = s->of[first];
    s->of[first] = s->of[second];
    s->of[second] = saved;
}

static void exchange(settings *s, option which, int64_t first, int64_t second)
{
    int64_t *const value = &s->of[which].number;
    *value = *value == first ? second : *value == second ? first : *value;
}

/* The transposed equation, which CBLAS gives the BLAS: it has the same matrices in memory. */
static void transpose_equation(const signature *routine, settings *s)
{
    if (routine->takes[OPT_M])
        swap(s, OPT_M, OPT_N);
    if (routine->takes[OPT_TRANSB] && routine->takes[OPT_K]) {
        swap(s, OPT_TRANSA, OPT_TRANSB);
        swap(s, OPT_LDA, OPT_LDB);
        swap(s, OPT_STRIDE_A, OPT_STRIDE_B);
    }
    if (routine->takes[OPT_INCY] && !routine->takes[OPT_TRANS])
        swap(s, OPT_INCX, OPT_INCY);
    if (routine->takes[OPT_TRANS] && !routine->takes[OPT_SIDE])
        s->of[OPT_TRANS].number = s->of[OPT_TRANS].number == PK_NO_TRANS ? PK_TRANS : PK_NO_TRANS;
    exchange(s, OPT_SIDE, PK_LEFT, PK_RIGHT);
    exchange(s, OPT_PART, PK_UPPER, PK_LOWER);
}

/* LAPACK gets the same problem stored by columns, and so is spared the copies that LAPACKE would make. */
static settings by_columns(const signature *routine, settings s)
{
    s.of[OPT_LAYOUT].number = PK_COL_MAJOR;
    exchange(&s, OPT_UPLO, PK_UPPER, PK_LOWER);
    if (routine->is_blas) {
        transpose_equation(routine, &s);
        return s;
    }
    static const option steps[] = {OPT_LDA,  OPT_LDB,      OPT_LDC,      OPT_LDX,      OPT_LDU,
                                   OPT_LDVT, OPT_STRIDE_A, OPT_STRIDE_B, OPT_STRIDE_U, OPT_STRIDE_VT};
    for (int i = 0; i < COUNT_OF(steps); i++)
        s.of[steps[i]] = (setting){0};
    return s;
}

bool has_peer(const test_case *t)
{
    for (int i = 0; i < t->competitor_count; i++)
        if (t->competitors[i].role == PEER)
            return true;
    return false;
}

void add_peers_in_any_layout(test_case *t, const char *routine)
{
    if (!t->tester->add_peers)
        return;
    t->tester->add_peers(t);
    if (has_peer(t) || t->call.layout == PK_COL_MAJOR || !t->type->blas_letter || find_signature(routine)->is_sparse)
        return;
    const settings s = by_columns(find_signature(routine), t->resolved);
    test_case *const twin = t->twin = allocate(1, sizeof *twin);
    *twin = case_begin(t->ctx, t->type, t->tester, &s, true);
    twin->given = t->given; /* which the testers ask what the user left open */
    case_prepare(twin);
    if (case_is_alive(twin))
        twin->tester->add_peers(twin);
    for (int i = 0; i < twin->competitor_count; i++) {
        competitor other = twin->competitors[i];
        other.is_of_twin = true;
        add_competitor(t, other);
    }
}
