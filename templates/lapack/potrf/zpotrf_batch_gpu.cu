/* Cholesky's method on a batch on a GPU. Small matrices, and all of a narrow type, take a team of threads each. */
#include "microkernels/gpu/zstaging.cuh"

#include "lapack/potrf/zpotrf_gpu.cuh"
#include "lapack/potrf/zpotrf_interleaved.h"

namespace {

struct factoring {
    pk_zpotrf_problem p;
    teams team;
    int64_t groups;
    staging a;
    spill where;
};

__global__ void PK_LAUNCH_BOUNDS(RESIDENT_BLOCKS) factor(const PK_GRID_CONSTANT factoring f)
{
    pk_z_interleaved *const scratch = f.where.scratch<PK_Z_IS_NARROW>();
    const int order = (int)f.p.a.rows;
    const int item = f.team.item();
    const pk_z_scratch_matrix a = f.a.view(scratch, item);
    for (int64_t index = blockIdx.x; index < f.groups; index += gridDim.x) {
        const group g = f.team.group_at(index, f.p.a.count);
        const pk_z_team team = {item < g.items ? f.team.rank() : order, f.team.size};
        fetch_group(f.a, g, scratch);
        await_groups();
        for (int first = 0; first < order; first += PK_Z_SUMS)
            pk_z_factor_panel(a, order, first, team);
        __syncthreads();
        if (const int own = (int)threadIdx.x; own < g.items) {
            pk_z_index failed = 0;
            pk_z_find_failures(f.a.view(scratch, own), order, &failed);
            pk_record_info(f.p.info + g.first + own, f.p.offset, failed);
        }
        store_group(f.a, g, scratch);
    }
}

pk_status by_teams(pk_context *ctx, const pk_zpotrf_problem *p)
{
    const int64_t n = p->a.rows;
    PK_TRY(check_scratch(ctx, n, n));
    /* Measured on an H100: few threads should work, as each repeats the corner's, and more should stage. */
    const int size = (int)pk_min(pk_divide_up(n, n < 8 ? 4 : 2), THREADS);
    const staging a = stage(p->a, {size, true});
    const teams team = form_teams(size, n < 4 ? THREADS / 2 : THREADS / 4, a.batch_stride);
    factoring f = {*p, team, pk_divide_up(p->a.count, team.count), a, {}};
    launch_shape shape = {f.groups, (int)pk_max(team.threads(), THREADS / 2), 0};
    PK_MARK_WORKSPACE();
    PK_TRY(find_scratch(ctx, a.end(team.count), &shape, &f.where));
    return launch(ctx, factor, shape, f);
}

/* Up to which each method is the fastest; estimated from timings in s, d and z on an H200. */
constexpr int64_t TEAMS_ORDER = !PK_Z_IS_BUILTIN ? 24 : sizeof(pk_z_t) <= 8 ? 20 : 12;
constexpr int64_t LEFT_LOOKING_ORDER = PK_Z_IS_BUILTIN && sizeof(pk_z_t) <= 8 ? 192 : 128;

} // namespace

pk_status pk_zpotrf_batch_gpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    const int64_t n = p->a.rows;
    if (PK_Z_IS_NARROW || n <= TEAMS_ORDER)
        return by_teams(ctx, p);
    return n <= LEFT_LOOKING_ORDER ? pk_z_potrf_left_looking(ctx, *p) : pk_zpotrf_gpu(ctx, p);
}
