/* Sparse products without a plan. Along a matrix's lines, a kernel gathers. Across them it scatters, where the type and
 * the sizes allow, or else the matrix is transposed in the workspace. */
#include "blas/geam/zgeam.h"
#include "sparse/spmv/zspmv_entry.h"

typedef pk_status product_kernel(pk_context *ctx, const pk_zsparse_product *p);

static pk_status through_transpose(pk_context *ctx, pk_zsparse_product p, product_kernel *kernel)
{
    const pk_sparse a = p.a;
    p.a = pk_transposed_shape(&a);
    PK_MARK_WORKSPACE();
    PK_TRY(pk_push_arrays(ctx, &p.a));
    PK_TRY(pk_sparse_ops(ctx)->transpose(ctx, &a, &p.a));
    return kernel(ctx, &p);
}

/* Sorted coordinates lack only offsets to be CSR. */
static pk_status through_offsets(pk_context *ctx, pk_zsparse_product p)
{
    const pk_sparse a = p.a;
    p.a.format = PK_COMPRESSED;
    p.a.offsets = pk_integers_for(a.nnz + a.base);
    PK_TAKE_WORKSPACE({&p.a.offsets.data, pk_min(a.lines, INT64_MAX - 1) + 1, pk_integer_bytes(p.a.offsets)});
    PK_TRY(pk_sparse_ops(ctx)->find_offsets(ctx, &a, &p.a));
    return PK_Z_ON_BACKEND(pk_zspmv_merge_path)(ctx, &p);
}

/* A GPU scatters each column by itself. A transposition takes about as long as scattering two million
 * terms, where a column counts for at least a thousand; estimated for an H100. */
static bool scatters_on_gpu(const pk_context *ctx, const pk_zsparse_product *p)
{
    const double columns = (double)p->n;
    const bool is_small =
        columns * (double)(p->a.nnz + p->a.lines + 1024) <= 0x1p21 && columns * (double)p->a.length <= 0x1p18;
    return ctx->backend != PK_BACKEND_CPU && PK_Z_GPU_BLAS != 0 && (p->n == 1 || is_small) &&
           p->a.length <= PK_Z_MOST_GPU_SUMS && pk_z_most_terms_across(&p->a) <= PK_Z_MOST_FIXED_TERMS;
}

/* For csrmm. A transposition takes as long as a few panels, and as much memory as this allows their sums;
 * measured on two Zen 5 cores. */
static bool scatters_on_cpu(const pk_context *ctx, const pk_zsparse_product *p)
{
    enum { MOST_PANELS = 4, FREE_SUMS = 4096 };
    const bool has_few_sums = p->n <= (int64_t)MOST_PANELS * PK_Z_SCATTERED_PANEL &&
                              p->a.length <= (p->a.nnz + FREE_SUMS) / pk_z_scattered_width(p) &&
                              !pk_z_could_stall(&p->a);
    return ctx->backend == PK_BACKEND_CPU && (has_few_sums || pk_z_reaches_little_of_y(p));
}

static pk_status multiply_transposed(pk_context *ctx, pk_zsparse_product p)
{
    return ctx->backend == PK_BACKEND_CPU || scatters_on_gpu(ctx, &p)
               ? PK_Z_ON_BACKEND(pk_zspmv_scatter)(ctx, &p)
               : through_transpose(ctx, p, PK_Z_ON_BACKEND(pk_zspmv_merge_path));
}

/* A product trusts its matrix, but for its ends. A GPU's kernels check those themselves, if any run. */
static pk_status check_matrix(pk_context *ctx, const pk_zsparse_product *p)
{
    if (pk_z_is_zero(p->alpha))
        return PK_SUCCESS;
    if (ctx->checks)
        return pk_validate(ctx, &p->a);
    return ctx->backend == PK_BACKEND_CPU || p->a.nnz == 0 ? pk_sparse_ops(ctx)->check_ends(ctx, &p->a) : PK_SUCCESS;
}

static pk_status multiply(pk_context *ctx, pk_trans trans, pk_z_scalar_t alpha, pk_sparse a, const pk_z_t *x,
                          pk_z_scalar_t beta, pk_z_t *y)
{
    pk_zsparse_product p = pk_z_vector_product(&a, trans, alpha, x, beta, y);
    const bool transposed = a.by_columns == (trans == PK_NO_TRANS);
    const int64_t rows = transposed ? a.length : a.lines;
    PK_TRY(pk_z_check_vectors(ctx, &p, rows, transposed ? a.lines : a.length));
    if (pk_z_has_terms(&p))
        PK_TRY(pk_check_apart_from_view(ctx, "y", PK_VECTOR(y, rows, 1), &a));
    PK_TRY(check_matrix(ctx, &p));
    if (!pk_z_has_terms(&p))
        return pk_z_scale_vector(ctx, rows, beta, y, y);
    if (transposed)
        return multiply_transposed(ctx, p);
    if (a.format != PK_COORDINATES)
        return a.format == PK_ELL ? PK_Z_ON_BACKEND(pk_zspmv_ell)(ctx, &p)
                                  : PK_Z_ON_BACKEND(pk_zspmv_merge_path)(ctx, &p);
    pk_zsparse_product flipped = p;
    flipped.a = pk_flipped(a);
    const bool is_one_launch = pk_max(a.nnz, a.lines) <= PK_Z_SMALL_SCATTER && scatters_on_gpu(ctx, &flipped);
    return a.canonical && !is_one_launch ? through_offsets(ctx, p) : multiply_transposed(ctx, flipped);
}

/**
 * y = alpha op(A) x + beta y, with A in CSR. For many products with one matrix, see pk_zplan_create.
 *
 * Products check the matrix's first and last offsets and indices, and trust the rest unless PK_CHECK=1.
 *
 * @param[in] x vector(a.cols if trans == PK_NO_TRANS else a.rows)
 * @param[in,out] y vector(a.rows if trans == PK_NO_TRANS else a.cols)
 * @generic a
 */
PK_API pk_status pk_zcsrmv(pk_context *ctx, pk_trans trans, pk_z_scalar_t alpha, const pk_zcsr *a, const pk_z_t *x,
                           pk_z_scalar_t beta, pk_z_t *y)
{
    PK_ENTER(pk_zcsrmv);
    return multiply(ctx, trans, alpha, pk_zcsr_structure(a), x, beta, y);
}

/**
 * As pk_zcsrmv, with A in CSC.
 *
 * @param[in] x vector(a.cols if trans == PK_NO_TRANS else a.rows)
 * @param[in,out] y vector(a.rows if trans == PK_NO_TRANS else a.cols)
 * @generic a
 */
PK_API pk_status pk_zcscmv(pk_context *ctx, pk_trans trans, pk_z_scalar_t alpha, const pk_zcsc *a, const pk_z_t *x,
                           pk_z_scalar_t beta, pk_z_t *y)
{
    PK_ENTER(pk_zcscmv);
    return multiply(ctx, trans, alpha, pk_zcsc_structure(a), x, beta, y);
}

/**
 * As pk_zcsrmv, with A in COO, in any order.
 *
 * @param[in] x vector(a.cols if trans == PK_NO_TRANS else a.rows)
 * @param[in,out] y vector(a.rows if trans == PK_NO_TRANS else a.cols)
 * @generic a
 */
PK_API pk_status pk_zcoomv(pk_context *ctx, pk_trans trans, pk_z_scalar_t alpha, const pk_zcoo *a, const pk_z_t *x,
                           pk_z_scalar_t beta, pk_z_t *y)
{
    PK_ENTER(pk_zcoomv);
    return multiply(ctx, trans, alpha, pk_zcoo_structure(a), x, beta, y);
}

/**
 * As pk_zcsrmv, with A in ELL. Padding takes no part, whatever its value.
 *
 * @param[in] x vector(a.cols if trans == PK_NO_TRANS else a.rows)
 * @param[in,out] y vector(a.rows if trans == PK_NO_TRANS else a.cols)
 * @generic a
 */
PK_API pk_status pk_zellmv(pk_context *ctx, pk_trans trans, pk_z_scalar_t alpha, const pk_zell *a, const pk_z_t *x,
                           pk_z_scalar_t beta, pk_z_t *y)
{
    PK_ENTER(pk_zellmv);
    return multiply(ctx, trans, alpha, pk_zell_structure(a), x, beta, y);
}

/**
 * C = alpha op(A) B + beta C, with A in CSR, and B and C dense with n columns. Row-major is the faster layout.
 *
 * @param[in] b matrix(a.cols if trans == PK_NO_TRANS else a.rows, n, ldb)
 * @param[in,out] c matrix(a.rows if trans == PK_NO_TRANS else a.cols, n, ldc)
 * @generic a
 */
PK_API pk_status pk_zcsrmm(pk_context *ctx, pk_layout layout, pk_trans trans, int64_t n, pk_z_scalar_t alpha,
                           const pk_zcsr *a, const pk_z_t *b, int64_t ldb, pk_z_scalar_t beta, pk_z_t *c, int64_t ldc)
{
    PK_ENTER(pk_zcsrmm);
    const bool by_columns = layout == PK_COL_MAJOR;
    const int64_t m = trans == PK_NO_TRANS ? a->rows : a->cols;
    const int64_t k = trans == PK_NO_TRANS ? a->cols : a->rows;
    if (m == 0 || n == 0)
        return PK_SUCCESS;
    PK_REQUIRE_POINTER(c);

    const pk_sparse structure = pk_zcsr_structure(a);
    pk_zsparse_product p = pk_z_vector_product(&structure, trans, alpha, b, beta, c);
    if (pk_z_has_terms(&p)) {
        PK_REQUIRE_POINTER(b);
        PK_REQUIRE_APART("c", PK_MATRIX(c, by_columns, m, n, ldc), "b", PK_MATRIX(b, by_columns, k, n, ldb));
        PK_TRY(pk_check_apart_from_view(ctx, "c", PK_MATRIX(c, by_columns, m, n, ldc), &structure));
    }
    PK_TRY(check_matrix(ctx, &p));
    const pk_z_matrix output = pk_z_view(layout, m, n, c, ldc);
    if (!pk_z_has_terms(&p))
        return pk_z_lascl(ctx, beta, output, output);
    p.n = n;
    p.x_strides = by_columns ? (pk_strides){1, ldb} : (pk_strides){ldb, 1};
    p.y_strides = by_columns ? (pk_strides){1, ldc} : (pk_strides){ldc, 1};
    const bool is_vector = n == 1 && p.x_strides.row == 1 && p.y_strides.row == 1;
    product_kernel *const kernel =
        is_vector ? PK_Z_ON_BACKEND(pk_zspmv_merge_path) : PK_Z_ON_BACKEND(pk_zspmm_merge_path);
    if (trans == PK_NO_TRANS)
        return kernel(ctx, &p);
    if (scatters_on_cpu(ctx, &p))
        return pk_zspmm_scatter_cpu(ctx, &p);
    return scatters_on_gpu(ctx, &p) ? PK_Z_ON_BACKEND(pk_zspmv_scatter)(ctx, &p) : through_transpose(ctx, p, kernel);
}
