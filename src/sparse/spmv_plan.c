#include "sparse/spmv_plan.h"

#include <stdio.h>
#include <stdlib.h>

/* Slices are faster for each slot than tiles are for each entry, by about this much. */
static const double MOST_SLOTS_PER_ENTRY = 1.3;

/* A slice is one thread's work, or one warp's. None may have more than this share of the slots, unless it is short. */
enum { LEAST_SHARES_CPU = 64, LEAST_SHARES_GPU = 8192, SHORT_SLICE_CPU = 96, SHORT_SLICE_GPU = 32 };

/* What is transposed along with the indices is not the values, but their places. */
static pk_status transpose_pattern(pk_context *ctx, pk_sparse a, pk_spmv_plan *out)
{
    pk_integers places = out->order = pk_integers_for(a.nnz);
    PK_TRY(pk_hold_integers(ctx, &out->memory, &out->order, a.nnz));
    PK_TRY(pk_hold_integers(ctx, &out->memory, &out->a.indices, a.nnz));
    PK_TAKE_WORKSPACE({&places.data, a.nnz, pk_integer_bytes(places)});
    pk_sparse pattern = out->a;
    a.values = places.data;
    pattern.values = out->order.data;
    a.value_bytes = pattern.value_bytes = pk_integer_bytes(places);
    PK_TRY(pk_sparse_ops(ctx)->number(ctx, places, a.nnz));
    return pk_sparse_ops(ctx)->transpose(ctx, &a, &pattern);
}

static int slice_height(const pk_context *ctx)
{
    return ctx->backend == PK_BACKEND_CPU ? PK_SLICE_HEIGHT_CPU : PK_SLICE_HEIGHT_GPU;
}

static int64_t distances_in(const pk_context *ctx, const pk_slice *slice)
{
    return (int64_t)slice->width * (slice->is_diagonal ? 1 : slice_height(ctx));
}

/* Gives the slices their starts, and returns the number of slots; 0 if the matrix is too uneven for slices. */
static int64_t lay_out(const pk_context *ctx, int64_t nnz, pk_slices *host)
{
    const bool on_cpu = ctx->backend == PK_BACKEND_CPU;
    const int64_t height = slice_height(ctx);
    int64_t slots = 0;
    int64_t distances = 0;
    int64_t width = 0;
    int64_t reach = 0;
    for (pk_slice *slice = host->slices; slice < host->slices + host->count; slice++) {
        slice->start = slots;
        slots += slice->width * height;
        slice->first_distance = distances;
        distances += distances_in(ctx, slice);
        width = pk_max(width, slice->width);
        reach = pk_max(reach, slice->reach);
    }
    host->narrow = reach < UINT16_MAX;
    const bool balanced = width <= (on_cpu ? SHORT_SLICE_CPU : SHORT_SLICE_GPU) ||
                          width * height <= slots / (on_cpu ? LEAST_SHARES_CPU : LEAST_SHARES_GPU);
    const bool fits = reach < UINT32_MAX && width < INT32_MAX;
    return balanced && fits && (double)slots <= MOST_SLOTS_PER_ENTRY * (double)nnz ? slots : 0;
}

static pk_status slice_with(pk_context *ctx, const pk_sparse *pattern, pk_slices host, pk_spmv_plan *out)
{
    const size_t bytes = host.count * sizeof *host.slices;
    pk_slices measured = host;
    PK_TAKE_WORKSPACE({&measured.slices, host.count, sizeof *host.slices});
    PK_TRY(pk_sparse_ops(ctx)->measure_slices(ctx, pattern, &measured));
    PK_TRY(ctx->ops->copy(ctx, host.slices, measured.slices, bytes));
    PK_TRY(ctx->ops->sync(ctx));
    out->slots = lay_out(ctx, pattern->nnz, &host);
    if (out->slots == 0)
        return PK_SUCCESS;

    out->slices = (pk_slices){.count = host.count, .slots = out->slots, .narrow = host.narrow};
    PK_TRY(pk_hold(ctx, &out->memory, &out->slices.slices, host.count, sizeof *host.slices));
    const pk_slice *const last = host.slices + host.count - 1;
    PK_TRY(pk_hold(ctx, &out->memory, &out->slices.distances, last->first_distance + distances_in(ctx, last),
                   host.narrow ? sizeof(uint16_t) : sizeof(uint32_t)));
    PK_TRY(ctx->ops->copy(ctx, out->slices.slices, host.slices, bytes));
    PK_TRY(ctx->ops->sync(ctx));
    return pk_sparse_ops(ctx)->slice_indices(ctx, pattern, &out->slices);
}

static pk_status slice_if_even(pk_context *ctx, const pk_sparse *pattern, pk_spmv_plan *out)
{
    const int64_t count = pk_divide_up(pattern->lines, slice_height(ctx));
    const pk_slices host = {.count = count, .slices = malloc(count * sizeof(pk_slice))};
    PK_REQUIRE(host.slices, PK_OUT_OF_MEMORY, "no host memory for %" PRId64 " slices", count);
    const pk_status status = slice_with(ctx, pattern, host, out);
    free(host.slices);
    return status;
}

static pk_status cut_into_tiles(pk_context *ctx, pk_sparse pattern, int64_t steps, pk_spmv_plan *out)
{
    out->slots = pattern.nnz;
    if (!out->a.indices.data) {
        pattern.value_bytes = 0;
        PK_TRY(pk_hold_integers(ctx, &out->memory, &out->a.indices, pattern.nnz));
        PK_TRY(pk_sparse_ops(ctx)->copy_entries(ctx, &pattern, &out->a));
    }
    if (!out->a.indices.wide)
        PK_TRY(pk_sparse_ops(ctx)->rank_positions(ctx, &out->a, &out->ranking));
    out->memory.bytes += out->ranking.count * sizeof *out->ranking.positions;
    PK_TRY(pk_hold(ctx, &out->memory, &out->cuts, pk_count_tiles(&out->a, steps) + 1, sizeof *out->cuts));
    return pk_sparse_ops(ctx)->cut(ctx, &out->a, steps, out->cuts);
}

static pk_status build(pk_context *ctx, const pk_sparse *a, int64_t tile_steps, pk_spmv_plan *out)
{
    PK_REQUIRE(out->a.lines < INT64_MAX, PK_OUT_OF_MEMORY, "no memory could hold the plan");
    PK_TRY(pk_hold_integers(ctx, &out->memory, &out->a.offsets, out->a.lines + 1));
    PK_TRY(out->trans == PK_NO_TRANS ? pk_sparse_ops(ctx)->copy_offsets(ctx, a, &out->a)
                                     : transpose_pattern(ctx, *a, out));
    const pk_sparse pattern = out->trans == PK_NO_TRANS ? *a : out->a;
    PK_TRY(slice_if_even(ctx, &pattern, out));
    if (!out->slices.slices) {
        PK_TRY(cut_into_tiles(ctx, pattern, tile_steps, out));
    } else if (out->a.indices.data) {
        out->a.indices.data = NULL;
        PK_TRY(
            pk_drop_holding(ctx, &out->memory, pattern.indices.data, pattern.nnz * pk_integer_bytes(pattern.indices)));
    }
    PK_TRY(pk_hold(ctx, &out->memory, &out->a.values, out->slots, a->value_bytes));
    PK_TRY(pk_update_spmv_plan(ctx, out, a->values));
    return ctx->ops->sync(ctx);
}

static void describe(pk_spmv_plan *p)
{
    char format[80] = "no entries";
    if (p->slices.slices)
        snprintf(format, sizeof format, "sliced ELL, %d-bit offsets, %d%% padding", p->slices.narrow ? 16 : 32,
                 (int)(100 * (double)(p->slots - p->a.nnz) / (double)p->slots));
    else if (p->cuts)
        snprintf(format, sizeof format, "load-balanced CSR, %d-bit indices%s", p->a.indices.wide ? 64 : 32,
                 p->ranking.count ? ", busiest columns first" : "");
    snprintf(p->description, sizeof p->description, "%s%s, %zu bytes", p->order.data ? "stored transpose in " : "",
             format, p->memory.bytes);
}

pk_status pk_build_spmv_plan(pk_context *ctx, const pk_sparse *a, pk_trans trans, int64_t tile_steps, pk_spmv_plan *out)
{
    *out = (pk_spmv_plan){.memory = pk_no_holdings(ctx),
                          .trans = trans,
                          .given = *a,
                          .a = trans == PK_NO_TRANS ? pk_narrowest_shape(a) : pk_transposed_shape(a)};
    if (a->nnz > 0)
        PK_TRY(build(ctx, a, tile_steps, out));
    describe(out);
    return PK_SUCCESS;
}

pk_status pk_update_spmv_plan(pk_context *ctx, const pk_spmv_plan *plan, const void *values)
{
    pk_sparse source = plan->a;
    source.values = (void *)values;
    return pk_sparse_ops(ctx)->place_values(ctx, &source, plan->order, &plan->slices, plan->a.values);
}

pk_status pk_free_spmv_plan(pk_context *ctx, pk_spmv_plan *plan)
{
    const pk_status of_ranking = ctx->ops->release(ctx, plan->ranking.positions);
    const pk_status of_rest = pk_free_holdings(ctx, &plan->memory);
    return of_ranking != PK_SUCCESS ? of_ranking : of_rest;
}
