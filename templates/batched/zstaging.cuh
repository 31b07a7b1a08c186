/* A block of threads brings a group of matrices into its room, which is shared memory, and takes them back.
 *
 * Neighbouring threads move neighbouring elements, whatever the leading dimension, and all of a group's loads are in
 * flight at once. The room keeps the memory's orientation, with padding that spares the banks. */
#ifndef PK_Z_STAGING_CUH
#define PK_Z_STAGING_CUH

#include "gpu/launch.cuh"
#include "gpu/packet.cuh"

#include "batched/zcells.h"

namespace { /* each type has its own */

using namespace pk_gpu;

constexpr int64_t MOST_CELLS = MOST_SHARED_BYTES / sizeof(pk_z_cell);

/* The cells that move in one piece, where the addresses allow it. */
constexpr int WIDE = PK_Z_IS_NARROW ? 1 : packet<pk_z_scalar_t>::COUNT;

__device__ inline pk_z_cell *shared_room() { return static_cast<pk_z_cell *>(dynamic_shared_memory()); }

/** How the threads of a matrix read it: `count` neighbours take neighbouring rows, or else columns. */
struct readers {
    int count;
    bool take_rows;
};

/** One operand's place in the room. A run is a column or a row, whichever is contiguous. */
struct staging {
    pk_z_matrices x;
    int64_t ld;
    int run, size; /* in pieces; the latter is a matrix's */
    divider by_run, by_size;
    int piece;                   /* 1 or WIDE */
    bool is_flat;                /* the group has no gaps, in memory or in the room */
    int least_below, most_below; /* how far along a run, from the diagonal, elements move */
    bool has_diagonal;
    /* Padding makes a pitch at most run + 1, and a stride less than pitch * runs + 2 * readers::count, in pieces. */
    int start, pitch, stride; /* in cells */
    int down, across;

    int end(int group) const { return (int)pk_round_up(start + group * stride, WIDE); }

    __device__ pk_z_grid grid(pk_z_cell *room, int member) const
    {
        return pk_z_grid_of(room + start + member * stride, down, across);
    }
};

inline int odd_multiple(int least, int of) { return ((int)pk_divide_up(least, of) | 1) * of; }

/** What an operand should be in the room. One that cannot be so gets the one before. */
enum arrangement {
    PADDED,
    PADDED_WIDE, /* it moves in fewer pieces, but spares the banks less */
    FLAT,        /* as in memory, where the group has no gaps */
};

inline staging stage(const pk_z_matrices &x, int64_t rows, int64_t cols, pk_z_region region, readers by,
                     arrangement wish = PADDED)
{
    const bool by_columns = x.down == 1 && x.across >= rows;
    const int run = (int)(by_columns ? rows : cols);
    const int runs = (int)(by_columns ? cols : rows);
    staging s = {};
    s.x = x;
    s.ld = by_columns ? x.across : x.down;
    s.least_below = (by_columns ? region.above : region.below) ? INT32_MIN : 0;
    s.most_below = (by_columns ? region.below : region.above) ? INT32_MAX : 0;
    s.has_diagonal = region.diagonal;

    const bool is_whole =
        region.below && region.diagonal && region.above && !x.pointers && is_aligned(x.first, WIDE * sizeof(pk_z_t));
    s.is_flat = wish == FLAT && is_whole && s.ld == run && x.stride == run * runs;
    const bool has_wide_runs = run >= 4 * WIDE && (run | s.ld | x.stride) % WIDE == 0;
    s.piece = wish != PADDED && !s.is_flat && is_whole && has_wide_runs ? WIDE : 1;
    s.run = run / s.piece;
    s.size = s.run * runs;
    s.by_run = divider(s.run);
    s.by_size = divider(s.size);

    const bool along_runs = by.take_rows == by_columns;
    s.pitch = along_runs || s.is_flat ? run : odd_multiple(run, s.piece);
    s.stride =
        s.is_flat ? run * runs
                  : odd_multiple(s.pitch * runs, along_runs ? (int)pk_round_up(by.count, s.piece) : by.count * s.piece);
    s.down = by_columns ? 1 : s.pitch;
    s.across = by_columns ? s.pitch : 1;
    return s;
}

/** The members from `first`, each from `offset` on. */
struct group {
    int64_t first;
    int members;
    int64_t offset = 0;
};

/* Threads that one matrix leaves over take further members. Where a thread has several, it finds its place in them
 * once. */
template <bool IS_SMALL, typename Move>
__device__ inline void for_each_piece(const staging &s, group g, pk_z_cell *room, Move move)
{
    const int at_once = max(s.by_size((int)blockDim.x), 1);
    const int earliest = s.by_size((int)threadIdx.x);
    const auto for_each_place = [&](auto visit) {
#pragma unroll 1
        for (int e = (int)threadIdx.x - earliest * s.size; e < s.size; e += (int)blockDim.x) {
            const int j = IS_SMALL ? s.by_run(e) : e / s.run;
            const int i = (e - j * s.run) * s.piece;
            if (i - j >= s.least_below && i - j <= s.most_below && (i != j || s.has_diagonal))
                visit(i + j * s.ld, j * s.pitch + i);
        }
    };
    if (earliest >= at_once)
        return;
    if (s.x.pointers || g.members < 3 * at_once) {
#pragma unroll 1
        for (int member = earliest; member < g.members; member += at_once) {
            pk_z_t *const matrix = pk_z_matrix(&s.x, g.first + member) + g.offset;
            pk_z_cell *const cells = room + s.start + member * s.stride;
            for_each_place([&](int64_t in_memory, int in_room) { move(matrix + in_memory, cells + in_room); });
        }
        return;
    }
    pk_z_t *const matrix = s.x.first + (g.first + earliest) * s.x.stride + g.offset;
    pk_z_cell *const cells = room + s.start + earliest * s.stride;
    const int64_t step = at_once * s.x.stride;
    for_each_place([&](int64_t in_memory, int in_room) {
        pk_z_t *element = matrix + in_memory;
#pragma unroll 2
        for (int member = earliest; member < g.members;
             member += at_once, element += step, in_room += at_once * s.stride)
            move(element, cells + in_room);
    });
}

template <bool IS_SMALL, typename Wide, typename Single>
__device__ inline void move_group(const staging &s, group g, pk_z_cell *room, Wide wide, Single single)
{
    if (s.is_flat && (g.first * s.size | g.members * s.size) % WIDE == 0) {
        pk_z_t *const elements = s.x.first + g.first * s.size;
        constexpr int UNROLLED = PK_Z_IS_NARROW ? 8 : 2; /* conversions go through registers */
#pragma unroll UNROLLED
        for (int e = (int)threadIdx.x * WIDE; e < g.members * s.size; e += (int)blockDim.x * WIDE) {
            if constexpr (PK_Z_IS_NARROW)
                single(elements + e, room + s.start + e);
            else
                wide(elements + e, room + s.start + e);
        }
    } else if (WIDE > 1 && s.piece > 1) {
        for_each_piece<IS_SMALL>(s, g, room, wide);
    } else {
        for_each_piece<IS_SMALL>(s, g, room, single);
    }
}

using wide_piece = packet<pk_z_t, WIDE>;

/** Starts the loads, which await_groups ends. The room may be the workspace too, if that is said. */
template <bool IN_SHARED_MEMORY = !PK_Z_IS_NARROW>
__device__ inline void fetch_group(const staging &s, group g, pk_z_cell *room)
{
    move_group<IN_SHARED_MEMORY>(
        s, g, room,
        [](const pk_z_t *from, pk_z_cell *to) { start_copy<alignof(wide_piece), sizeof(wide_piece)>(to, from); },
        [](const pk_z_t *from, pk_z_cell *to) {
            if (PK_Z_IS_NARROW || !IN_SHARED_MEMORY)
                pk_z_put(to, 0, pk_z_widen(*from));
            else if (alignof(pk_z_cell) <= alignof(pk_z_t) ||
                     reinterpret_cast<uintptr_t>(from) % alignof(pk_z_cell) == 0)
                start_copy<access_bytes(sizeof *from), sizeof *from>(to, from);
            else
                start_copy<alignof(pk_z_t), sizeof *from>(to, from);
        });
}

__device__ inline void await_groups()
{
    finish_copies();
    __syncthreads();
}

/** Waits for the block, stores the group, and leaves the room free. */
template <bool IN_SHARED_MEMORY = !PK_Z_IS_NARROW>
__device__ inline void store_group(const staging &s, group g, pk_z_cell *room)
{
    __syncthreads();
    move_group<IN_SHARED_MEMORY>(
        s, g, room,
        [](pk_z_t *to, const pk_z_cell *from) { copy_words<alignof(wide_piece), sizeof(wide_piece)>(to, from); },
        [](pk_z_t *to, const pk_z_cell *from) {
            const pk_z_t value = pk_z_narrow(pk_z_get(from, 0));
            store(to, value);
        });
    __syncthreads();
}

/** A block's threads, in teams that take one member each. */
struct teams {
    int size, count;
    divider by_size;

    teams(int64_t size, int64_t count) : size((int)size), count((int)count), by_size((int)size) {}

    int threads() const { return (int)pk_round_up(size * count, 32); }
    __device__ int member() const { return by_size((int)threadIdx.x); }
    __device__ int rank() const { return (int)threadIdx.x - member() * size; }
    __device__ group group_at(int64_t index, int64_t members) const
    {
        return {index * count, (int)pk_min(count, members - index * count)};
    }
};

/** As many teams as fit so many threads, and the shared memory; at least one. */
inline teams form_teams(int64_t size, int threads, int64_t cells_each)
{
    const int64_t count = pk_max(1, pk_min(threads / size, (MOST_CELLS - 3 * WIDE) / pk_max(cells_each, 1)));
    return {size, count > WIDE ? count / WIDE * WIDE : count};
}

/** Rooms in the workspace, for matrices that outgrow shared memory and cannot be halved. */
struct spill {
    pk_z_cell *rooms; /* NULL if they fit */
    int64_t cells;

    template <bool IS_POSSIBLE> __device__ pk_z_cell *room() const
    {
        return IS_POSSIBLE && rooms ? rooms + blockIdx.x * cells : shared_room();
    }
};

/** A room's cells are counted in int. */
inline pk_status check_room(pk_context *ctx, int64_t rows, int64_t cols)
{
    PK_REQUIRE(rows * cols <= INT32_MAX / 4, PK_OUT_OF_MEMORY,
               "a block of %" PRId64 " x %" PRId64 " outgrows the workspace", rows, cols);
    return PK_SUCCESS;
}

constexpr int64_t SPILL_BYTES = 64 << 20;

/** Smaller rooms, or fewer, then ask for no more. */
inline pk_status reserve_rooms(pk_context *ctx, int64_t cells, int64_t count)
{
    const int64_t bytes = cells * (int64_t)sizeof(pk_z_cell);
    return cells <= MOST_CELLS
               ? PK_SUCCESS
               : pk_need_workspace(ctx, pk_max(bytes, count > SPILL_BYTES / bytes ? SPILL_BYTES : count * bytes));
}

/** Finds room for `cells` in each block, and shapes the launch to it. */
inline pk_status find_room(pk_context *ctx, int64_t cells, launch_shape *shape, spill *where)
{
    const int64_t bytes = cells * (int64_t)sizeof(pk_z_cell);
    *where = {nullptr, cells};
    shape->shared_bytes = cells <= MOST_CELLS ? bytes : 0;
    if (cells <= MOST_CELLS)
        return PK_SUCCESS;
    PK_TRY(reserve_rooms(ctx, cells, shape->blocks));
    shape->blocks = pk_clamp(SPILL_BYTES / bytes, 1, shape->blocks);
    where->rooms = static_cast<pk_z_cell *>(ctx->workspace);
    return PK_SUCCESS;
}

} // namespace

#endif
