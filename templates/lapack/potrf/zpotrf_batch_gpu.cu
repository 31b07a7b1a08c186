/* Cholesky's method on a batch on a GPU, with a team of threads for each matrix. */
#include "microkernels/gpu/zstaging.cuh"

#include "lapack/potrf/zpotrf.h"
#include "lapack/potrf/zpotrf_interleaved.h"

namespace {

struct factoring {
    pk_zpotrf_problem p;
    teams team;
    int64_t groups;
    staging a, finished; /* the latter has PK_Z_BATCH_MULTIPLE columns */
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
        for (int64_t left = f.p.pending; left > 0; left -= PK_Z_BATCH_MULTIPLE) {
            fetch_group(f.finished, {g.first, g.items, -left * f.p.a.col_stride}, scratch);
            await_groups();
            pk_z_update_lower(a, order, f.finished.view(scratch, item), PK_Z_BATCH_MULTIPLE, team);
            __syncthreads();
        }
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

pk_status leaf(pk_context *ctx, const pk_zpotrf_problem *p)
{
    const int64_t n = p->a.rows;
    PK_TRY(check_scratch(ctx, n, n));
    /* Measured on an H100: few threads should work, as each repeats the corner's, and more should stage. */
    const int size = (int)pk_min(pk_divide_up(n, n < 8 ? 4 : 2), THREADS);
    const staging a = stage(p->a, {size, true});
    staging finished = stage(pk_z_block(p->a, 0, 0, n, p->pending > 0 ? PK_Z_BATCH_MULTIPLE : 0), {size, true});
    finished.batch_stride = p->pending > 0 ? finished.batch_stride : 0;
    const teams team = form_teams(size, n < 4 ? THREADS / 2 : THREADS / 4, a.batch_stride + finished.batch_stride);
    finished.start = a.end(team.count);
    factoring f = {*p, team, pk_divide_up(p->a.count, team.count), a, finished, {}};
    launch_shape shape = {f.groups, (int)pk_max(team.threads(), THREADS / 2), 0};
    PK_MARK_WORKSPACE();
    PK_TRY(find_scratch(ctx, finished.end(team.count), &shape, &f.where));
    return launch(ctx, factor, shape, f);
}

/* The largest that fits shared memory, with its padding and some pending columns. */
constexpr int64_t leaf_order()
{
    int64_t n = 1;
    while ((n + 3) * (n + 3 + PK_Z_BATCH_MULTIPLE + 2) <= MOST_ENTRIES)
        n++;
    return n;
}

constexpr pk_z_potrf_blocking BLOCKING = {leaf, leaf_order(), PK_Z_BATCH_MULTIPLE, 0, true, false};

} // namespace

pk_status pk_zpotrf_batch_gpu(pk_context *ctx, const pk_zpotrf_problem *p)
{
    if (p->a.rows <= BLOCKING.leaf_order || PK_Z_IS_NARROW)
        return leaf(ctx, p);
    PK_TRY(pk_reserve(ctx, pk_z_trsm_need(ctx, p->a.rows)));
    return pk_z_potrf_recursively(ctx, p, &BLOCKING, p->a.count);
}
