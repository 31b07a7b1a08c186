#include "cpu/structure.h"

#include "cpu/threads.h"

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

static pk_fault scan_lines(const pk_compressed *a, pk_span lines, int64_t *longest)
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

pk_status pk_longest_line_cpu(pk_context *ctx, const pk_compressed *a, int64_t *result)
{
    enum { BAND = 8192 };
    pk_fault fault = PK_NO_FAULT;
    int64_t longest = 0;
    PK_PARALLEL_FOR(pk_threads_for_bytes(ctx, 8 * (double)a->lines), reduction(min : fault) reduction(max : longest))
    for (int64_t first = 0; first < a->lines; first += BAND)
        fault = pk_least_fault(fault, scan_lines(a, (pk_span){first, pk_min(first + BAND, a->lines)}, &longest));
    PK_TRY(pk_report_fault(ctx, fault));
    *result = longest;
    return PK_SUCCESS;
}

pk_fault pk_check_indices(pk_compressed a, pk_span lines)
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
