/* How the operands and the work of a sparse product are laid out; for the host and the device. */
#ifndef PK_SRC_SPARSE_SPMV_FORMATS_H
#define PK_SRC_SPARSE_SPMV_FORMATS_H

#include "sparse/faults.h"

/** Element (i, j) of a dense operand is at i * row + j * col. */
typedef struct {
    int64_t row, col;
} pk_strides;

/* Tiles. A walk through a compressed matrix takes one step for each entry, and one to end each line. Cutting it at
 * equal numbers of steps gives tiles of equal work, however long or empty the lines are. A tile ends the lines from its
 * own cut's up to the next cut's, and leaves that last one open. */

typedef struct {
    int64_t line, entry;
} pk_cut;

PK_INLINE int64_t pk_count_tiles(const pk_sparse *a, int64_t steps) { return pk_divide_up(a->lines + a->nnz, steps); }

/** Where the walk is after this many steps. The offsets may end before nnz. */
PK_INLINE pk_cut pk_cut_after(const pk_sparse *a, int64_t steps)
{
    pk_span lines = {0, a->lines};
    while (lines.begin < lines.end) {
        const int64_t middle = lines.end - (lines.end - lines.begin) / 2;
        if (middle + pk_offset(a, middle) <= steps)
            lines.begin = middle;
        else
            lines.end = middle - 1;
    }
    const pk_cut cut = {lines.begin, lines.begin == a->lines ? pk_offset(a, a->lines) : steps - lines.begin};
    return cut;
}

/** The earlier tiles that hold entries of a tile's first line; none unless this tile ends that line. */
PK_INLINE pk_span pk_tiles_before(const pk_sparse *a, const pk_cut *cuts, int64_t tile, int64_t steps)
{
    const pk_cut cut = cuts[tile];
    const int64_t begin = cuts[tile + 1].line > cut.line ? pk_offset(a, cut.line) : cut.entry;
    const pk_span tiles = {begin < cut.entry ? (cut.line + begin) / steps : tile, tile};
    return tiles;
}

/** A plan may name each position by its rank in use, so that the busiest elements of x share few cache lines. */
typedef struct {
    int64_t count; /* of the positions that have entries; 0 if they go by their own names */
    int32_t *positions;
} pk_ranking;

/* Slices. Each is the ELL form of a few neighbouring lines, as wide as the longest of them: slot s of its line i is at
 * start + s * height + i. An index is the distance from the slice's origin, in 16 bits if all slices allow it. */

enum { PK_SLICE_HEIGHT_CPU = 8, PK_SLICE_HEIGHT_GPU = 32 };

typedef struct {
    int64_t start, first_distance;
    int64_t origin;      /* its least position */
    uint32_t reach;      /* from there to its greatest; all ones if that is too far */
    int32_t width, full; /* its slots, and how many of them hold no padding */
    /* On the CPU: each slot's positions follow each other, as in a band. Only the first line's distances are then kept,
     * side by side. */
    bool is_diagonal;
} pk_slice;

typedef struct {
    int64_t count, slots;
    pk_slice *slices;
    void *distances; /* uint16_t or uint32_t; all ones for padding */
    bool narrow;
} pk_slices;

/* A core reads memory a little faster from two places at once (measured on Zen 3). So the CPU deals the values of each
 * slot out to two streams. */
enum { PK_SLICE_STREAMS = 2 };

/** Where the CPU keeps line i's value in the slot that starts at `at`. */
PK_INLINE int64_t pk_place_on_cpu(const pk_slices *s, uint64_t at, int i)
{
    const int run = PK_SLICE_HEIGHT_CPU / PK_SLICE_STREAMS;
    return (int64_t)(i / run * ((uint64_t)s->slots / PK_SLICE_STREAMS) + at / PK_SLICE_STREAMS) + i % run;
}

/** From the least and the greatest position. */
PK_INLINE pk_slice pk_slice_of(pk_span positions, int64_t width, int64_t full)
{
    const int64_t origin = pk_min(positions.begin, positions.end);
    pk_slice slice = {0, 0, origin, 0, 0, 0, false};
    slice.reach = (uint32_t)pk_min(positions.end - origin, UINT32_MAX);
    slice.width = (int32_t)pk_min(width, INT32_MAX);
    slice.full = (int32_t)full;
    return slice;
}

PK_INLINE void pk_set_distance(const pk_slices *out, int64_t slot, int64_t distance)
{
    if (out->narrow)
        ((uint16_t *)out->distances)[slot] = (uint16_t)distance;
    else
        ((uint32_t *)out->distances)[slot] = (uint32_t)distance;
}

/** Writes the distances of one line, `step` apart. The line may lie past the matrix, in its last slice. */
PK_INLINE void pk_slice_line(pk_sparse a, pk_slices out, int64_t line, int height, int step)
{
    const pk_slice slice = out.slices[line / height];
    const pk_span entries = pk_trusted_span(&a, line);
    for (int64_t slot = 0, to = slice.first_distance + line % height; slot < slice.width; slot++, to += step)
        pk_set_distance(&out, to,
                        slot < entries.end - entries.begin ? pk_position(&a, entries.begin + slot) - slice.origin
                                                           : PK_PADDING);
}

#endif
