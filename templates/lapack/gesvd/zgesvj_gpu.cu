/* Small matrices are orthogonalised in shared memory, several to a block. One that has a start needs few sweeps, and
 * stays where it is, with a block to itself. */
//% set serves_narrow_types = false
#include "microkernels/gpu/zstaging.cuh"

#include "lapack/gesvd/zgesvd.h"
#include "lapack/gesvd/zgesvj_interleaved.h"
#include "lapack/heev/zheev.h"

namespace {

struct plan {
    pk_zsingular_problem p;
    teams team;
    staging w, v;
};

__device__ void run(const pk_zsingular_problem &p, bool has_start, pk_z_scratch_matrix w, pk_z_scratch_matrix v,
                    pk_z_team team, int64_t item)
{
    pk_z_gesvj_state s = {w, v, (int)p.w.rows, (int)p.w.cols, (int)p.v.rows, team, {}, {}, {}};
    pk_z_gesvj(1, &s, has_start);
    pk_z_store_squares(&s, p.found, &item);
}

__global__ void PK_LAUNCH_BOUNDS(2) in_shared_memory(const PK_GRID_CONSTANT plan s, int64_t first_group)
{
    pk_z_interleaved *const scratch = shared_scratch();
    const int item = s.team.item();
    const group g = s.team.group_at(first_group + blockIdx.x, s.p.w.count);
    fetch_group(s.w, g, scratch);
    await_groups();
    run(s.p, false, s.w.view(scratch, item), s.v.view(scratch, item),
        {item < g.items ? s.team.rank() : (int)s.p.w.cols, s.team.size}, g.first + item);
    store_group(s.w, g, scratch);
    if (s.p.v.rows > 0)
        store_group(s.v, g, scratch);
}

__global__ void PK_LAUNCH_BOUNDS(2) in_place(const PK_GRID_CONSTANT pk_zsingular_problem p, int64_t first)
{
    const int64_t item = first + blockIdx.x;
    const auto view = [&](const pk_z_matrix &x) {
        return pk_z_scratch_view(reinterpret_cast<pk_z_interleaved *>(pk_z_data_of(&x, item)), (int)x.row_stride, 1);
    };
    run(p, true, view(p.w), view(p.v), {(int)threadIdx.x, (int)blockDim.x}, item);
}

} // namespace

bool pk_zgesvj_is_small_gpu(int64_t rows, int64_t cols)
{
    return cols <= PK_Z_JACOBI_ORDER && rows <= 2 * cols + 8 && (rows + cols + 6) * (cols + 1) + 16 <= MOST_ENTRIES;
}

pk_status pk_zgesvj_gpu(pk_context *ctx, const pk_zsingular_problem *p)
{
    const int pairs = (int)pk_divide_up(p->w.cols, 2);
    if (p->has_start)
        return launch_each(ctx, in_place, {p->w.count, (int)pk_round_up(pairs, 32), 0}, *p);
    const staging w = stage(p->w, {pairs, false});
    staging v = p->v.rows > 0 ? stage(p->v, {pairs, false}) : staging{};
    const teams team = form_teams(pairs, 32, w.batch_stride + v.batch_stride);
    v.start = w.end(team.count);
    return launch_each(
        ctx, in_shared_memory,
        {pk_divide_up(p->w.count, team.count), team.threads(), v.end(team.count) * sizeof(pk_z_interleaved)},
        plan{*p, team, w, v});
}
