/* Checking a sparse matrix on the host. */
#include "cpu/threads.h"
#include "sparse/entry_chunks_cpu.h"
#include "sparse/structure_cpu.h"

/* With 32-bit offsets, a form that every processor's vectors can do. Negative if an offset falls. */
static int32_t longest_step(const int32_t *offsets, int64_t count)
{
    int32_t longest = 0;
    int32_t signs = 0;
    for (int64_t i = 0; i < count; i++) {
        const int32_t step = (int32_t)((uint32_t)offsets[i + 1] - (uint32_t)offsets[i]);
        longest = step > longest ? step : longest;
        signs |= step | offsets[i + 1];
    }
    return signs < 0 ? -1 : longest;
}

static pk_fault scan_lines(const pk_sparse *a, pk_span lines, int64_t *longest)
{
    pk_span span;
    if (!a->offsets.wide && pk_line_span(a, lines.begin, &span) && pk_line_span(a, lines.end - 1, &span)) {
        const int32_t step = longest_step((const int32_t *)a->offsets.data + lines.begin, lines.end - lines.begin);
        *longest = pk_max(*longest, step);
        if (step >= 0)
            return PK_NO_FAULT;
    }
    for (int64_t line = lines.begin; line < lines.end; line++) {
        if (!pk_line_span(a, line, &span))
            return pk_fault_at(a, PK_FAULT_OFFSETS, line);
        *longest = pk_max(*longest, span.end - span.begin);
    }
    return PK_NO_FAULT;
}

pk_status pk_longest_line_cpu(pk_context *ctx, const pk_sparse *a, int64_t *result)
{
    enum { BAND = 8192 };
    pk_fault fault = PK_NO_FAULT;
    int64_t longest = 0;
    PK_FOR_EACH(band, pk_divide_up(a->lines, BAND), pk_threads_for_bytes(ctx, 8 * (double)a->lines),
                reduction(min
                          : fault) reduction(max
                                             : longest),
                fault = pk_least_fault(
                    fault, scan_lines(a, (pk_span){band * BAND, pk_min((band + 1) * BAND, a->lines)}, &longest)));
    PK_TRY(pk_report_fault(ctx, fault));
    *result = longest;
    return PK_SUCCESS;
}

pk_fault pk_check_indices(pk_sparse a, pk_span lines)
{
    for (int64_t line = lines.begin; line < lines.end; line++) {
        pk_span entries;
        pk_line_span(&a, line, &entries);
        for (int64_t entry = entries.begin; entry < entries.end; entry++)
            if (!pk_position_is_valid(&a, pk_position(&a, entry)))
                return pk_fault_at(&a, PK_FAULT_INDEX, line);
    }
    return PK_NO_FAULT;
}

pk_status pk_check_offsets_cpu(pk_context *ctx, const pk_sparse *a)
{
    int64_t longest = 0;
    return a->format == PK_COMPRESSED ? pk_longest_line_cpu(ctx, a, &longest) : PK_SUCCESS;
}

/* Whether entries lie inside the matrix, in the order of their lines and positions. */
static bool is_plain(const pk_sparse *a, const pk_entry_chunk *chunk)
{
    bool plain = a->format != PK_ELL && pk_chunk_is_valid(a, chunk);
    for (int64_t i = 1; i < chunk->count; i++)
        plain &= (chunk->lines[i - 1] < chunk->lines[i]) |
                 ((chunk->lines[i - 1] == chunk->lines[i]) & (chunk->positions[i - 1] < chunk->positions[i]));
    return plain;
}

/* The entries that lie outside the matrix or do not rise, less those that do not rise because they start a line. */
static int64_t count_misplaced(const pk_sparse *a, pk_span entries, pk_span lines)
{
    const int32_t *const indices = a->indices.data;
    const uint32_t base = (uint32_t)a->base;
    const uint32_t length = (uint32_t)pk_min(a->length, (int64_t)INT32_MAX + 1 - base);
    int32_t in_entries = entries.begin == 0 && (uint32_t)indices[0] - base >= length;
    for (int64_t entry = pk_max(entries.begin, 1); entry < entries.end; entry++)
        in_entries += ((uint32_t)indices[entry] - base >= length) + (indices[entry - 1] >= indices[entry]);
    int64_t at_starts = 0;
    for (int64_t line = lines.begin; line < lines.end; line++) {
        const int64_t start = pk_offset(a, line);
        at_starts += start > 0 && start < pk_offset(a, line + 1) && indices[start - 1] >= indices[start];
    }
    return in_entries - at_starts;
}

/* The usual case, in a form that every processor's vectors can do. The offsets are valid. */
static bool is_canonical_with_32_bits(const pk_context *ctx, const pk_sparse *a)
{
    enum { BAND = 16384 };
    if (a->format != PK_COMPRESSED || a->indices.wide)
        return false;
    const int64_t bands = pk_divide_up(a->nnz, BAND);
    int64_t misplaced = 0;
    PK_FOR_EACH(band, bands, pk_threads_for_bytes(ctx, 8 * (double)a->nnz), reduction(+ : misplaced),
                misplaced += count_misplaced(a, pk_part_of(a->nnz, band, bands), pk_part_of(a->lines, band, bands)));
    return misplaced == 0;
}

pk_status pk_inspect_cpu(pk_context *ctx, const pk_sparse *a, int64_t *disorder)
{
    PK_TRY(pk_check_offsets_cpu(ctx, a));
    *disorder = -1;
    if (is_canonical_with_32_bits(ctx, a))
        return PK_SUCCESS;
    const int threads = pk_threads_for_bytes(ctx, 32 * (double)a->nnz);
    pk_fault fault = PK_NO_FAULT;
    int64_t first = INT64_MAX;
    PK_PARALLEL_FOR(threads, reduction(min : fault, first))
    for (int part = 0; part < threads; part++) {
        pk_entry_chunk chunk;
        for (pk_begin_chunks(&chunk, a, pk_part_of(a->nnz, part, threads)); pk_next_chunk(&chunk, a);) {
            const int64_t doubtful = is_plain(a, &chunk) ? 1 : chunk.count;
            for (int64_t entry = chunk.first; entry < chunk.first + doubtful; entry++) {
                fault = pk_least_fault(fault, pk_check_entry(a, entry));
                if (entry < first && pk_is_out_of_order(a, entry))
                    first = entry;
            }
        }
    }
    *disorder = first == INT64_MAX ? -1 : first;
    return pk_report_fault(ctx, fault);
}
