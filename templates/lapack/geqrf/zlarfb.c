/* Blocks of reflectors, through the internal BLAS. */
//% set serves_narrow_types = false
#include "blas/syrk/zsyrk.h"
#include "lapack/geqrf/zgeqrf.h"

enum {
    MOST_COLS = 16384,      /* of C at a time */
    SLICES_BYTES = 8 << 20, /* for the partial sums of one product */
    MOST_SLICES = 256,
    LEAST_SLICE = 256,
    HERK_FROM = 64, /* reflectors, on the CPU */
};

/* W = V^H C, where W is packed. On a GPU a small W has too few tiles, so slices of the rows are a batch of products,
 * unless the vendor's gemm sees to that. */
static pk_status inner_products(pk_context *ctx, pk_z_matrix v, pk_z_matrix c, pk_z_matrix w)
{
    const int64_t fitting = SLICES_BYTES / (w.rows * w.cols * (int64_t)sizeof(pk_z_t));
    const int64_t slices = pk_min(pk_min(fitting, MOST_SLICES), v.rows / LEAST_SLICE);
    if (ctx->backend == PK_BACKEND_CPU || w.count > 1 || slices < 2 || (PK_Z_GPU_BLAS && ctx->vendor))
        return pk_z_gemm(ctx, pk_z_one(), pk_z_adjoint(v), c, pk_z_zero(), w);
    const int64_t rows = v.rows / slices / 16 * 16;
    const int64_t count = pk_min(v.rows / rows, fitting);
    pk_z_t *memory = NULL;
    PK_TAKE_WORKSPACE({&memory, count * w.rows * w.cols, sizeof *memory});
    const pk_z_matrix terms = pk_z_packed(memory, w.rows, w.cols, count);
    PK_TRY(pk_z_gemm(ctx, pk_z_one(), pk_z_adjoint(pk_z_batch(pk_z_rows(v, 0, rows), rows * v.row_stride, count)),
                     pk_z_batch(pk_z_rows(c, 0, rows), rows * c.row_stride, count), pk_z_zero(), terms));
    PK_TRY(pk_z_gemm(ctx, pk_z_one(), pk_z_adjoint(pk_z_rows(v, count * rows, v.rows)),
                     pk_z_rows(c, count * rows, c.rows), pk_z_zero(), w));
    return PK_Z_ON_BACKEND(pk_zadd_batch)(ctx, &(pk_zadd_batch_problem){terms, w});
}

/* With D = diag(tau), and S the part of V^H V above its diagonal, T = (I + D S)^-1 D. */
pk_status pk_z_larft(pk_context *ctx, pk_z_matrix v, pk_z_matrix tau, pk_z_matrix t)
{
    pk_z_t *memory = NULL;
    PK_TAKE_WORKSPACE({&memory, v.cols * v.cols * v.count, sizeof *memory});
    const pk_z_matrix gram = pk_z_packed(memory, v.cols, v.cols, v.count);
    if (ctx->backend == PK_BACKEND_CPU && v.count == 1 && v.cols >= HERK_FROM)
        PK_TRY(pk_z_herk(ctx, pk_z_one(), pk_z_adjoint(v), pk_z_zero(), pk_z_upper(gram)));
    else
        PK_TRY(inner_products(ctx, v, v, gram));
    PK_TRY(PK_Z_ON_BACKEND(pk_zlarft_begin)(ctx, &(pk_zlarft_problem){gram, tau, t}));
    return pk_z_trsm(ctx, pk_z_one(), pk_z_triangle(gram, PK_UPPER, PK_UNIT), t);
}

pk_status pk_z_larfb(pk_context *ctx, pk_z_matrix v, pk_z_matrix t, pk_z_matrix c)
{
    const int64_t elements = v.cols * pk_min(c.cols, MOST_COLS) * c.count;
    pk_z_t *first_memory = NULL;
    pk_z_t *second_memory = NULL;
    PK_TAKE_WORKSPACE({&first_memory, elements, sizeof(pk_z_t)}, {&second_memory, elements, sizeof(pk_z_t)});
    for (int64_t first = 0; first < c.cols; first += MOST_COLS) {
        const pk_z_matrix some = pk_z_cols(c, first, MOST_COLS);
        const pk_z_matrix w = pk_z_packed(first_memory, v.cols, some.cols, c.count);
        const pk_z_matrix tw = pk_z_packed(second_memory, v.cols, some.cols, c.count);
        PK_TRY(inner_products(ctx, v, some, w));
        PK_TRY(pk_z_gemm(ctx, pk_z_one(), t, w, pk_z_zero(), tw));
        PK_TRY(pk_z_gemm(ctx, pk_z_minus_one(), v, tw, pk_z_one(), some));
    }
    return PK_SUCCESS;
}

pk_need pk_z_larfb_need(const pk_context *ctx, int64_t reflectors, pk_z_matrix c)
{
    const int64_t size = pk_max(c.rows, c.cols);
    const int64_t each = reflectors * pk_clamp(c.cols, reflectors, MOST_COLS) * c.count * (int64_t)sizeof(pk_z_t);
    const pk_need for_products = ctx->backend == PK_BACKEND_CPU
                                     ? pk_need_either(pk_z_herk_need(ctx, size), pk_z_gemm_need(ctx, size))
                                     : pk_need_above(SLICES_BYTES, pk_z_gemm_need(ctx, size));
    return pk_need_above(each, pk_need_above(each, pk_need_either(for_products, pk_z_trsm_need(ctx, reflectors))));
}
