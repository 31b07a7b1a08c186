/* The values of a product on a GPU. A warp keeps a tile of one row's sums in shared memory, and adds one segment after
 * another, so their order is fixed. A long row is cut where its entries' numbers are multiples of the tile. */
#include "sparse/spgemm_gpu.cuh"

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

/* The columns at which a piece and the next one start; -1 at the ends of the row. */
__device__ pk_span columns_of(const pk_sparse &out, const piece &mine)
{
    return {mine.entries.begin > mine.whole_row.begin ? pk_position(&out, mine.entries.begin) : -1,
            mine.entries.end < mine.whole_row.end ? pk_position(&out, mine.entries.end) : -1};
}

/* The entries of a segment that lie between them. They are often few, so their end is first sought nearby. */
__device__ pk_span share_of(const pk_sparse &b, pk_span entries, pk_span columns)
{
    constexpr int NEAR = 15;
    if (columns.begin >= 0)
        entries.begin = first_from(b, entries, columns.begin);
    if (columns.end < 0)
        return entries;
    const bool is_near = entries.end - entries.begin > NEAR && pk_position(&b, entries.begin + NEAR) >= columns.end;
    return {entries.begin, first_from(b, {entries.begin, is_near ? entries.begin + NEAR : entries.end}, columns.end)};
}

template <typename Column> struct tile_of_sums {
    pk_z_scalar_t *sums;
    Column *columns;
    int count;

    /* -1 if the tile lacks the column. */
    __device__ int place_of(Column column) const
    {
        const int place = (int)count_below(columns, count, column);
        return place < count && columns[place] == column ? place : -1;
    }
};

/* Each lane first looks up one of the segments. Terms find their places together, and are added segment by segment. */
template <typename Column>
__device__ void add_segments(const pk_combination &c, const piece &mine, pk_span segments,
                             const tile_of_sums<Column> &tile, pk_fault &fault)
{
    for (int i = this_lane(); i < tile.count; i += LANES)
        tile.sums[i] = pk_z_zero();
    sync_lanes();
    const pk_span columns = columns_of(c.out, mine);
    bool is_missing = false;
    for (int64_t first = segments.begin; first < segments.end; first += LANES) {
        const int64_t segment = pk_min(first + this_lane(), segments.end - 1);
        const pk_span share = share_of(c.b, segment_of(c, mine.row, segment, fault), columns);
        const int64_t length = segment == first + this_lane() ? share.end - share.begin : 0;
        const pk_z_t my_factor = pk_z_values(&c.a)[segment];
        is_missing |= length > tile.count;
        deal_terms(share.begin, (int)pk_min(length, tile.count), [&](const term &next) {
            const int64_t entry = next.exists ? next.entry : 0;
            const pk_z_scalar_t value = pk_z_widen(pk_z_values(&c.b)[entry]);
            const int place = next.exists ? tile.place_of((Column)pk_position(&c.b, entry)) : -1;
            const pk_z_scalar_t factor = pk_z_widen(from_lane(my_factor, next.owner));
            is_missing |= next.exists && place < 0;
            for (int turn = 0; turn < next.turns; turn++) {
                if (turn == next.turn && place >= 0)
                    tile.sums[place] = pk_z_multiply_add(tile.sums[place], factor, value);
                sync_lanes();
            }
            return true;
        });
    }
    if (is_missing)
        fault = pk_least_fault(fault, pk_fault_at(&c.out, PK_FAULT_PATTERN, mine.row));
}

template <typename Column> __device__ void fill_tile(const pk_combination &c, int size, int64_t item, fault_log log)
{
    const pk_sparse &out = c.out;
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
    const pk_span segments = entries_of(c.a, mine.row, fault);
    pk_span part = {segments.begin, segments.begin};
    do {
        part = {part.end, PK_Z_IS_COARSE ? pk_min(part.end + PK_Z_LONGEST_SUM, segments.end) : segments.end};
        add_segments(c, mine, part, tile, fault);
        for (int i = this_lane(); PK_Z_IS_COARSE && i < tile.count; i += LANES)
            totals[i] = part.begin == segments.begin ? sums[i] : pk_z_add(totals[i], sums[i]);
    } while (part.end < segments.end);
    for (int i = this_lane(); i < tile.count; i += LANES)
        pk_z_values(&out)[mine.entries.begin + i] = pk_z_narrow(totals[i]);
    log.report(fault);
}

template <typename Column>
__global__ void fill_tiles(const PK_GRID_CONSTANT pk_combination c, int size, int64_t items, fault_log log)
{
    for (int64_t item = this_thread() / LANES; item < items; item += all_threads() / LANES)
        fill_tile<Column>(c, size, item, log);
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
    const int64_t items = out.lines + pk_max(out.nnz - 1, 0) / size;
    return launch(ctx, is_narrow ? fill_tiles<int32_t> : fill_tiles<int64_t>,
                  launch_shape{blocks_for(items * lanes), THREADS, (size_t)(size * bytes)}, p->c, (int)size, items,
                  fault_log_of(ctx));
}
