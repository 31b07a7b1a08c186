/* The product or the sum of two sparse matrices; for the host and the device. Either way, a row of the result combines
 * some segments, each of which is a row of an operand: of B for each entry in A's row, or one of A and one of B. */
#ifndef PK_SRC_SPARSE_COMBINATION_H
#define PK_SRC_SPARSE_COMBINATION_H

#include "sparse/faults.h"

/** Segments are canonical. */
typedef struct {
    pk_sparse a, b, out;
    bool is_sum;
} pk_combination;

/** The numbers of a row's segments. In a product, they are those of A's entries. */
PK_INLINE pk_span pk_segments_of(const pk_combination *c, int64_t row, pk_fault *fault)
{
    pk_span segments = {0, 2};
    if (!c->is_sum && !pk_line_span(&c->a, row, &segments))
        *fault = pk_least_fault(*fault, pk_fault_at(&c->a, PK_FAULT_OFFSETS, row));
    return segments;
}

PK_INLINE const pk_sparse *pk_source_of(const pk_combination *c, int64_t segment)
{
    return c->is_sum && segment == 0 ? &c->a : &c->b;
}

/** A segment's entries in its source; none if the structure is broken. */
PK_INLINE pk_span pk_entries_of_segment(const pk_combination *c, int64_t row, int64_t segment, pk_fault *fault)
{
    const pk_sparse *const source = pk_source_of(c, segment);
    const int64_t line = c->is_sum ? row : pk_position(&c->a, segment);
    pk_span entries = {0, 0};
    if ((uint64_t)line >= (uint64_t)source->lines)
        *fault = pk_least_fault(*fault, pk_fault_at(&c->a, PK_FAULT_INDEX, row));
    else if (!pk_line_span(source, line, &entries))
        *fault = pk_least_fault(*fault, pk_fault_at(source, PK_FAULT_OFFSETS, line));
    return entries;
}

/** The columns of a sum's row, from these entries of A and B. It writes those that fit the span, and returns where the
 *  row would end. */
PK_INLINE int64_t pk_merge_rows(const pk_combination *c, pk_span a, pk_span b, pk_span span)
{
    for (; a.begin < a.end || b.begin < b.end; span.begin++) {
        const int64_t in_a = a.begin < a.end ? pk_position(&c->a, a.begin) : INT64_MAX;
        const int64_t in_b = b.begin < b.end ? pk_position(&c->b, b.begin) : INT64_MAX;
        if (span.begin < span.end)
            pk_set(c->out.indices, span.begin, pk_min(in_a, in_b) + c->out.base);
        if (in_a == in_b)
            a.begin++, b.begin++;
        else if (in_a < in_b)
            a.begin++;
        else
            b.begin++;
    }
    return span.begin;
}

/** On a GPU, one thread merges a sum's row of at most this many terms, if the mean row is short; beyond that
 *  mean, a warp for each row is faster on an H100. */
enum { PK_LONGEST_MERGE = 128, PK_LONGEST_MEAN_MERGE = 20 };

PK_INLINE int pk_rows_per_warp(const pk_combination *c, int lanes)
{
    return c->is_sum && c->a.nnz + c->b.nnz <= PK_LONGEST_MEAN_MERGE * c->a.lines ? lanes : 1;
}

#endif
