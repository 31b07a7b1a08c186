/* The batched leaf of trsm and trmm on a GPU, with a thread for each column of B. */
#include "microkernels/gpu/zstaging.cuh"

#include "blas/trsm/ztrsm_gpu.cuh"
#include "blas/trsm/ztrsm_interleaved.h"

namespace {

/* A larger matrix is halved. Two of this order fit shared memory. */
constexpr int64_t LEAF_ORDER = sizeof(pk_z_interleaved) <= 4    ? 64
                               : sizeof(pk_z_interleaved) <= 8  ? 48
                               : sizeof(pk_z_interleaved) <= 16 ? 32
                                                                : 24;
static_assert(2 * (LEAF_ORDER + 2) * (LEAF_ORDER + 2) <= MOST_ENTRIES, "a leaf fits");

/* A team takes one of a matrix's `slices`, which are as wide as it is. */
struct plan {
    pk_ztrsm_batch_problem p;
    teams team;
    int64_t slices, pieces;
    staging a, b;
    spill where;
    fault_log log;
};

__device__ void swap_rows(const plan &s, int64_t item, pk_z_scratch_matrix x)
{
    const int order = (int)s.p.b.rows;
    pk_fault fault = PK_NO_FAULT;
    for (int step = 0; step < order; step++) {
        const int row = s.p.pivots_last ? order - 1 - step : step;
        pk_z_swap_rows(x, 1, 0, row, (int)pk_pivot_of(s.p.pivots, item, row, order, &fault));
    }
    s.log.report(fault);
}

__global__ void PK_LAUNCH_BOUNDS(RESIDENT_BLOCKS) solve(const PK_GRID_CONSTANT plan s)
{
    pk_z_interleaved *const scratch = s.where.scratch<PK_Z_IS_NARROW>();
    for (int64_t piece = blockIdx.x; piece < s.pieces; piece += gridDim.x) {
        group g = s.team.group_at(s.slices == 1 ? piece : piece / s.slices, s.p.b.count);
        fetch_group(s.a, g, scratch);
        g.offset = s.slices == 1 ? 0 : piece % s.slices * s.team.size * s.p.b.col_stride;
        fetch_group(s.b, g, scratch);
        await_groups();
        if (const int item = s.team.item(); item < g.items) {
            const pk_z_scratch_matrix x = pk_z_column_of(s.b.view(scratch, item), s.team.rank());
            if (s.p.pivots.first && !s.p.pivots_last)
                swap_rows(s, g.first + item, x);
            pk_z_apply_triangles(&s.p, s.a.view(scratch, item), x, 1);
            if (s.p.pivots.first && s.p.pivots_last)
                swap_rows(s, g.first + item, x);
        }
        store_group(s.b, g, scratch);
    }
}

pk_status solve_slices(pk_context *ctx, pk_ztrsm_batch_problem p, int64_t first, int64_t width, int64_t slices)
{
    if (width == 0)
        return PK_SUCCESS;
    p.b = pk_z_cols(p.b, first, width);
    const staging a = stage(pk_z_used_part(&p), {1, p.triangles->row_stride == 1});
    const bool spares_banks = p.b.rows <= 4 || p.b.rows % 2 == 1;
    staging b = stage(p.b, {(int)width, false}, spares_banks && slices == 1 ? FLAT : PADDED);
    const teams team = form_teams(width, THREADS / 2, a.batch_stride + b.batch_stride);
    b.start = a.end(team.count);
    plan s = {p, team, slices, pk_divide_up(p.b.count, team.count) * slices, a, b, {}, fault_log_of(ctx)};
    launch_shape shape = {s.pieces, (int)pk_max(team.threads(), 64), 0};
    PK_MARK_WORKSPACE();
    PK_TRY(find_scratch(ctx, b.end(team.count), &shape, &s.where));
    return launch(ctx, solve, shape, s);
}

bool suits_skinny_solve(const pk_ztrsm_batch_problem &p)
{
    return !p.multiplies && !PK_Z_IS_NARROW && !p.pivots.first && p.b.rows > LEAF_ORDER &&
           p.b.rows <= pk_z_trsm_skinny_order(p.b);
}

} // namespace

int64_t pk_ztrsm_batch_leaf_order_gpu(void) { return PK_Z_IS_NARROW ? INT64_MAX : LEAF_ORDER; }

pk_status pk_ztrsm_batch_gpu(pk_context *ctx, const pk_ztrsm_batch_problem *p)
{
    if (suits_skinny_solve(*p)) {
        for (int i = 0; i < p->triangle_count; i++) {
            const pk_ztrsm_problem one = {p->alpha, p->triangles[i], p->b};
            PK_TRY(pk_z_trsm_skinny(ctx, &one));
        }
        return PK_SUCCESS;
    }
    if (p->b.rows > pk_ztrsm_batch_leaf_order_gpu())
        return pk_z_trsm_batch_recursively(ctx, p, p->b.count);
    PK_TRY(check_scratch(ctx, p->b.rows, p->b.rows));
    const int64_t spare = MOST_ENTRIES - 3 * WIDE - (p->b.rows + 2) * (p->b.rows + 2);
    const int64_t most = spare < (p->b.rows + 3) * 8 ? THREADS : pk_min(spare / (p->b.rows + 3), THREADS / 2);
    const int64_t width = pk_divide_up(p->b.cols, pk_divide_up(p->b.cols, most));
    const int64_t slices = p->b.cols / width;
    PK_TRY(solve_slices(ctx, *p, 0, width, slices));
    return solve_slices(ctx, *p, slices * width, p->b.cols % width, 1);
}
