/* A sparse sum on the CPU, by merging the rows of A and B. */
#include "cpu/isa.h"
#include "sparse/spgeam_cpu.h"
#include "sparse/spgemm/zspgemm.h"

PK_INLINE int64_t next_column(const pk_sparse *a, pk_span entries)
{
    return entries.begin < entries.end ? pk_position(a, entries.begin) : INT64_MAX;
}

/* In an update, the columns are those that the output has. */
PK_INLINE pk_fault add_rows(const pk_zspgeam_problem *p, int64_t row)
{
    const pk_combination *const c = &p->c;
    pk_span a = pk_trusted_span(&c->a, row);
    pk_span b = pk_trusted_span(&c->b, row);
    pk_span out = {0, 0};
    const pk_fault fault = pk_output_span(&c->out, row, &out);
    for (; out.begin < out.end && (p->is_update || a.begin < a.end || b.begin < b.end); out.begin++) {
        const int64_t in_a = next_column(&c->a, a);
        const int64_t in_b = next_column(&c->b, b);
        const int64_t column = p->is_update ? pk_position(&c->out, out.begin) : pk_min(in_a, in_b);
        if (!p->is_update)
            pk_set(c->out.indices, out.begin, column + c->out.base);
        pk_z_values(&c->out)[out.begin] =
            pk_z_sum_of_entries(p, in_a == column ? a.begin++ : -1, in_b == column ? b.begin++ : -1);
    }
    const bool fits = a.begin == a.end && b.begin == b.end && out.begin == out.end;
    return fits ? fault : pk_fault_at(&c->out, p->is_update ? PK_FAULT_PATTERN : PK_FAULT_MISCOUNTED, row);
}

PK_INLINE pk_fault add_band(pk_zspgeam_problem p, pk_span rows, bool is_plain, bool is_update)
{
    if (is_plain)
        pk_assume_plain_indices(&p.c);
    p.is_update = is_update;
    pk_fault fault = PK_NO_FAULT;
    for (int64_t row = rows.begin; row < rows.end; row++)
        fault = pk_least_fault(fault, add_rows(&p, row));
    return fault;
}

static pk_fault add_portable(const pk_zspgeam_problem *p, pk_span rows)
{
    return add_band(*p, rows, false, p->is_update);
}

PK_TARGET_AVX2 static pk_fault add_avx2(const pk_zspgeam_problem *p, pk_span rows)
{
    if (!pk_has_plain_indices(&p->c))
        return add_band(*p, rows, false, p->is_update);
    return p->is_update ? add_band(*p, rows, true, true) : add_band(*p, rows, true, false);
}

pk_status pk_zspgeam_cpu(pk_context *ctx, const pk_zspgeam_problem *p)
{
    __typeof__(add_portable) *const add = ctx->isa >= PK_ISA_AVX2 ? add_avx2 : add_portable;
    const int threads = pk_threads_for_sum(ctx, &p->c);
    const int64_t bands = pk_bands_for_sum(&p->c, threads);
    pk_fault fault = PK_NO_FAULT;
    PK_FOR_EACH(band, bands, threads,
                schedule(dynamic) reduction(min
                                            : fault),
                fault = pk_least_fault(fault, add(p, pk_part_of(p->c.a.lines, band, bands))));
    return pk_report_fault(ctx, fault);
}
