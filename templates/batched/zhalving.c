#include "batched/zhalving.h"

static int64_t first_half(int64_t order) { return pk_round_up(order / 2, PK_Z_NARROWEST_HALF); }

static pk_z_matrices from_member(pk_z_matrices x, int64_t member)
{
    x.first += member * x.stride;
    return x;
}

static pk_pivots pivots_from_member(pk_pivots pivots, int64_t member)
{
    if (pivots.first)
        pivots.first += member * pivots.stride;
    return pivots;
}

static pk_status multiply(pk_context *ctx, pk_zgemm_batch_problem p)
{
    p = pk_z_by_columns(p);
    return p.m > 0 && p.k > 0 ? pk_z_kernels(ctx)->gemm_batch(ctx, &p) : PK_SUCCESS;
}

/* C -= A B. */
static pk_status subtract(pk_context *ctx, int64_t m, int64_t n, int64_t k, int64_t count, pk_z_matrices a,
                          pk_z_matrices b, pk_z_matrices c)
{
    return n > 0 ? multiply(ctx, (pk_zgemm_batch_problem){m, n, k, count, pk_z_neg(pk_z_one()), pk_z_one(), a, b, c})
                 : PK_SUCCESS;
}

static pk_status solve(pk_context *ctx, int64_t order, int64_t columns, int64_t count, pk_z_triangle triangle,
                       pk_z_matrices a, pk_z_matrices b)
{
    const pk_zsubstitute_problem p = {order, columns, count, false, 1, {triangle}, pk_z_one(), a, b, {0}, false};
    return pk_z_kernels(ctx)->substitute(ctx, &p);
}

static pk_zsubstitute_problem diagonal_block(pk_zsubstitute_problem p, int64_t first, int64_t order)
{
    p.order = order;
    p.a = pk_z_block(p.a, first, first);
    p.b = pk_z_block(p.b, first, 0);
    return p;
}

/* One part of B gives its product with the corner block to the other. A solve must have finished the giver by then, and
 * a product must not have begun it. */
static pk_status halve_triangle(pk_context *ctx, pk_zsubstitute_problem p)
{
    const pk_z_triangle t = p.triangles[0];
    const int64_t split = first_half(p.order);
    const pk_zsubstitute_problem top = diagonal_block(p, 0, split);
    const pk_zsubstitute_problem bottom = diagonal_block(p, split, p.order - split);
    const pk_zsubstitute_problem giver = t.upper ? bottom : top;
    pk_zsubstitute_problem receiver = t.upper ? top : bottom;
    pk_z_matrices corner =
        pk_z_block(t.transposed ? pk_z_transposed(p.a) : p.a, t.upper ? 0 : split, t.upper ? split : 0);
    corner.conjugate = t.conjugate;

    PK_TRY(pk_z_kernels(ctx)->substitute(ctx, p.multiplies ? &receiver : &giver));
    PK_TRY(multiply(ctx, (pk_zgemm_batch_problem){receiver.order, p.columns, giver.order, p.count,
                                                  p.multiplies ? p.alpha : pk_z_neg(pk_z_one()),
                                                  p.multiplies ? pk_z_one() : p.alpha, corner, giver.b, receiver.b}));
    receiver.alpha = pk_z_one();
    return pk_z_kernels(ctx)->substitute(ctx, p.multiplies ? &giver : &receiver);
}

static pk_status halve_substitution(pk_context *ctx, pk_zsubstitute_problem p)
{
    const pk_zinterchange_problem pivoting = {p.order, p.columns, p.count, p.b, p.pivots, 0, p.order, p.pivots_last};
    pk_zsubstitute_problem one = p;
    one.triangle_count = 1;
    one.pivots.first = NULL;
    if (p.pivots.first && !p.pivots_last)
        PK_TRY(pk_z_kernels(ctx)->interchange(ctx, &pivoting));
    for (int i = 0; i < p.triangle_count; i++) {
        one.triangles[0] = p.triangles[i];
        PK_TRY(halve_triangle(ctx, one));
    }
    return p.pivots.first && p.pivots_last ? pk_z_kernels(ctx)->interchange(ctx, &pivoting) : PK_SUCCESS;
}

pk_status pk_zsubstitute_by_halves(pk_context *ctx, const pk_zsubstitute_problem *p, int64_t at_once)
{
    for (int64_t member = 0; member < p->count; member += at_once) {
        pk_zsubstitute_problem some = *p;
        some.count = pk_min(at_once, p->count - member);
        some.a = from_member(p->a, member);
        some.b = from_member(p->b, member);
        some.pivots = pivots_from_member(p->pivots, member);
        PK_TRY(halve_substitution(ctx, some));
    }
    return PK_SUCCESS;
}

/* A product would write both triangles of a diagonal block, so those are left to subtract their own. */
static pk_status halve_cholesky(pk_context *ctx, pk_zcholesky_problem p)
{
    const int64_t split = first_half(p.order);
    const int64_t rest = p.order - split;
    const pk_z_matrices below = pk_z_block(p.a, split, 0);
    const pk_zcholesky_problem top = {split, p.done, p.count, p.a, p.info, p.subtracted};
    const pk_zcholesky_problem bottom = {rest,   p.done + split, p.count, pk_z_block(p.a, split, split),
                                         p.info, p.subtracted};

    PK_TRY(pk_z_kernels(ctx)->cholesky(ctx, &top));
    PK_TRY(subtract(ctx, rest, split, p.done, p.count, pk_z_block(below, 0, -p.done),
                    pk_z_adjoint(pk_z_block(p.a, 0, -p.done)), below));
    PK_TRY(
        solve(ctx, split, rest, p.count, (pk_z_triangle){.conjugate = PK_Z_IS_COMPLEX}, p.a, pk_z_transposed(below)));
    return pk_z_kernels(ctx)->cholesky(ctx, &bottom);
}

pk_status pk_zcholesky_by_halves(pk_context *ctx, const pk_zcholesky_problem *p, int64_t at_once)
{
    for (int64_t member = 0; member < p->count; member += at_once)
        PK_TRY(halve_cholesky(ctx, (pk_zcholesky_problem){p->order, p->done, pk_min(at_once, p->count - member),
                                                          from_member(p->a, member), p->info + member, p->subtracted}));
    return PK_SUCCESS;
}

/* Applies some of the block's pivots to some of its columns. */
static pk_status interchange(pk_context *ctx, const pk_zeliminate_problem *p, pk_span pivots, pk_span columns)
{
    const pk_zinterchange_problem pivoting = {p->done + p->m,
                                              columns.end - columns.begin,
                                              p->count,
                                              pk_z_block(p->a, -p->done, columns.begin),
                                              p->pivots,
                                              p->done + pivots.begin,
                                              p->done + pivots.end,
                                              false};
    return pk_z_kernels(ctx)->interchange(ctx, &pivoting);
}

static pk_status halve_elimination(pk_context *ctx, pk_zeliminate_problem p)
{
    const int64_t split = pk_min(p.m, first_half(p.n));
    const pk_z_matrices right = pk_z_block(p.a, 0, split);
    const pk_zeliminate_problem left = {p.m, split, p.done, p.count, p.a, p.pivots, p.info};

    PK_TRY(pk_z_kernels(ctx)->eliminate(ctx, &left));
    PK_TRY(interchange(ctx, &p, (pk_span){0, split}, (pk_span){split, p.n}));
    PK_TRY(solve(ctx, split, p.n - split, p.count, (pk_z_triangle){.unit = true}, p.a, right));
    if (split == p.m)
        return PK_SUCCESS;
    const pk_zeliminate_problem rest = {
        p.m - split, p.n - split, p.done + split, p.count, pk_z_block(p.a, split, split), p.pivots, p.info};
    PK_TRY(subtract(ctx, rest.m, rest.n, split, p.count, pk_z_block(p.a, split, 0), right, rest.a));
    PK_TRY(pk_z_kernels(ctx)->eliminate(ctx, &rest));
    return interchange(ctx, &p, (pk_span){split, pk_min(p.m, p.n)}, (pk_span){0, split});
}

pk_status pk_zeliminate_by_halves(pk_context *ctx, const pk_zeliminate_problem *p, int64_t at_once)
{
    for (int64_t member = 0; member < p->count; member += at_once)
        PK_TRY(
            halve_elimination(ctx, (pk_zeliminate_problem){p->m, p->n, p->done, pk_min(at_once, p->count - member),
                                                           from_member(p->a, member),
                                                           pivots_from_member(p->pivots, member), p->info + member}));
    return PK_SUCCESS;
}
