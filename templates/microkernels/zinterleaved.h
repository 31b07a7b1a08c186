/* The entries that the leaves of batched routines compute on. On a GPU an entry is one scalar. On the CPU the matrices
 * are interleaved: an entry holds the same element of several, one in each lane, so that the type's own operations
 * vectorise across them. Each part of a scalar, such as the real one, has a plane of lanes. */
#ifndef PK_Z_INTERLEAVED_H
#define PK_Z_INTERLEAVED_H

#include "core/zmatrix.h"

#ifdef PK_GPU_SOURCE
#include "gpu/packet.cuh"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define PK_UNROLL _Pragma("unroll")
#define PK_UNROLL_A_LITTLE _Pragma("unroll 4")
#define PK_KEEP_ROLLED _Pragma("unroll 1")
#else
#define PK_KEEP_ROLLED
#define PK_UNROLL
#define PK_UNROLL_A_LITTLE
#endif
#define PK_EACH_LANE(lane) if (const int lane = 0; true)
#define PK_EACH_LANE_BY(width, lane) if (const int lane = 0 * (width); true)

enum { PK_Z_WORKS_ALONE = false, PK_Z_LANES = 1 };

typedef pk_gpu::packet<pk_z_scalar_t, 1> pk_z_interleaved;
typedef int pk_z_step;

PK_INLINE pk_z_scalar_t pk_z_get(const pk_z_interleaved *entry, int /* lane */)
{
    return pk_z_interleaved(*entry).element[0];
}
PK_INLINE void pk_z_put(pk_z_interleaved *entry, int /* lane */, pk_z_scalar_t value)
{
    *entry = pk_z_interleaved{{value}};
}
PK_INLINE void pk_z_assign(pk_z_interleaved *x, const pk_z_interleaved *from) { *x = *from; }

#else
#include "cpu/isa.h"

/* Wider entries would gain little, as gathering them is half of the work, and would outgrow the cache sooner. */
enum {
    PK_Z_WORKS_ALONE = true, /* no two threads share a matrix */
    PK_Z_PARTS = sizeof(pk_z_scalar_t) / sizeof(pk_z_part_t),
    PK_Z_VECTOR_LANES = sizeof(pk_z_part_t) <= sizeof(double) ? PK_VECTOR_BYTES_AVX2 / sizeof(pk_z_part_t) : 1,
    PK_Z_VECTORS = PK_Z_VECTOR_LANES == 4 && PK_Z_PARTS == 1
                       ? 2
                       : 1, /* four lanes would hide too little of a root or a division */
    PK_Z_LANES = PK_Z_VECTORS * PK_Z_VECTOR_LANES,
};

#define PK_UNROLL_A_LITTLE
#define PK_EACH_LANE(lane) PK_EACH_LANE_BY (PK_Z_VECTOR_LANES, lane)
#define PK_EACH_LANE_BY(width, lane)                                                                                   \
    PK_UNROLL                                                                                                          \
    for (int first_lane = 0; first_lane < PK_Z_LANES; first_lane += (width))                                           \
        PK_VECTORIZE                                                                                                   \
    for (int lane = first_lane; lane < first_lane + (width); lane++)

/** That width, for a kernel that is bound by arithmetic, and so gains from vectors of more bytes. */
PK_INLINE int pk_z_width_for(int vector_bytes)
{
    return vector_bytes > PK_VECTOR_BYTES_AVX2 ? PK_Z_LANES : PK_Z_VECTOR_LANES;
}

typedef struct {
    pk_z_part_t plane[PK_Z_PARTS][PK_Z_LANES];
} pk_z_interleaved;
typedef int64_t pk_z_step;

typedef union {
    pk_z_scalar_t scalar;
    pk_z_part_t part[PK_Z_PARTS];
} pk_z_parted;

PK_INLINE pk_z_scalar_t pk_z_get(const pk_z_interleaved *entry, int lane)
{
    pk_z_parted value;
    PK_UNROLL
    for (int part = 0; part < PK_Z_PARTS; part++)
        value.part[part] = entry->plane[part][lane];
    return value.scalar;
}

PK_INLINE void pk_z_put(pk_z_interleaved *entry, int lane, pk_z_scalar_t scalar)
{
    const pk_z_parted value = {scalar};
    PK_UNROLL
    for (int part = 0; part < PK_Z_PARTS; part++)
        entry->plane[part][lane] = value.part[part];
}

/* A plain copy would go in halves, and the whole vector that is loaded next would wait for both to reach the cache. */
PK_INLINE void pk_z_assign(pk_z_interleaved *x, const pk_z_interleaved *from)
{
    typedef __typeof__(_Generic(x->plane[0][0], float : 0.0F, default : 0.0)) lane;
    typedef lane plane __attribute__((vector_size(PK_VECTOR_BYTES_AVX2), aligned(1), may_alias));
    if (sizeof x->plane[0] != PK_Z_VECTORS * sizeof(plane)) {
        *x = *from;
        return;
    }
    PK_UNROLL
    for (int i = 0; i < PK_Z_PARTS * PK_Z_VECTORS; i++)
        ((plane *)x)[i] = ((const plane *)from)[i];
}
#endif

/* A row's or a column's. On the CPU it is as wide as a size, so that both vectorise alike. */
#ifdef PK_GPU_SOURCE
typedef int pk_z_index;
#else
typedef __typeof__(_Generic((pk_z_size)0, float : (int32_t)0, default : (int64_t)0)) pk_z_index;
#endif

PK_INLINE pk_z_index pk_z_choose(bool condition, pk_z_index yes, pk_z_index no)
{
    return (yes & -(pk_z_index)condition) | (no & ~-(pk_z_index)condition);
}

#define PK_LANEWISE(result, value)                                                                                     \
    do {                                                                                                               \
        PK_EACH_LANE(lane) pk_z_put(result, lane, value);                                                              \
    } while (0)

PK_INLINE void pk_z_conjugate(pk_z_interleaved *x) { PK_LANEWISE(x, pk_z_conj(pk_z_get(x, lane))); }
PK_INLINE void pk_z_take_root(pk_z_interleaved *x) { PK_LANEWISE(x, pk_z_root(pk_z_get(x, lane))); }
PK_INLINE void pk_z_scale_by(pk_z_interleaved *x, pk_z_scalar_t by) { PK_LANEWISE(x, pk_z_mul(pk_z_get(x, lane), by)); }

PK_INLINE void pk_z_multiply_by(pk_z_interleaved *x, const pk_z_interleaved *by)
{
    PK_LANEWISE(x, pk_z_mul(pk_z_get(x, lane), pk_z_get(by, lane)));
}

PK_INLINE void pk_z_divide_by(pk_z_interleaved *x, const pk_z_interleaved *by)
{
    PK_LANEWISE(x, pk_z_quotient(pk_z_get(x, lane), pk_z_get(by, lane)));
}

PK_INLINE void pk_z_invert(pk_z_interleaved *x, const pk_z_interleaved *from)
{
    PK_LANEWISE(x, pk_z_quotient(pk_z_one(), pk_z_get(from, lane)));
}

typedef enum { PK_Z_ADDED, PK_Z_SUBTRACTED, PK_Z_SUBTRACTED_CONJUGATE } pk_z_term;

/** sum + a b, sum - a b, or sum - conj(a) b. */
PK_INLINE void pk_z_join(pk_z_interleaved *sum, pk_z_term how, const pk_z_interleaved *a, const pk_z_interleaved *b)
{
    PK_LANEWISE(sum,
                pk_z_multiply_add(pk_z_get(sum, lane),
                                  how == PK_Z_SUBTRACTED_CONJUGATE ? pk_z_conj(pk_z_get(a, lane)) : pk_z_get(a, lane),
                                  how == PK_Z_ADDED ? pk_z_get(b, lane) : pk_z_neg(pk_z_get(b, lane))));
}

/** The threads that share a matrix take its rows or columns in turn. One without a matrix has a rank past them all. */
typedef struct {
    pk_z_step rank, size;
} pk_z_team;

PK_INLINE void pk_z_barrier(void)
{
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    __syncthreads();
#endif
}

/** A barrier too. */
PK_INLINE bool pk_z_any_in_block(bool mine)
{
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    return __syncthreads_or(mine);
#else
    return mine;
#endif
}

/** A matrix of entries, in a kernel's own scratch. Its steps may be negative. */
typedef struct {
    pk_z_interleaved *origin;
    pk_z_step row_stride, col_stride;
} pk_z_scratch_matrix;

PK_INLINE pk_z_interleaved *pk_z_at(pk_z_scratch_matrix x, pk_z_step i, pk_z_step j)
{
    return x.origin + (i * x.row_stride + j * x.col_stride);
}

PK_INLINE pk_z_scratch_matrix pk_z_scratch_view(pk_z_interleaved *origin, pk_z_step row_stride, pk_z_step col_stride)
{
    const pk_z_scratch_matrix x = {origin, row_stride, col_stride};
    return x;
}

PK_INLINE void pk_z_swap_rows(pk_z_scratch_matrix x, pk_z_step columns, int lane, pk_z_step one, pk_z_step other)
{
    for (pk_z_step j = 0; j < columns; j++) {
        const pk_z_scalar_t held = pk_z_get(pk_z_at(x, one, j), lane);
        pk_z_put(pk_z_at(x, one, j), lane, pk_z_get(pk_z_at(x, other, j), lane));
        pk_z_put(pk_z_at(x, other, j), lane, held);
    }
}

#endif
