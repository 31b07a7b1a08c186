/* Substitution, with a thread for each column of B, and Cholesky's method, with a team for each matrix. */
#include "gpu/blas.cuh"

#include "batched/zhalving.h"
#include "batched/zsmall.h"
#include "batched/zstaging.cuh"

namespace {

/* A larger matrix is halved. Two of this order fit shared memory. */
constexpr int64_t LEAF_ORDER = sizeof(pk_z_cell) <= 4    ? 64
                               : sizeof(pk_z_cell) <= 8  ? 48
                               : sizeof(pk_z_cell) <= 16 ? 32
                                                         : 24;
static_assert(2 * (LEAF_ORDER + 2) * (LEAF_ORDER + 2) <= MOST_CELLS, "a leaf fits");

constexpr int RESIDENT = sizeof(pk_z_cell) <= 8 && PK_Z_IS_BUILTIN ? 4 : sizeof(pk_z_cell) <= 16 ? 2 : 1;

/* A team takes one of a member's `slices`, which are as wide as it is. */
struct substitution {
    pk_zsubstitute_problem p;
    teams team;
    int64_t slices, pieces;
    staging a, b;
    spill where;
    fault_log log;
};

__device__ void interchange_column(const substitution &s, int64_t member, pk_z_grid x)
{
    const int order = (int)s.p.order;
    pk_fault fault = PK_NO_FAULT;
    for (int step = 0; step < order; step++) {
        const int row = s.p.pivots_last ? order - 1 - step : step;
        pk_z_swap_rows(x, 1, 0, row, (int)pk_pivot_of(s.p.pivots, member, row, order, &fault));
    }
    s.log.report(fault);
}

__global__ void PK_LAUNCH_BOUNDS(RESIDENT) substitute(const PK_GRID_CONSTANT substitution s)
{
    pk_z_cell *const room = s.where.room<PK_Z_IS_NARROW>();
    for (int64_t piece = blockIdx.x; piece < s.pieces; piece += gridDim.x) {
        group g = s.team.group_at(s.slices == 1 ? piece : piece / s.slices, s.p.count);
        fetch_group(s.a, g, room);
        g.offset = s.slices == 1 ? 0 : piece % s.slices * s.team.size * s.p.b.across;
        fetch_group(s.b, g, room);
        await_groups();
        if (const int member = s.team.member(); member < g.members) {
            const pk_z_grid x = pk_z_column_of(s.b.grid(room, member), s.team.rank());
            if (s.p.pivots.first && !s.p.pivots_last)
                interchange_column(s, g.first + member, x);
            pk_z_substitute_columns(&s.p, s.a.grid(room, member), x, 1);
            if (s.p.pivots.first && s.p.pivots_last)
                interchange_column(s, g.first + member, x);
        }
        store_group(s.b, g, room);
    }
}

pk_status substitute_slices(pk_context *ctx, pk_zsubstitute_problem p, int64_t first, int64_t width, int64_t slices)
{
    if (width == 0)
        return PK_SUCCESS;
    p.b = pk_z_block(p.b, 0, first);
    const staging a = stage(p.a, p.order, p.order, pk_z_triangles_region(&p), {1, p.a.down == 1});
    const bool spares_banks = p.order <= 4 || p.order % 2 == 1;
    staging b =
        stage(p.b, p.order, width, pk_z_everything(), {(int)width, false}, spares_banks && slices == 1 ? FLAT : PADDED);
    const teams team = form_teams(width, THREADS / 2, a.stride + b.stride);
    b.start = a.end(team.count);
    substitution s = {p, team, slices, pk_divide_up(p.count, team.count) * slices, a, b, {}, fault_log_of(ctx)};
    launch_shape shape = {s.pieces, (int)pk_max(team.threads(), 64), 0};
    PK_TRY(find_room(ctx, b.end(team.count), &shape, &s.where));
    return launch(ctx, substitute, shape, s);
}

__global__ void interchange(const PK_GRID_CONSTANT pk_zinterchange_problem p, fault_log log)
{
    pk_fault fault = PK_NO_FAULT;
    for (int64_t column = this_thread(); column < p.count * p.columns; column += all_threads())
        pk_z_interchange_rows(&p, column / p.columns, {column % p.columns, column % p.columns + 1}, &fault);
    log.report(fault);
}

struct factoring {
    pk_zcholesky_problem p;
    teams team;
    int64_t groups;
    staging a, finished; /* the latter has PK_Z_NARROWEST_HALF columns */
    spill where;
};

__global__ void PK_LAUNCH_BOUNDS(RESIDENT) cholesky(const PK_GRID_CONSTANT factoring f)
{
    pk_z_cell *const room = f.where.room<PK_Z_IS_NARROW>();
    const int order = (int)f.p.order;
    const int member = f.team.member();
    const pk_z_grid a = f.a.grid(room, member);
    for (int64_t index = blockIdx.x; index < f.groups; index += gridDim.x) {
        const group g = f.team.group_at(index, f.p.count);
        const pk_z_team team = {member < g.members ? f.team.rank() : order, f.team.size};
        fetch_group(f.a, g, room);
        for (int64_t left = f.p.done; left > 0; left -= PK_Z_NARROWEST_HALF) {
            fetch_group(f.finished, {g.first, g.members, -left * f.p.a.across}, room);
            await_groups();
            pk_z_update_lower(a, order, f.finished.grid(room, member), PK_Z_NARROWEST_HALF, team);
            __syncthreads();
        }
        await_groups();
        for (int first = 0; first < order; first += PK_Z_SUMS)
            pk_z_factor_panel(a, order, first, team);
        __syncthreads();
        if (const int own = (int)threadIdx.x; own < g.members) {
            pk_z_number failed = 0;
            pk_z_find_failures(f.a.grid(room, own), order, &failed);
            pk_record_info(f.p.info + g.first + own, f.p.subtracted + f.p.done, failed);
        }
        store_group(f.a, g, room);
    }
}

pk_status open_vendor(pk_context *ctx) { return PK_Z_GPU_BLAS ? blas::open(ctx) : PK_SUCCESS; }

} // namespace

pk_status pk_zsubstitute_gpu(pk_context *ctx, const pk_zsubstitute_problem *p)
{
    if (p->order > LEAF_ORDER && !PK_Z_IS_NARROW) {
        PK_TRY(open_vendor(ctx));
        return pk_zsubstitute_by_halves(ctx, p, p->count);
    }
    PK_TRY(check_room(ctx, p->order, p->order));
    const int64_t spare = MOST_CELLS - 3 * WIDE - (p->order + 2) * (p->order + 2);
    const int64_t most = spare < (p->order + 3) * 8 ? THREADS : pk_min(spare / (p->order + 3), THREADS / 2);
    const int64_t width = pk_divide_up(p->columns, pk_divide_up(p->columns, most));
    const int64_t slices = p->columns / width;
    PK_TRY(substitute_slices(ctx, *p, 0, width, slices));
    return substitute_slices(ctx, *p, slices * width, p->columns % width, 1);
}

pk_status pk_zinterchange_gpu(pk_context *ctx, const pk_zinterchange_problem *p)
{
    return launch(ctx, interchange, blocks_for(p->count * p->columns), *p, fault_log_of(ctx));
}

pk_status pk_zcholesky_gpu(pk_context *ctx, const pk_zcholesky_problem *p)
{
    const int64_t n = p->order;
    if ((n + 2) * (n + 2 + PK_Z_NARROWEST_HALF + 2) > MOST_CELLS && !PK_Z_IS_NARROW) {
        PK_TRY(open_vendor(ctx));
        return pk_zcholesky_by_halves(ctx, p, p->count);
    }
    PK_TRY(check_room(ctx, n, n));
    /* Measured on an H100: few threads should work, as each repeats the corner's, and more should stage. */
    const int size = (int)pk_min(pk_divide_up(n, n < 8 ? 4 : 2), THREADS);
    const staging a = stage(p->a, n, n, pk_z_region_of(true, true, false), {size, true});
    staging finished = stage(p->a, n, p->done > 0 ? PK_Z_NARROWEST_HALF : 0, pk_z_everything(), {size, true});
    finished.stride = p->done > 0 ? finished.stride : 0;
    const teams team = form_teams(size, n < 4 ? THREADS / 2 : THREADS / 4, a.stride + finished.stride);
    finished.start = a.end(team.count);
    factoring f = {*p, team, pk_divide_up(p->count, team.count), a, finished, {}};
    launch_shape shape = {f.groups, (int)pk_max(team.threads(), THREADS / 2), 0};
    PK_TRY(find_room(ctx, finished.end(team.count), &shape, &f.where));
    return launch(ctx, cholesky, shape, f);
}
