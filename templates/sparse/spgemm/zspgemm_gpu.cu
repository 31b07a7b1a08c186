/* The values of a product or a sum on a GPU. A warp keeps a tile of one row's sums in shared memory, and adds one
 * segment after another, so their order is fixed. A long row is cut where its entries' numbers are multiples of the
 * tile. A sum's short row takes one thread. */
#include "gpu/lanes.cuh"
#include "sparse/structure_gpu.cuh"

#include "sparse/spgemm/zspgemm.h"

using namespace pk_gpu;

namespace {

constexpr int SUMS_PER_ENTRY = PK_Z_IS_COARSE ? 2 : 1; /* the second is the total of a long sum's parts */

struct piece {
    int64_t row;
    pk_span entries, whole_row;
};

/* First come the starts of all rows, and then the other tiles. Most of those are empty, as their rows are short. */
__device__ piece piece_at(const pk_sparse &out, int64_t item, int tile, pk_fault &fault)
{
    const bool is_start = item < out.lines;
    const int64_t at = (item - out.lines + 1) * tile;
    piece mine = {is_start ? item : pk_line_of(&out, at), {0, 0}, {0, 0}};
    fault = pk_output_span(&out, mine.row, &mine.whole_row);
    const pk_span whole = mine.whole_row;
    const bool is_cut = whole.end - whole.begin > tile;
    if (is_start)
        mine.entries = {whole.begin, is_cut ? pk_round_up(whole.begin + 1, tile) : whole.end};
    else if (is_cut && whole.begin < at && at < whole.end)
        mine.entries = {at, pk_min(at + tile, whole.end)};
    return mine;
}

/* The entries of a segment that lie between the columns at which this piece and the next one start. */
__device__ pk_span share_of(const pk_combination &c, const piece &mine, int64_t segment, pk_fault &fault)
{
    pk_span entries = pk_entries_of_segment(&c, mine.row, segment, &fault);
    const pk_sparse *const source = pk_source_of(&c, segment);
    if (mine.entries.begin > mine.whole_row.begin)
        entries.begin = pk_first_from(source, entries, pk_position(&c.out, mine.entries.begin));
    if (mine.entries.end < mine.whole_row.end)
        entries.end = pk_first_from(source, entries, pk_position(&c.out, mine.entries.end));
    return entries;
}

template <typename Column> struct tile_of_sums {
    pk_z_scalar_t *sums;
    Column *columns;
    int count;

    /* Whether the tile has the entry's column. */
    __device__ bool add(bool is_sum, pk_z_scalar_t factor, const pk_sparse &source, int64_t entry) const
    {
        const Column column = (Column)pk_position(&source, entry);
        const pk_z_t value = is_sum && pk_z_is_zero(factor) ? pk_z_narrow(factor) : pk_z_values(&source)[entry];
        int place = 0;
        for (int left = count; left > 1; left -= left / 2)
            place += columns[place + left / 2] <= column ? left / 2 : 0;
        if (count == 0 || columns[place] != column)
            return false;
        sums[place] = is_sum ? pk_z_add_scaled(sums[place], factor, &value)
                             : pk_z_multiply_add(sums[place], factor, pk_z_widen(value));
        return true;
    }
};

/* Each lane first looks up one of the segments. */
template <typename Column>
__device__ void add_segments(const pk_zspgemm_problem &p, const piece &mine, pk_span segments,
                             const tile_of_sums<Column> &tile, pk_fault &fault)
{
    for (int i = this_lane(); i < tile.count; i += LANES)
        tile.sums[i] = pk_z_zero();
    for (int64_t first = segments.begin; first < segments.end; first += LANES) {
        const int64_t segment = pk_min(first + this_lane(), segments.end - 1);
        const pk_span share = share_of(p.c, mine, segment, fault);
        const pk_z_scalar_t my_factor = pk_z_factor_of_segment(&p, segment);
        for (lane_mask due = lanes_where(segment == first + this_lane() && share.begin < share.end); due;
             due &= due - 1) {
            const int lane = first_lane(due);
            const pk_span entries = from_lane(share, lane);
            const pk_z_scalar_t factor = from_lane(my_factor, lane);
            const pk_sparse &source = *pk_source_of(&p.c, first + lane);
            sync_lanes();
            for (int64_t entry = entries.begin + this_lane(); entry < entries.end; entry += LANES)
                if (!tile.add(p.c.is_sum, factor, source, entry))
                    fault = pk_least_fault(fault, pk_fault_at(&p.c.out, PK_FAULT_PATTERN, mine.row));
        }
    }
    sync_lanes();
}

template <typename Column> __device__ void fill_tile(const pk_zspgemm_problem &p, int size, int64_t item, fault_log log)
{
    const pk_sparse &out = p.c.out;
    auto *const all_sums = static_cast<pk_z_scalar_t *>(dynamic_shared_memory());
    pk_z_scalar_t *const sums = all_sums + this_warp() * size * SUMS_PER_ENTRY;
    pk_z_scalar_t *const totals = sums + (SUMS_PER_ENTRY - 1) * size;
    Column *const columns = reinterpret_cast<Column *>(all_sums + WARPS * size * SUMS_PER_ENTRY) + this_warp() * size;
    pk_fault fault = PK_NO_FAULT;
    const piece mine = piece_at(out, item, size, fault);
    const tile_of_sums<Column> tile = {sums, columns, (int)(mine.entries.end - mine.entries.begin)};
    if (item >= out.lines && tile.count == 0)
        return;
    for (int i = this_lane(); i < tile.count; i += LANES)
        columns[i] = (Column)pk_position(&out, mine.entries.begin + i);
    const pk_span segments = pk_segments_of(&p.c, mine.row, &fault);
    pk_span part = {segments.begin, segments.begin};
    do {
        part = {part.end, PK_Z_IS_COARSE ? pk_min(part.end + PK_Z_LONGEST_SUM, segments.end) : segments.end};
        add_segments(p, mine, part, tile, fault);
        for (int i = this_lane(); PK_Z_IS_COARSE && i < tile.count; i += LANES)
            totals[i] = part.begin == segments.begin ? sums[i] : pk_z_add(totals[i], sums[i]);
    } while (part.end < segments.end);
    for (int i = this_lane(); i < tile.count; i += LANES)
        pk_z_values(&out)[mine.entries.begin + i] = pk_z_narrow(totals[i]);
    log.report(fault);
}

/* A sum's row, by one thread. False if it is too long for that. */
__device__ bool merge_row(const pk_zspgemm_problem &p, int size, int64_t row, fault_log log)
{
    pk_span entries = {0, 0};
    pk_fault fault = pk_output_span(&p.c.out, row, &entries);
    if (entries.end - entries.begin > pk_min(PK_LONGEST_MERGE, size))
        return false;
    const pk_span a = pk_entries_of_segment(&p.c, row, 0, &fault);
    const pk_span b = pk_entries_of_segment(&p.c, row, 1, &fault);
    if (!pk_z_add_rows(&p, a, b, entries))
        fault = pk_least_fault(fault, pk_fault_at(&p.c.out, PK_FAULT_PATTERN, row));
    log.report(fault);
    return true;
}

/* A warp's task is the starts of so many rows, or one other tile. */
template <typename Column>
__global__ void fill_tiles(const PK_GRID_CONSTANT pk_zspgemm_problem p, int size, int per_warp, int64_t tasks,
                           fault_log log)
{
    const int64_t rows = p.c.out.lines;
    const int64_t of_rows = pk_divide_up(rows, per_warp);
    for (int64_t task = this_thread() / LANES; task < tasks; task += all_threads() / LANES) {
        const int64_t first = task < of_rows ? task * per_warp : rows + task - of_rows;
        const bool is_left = task < of_rows && per_warp > 1
                                 ? first + this_lane() < rows && !merge_row(p, size, first + this_lane(), log)
                                 : this_lane() == 0;
        for (lane_mask due = lanes_where(is_left); due; due &= due - 1)
            fill_tile<Column>(p, size, first + first_lane(due), log);
    }
}

} // namespace

/* Smaller tiles let more warps run at once. */
pk_status pk_zspgemm_gpu(pk_context *ctx, const pk_zspgemm_problem *p)
{
    constexpr int64_t GRANULE = 16;
    constexpr int64_t LEAST_TILE = 256;
    const pk_sparse &out = p->c.out;
    const bool is_narrow = pk_fit_int(out.length);
    const int lanes = state_of(ctx).lanes;
    const int64_t bytes = THREADS / lanes * (SUMS_PER_ENTRY * sizeof(pk_z_scalar_t) + (is_narrow ? 4 : 8));
    const int64_t size =
        pk_min(pk_max(2 * pk_mean_line(&out), LEAST_TILE), MOST_SHARED_BYTES / bytes) / GRANULE * GRANULE;
    const int per_warp = pk_rows_per_warp(&p->c, lanes);
    const int64_t tasks = pk_divide_up(out.lines, per_warp) + pk_max(out.nnz - 1, 0) / size;
    return launch(ctx, is_narrow ? fill_tiles<int32_t> : fill_tiles<int64_t>,
                  launch_shape{blocks_for(tasks * lanes), THREADS, (size_t)(size * bytes)}, *p, (int)size, per_warp,
                  tasks, fault_log_of(ctx));
}
