/* A sparse sum on a GPU. An entry of A writes its entry of the sum, as does a new entry of B. In an update, each
 * searches the output for its place. */
#include "sparse/spgeam_gpu.cuh"

#include "sparse/spgemm/zspgemm.h"

using namespace pk_gpu;

namespace {

__global__ void merge_entries(const PK_GRID_CONSTANT pk_zspgeam_problem p, new_entries of_b, fault_log log)
{
    const pk_combination &c = p.c;
    if (!have_right_ends(c, log))
        return;
    const auto write = [&](int64_t place, int64_t column, int64_t in_a, int64_t in_b) {
        if (place < c.out.nnz) {
            pk_set(c.out.indices, place, (int64_t)((uint64_t)column + c.out.base));
            pk_z_values(&c.out)[place] = pk_z_sum_of_entries(&p, in_a, in_b);
        }
    };
    visit_entries(c.a, log, [&](const coordinates &at) {
        const counterpart in_b(c.b, at);
        write(at.entry + of_b.before(in_b.entry), at.column, at.entry, in_b.exists ? in_b.entry : -1);
    });
    visit_entries(c.b, log, [&](const coordinates &at) {
        if (of_b.includes(at.entry))
            write(counterpart(c.a, at).entry + of_b.before(at.entry), at.column, -1, at.entry);
    });
    for (int64_t row = this_thread(); row < c.a.lines; row += all_threads()) {
        pk_span span = {0, 0};
        log.report(pk_output_span(&c.out, row, &span));
        log.report(pk_check_output_span(&c.out, row, {span.begin + length_of_sum(c, of_b, row, log), span.end}));
    }
}

/* The output may have entries that neither operand has. */
__global__ void clear_entries(const PK_GRID_CONSTANT pk_combination c, fault_log log)
{
    if (!have_right_ends(c, log) || !has_right_ends(c.out, log))
        return;
    for (int64_t entry = this_thread(); entry < c.out.nnz; entry += all_threads())
        pk_z_values(&c.out)[entry] = pk_z_narrow(pk_z_zero());
    for (int64_t row = this_thread(); row < c.a.lines; row += all_threads()) {
        entries_of(c.a, row, log);
        entries_of(c.b, row, log);
        entries_of(c.out, row, log);
    }
}

__global__ void update_entries(const PK_GRID_CONSTANT pk_zspgeam_problem p, fault_log log)
{
    const pk_combination &c = p.c;
    if (!have_right_ends(c, log) || !has_right_ends(c.out, log))
        return;
    const auto write = [&](const coordinates &at, int64_t in_a, int64_t in_b) {
        const counterpart place(c.out, at);
        if (place.exists)
            pk_z_values(&c.out)[place.entry] = pk_z_sum_of_entries(&p, in_a, in_b);
        else
            log.report(pk_fault_at(&c.out, PK_FAULT_PATTERN, at.row));
    };
    visit_entries(c.a, log, [&](const coordinates &at) {
        const counterpart in_b(c.b, at);
        write(at, at.entry, in_b.exists ? in_b.entry : -1);
    });
    visit_entries(c.b, log, [&](const coordinates &at) {
        if (!counterpart(c.a, at).exists)
            write(at, -1, at.entry);
    });
}

} // namespace

pk_status pk_zspgeam_gpu(pk_context *ctx, const pk_zspgeam_problem *p)
{
    const int64_t blocks = blocks_for_sum(ctx, p->c);
    if (p->is_update) {
        PK_TRY(launch(ctx, clear_entries, blocks, p->c, fault_log_of(ctx)));
        return launch(ctx, update_entries, blocks, *p, fault_log_of(ctx));
    }
    new_entries of_b = {};
    PK_MARK_WORKSPACE();
    PK_TRY(find_new_entries(ctx, p->c, &of_b));
    return launch(ctx, merge_entries, blocks, *p, of_b, fault_log_of(ctx));
}
