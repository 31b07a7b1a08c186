/* Multiplying by Q, and forming it. Each block of reflectors is written out in the workspace. */
//% set serves_narrow_types = false
#include "core/zvendor.h"
#include "lapack/geqrf/zgeqrf.h"

/* T costs as much as applying the block to a quarter as many columns. A GPU minds its launches more than that. */
static int64_t block_for(const pk_context *ctx, pk_z_matrix c, int64_t reflectors)
{
    enum { LEAST = 32, CPU_MOST = 128, GPU_MOST = 256, V_BYTES = 64 << 20 };
    const int64_t wanted = c.count > 1                      ? LEAST
                           : ctx->backend == PK_BACKEND_CPU ? pk_clamp(pk_round_up(c.cols / 8 + 1, 16), 16, CPU_MOST)
                                                            : GPU_MOST;
    const int64_t fitting = V_BYTES / (c.rows * (int64_t)sizeof(pk_z_t)) / LEAST * LEAST;
    return pk_min(pk_min(wanted, pk_max(fitting, LEAST)), reflectors);
}

pk_need pk_z_unmqr_need(const pk_context *ctx, pk_z_matrix c, int64_t reflectors)
{
    const int64_t block = block_for(ctx, c, reflectors);
    return pk_need_above((pk_z_padded(c.rows) + block) * pk_z_padded(block) * c.count * (int64_t)sizeof(pk_z_t),
                         pk_z_larfb_need(ctx, block, c));
}

/* With `forms_q`, the reflectors are C's first columns, which become those of the identity once they are copied. */
static pk_status apply_block(pk_context *ctx, pk_z_matrix c, bool adjoint, pk_z_matrix stored, pk_z_matrix tau,
                             bool forms_q)
{
    const int64_t k = stored.cols;
    const int64_t each = pk_z_padded(c.rows) * k;
    pk_z_t *memory = NULL;
    PK_TAKE_WORKSPACE({&memory, (each + k * k) * c.count, sizeof *memory});
    const pk_z_matrix v = pk_z_rows(pk_z_packed(memory, pk_z_padded(c.rows), k, c.count), 0, c.rows);
    const pk_z_matrix t = pk_z_packed(memory + each * c.count, k, k, c.count);
    PK_TRY(pk_z_lacpy(ctx, stored, pk_z_lower(v)));
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), pk_z_upper(pk_z_rows(v, 0, k))));
    PK_TRY(pk_z_larft(ctx, v, tau, t));
    if (forms_q)
        PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), stored));
    return pk_z_larfb(ctx, v, adjoint ? pk_z_adjoint(t) : t, c);
}

static pk_status begin(pk_context *ctx, pk_z_matrix c, int64_t reflectors)
{
    if (ctx->backend == PK_BACKEND_CPU)
        pk_z_keeps_to_pool_of_blas(ctx);
    return pk_reserve(ctx, pk_z_unmqr_need(ctx, c, reflectors));
}

pk_status pk_z_unmqr(pk_context *ctx, pk_z_matrix c, bool adjoint, pk_z_matrix v, pk_z_matrix tau)
{
    const pk_zunm2r_problem unblocked = {.c = c, .v = v, .tau = pk_z_rows(tau, 0, v.cols), .adjoint = adjoint};
    if (PK_Z_ON_BACKEND(pk_zunm2r_is_faster)(&unblocked))
        return PK_Z_ON_BACKEND(pk_zunm2r)(ctx, &unblocked);
    const int64_t block = block_for(ctx, c, v.cols);
    const int64_t blocks = pk_divide_up(v.cols, block);
    PK_TRY(begin(ctx, c, v.cols));
    for (int64_t done = 0; done < blocks; done++) {
        const int64_t first = (adjoint ? done : blocks - 1 - done) * block;
        PK_TRY(apply_block(ctx, pk_z_rows(c, first, c.rows), adjoint,
                           pk_z_rows(pk_z_cols(v, first, block), first, v.rows), pk_z_rows(tau, first, block), false));
    }
    return PK_SUCCESS;
}

/* From the last block to the first, so that each changes only its own corner. */
static pk_status form_q(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau)
{
    const int64_t k = tau.rows;
    const int64_t block = block_for(ctx, a, pk_max(k, 1));
    PK_TRY(begin(ctx, a, pk_max(k, 1)));
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_zero(), pk_z_upper(pk_z_cols(a, 1, a.cols))));
    PK_TRY(pk_z_laset(ctx, pk_z_zero(), pk_z_one(), pk_z_block(a, k, k, a.rows - k, a.cols - k)));
    for (int64_t first = pk_round_up(k, block) - block; first >= 0; first -= block) {
        const pk_z_matrix corner = pk_z_block(a, first, first, a.rows - first, a.cols - first);
        PK_TRY(apply_block(ctx, corner, false, pk_z_cols(corner, 0, pk_min(block, k - first)),
                           pk_z_rows(tau, first, block), true));
    }
    return PK_SUCCESS;
}

pk_status pk_z_ungqr(pk_context *ctx, pk_z_matrix a, pk_z_matrix tau)
{
    const pk_zunm2r_problem unblocked = {.c = a, .v = a, .tau = tau, .forms_q = true};
    if (PK_Z_ON_BACKEND(pk_zunm2r_is_faster)(&unblocked))
        return PK_Z_ON_BACKEND(pk_zunm2r)(ctx, &unblocked);
    const int64_t chunk = pk_z_qr_chunk(ctx, pk_z_block(a, 0, 0, a.rows, 4 * a.cols)); /* it has that much workspace */
    for (int64_t first = 0; first < a.count; first += chunk)
        PK_TRY(form_q(ctx, pk_z_sub_batch(a, first, chunk), tau.rows > 0 ? pk_z_sub_batch(tau, first, chunk) : tau));
    return PK_SUCCESS;
}
