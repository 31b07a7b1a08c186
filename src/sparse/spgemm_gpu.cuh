/* How a warp goes through a row of a sparse product. Each of A's entries there selects a segment, which is a row of B,
 * and each entry of a segment makes a term. */
#ifndef PK_SRC_SPARSE_SPGEMM_GPU_CUH
#define PK_SRC_SPARSE_SPGEMM_GPU_CUH

#include "sparse/structure_gpu.cuh"

namespace pk_gpu {

/** A row's entries; none if its offsets are broken. */
__device__ inline pk_span entries_of(const pk_sparse &a, int64_t row, pk_fault &fault)
{
    pk_span entries = {0, 0};
    if (!pk_line_span(&a, row, &entries))
        fault = pk_least_fault(fault, pk_fault_at(&a, PK_FAULT_OFFSETS, row));
    return entries;
}

/** The entries of B that an entry in this row of A selects. */
__device__ inline pk_span segment_of(const pk_combination &c, int64_t row, int64_t entry, pk_fault &fault)
{
    const int64_t selected = pk_position(&c.a, entry);
    if (pk_position_is_valid(&c.a, selected))
        return entries_of(c.b, selected, fault);
    fault = pk_least_fault(fault, pk_fault_at(&c.a, PK_FAULT_INDEX, row));
    return {0, 0};
}

/** A lane's term in one step. */
struct term {
    bool exists;
    int64_t entry;   /* of B */
    int owner;       /* the lane that has its segment */
    int turn, turns; /* that segment's number among those of the step, and their count */
};

constexpr int LONGEST_SEGMENT = 1 << 24; /* so that a warp's terms are counted in 32 bits */

/** Each lane has a segment. Deals their terms out to the lanes in order, until `visit` gives false. Short segments
 *  share a step. */
template <typename Visit> __device__ bool deal_terms(int64_t first_entry, int length, Visit visit)
{
    constexpr int ENOUGH = LANES / 2; /* for a step of their own */
    const int end = sum_up_to_this_lane(length);
    const int total = from_lane(end, LANES - 1);
    const int64_t origin = first_entry - (end - length);
    for (int at = 0; at < total;) {
        const int first = first_lane(lanes_where(end > at));
        const int stop = from_lane(end, first);
        if (stop - at >= ENOUGH) {
            const int64_t shift = from_lane(origin, first) + this_lane();
            for (; stop - at >= ENOUGH; at = min(at + LANES, stop))
                if (!visit(term{this_lane() < stop - at, shift + at, first, 0, 1}))
                    return false;
            continue;
        }
        const int mine = at + this_lane();
        int owner = 0;
#pragma unroll
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            owner += from_lane(end, owner + distance - 1) <= mine ? distance : 0;
        const lane_mask owners = lanes_where(length > 0 && end > at && end - length < at + LANES);
        if (!visit(term{mine < total, from_lane(origin, owner) + mine, owner,
                        count_lanes(owners & (((lane_mask)1 << owner) - 1)), count_lanes(owners)}))
            return false;
        at += LANES;
    }
    return true;
}

} // namespace pk_gpu

#endif
