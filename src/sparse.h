/* The structure of a sparse matrix, apart from its values; for the host and the device. */
#ifndef PK_SRC_SPARSE_H
#define PK_SRC_SPARSE_H

#include "integers.h"

#include <polykern/base.h>

/** An array of offsets or indices, of either width. */
typedef struct {
    void *data;
    bool wide;
} pk_integers;

PK_INLINE pk_integers pk_offsets_of(void *data, pk_index_width width)
{
    pk_integers offsets = {data, width != PK_INDEX_32};
    return offsets;
}

PK_INLINE pk_integers pk_indices_of(void *data, pk_index_width width)
{
    pk_integers indices = {data, width == PK_INDEX_64};
    return indices;
}

PK_INLINE size_t pk_integer_bytes(pk_integers array) { return array.wide ? sizeof(int64_t) : sizeof(int32_t); }

PK_INLINE void *pk_integer_address(pk_integers array, int64_t i)
{
    return (char *)array.data + i * (int64_t)pk_integer_bytes(array);
}

PK_INLINE int64_t pk_get(pk_integers array, int64_t i)
{
    return array.wide ? ((const int64_t *)array.data)[i] : ((const int32_t *)array.data)[i];
}

PK_INLINE void pk_set(pk_integers array, int64_t i, int64_t value)
{
    if (array.wide)
        ((int64_t *)array.data)[i] = value;
    else
        ((int32_t *)array.data)[i] = (int32_t)value;
}

/** CSR or CSC: `lines` rows or columns, each with `length` positions. */
typedef struct {
    int64_t lines, length, nnz;
    pk_integers offsets, indices;
    int base;
    bool canonical;
    bool by_columns;
} pk_compressed;

/** Entries from `begin` up to `end`, counted from zero. */
typedef struct {
    int64_t begin, end;
} pk_span;

/** Subtracts the base from a number that may be anything. */
PK_INLINE int64_t pk_unbase(const pk_compressed *a, int64_t value) { return (int64_t)((uint64_t)value - a->base); }

PK_INLINE int64_t pk_position(const pk_compressed *a, int64_t entry) { return pk_unbase(a, pk_get(a->indices, entry)); }

PK_INLINE bool pk_position_is_valid(const pk_compressed *a, int64_t position)
{
    return (uint64_t)position < (uint64_t)a->length;
}

/** Finds a line's entries. If its offsets are broken, the span is empty and the result false. */
PK_INLINE bool pk_line_span(const pk_compressed *a, int64_t line, pk_span *span)
{
    const int64_t begin = pk_unbase(a, pk_get(a->offsets, line));
    const int64_t end = pk_unbase(a, pk_get(a->offsets, line + 1));
    const bool valid =
        (line == 0 ? begin == 0 : begin >= 0) && begin <= end && (line == a->lines - 1 ? end == a->nnz : end <= a->nnz);
    span->begin = valid ? begin : 0;
    span->end = valid ? end : 0;
    return valid;
}

/* What a kernel found wrong with a matrix. Threads keep the least fault, so the one reported does not depend on
 * their timing: the first kind below, in the first line that has it. */
typedef unsigned long long pk_fault;
typedef enum { PK_FAULT_OFFSETS, PK_FAULT_INDEX, PK_FAULT_TOO_LONG } pk_fault_kind;

#define PK_NO_FAULT (~0ULL)
enum { PK_FAULT_KIND_SHIFT = 62 };

PK_INLINE pk_fault pk_fault_at(const pk_compressed *a, pk_fault_kind kind, int64_t line)
{
    return (pk_fault)kind << PK_FAULT_KIND_SHIFT | (pk_fault)line << 1 | (pk_fault)a->by_columns;
}

PK_INLINE pk_fault pk_least_fault(pk_fault a, pk_fault b) { return a < b ? a : b; }

PK_BEGIN_C

/** The status of a fault, with its message set; PK_SUCCESS for PK_NO_FAULT. */
pk_status pk_report_fault(pk_context *ctx, pk_fault fault);

PK_END_C

#endif
