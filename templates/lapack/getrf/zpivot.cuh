/* How a GPU's threads choose a pivot, and divide by it. */
#ifndef PK_Z_PIVOT_CUH
#define PK_Z_PIVOT_CUH

#include "gpu/lanes.cuh"

#include "core/zscalar.h"

namespace { /* each type has its own */

using namespace pk_gpu;

/* LAPACK takes the first of the largest. A row that is no candidate has a negative size. */
struct candidate {
    pk_z_size size;
    int row;

    __device__ bool beats(candidate other) const
    {
        return size > other.size || (size == other.size && row < other.row);
    }

    /* NaN would compare as neither better nor worse, and the threads could disagree. The bits of -0 would be the worst.
     */
    static __device__ candidate of(pk_z_scalar_t value, int row)
    {
        const pk_z_size size = pk_z_magnitude(value);
        return {size > 0 ? size : size == 0 ? 0 : (pk_z_size)INFINITY, row};
    }
};

struct better {
    __device__ candidate operator()(candidate a, candidate b) const { return a.beats(b) ? a : b; }
};

template <int TEAM> __device__ __noinline__ int break_tie(candidate mine)
{
    return join_lanes(mine, TEAM, better()).row;
}

/* The leading bits of the sizes nearly always decide. */
template <int TEAM> __device__ bool holds_pivot(candidate mine)
{
    const int key = __float_as_int((float)mine.size);
    const bool leads = key == greatest_in_team<TEAM>(key);
    if (count_lanes(lanes_where(leads)) == LANES / TEAM)
        return leads;
    return break_tie<TEAM>(mine) == mine.row;
}

[[maybe_unused]] __device__ __noinline__ pk_z_scalar_t careful_quotient(pk_z_scalar_t x, pk_z_scalar_t pivot)
{
    return pk_z_quotient(x, pivot);
}

/* A complex division that is safe at both ends of the range is too long to write out for each column. */
__device__ inline pk_z_scalar_t multiplier(pk_z_scalar_t x, pk_z_scalar_t pivot)
{
    if constexpr (!PK_Z_IS_BUILTIN || !PK_Z_IS_COMPLEX) // NOLINT(misc-redundant-expression): they vary by type
        return pk_z_quotient(x, pivot);
    if (const pk_z_size size = pk_z_magnitude(pivot); !(size > 0x1p-40F && size < 0x1p40F))
        return careful_quotient(x, pivot);
    const pk_z_scalar_t square = pk_z_mul(pivot, pk_z_conj(pivot));
    return pk_z_mul(x, pk_z_times_real(pk_z_inverse_of_real(square), pk_z_conj(pivot)));
}

} // namespace

#endif
