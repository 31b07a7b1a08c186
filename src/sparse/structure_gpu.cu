/* The table of a GPU's operations on structure, and those that are one plain pass. */
#include "sparse/structure_gpu.cuh"

namespace pk_gpu {
namespace {

__global__ void find_longest_line(pk_sparse a, unsigned long long *result, fault_log log)
{
    int64_t longest = 0;
    for (int64_t line = this_thread(); line < a.lines; line += all_threads()) {
        const pk_span span = entries_of(a, line, log);
        longest = pk_max(longest, span.end - span.begin);
    }
    keep_greatest(longest, result);
}

/* The result counts the entries from the first that is out of order to the end. */
__global__ void find_disorder(pk_sparse a, unsigned long long *result, fault_log log)
{
    pk_fault fault = PK_NO_FAULT;
    int64_t from_end = 0;
    for (int64_t entry = this_thread(); entry < a.nnz; entry += all_threads()) {
        fault = pk_least_fault(fault, pk_check_entry(&a, entry));
        if (from_end == 0 && pk_is_out_of_order(&a, entry))
            from_end = a.nnz - entry;
    }
    log.report(fault);
    keep_greatest(from_end, result);
}

__device__ bool descends(const pk_sparse &a, int64_t entry)
{
    return entry > 0 && pk_position(&a, entry - 1) >= pk_position(&a, entry);
}

/* Of a compressed matrix: the entries that descend, less those that start a line. So it finds whether
 * any is out of order without searching for their lines. */
__global__ void count_disorder(pk_sparse a, unsigned long long *result, fault_log log)
{
    pk_fault fault = PK_NO_FAULT;
    int64_t count = 0;
#pragma unroll 4
    for (int64_t entry = this_thread(); entry < a.nnz; entry += all_threads()) {
        fault = pk_least_fault(fault, pk_check_position(&a, entry, pk_position(&a, entry)));
        count += descends(a, entry);
    }
    for (int64_t line = this_thread(); line < a.lines; line += all_threads()) {
        const pk_span entries = entries_of(a, line, log);
        count -= entries.begin < entries.end && descends(a, entries.begin);
    }
    log.report(fault);
    count = join_threads(count, [](int64_t x, int64_t y) { return x + y; });
    if (threadIdx.x == 0)
        atomicAdd(result, (unsigned long long)count);
}

constexpr int64_t PER_BLOCK = 8 * THREADS; /* for the kernels that end in a reduction */

template <typename Kernel>
pk_status reduce(pk_context *ctx, Kernel kernel, const pk_sparse &a, int64_t count, int64_t *found)
{
    unsigned long long *const result = &state_of(ctx).device_scratch->reduction;
    PK_TRY(clear(ctx, result, sizeof *result));
    PK_TRY(launch(ctx, kernel, pk_divide_up(count, PER_BLOCK), a, result, fault_log_of(ctx)));
    return fetch(ctx, found, result);
}

pk_status longest_line(pk_context *ctx, const pk_sparse *a, int64_t *longest)
{
    return reduce(ctx, find_longest_line, *a, a->lines, longest);
}

pk_status inspect(pk_context *ctx, const pk_sparse *a, int64_t *disorder)
{
    int64_t from_end = 0;
    int64_t misplaced = 0;
    if (a->format == PK_COMPRESSED)
        PK_TRY(reduce(ctx, count_disorder, *a, a->nnz + a->lines, &misplaced));
    if (a->format != PK_COMPRESSED || misplaced != 0)
        PK_TRY(reduce(ctx, find_disorder, *a, a->nnz, &from_end));
    *disorder = from_end > 0 ? a->nnz - from_end : -1;
    return PK_SUCCESS;
}

pk_status sum_counts(pk_context *ctx, int64_t *counts, int64_t lines, int64_t *total)
{
    int64_t *scratch = nullptr;
    PK_TAKE_WORKSPACE({&scratch, SCAN_BLOCKS, sizeof *scratch});
    PK_TRY(scan(ctx, {counts, true}, lines, 0, scratch));
    return fetch(ctx, total, counts + lines);
}

__global__ void rebase_offsets(pk_sparse a, pk_sparse out)
{
    for (int64_t line = this_thread(); line <= a.lines; line += all_threads())
        pk_set(out.offsets, line, pk_offset(&a, line) + out.base);
}

pk_status copy_offsets(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    return launch(ctx, rebase_offsets, blocks_for(a->lines + 1), *a, *out);
}

__global__ void rebase_indices(pk_sparse a, pk_sparse out, fault_log log)
{
    for (int64_t entry = this_thread(); entry < a.nnz; entry += all_threads()) {
        log.report(pk_check_entry(&a, entry));
        pk_set(out.indices, entry, (int64_t)((uint64_t)pk_position(&a, entry) + out.base));
    }
}

pk_status copy_entries(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    PK_TRY(launch(ctx, rebase_indices, blocks_for(a->nnz), *a, *out, fault_log_of(ctx)));
    return a->nnz * a->value_bytes > 0 ? ctx->ops->copy(ctx, out->values, a->values, a->nnz * a->value_bytes)
                                       : PK_SUCCESS;
}

/* A block takes a tile of spmv_formats.h. Its lines mark where they start, and each entry takes the last mark up to it.
 */
constexpr int STEPS = 32 * THREADS;

__global__ void expand_offsets(pk_sparse a, pk_sparse out)
{
    constexpr int RUN = STEPS / WARPS; /* a warp's, which has a mark at its start */
    __shared__ uint16_t marks[STEPS];
    for (int64_t tile = blockIdx.x; tile < pk_count_tiles(&a, STEPS); tile += gridDim.x) {
        const pk_cut edge = pk_cut_after(&a, (tile + this_lane() % 2) * STEPS);
        const pk_cut first = from_lane(edge, 0);
        const pk_cut last = from_lane(edge, 1);
        if ((first.entry | last.entry) < 0 || pk_max(first.entry, last.entry) > a.nnz) /* the offsets are broken */
            continue;
        const int entries = (int)pk_clamp(last.entry - first.entry, 0, STEPS);
        const int lines = (int)pk_clamp(pk_min(last.line + 1, a.lines) - first.line, 0, STEPS + 1);
        __syncthreads();
        for (int entry = threadIdx.x; entry < STEPS; entry += THREADS)
            marks[entry] = 0;
        __syncthreads();
#pragma unroll 4
        for (int i = threadIdx.x; i < lines; i += THREADS) {
            const int end =
                (int)(pk_clamp(pk_offset(&a, first.line + i + 1), first.entry, first.entry + entries) - first.entry);
            int entry =
                (int)(pk_clamp(pk_offset(&a, first.line + i), first.entry, first.entry + entries) - first.entry);
            for (; entry < end; entry = (entry / RUN + 1) * RUN)
                marks[entry] = (uint16_t)(i + 1);
        }
        __syncthreads();
        const pk_integers mine = {pk_integer_address(out.line_indices, first.entry), out.line_indices.wide};
        int carried = 0;
#pragma unroll 4
        for (int entry = this_warp() * RUN + this_lane(); entry < (this_warp() + 1) * RUN; entry += LANES) {
            const int mark = marks[entry];
            const int source = last_lane_up_to_this(lanes_where(mark > 0));
            const int found = from_lane(mark, max(source, 0));
            const int line = source >= 0 ? found : carried;
            carried = from_lane(line, LANES - 1);
            if (entry < entries)
                pk_set(mine, entry, first.line + out.base - 1 + line);
        }
    }
}

__global__ void repeat_lines(pk_sparse a, pk_sparse out)
{
    for (int64_t entry = this_thread(); entry < a.nnz; entry += all_threads())
        pk_set(out.line_indices, entry, pk_line_of(&a, entry) + out.base);
}

__global__ void search_offsets(pk_sparse a, pk_sparse out)
{
    for (int64_t line = this_thread(); line <= a.lines; line += all_threads()) {
        const int64_t before = line == 0         ? 0
                               : line == a.lines ? a.nnz
                                                 : pk_count_below(a.line_indices, a.nnz, line + a.base);
        pk_set(out.offsets, line, before + out.base);
    }
}

pk_status find_offsets(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    return launch(ctx, search_offsets, blocks_for(a->lines + 1), *a, *out);
}

/* Counts each row's entries, or without `counts` moves them. */
__global__ void visit_slots(pk_sparse a, int64_t *counts, pk_sparse out, value_mover values, fault_log log)
{
    for (int64_t line = this_thread(); line < a.lines; line += all_threads()) {
        pk_span span = {0, 0};
        pk_fault fault = counts ? PK_NO_FAULT : pk_output_span(&out, line, &span);
#pragma unroll 4
        for (int64_t entry = line; entry < a.nnz; entry += a.lines) {
            const int64_t position = pk_position(&a, entry);
            if (!pk_position_is_valid(&a, position)) {
                fault = pk_least_fault(fault, pk_check_position(&a, entry, position));
            } else if (span.begin++ < span.end) {
                pk_set(out.indices, span.begin - 1, position + out.base);
                values.move(entry, span.begin - 1);
            }
        }
        if (counts)
            counts[line] = span.begin;
        log.report(counts ? fault : pk_least_fault(fault, pk_check_output_span(&out, line, span)));
    }
}

pk_status ell2csr_count(pk_context *ctx, const pk_sparse *a, int64_t *counts)
{
    return launch(ctx, visit_slots, blocks_for(a->lines), *a, counts, {}, {}, fault_log_of(ctx));
}

pk_status ell2csr(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    return launch(ctx, visit_slots, blocks_for(a->lines), *a, nullptr, *out, {a->values, out->values, a->value_bytes},
                  fault_log_of(ctx));
}

__global__ void report_ends(pk_sparse a, fault_log log) { has_right_ends(a, log); }

pk_status check_ends(pk_context *ctx, const pk_sparse *a)
{
    return launch(ctx, report_ends, launch_shape{1, 1, 0}, *a, fault_log_of(ctx));
}

__global__ void find_cuts(pk_sparse a, pk_sparse given, int64_t steps, pk_cut *cuts, fault_log log)
{
    const bool is_right = has_right_ends(given, log);
    for (int64_t tile = this_thread(); tile <= pk_count_tiles(&a, steps); tile += all_threads())
        cuts[tile] = is_right ? pk_cut_after(&a, tile * steps) : pk_cut{0, 0};
}

pk_status cut_valid(pk_context *ctx, const pk_sparse *a, int64_t steps, pk_cut *cuts)
{
    return cut(ctx, a, {}, steps, cuts);
}

__global__ void count_up(pk_integers out, int64_t count)
{
    for (int64_t i = this_thread(); i < count; i += all_threads())
        pk_set(out, i, i);
}

pk_status number(pk_context *ctx, pk_integers out, int64_t count)
{
    return launch(ctx, count_up, blocks_for(count), out, count);
}

} // namespace

pk_status check_offsets(pk_context *ctx, const pk_sparse *a)
{
    const int64_t lines = a->format == PK_COMPRESSED ? a->lines : 0;
    return launch(ctx, find_longest_line, pk_divide_up(lines, PER_BLOCK), *a, nullptr, fault_log_of(ctx));
}

pk_status list_lines(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    PK_TRY(check_offsets(ctx, a));
    return a->format == PK_COMPRESSED ? launch(ctx, expand_offsets, a->nnz > 0 ? pk_count_tiles(a, STEPS) : 0, *a, *out)
                                      : launch(ctx, repeat_lines, blocks_for(a->nnz), *a, *out);
}

pk_status cut(pk_context *ctx, const pk_sparse *a, const pk_sparse &given, int64_t steps, pk_cut *cuts)
{
    return launch(ctx, find_cuts, blocks_for(pk_count_tiles(a, steps) + 1), *a, given, steps, cuts, fault_log_of(ctx));
}

extern "C" const pk_structure_ops *PK_CUDA_OR_HIP(pk_structure_cuda, pk_structure_hip)(void)
{
    static const pk_structure_ops ops = {
        longest_line,  inspect,        sum_counts, check_ends,    copy_offsets, copy_entries,   list_lines,
        find_offsets,  transpose,      sort,       ell2csr_count, ell2csr,      cut_valid,      measure_slices,
        slice_indices, rank_positions, number,     place_values,  label_rows,   spgemm_pattern, spgeam_count};
    return &ops;
}

} // namespace pk_gpu
