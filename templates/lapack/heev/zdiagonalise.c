/* The refinement of eigenvectors, and of singular vectors as those of a Gram matrix. A first guess leaves H nearly
 * diagonal. Jacobi's rotations by small angles then commute to first order, so one product makes them all, and squares
 * the error. Columns that large angles join are a cluster, which gets a guess of its own, at its own scale. */
//% set serves_narrow_types = false
#include "lapack/heev/zdiagonalise.h"
#include "blas/geam/zgeam.h"
#include "blas/syrk/zsyrk.h"
#include "lapack/auxiliary/zpowers.h"
#include "lapack/heev/zheev.h"

//% call in_type(type.factor_type)
#include "lapack/heev/zheev.h" // NOLINT(readability-duplicate-include): in another type

#define LOWER(name) pk_z_##name
#define LOWER_EPSILON PK_Z_EPSILON
//% endcall

enum {
    MOST_STEPS = 40,
    STEPS_WITH_LOWER_TYPE = 10,
    STRICT_STEPS = 3, /* after which the tolerance grows, since rounding may leave more than it */
    AT_ONCE = 1024,
};

typedef struct {
    pk_z_diagonalisation d;
    pk_z_t *z, *room; /* each has as many elements as H */
    int step;
} refinement;

static bool is_gram(const refinement *r) { return !pk_z_is_empty(r->d.w); }

pk_status pk_z_multiply_in_place(pk_context *ctx, pk_z_matrix x, pk_z_matrix z, pk_z_t *room)
{
    if (pk_z_is_empty(x))
        return PK_SUCCESS;
    const pk_z_matrix product = pk_z_is_col_major(x) ? pk_z_packed(room, x.rows, x.cols, x.count)
                                                     : pk_z_transposed(pk_z_packed(room, x.cols, x.rows, x.count));
    PK_TRY(pk_z_gemm(ctx, pk_z_one(), x, z, pk_z_zero(), product));
    return pk_z_lacpy(ctx, product, x);
}

/* By Newton and Schulz: Z += Z (I - Z^H Z) / 2 squares the norm of I - Z^H Z, which starts below `defect`. */
static pk_status orthonormalise(pk_context *ctx, const refinement *r, pk_z_matrix z, double defect)
{
    pk_z_t *memory = NULL;
    PK_TAKE_WORKSPACE({&memory, z.rows * z.cols, sizeof *memory});
    const pk_z_matrix half_defect = pk_z_packed(memory, z.rows, z.cols, 1);
    const pk_z_matrix before = pk_z_packed(r->room, z.rows, z.cols, 1);
    while (defect > PK_Z_EPSILON / 4) {
        defect *= defect;
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_from_double(0.5), pk_z_upper(before)));
        PK_TRY(pk_z_herk(ctx, pk_z_from_double(-0.5), pk_z_adjoint(z), pk_z_one(), pk_z_upper(before)));
        PK_TRY(pk_z_fill_square(ctx, PK_Z_HERMITIAN, pk_z_upper(before), half_defect));
        PK_TRY(pk_z_lacpy(ctx, z, before));
        PK_TRY(pk_z_gemm(ctx, pk_z_one(), before, half_defect, pk_z_one(), z));
    }
    return PK_SUCCESS;
}

/* Z acts on the columns from `first` on. V is the identity at step 0. */
static pk_status transform(pk_context *ctx, const refinement *r, int64_t first, pk_z_matrix z)
{
    const pk_z_diagonalisation *const d = &r->d;
    PK_TRY(pk_z_multiply_in_place(ctx, pk_z_cols(is_gram(r) ? d->w : d->h, first, z.cols), z, r->room));
    if (!is_gram(r))
        PK_TRY(
            pk_z_multiply_in_place(ctx, pk_z_transposed(pk_z_rows(d->h, first, z.cols)), pk_z_conjugated(z), r->room));
    return r->step == 0 ? pk_z_lacpy(ctx, z, d->v)
                        : pk_z_multiply_in_place(ctx, pk_z_cols(d->v, first, z.cols), z, r->room);
}

/* A block on H's diagonal, as an upper triangle; for a Gram matrix, computed afresh. */
static pk_status find_block(pk_context *ctx, const refinement *r, pk_span cols, pk_z_matrix *block)
{
    *block = pk_z_upper(pk_z_diagonal_block(r->d.h, cols.begin, cols.end - cols.begin));
    return is_gram(r) ? pk_z_herk(ctx, pk_z_one(), pk_z_adjoint(pk_z_span_of_cols(r->d.w, cols)), pk_z_zero(), *block)
                      : PK_SUCCESS;
}

static pk_status guess(pk_context *ctx, const refinement *r, pk_span cluster)
{
    const int64_t n = cluster.end - cluster.begin;
    const bool is_lower_type =
        PK_Z_STARTS_LOWER && (r->step == 0 || (n > PK_Z_JACOBI_ORDER && r->step < STEPS_WITH_LOWER_TYPE));
    const pk_z_matrix z = pk_z_packed(r->z, n, n, 1);
    pk_zcopy_problem p = {.copy = r->room, .is_lower_type = is_lower_type};
    PK_TRY(find_block(ctx, r, cluster, &p.x));
    PK_TRY(PK_Z_ON_BACKEND(pk_zshift_into_copy)(ctx, &p));
    /* NOLINTBEGIN(bugprone-branch-clone): the branches differ once the two types have their prefixes */
    PK_TRY((is_lower_type ? LOWER(eigenvectors_of_copy) : pk_z_eigenvectors_of_copy)(ctx, p.copy, n, is_gram(r),
                                                                                     is_lower_type));
    const double epsilon = is_lower_type ? LOWER_EPSILON : PK_Z_EPSILON;
    /* NOLINTEND(bugprone-branch-clone) */
    p.x = z;
    PK_TRY(PK_Z_ON_BACKEND(pk_zread_copy)(ctx, &p));
    PK_TRY(orthonormalise(ctx, r, z, fmin(4 * (double)(n + 8) * epsilon, 0.5)));
    return transform(ctx, r, cluster.begin, z);
}

/* Small clusters that lie near each other are taken as one. */
static pk_status guess_clusters(pk_context *ctx, const refinement *r, const pk_z_coupling *couplings)
{
    const int64_t n = r->d.h.rows;
    pk_z_coupling some[AT_ONCE];
    pk_span cluster = {0, 0};
    pk_span waiting = {0, 0};
    for (int64_t j = 0; j < n; j++) {
        if (j % AT_ONCE == 0)
            PK_TRY(pk_fetch_result(ctx, some, couplings + j, pk_min(AT_ONCE, n - j) * sizeof *some));
        cluster = (pk_span){j == cluster.end ? j : cluster.begin, pk_max(cluster.end, some[j % AT_ONCE].reach + 1)};
        if (cluster.end > j + 1 || cluster.begin == j)
            continue;
        const bool joins = waiting.end > 0 && cluster.end - waiting.begin <= PK_Z_JACOBI_ORDER;
        if (waiting.end > 0 && !joins)
            PK_TRY(guess(ctx, r, waiting));
        waiting = (pk_span){joins ? waiting.begin : cluster.begin, cluster.end};
    }
    return guess(ctx, r, waiting);
}

pk_status pk_z_measure_couplings(pk_context *ctx, const pk_zcoupling_problem *p, pk_z_all_couplings *all)
{
    const int64_t n = p->h.rows;
    pk_z_coupling some[AT_ONCE];
    *all = (pk_z_all_couplings){0};
    PK_TRY(PK_Z_ON_BACKEND(pk_zfind_couplings)(ctx, p));
    for (int64_t j = 0; j < n; j++) {
        if (j % AT_ONCE == 0)
            PK_TRY(pk_fetch_result(ctx, some, p->couplings + j, pk_min(AT_ONCE, n - j) * sizeof *some));
        all->angles = fmax(all->angles, some[j % AT_ONCE].angles);
        all->has_clusters |= some[j % AT_ONCE].reach > j;
    }
    return PK_SUCCESS;
}

pk_status pk_z_note_stall(pk_context *ctx, pk_z_outcome *outcome)
{
    static const int32_t yes = true;
    return pk_fetch_result(ctx, &outcome->has_stalled, &yes, sizeof yes);
}

pk_status pk_z_diagonalise(pk_context *ctx, pk_z_diagonalisation d)
{
    enum { SQUARES_OF_GUESS = 3 }; /* about, so that the workspace need not grow in steps */
    const int64_t n = d.h.rows;
    const pk_span all_cols = {0, n};
    refinement r = {.d = d};
    pk_zcoupling_problem p = {.is_gram = is_gram(&r),
                              .small_angle =
                                  fmin(pow(fmax(PK_Z_STARTS_LOWER * LOWER_EPSILON, PK_Z_EPSILON), 0.25), 1.0 / 32),
                              .diagonal = d.found.values};
    PK_TAKE_AND_RESERVE(pk_need_above(SQUARES_OF_GUESS * n * n * (int64_t)sizeof(pk_z_t), pk_z_gemm_need(ctx, n)),
                        {&r.z, n * n, sizeof *r.z}, {&r.room, n * n, sizeof *r.room},
                        {&p.couplings, n, sizeof *p.couplings});
    p.z = pk_z_packed(r.z, n, n, 1);
    PK_TRY(guess(ctx, &r, all_cols));
    for (r.step = 1; r.step <= MOST_STEPS; r.step++) {
        pk_z_all_couplings found;
        p.tolerance = PK_Z_EPSILON * fmin(ldexp(2, (int)pk_max(r.step - STRICT_STEPS, 0)), (double)(4 * n));
        PK_TRY(find_block(ctx, &r, all_cols, &p.h));
        PK_TRY(pk_z_measure_couplings(ctx, &p, &found));
        if (found.angles == 0 && !found.has_clusters)
            return PK_SUCCESS;
        if (found.angles > 0) {
            PK_TRY(orthonormalise(ctx, &r, p.z, found.angles * found.angles));
            PK_TRY(transform(ctx, &r, 0, p.z));
        }
        if (found.has_clusters)
            PK_TRY(guess_clusters(ctx, &r, p.couplings));
    }
    return pk_z_note_stall(ctx, d.found.outcomes);
}
