/* A sparse sum on a GPU has a thread for each entry of A and B, so the rows' lengths do not matter. An entry of B is
 * new if A has none in its place. Before an entry of the sum come the earlier entries of A, and the earlier new ones.
 */
#ifndef PK_SRC_SPARSE_SPGEAM_GPU_CUH
#define PK_SRC_SPARSE_SPGEAM_GPU_CUH

#include "sparse/structure_gpu.cuh"

namespace pk_gpu {

/** B's entries in groups, of one for each lane. */
struct new_entries {
    uint64_t *bits;
    int64_t *ranks; /* the new ones before each group */

    __device__ bool includes(int64_t entry) const { return bits[entry / LANES] >> entry % LANES & 1; }

    /** The entry may be one past the last. */
    __device__ int64_t before(int64_t entry) const
    {
        const int lane = (int)((uint64_t)entry % LANES);
        const uint64_t group = (uint64_t)entry / LANES;
        return ranks[group] + (lane > 0 ? count_lanes((lane_mask)bits[group] & (((lane_mask)1 << lane) - 1)) : 0);
    }
};

/** Pushes their arrays onto the workspace. */
pk_status find_new_entries(pk_context *ctx, const pk_combination &c, new_entries *out);

/** A kernel reads no further if a view's nnz, base or index is wrong. */
__device__ inline bool have_right_ends(const pk_combination &c, const fault_log &log)
{
    return has_right_ends(c.a, log) && has_right_ends(c.b, log);
}

/** The length of a row of the sum. It reports broken offsets. */
__device__ inline int64_t length_of_sum(const pk_combination &c, const new_entries &of_b, int64_t row,
                                        const fault_log &log)
{
    const pk_span a = entries_of(c.a, row, log);
    const pk_span b = entries_of(c.b, row, log);
    return a.end - a.begin + of_b.before(b.end) - of_b.before(b.begin);
}

struct coordinates {
    int64_t entry, row, column;
};

/** Where an entry of one matrix would stand in another. */
struct counterpart {
    int64_t entry;
    bool exists;

    __device__ counterpart(const pk_sparse &other, const coordinates &at)
    {
        pk_span row = {0, 0};
        pk_line_span(&other, at.row, &row);
        entry = first_from(other, row, at.column);
        exists = entry < row.end && pk_position(&other, entry) == at.column;
    }
};

/** The blocks for a kernel that visits the entries or the rows. A warp first searches for its rows, which a few steps
 *  must repay if there are enough to fill the GPU. */
inline int64_t blocks_for_sum(const pk_context *ctx, const pk_combination &c)
{
    constexpr int64_t RESIDENT_BLOCKS = 8;
    constexpr int64_t STEPS = 8;
    const int64_t most = blocks_for(pk_max(pk_max(c.a.nnz, c.b.nnz), c.a.lines));
    return pk_max(pk_min(most, RESIDENT_BLOCKS * state_of(ctx).multiprocessors), most / STEPS);
}

/** Whatever the offsets hold, it is one of these rows, and never falls as the entry grows. */
__device__ inline int64_t row_of(const pk_sparse &a, int64_t entry, int64_t top, int64_t bottom)
{
    return first_from(a.offsets, {top + 1, bottom + 1}, entry + a.base + 1) - 1;
}

/** Each warp goes through a run of a matrix's entries, a whole group at a time; lanes past the last entry repeat it. It
 *  reports those that a canonical matrix could not have. */
template <typename Visit> __device__ void visit_entries(const pk_sparse &a, const fault_log &log, Visit visit)
{
    const pk_span groups = pk_part_of(pk_divide_up(a.nnz, LANES), this_thread() / LANES, all_threads() / LANES);
    if (groups.begin == groups.end)
        return;
    const int64_t last = pk_min(groups.end * LANES, a.nnz) - 1;
    const int64_t edge = row_of(a, this_lane() % 2 ? last : groups.begin * LANES, 0, a.lines - 1);
    const int64_t top = from_lane(edge, 0);
    const int64_t bottom = from_lane(edge, 1);
    for (int64_t group = groups.begin; group < groups.end; group++) {
        const int64_t entry = pk_min(group * LANES + this_lane(), last);
        const int64_t column = pk_position(&a, entry);
        const int64_t row = row_of(a, entry, top, bottom);
        if (!pk_position_is_valid(&a, column))
            log.report(pk_fault_at(&a, PK_FAULT_INDEX, row));
        else if (entry > 0 && pk_position(&a, entry - 1) >= column && pk_offset(&a, row) != entry)
            log.report(pk_fault_at(&a, PK_FAULT_ORDER, entry));
        visit(coordinates{entry, row, column});
    }
}

} // namespace pk_gpu

#endif
