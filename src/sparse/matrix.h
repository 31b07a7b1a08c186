/* A sparse matrix of any format and type; for the host and the device. */
#ifndef PK_SRC_SPARSE_MATRIX_H
#define PK_SRC_SPARSE_MATRIX_H

#include "runtime/index_array.h"

/** How an entry's line is known. */
typedef enum {
    PK_COMPRESSED,  /* CSR and CSC: from the offsets */
    PK_COORDINATES, /* COO: from its line index */
    PK_ELL          /* ELL: it is entry % lines, and nnz counts the padding too */
} pk_sparse_format;

enum { PK_PADDING = -1 };

/** `lines` rows, or with `by_columns` columns, each with `length` positions. */
typedef struct {
    pk_sparse_format format;
    int64_t lines, length, nnz;
    pk_integers offsets, line_indices, indices;
    void *values;
    size_t value_bytes;
    int base;
    bool canonical; /* coordinates are then sorted by row, whichever way their lines run */
    bool by_columns;
} pk_sparse;

PK_INLINE pk_index_width pk_index_width_of(const pk_sparse *a)
{
    return a->indices.wide ? PK_INDEX_64 : a->offsets.wide ? PK_INDEX_64_32 : PK_INDEX_32;
}

/** The same coordinates, with lines and positions in each other's places. */
PK_INLINE pk_sparse pk_flipped(pk_sparse a)
{
    pk_sparse flipped = a;
    flipped.lines = a.length;
    flipped.length = a.lines;
    flipped.line_indices = a.indices;
    flipped.indices = a.line_indices;
    flipped.by_columns = !a.by_columns;
    return flipped;
}

/** Subtracts the base from a number that may be anything. */
PK_INLINE int64_t pk_unbase(const pk_sparse *a, int64_t value) { return (int64_t)((uint64_t)value - a->base); }

PK_INLINE int64_t pk_offset(const pk_sparse *a, int64_t line) { return pk_unbase(a, pk_get(a->offsets, line)); }
PK_INLINE int64_t pk_position(const pk_sparse *a, int64_t entry) { return pk_unbase(a, pk_get(a->indices, entry)); }
PK_INLINE bool pk_position_is_valid(const pk_sparse *a, int64_t position)
{
    return (uint64_t)position < (uint64_t)a->length;
}

PK_INLINE bool pk_position_is_padding(const pk_sparse *a, int64_t position)
{
    return a->format == PK_ELL && position == PK_PADDING - a->base;
}

/** Finds a line's entries. If its offsets are broken, the span is empty and the result false. */
PK_INLINE bool pk_line_span(const pk_sparse *a, int64_t line, pk_span *span)
{
    const int64_t begin = pk_offset(a, line);
    const int64_t end = pk_offset(a, line + 1);
    const bool valid =
        (line == 0 ? begin == 0 : begin >= 0) && begin <= end && (line == a->lines - 1 ? end == a->nnz : end <= a->nnz);
    span->begin = valid ? begin : 0;
    span->end = valid ? end : 0;
    return valid;
}

/** Likewise if the offsets are valid; past the last line, the span is empty. */
PK_INLINE pk_span pk_trusted_span(const pk_sparse *a, int64_t line)
{
    const pk_span span = {pk_offset(a, pk_min(line, a->lines)), pk_offset(a, pk_min(line + 1, a->lines))};
    return span;
}

/** How many of the first `count` numbers of a sorted array are below `value`. Whatever the array holds, the result
 *  never falls as `value` grows. */
PK_INLINE int64_t pk_count_below(pk_integers array, int64_t count, int64_t value)
{
    pk_span range = {0, count};
    while (range.begin < range.end) {
        const int64_t middle = range.begin + (range.end - range.begin) / 2;
        if (pk_get(array, middle) < value)
            range.begin = middle + 1;
        else
            range.end = middle;
    }
    return range.begin;
}

/** The first of these sorted entries whose position is at least this one, or else their end. */
PK_INLINE int64_t pk_first_from(const pk_sparse *a, pk_span entries, int64_t position)
{
    const pk_integers indices = {pk_integer_address(a->indices, entries.begin), a->indices.wide};
    return entries.begin + pk_count_below(indices, entries.end - entries.begin, position + a->base);
}

/** The one that has this position, or -1. */
PK_INLINE int64_t pk_find_entry(const pk_sparse *a, pk_span entries, int64_t position)
{
    const int64_t entry = entries.begin < entries.end ? pk_first_from(a, entries, position) : entries.end;
    return entry < entries.end && pk_position(a, entry) == position ? entry : -1;
}

PK_INLINE int64_t pk_mean_line(const pk_sparse *a) { return pk_max(pk_divide_up(a->nnz, pk_max(a->lines, 1)), 1); }

/** The line of an entry. Offsets take a binary search, which gives some line even if they are broken. */
PK_INLINE int64_t pk_line_of(const pk_sparse *a, int64_t entry)
{
    if (a->format == PK_COMPRESSED)
        return pk_max(pk_count_below(a->offsets, a->lines, entry + a->base + 1) - 1, 0);
    return a->format == PK_ELL ? entry % a->lines : pk_unbase(a, pk_get(a->line_indices, entry));
}

/** Whether an entry stands where a canonical matrix could not have it, judged by the one before it. */
PK_INLINE bool pk_is_out_of_order(const pk_sparse *a, int64_t entry)
{
    const int64_t previous = entry - (a->format == PK_ELL ? a->lines : 1);
    const int64_t position = pk_position(a, entry);
    if (previous < 0 || pk_position_is_padding(a, position))
        return false;
    const bool rises = pk_position(a, previous) < position;
    if (a->format == PK_ELL)
        return !rises || pk_position_is_padding(a, pk_position(a, previous));
    if (a->format == PK_COMPRESSED)
        return !rises && pk_offset(a, pk_line_of(a, entry)) != entry;
    return pk_line_of(a, previous) == pk_line_of(a, entry) ? !rises : pk_line_of(a, previous) > pk_line_of(a, entry);
}

#endif
