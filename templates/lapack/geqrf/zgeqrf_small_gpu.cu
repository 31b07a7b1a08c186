//% set serves_narrow_types = false
#include "microkernels/gpu/zstaging.cuh"

#include "lapack/geqrf/zgeqrf.h"
#include "lapack/geqrf/zgeqrf_interleaved.h"

namespace {

struct plan {
    teams team;
    staging a, tau;
};

__global__ void PK_LAUNCH_BOUNDS(RESIDENT_BLOCKS) factor(const PK_GRID_CONSTANT plan s, int64_t first_group)
{
    pk_z_interleaved *const scratch = shared_scratch();
    const int n = (int)s.a.x.cols;
    const int item = s.team.item();
    const group g = s.team.group_at(first_group + blockIdx.x, s.a.x.count);
    fetch_group(s.a, g, scratch);
    await_groups();
    pk_z_geqr2(s.a.view(scratch, item), (int)s.a.x.rows, n, s.tau.view(scratch, item),
               {item < g.items ? s.team.rank() : n, s.team.size});
    store_group(s.a, g, scratch);
    store_group(s.tau, g, scratch);
}

} // namespace

/* A thread goes down a whole column, so a taller matrix is better off with a thread for each row. */
bool pk_zgeqrf_is_small_gpu(int64_t rows, int64_t cols)
{
    return rows <= 64 && cols <= 48 && (rows + 2) * (cols + 3) + 256 <= MOST_ENTRIES;
}

pk_status pk_zgeqrf_small_gpu(pk_context *ctx, const pk_zgeqrf_problem *p)
{
    /* Measured on an H100. Half of the columns are finished on average, and one thread makes each reflector. */
    const int size = (int)pk_divide_up(p->a.cols, p->a.cols <= 16 ? 2 : 1);
    const staging a = stage(p->a, {size, false});
    staging tau = stage(p->tau, {1, true});
    const teams team = form_teams(size, THREADS / 4, a.batch_stride + tau.batch_stride);
    tau.start = a.end(team.count);
    return launch_each(ctx, factor,
                       {pk_divide_up(p->a.count, team.count), (int)pk_max(team.threads(), THREADS / 4),
                        tau.end(team.count) * sizeof(pk_z_interleaved)},
                       plan{team, a, tau});
}
