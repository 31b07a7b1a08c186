/* The table of the CPU's operations on structure, and those that are one plain pass. */
#include "sparse/structure_cpu.h"

#include "cpu/threads.h"
#include "sparse/entry_chunks_cpu.h"

static pk_status sum_counts(pk_context *ctx, int64_t *counts, int64_t lines, int64_t *total)
{
    (void)ctx;
    int64_t sum = 0;
    for (int64_t line = 0; line < lines; line++) {
        sum += counts[line];
        counts[line] = sum - counts[line];
    }
    *total = counts[lines] = sum;
    return PK_SUCCESS;
}

static pk_status copy_offsets(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    const pk_sparse from = *a;
    const pk_sparse to = *out;
    PK_FOR_EACH(line, from.lines + 1, pk_threads_for_bytes(ctx, 16 * (double)from.lines), schedule(static),
                pk_set(to.offsets, line, pk_offset(&from, line) + to.base));
    return PK_SUCCESS;
}

static void write_indices(pk_integers to, const pk_entry_chunk *chunk, const int64_t *restrict numbers, int base)
{
    for (int64_t i = 0, count = chunk->count, first = chunk->first; i < count; i++)
        pk_set(to, first + i, (int64_t)((uint64_t)numbers[i] + base));
}

static pk_status copy_entries(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    const int threads = pk_threads_for_bytes(ctx, 2 * (double)a->nnz * (double)(8 + a->value_bytes));
    pk_fault fault = PK_NO_FAULT;
    PK_PARALLEL_FOR(threads, reduction(min : fault))
    for (int part = 0; part < threads; part++) {
        const pk_span entries = pk_part_of(a->nnz, part, threads);
        pk_entry_chunk chunk;
        pk_begin_chunks(&chunk, a, entries);
        while (a->format == PK_COORDINATES ? pk_next_chunk(&chunk, a) : pk_next_positions(&chunk, a)) {
            fault = pk_least_fault(fault, pk_check_chunk(a, &chunk));
            write_indices(out->indices, &chunk, chunk.positions, out->base);
        }
        if (entries.begin < entries.end && a->value_bytes > 0)
            memcpy(pk_value_address(out, entries.begin), pk_value_address(a, entries.begin),
                   (entries.end - entries.begin) * a->value_bytes);
    }
    return pk_report_fault(ctx, fault);
}

static pk_status list_lines(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    PK_TRY(pk_check_offsets_cpu(ctx, a));
    const int threads = pk_threads_for_bytes(ctx, 16 * (double)a->nnz);
    PK_PARALLEL_FOR(threads, schedule(static))
    for (int part = 0; part < threads; part++) {
        pk_entry_chunk chunk;
        for (pk_begin_chunks(&chunk, a, pk_part_of(a->nnz, part, threads)); pk_next_chunk(&chunk, a);)
            write_indices(out->line_indices, &chunk, chunk.lines, out->base);
    }
    return PK_SUCCESS;
}

/* The first entry from `entry` on that is not before a line, by steps that double and then halve. */
static int64_t start_of(const pk_sparse *a, int64_t line, pk_span entries)
{
    int64_t step = 1;
    for (; entries.begin + step < entries.end && pk_line_of(a, entries.begin + step - 1) < line; step *= 2)
        entries.begin += step;
    const pk_integers rest = {pk_integer_address(a->line_indices, entries.begin), a->line_indices.wide};
    return entries.begin + pk_count_below(rest, pk_min(step, entries.end - entries.begin), line + a->base);
}

static pk_status find_offsets(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    enum { BAND = 4096 };
    PK_PARALLEL_FOR(pk_threads_for_time(ctx, 10 * (double)a->lines), schedule(dynamic))
    for (int64_t first = 0; first <= a->lines; first += BAND) {
        pk_span entries = {pk_count_below(a->line_indices, a->nnz, first + a->base),
                           pk_count_below(a->line_indices, a->nnz, first + BAND + a->base)};
        for (int64_t line = first; line < pk_min(first + BAND, a->lines + 1); line++) {
            entries.begin = entries.begin < entries.end ? start_of(a, line, entries) : entries.end;
            pk_set(out->offsets, line, (line == 0 ? 0 : line == a->lines ? a->nnz : entries.begin) + out->base);
        }
    }
    return PK_SUCCESS;
}

static pk_status check_ends(pk_context *ctx, const pk_sparse *a) { return pk_report_fault(ctx, pk_check_ends(a)); }

static pk_status cut(pk_context *ctx, const pk_sparse *a, int64_t steps, pk_cut *cuts)
{
    (void)ctx;
    for (int64_t tile = 0; tile <= pk_count_tiles(a, steps); tile++)
        cuts[tile] = pk_cut_after(a, tile * steps);
    return PK_SUCCESS;
}

static pk_status number(pk_context *ctx, pk_integers out, int64_t count)
{
    PK_FOR_EACH(i, count, pk_threads_for_bytes(ctx, 8 * (double)count), schedule(static), pk_set(out, i, i));
    return PK_SUCCESS;
}

const pk_structure_ops pk_structure_cpu = {
    .longest_line = pk_longest_line_cpu,
    .inspect = pk_inspect_cpu,
    .sum_counts = sum_counts,
    .check_ends = check_ends,
    .copy_offsets = copy_offsets,
    .copy_entries = copy_entries,
    .list_lines = list_lines,
    .find_offsets = find_offsets,
    .transpose = pk_transpose_cpu,
    .sort = pk_sort_cpu,
    .ell2csr_count = pk_ell2csr_count_cpu,
    .ell2csr = pk_ell2csr_cpu,
    .cut = cut,
    .measure_slices = pk_measure_slices_cpu,
    .slice_indices = pk_slice_indices_cpu,
    .rank_positions = pk_rank_positions_cpu,
    .number = number,
    .place_values = pk_place_values_cpu,
    .label_rows = pk_label_rows_cpu,
    .spgemm_pattern = pk_spgemm_pattern_cpu,
    .spgeam_count = pk_spgeam_count_cpu,
};
