/* The new entries of a sparse sum on a GPU, and the lengths of its rows. Together, these check all of A and B. */
#include "sparse/spgeam_gpu.cuh"

namespace pk_gpu {
namespace {

__global__ void mark_new_entries(const PK_GRID_CONSTANT pk_combination c, new_entries out, fault_log log)
{
    if (!have_right_ends(c, log))
        return;
    visit_entries(c.b, log, [&](const coordinates &at) {
        const lane_mask bits = lanes_where(at.entry % LANES == this_lane() && !counterpart(c.a, at).exists);
        if (this_lane() == 0) {
            out.bits[at.entry / LANES] = bits;
            out.ranks[at.entry / LANES] = count_lanes(bits);
        }
    });
}

__global__ void count_rows(const PK_GRID_CONSTANT pk_combination c, new_entries of_b, int64_t *counts, fault_log log)
{
    if (!have_right_ends(c, log))
        return;
    visit_entries(c.a, log, [](const coordinates &) {});
    for (int64_t row = this_thread(); row < c.a.lines; row += all_threads())
        counts[row] = length_of_sum(c, of_b, row, log);
}

} // namespace

pk_status find_new_entries(pk_context *ctx, const pk_combination &c, new_entries *out)
{
    const int64_t groups = pk_divide_up(c.b.nnz, state_of(ctx).lanes);
    int64_t *scratch = nullptr;
    PK_PUSH_WORKSPACE(PK_NO_NEED, {&out->bits, groups, sizeof *out->bits},
                      {&out->ranks, groups + 1, sizeof *out->ranks}, {&scratch, SCAN_BLOCKS, sizeof *scratch});
    PK_TRY(launch(ctx, mark_new_entries, blocks_for_sum(ctx, c), c, *out, fault_log_of(ctx)));
    return scan(ctx, {out->ranks, true}, groups, 0, scratch);
}

pk_status spgeam_count(pk_context *ctx, const pk_combination *c, int64_t *counts)
{
    new_entries of_b = {};
    PK_MARK_WORKSPACE();
    PK_TRY(find_new_entries(ctx, *c, &of_b));
    return launch(ctx, count_rows, blocks_for_sum(ctx, *c), *c, of_b, counts, fault_log_of(ctx));
}

} // namespace pk_gpu
