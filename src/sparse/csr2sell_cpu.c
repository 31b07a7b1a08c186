/* Laying a plan's matrix out on the CPU. */
#include "cpu/threads.h"
#include "sparse/entry_chunks_cpu.h"
#include "sparse/structure_cpu.h"

enum { HEIGHT = PK_SLICE_HEIGHT_CPU };

static int threads_for(const pk_context *ctx, const pk_sparse *a) { return pk_threads_for_time(ctx, (double)a->nnz); }

static pk_slice measure(pk_sparse a, int64_t first)
{
    int64_t width = 0;
    int64_t full = INT32_MAX;
    for (int64_t line = first; line < first + HEIGHT; line++) {
        const pk_span entries = pk_trusted_span(&a, line);
        width = pk_max(width, entries.end - entries.begin);
        full = pk_min(full, entries.end - entries.begin);
    }
    int64_t least = INT64_MAX;
    int64_t greatest = 0;
    for (int64_t entry = pk_offset(&a, first), end = pk_offset(&a, pk_min(first + HEIGHT, a.lines)); entry < end;
         entry++) {
        least = pk_min(least, pk_position(&a, entry));
        greatest = pk_max(greatest, pk_position(&a, entry));
    }
    pk_slice slice = pk_slice_of((pk_span){least, greatest}, width, full);
    slice.is_diagonal = full == width;
    for (int64_t entry = pk_offset(&a, first), end = entry + (full == width) * (HEIGHT - 1) * width; entry < end;
         entry++)
        slice.is_diagonal &= pk_position(&a, entry + width) == pk_position(&a, entry) + 1;
    return slice;
}

pk_status pk_measure_slices_cpu(pk_context *ctx, const pk_sparse *a, const pk_slices *out)
{
    PK_FOR_EACH(s, out->count, threads_for(ctx, a), schedule(dynamic, 1024), out->slices[s] = measure(*a, s * HEIGHT));
    return PK_SUCCESS;
}

pk_status pk_slice_indices_cpu(pk_context *ctx, const pk_sparse *a, const pk_slices *out)
{
    PK_PARALLEL_FOR(threads_for(ctx, a), schedule(static))
    for (int64_t s = 0; s < out->count; s++) {
        const int lines = out->slices[s].is_diagonal ? 1 : HEIGHT;
        for (int i = 0; i < lines; i++)
            pk_slice_line(*a, *out, s * HEIGHT + i, HEIGHT, lines);
    }
    return PK_SUCCESS;
}

static void place_run(pk_sparse a, pk_integers order, pk_span entries, char *to, size_t step)
{
    for (int64_t entry = entries.begin; entry < entries.end; entry++, to += step)
        pk_copy_value(to, pk_value_address(&a, order.data ? pk_get(order, entry) : entry), a.value_bytes);
}

pk_status pk_place_values_cpu(pk_context *ctx, const pk_sparse *a, pk_integers order, const pk_slices *slices,
                              void *out)
{
    const int threads = threads_for(ctx, a);
    const size_t bytes = a->value_bytes;
    if (slices->slices) {
        PK_PARALLEL_FOR(threads, schedule(static))
        for (int64_t line = 0; line < a->lines; line++)
            place_run(*a, order, pk_trusted_span(a, line),
                      (char *)out +
                          pk_place_on_cpu(slices, slices->slices[line / HEIGHT].start, (int)(line % HEIGHT)) * bytes,
                      HEIGHT / PK_SLICE_STREAMS * bytes);
        return PK_SUCCESS;
    }
    PK_PARALLEL_FOR(threads, schedule(static))
    for (int part = 0; part < threads; part++) {
        const pk_span entries = pk_part_of(a->nnz, part, threads);
        place_run(*a, order, entries, (char *)out + entries.begin * bytes, bytes);
    }
    return PK_SUCCESS;
}
