/* The CPU's choice for one solve: the BLAS, or the recursion onto Polykern's leaf. */
#include "blas/trsm/ztrsm_cpu.h"

enum {
    /* Measured on two Zen 4 cores, against OpenBLAS's AVX2 and AVX-512 kernels. */
    LEAF_ORDER = 256, /* which stays in the second-level cache */
    OWN_FROM_ISA = sizeof(pk_z_scalar_t) == 4 ? PK_ISA_AVX512 : PK_ISA_AVX2,
    /* Measured on 2 to 16 Xeon cores. */
    COLS_PER_THREAD = 32,            /* from which a team gains, though each thread packs the whole triangle */
    COLS_TOGETHER = 16,              /* that go to one thread, so that a row-major B splits no cache line */
    BLAS_THREADS_NANOSECONDS = 6000, /* from which a BLAS with its own threads beats one of ours */
    MANY_THREADS = 8,                /* from which any BLAS does, at twice that, until a team of ours pays */
};

static const pk_z_triangle_blocking blocking = {
    .leaf = pk_ztrsm_leaf_cpu, .leaf_order = LEAF_ORDER, .multiple = LEAF_ORDER / 2};

pk_need pk_ztrsm_need_cpu(const pk_context *ctx, int64_t size)
{
    const pk_need leaves =
        pk_need_either(pk_ztrsm_leaf_need(ctx, pk_min(size, LEAF_ORDER)), pk_ztrsm_batch_leaf_need(ctx));
    return pk_need_either(leaves, pk_z_gemm_need(ctx, size));
}

/* Where our leaf would have one thread. OpenBLAS's threads gain early with a column-major B, but late with a row-major
 * one, whose columns share cache lines. */
static bool needs_threads_of_blas(pk_context *ctx, const pk_ztrsm_problem *p)
{
    const double nanoseconds = pk_z_product_nanoseconds((double)p->a.rows, (double)p->a.rows, (double)p->b.cols);
    const bool has_work_for_team = pk_is_work_for_team(nanoseconds, ctx->threads);
    if (pk_z_keeps_to_pool_of_blas(ctx))
        return pk_z_is_col_major(p->b) ? nanoseconds >= BLAS_THREADS_NANOSECONDS : has_work_for_team;
    return pk_z_is_col_major(p->b) && ctx->threads >= MANY_THREADS && nanoseconds >= 2 * BLAS_THREADS_NANOSECONDS &&
           !has_work_for_team;
}

/* OpenBLAS multiplies by the inverses of the diagonal, even where they overflow. */
static bool suits_the_blas(pk_context *ctx, const pk_ztrsm_problem *p)
{
    return (p->b.cols < PK_Z_CBLAS_LIMITS.trsm_below || needs_threads_of_blas(ctx, p) ||
            (int)ctx->isa < OWN_FROM_ISA) &&
           (p->a.unit || pk_z_have_safe_inverses(p->a.data, p->a.row_stride + p->a.col_stride, p->a.rows));
}

/* Each thread takes its own columns through the whole recursion. Leaves that alternate with the BLAS's threaded gemm
 * can be a fifth slower. */
static pk_status solve_as_team(pk_context *ctx, const pk_ztrsm_problem *p, int threads)
{
    const pk_context alone = pk_thread_context(ctx, NULL, 0);
    const size_t bytes = pk_ztrsm_need_cpu(&alone, pk_max(p->b.rows, p->b.cols)).bytes;
    char *workspace = NULL;
    PK_TAKE_WORKSPACE({&workspace, threads, bytes});
    bool failed = false;
    PK_PARALLEL_FOR(threads, reduction(|| : failed))
    for (int thread = 0; thread < threads; thread++) {
        const pk_span runs = pk_part_of(pk_divide_up(p->b.cols, COLS_TOGETHER), thread, threads);
        const pk_z_matrix mine = pk_z_cols(p->b, runs.begin * COLS_TOGETHER, (runs.end - runs.begin) * COLS_TOGETHER);
        pk_context own = pk_thread_context(ctx, workspace + thread * bytes, bytes);
        failed =
            failed || pk_z_trsm_recursively(&own, (pk_ztrsm_problem){p->alpha, p->a, mine}, &blocking) != PK_SUCCESS;
    }
    PK_REQUIRE(!failed, PK_DEVICE_ERROR, PK_THREAD_NEED_MESSAGE);
    return PK_SUCCESS;
}

pk_status pk_ztrsm_cpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    if (pk_z_has_skinny_b(false, p))
        return pk_z_apply_skinny(ctx, false, p);
    const pk_z_blas_operand a = pk_z_for_blas_beside(p->a, p->b);
    const pk_z_blas_operand b = pk_z_for_blas_beside(p->b, p->b);
    const int64_t sizes = b.m | b.n | a.ld | b.ld;
    if (PK_CAN_USE_CBLAS(sizes) && a.exists && suits_the_blas(ctx, p))
        PK_TRY_CBLAS(triangular_by_cblas(false, p, a, b), sizes);
    pk_z_keeps_to_pool_of_blas(ctx);
    if (p->a.rows <= LEAF_ORDER)
        return pk_ztrsm_leaf_cpu(ctx, p);
    if (PK_Z_IS_NARROW)
        return pk_z_trsm_narrow(ctx, p->alpha, &p->a, 1, p->b);
    const int threads = pk_most_threads(ctx);
    if (PK_CAN_USE_CBLAS(sizes) && threads > 1 && p->b.cols >= (int64_t)COLS_PER_THREAD * threads &&
        pk_team_can_call_blas(threads))
        return solve_as_team(ctx, p, threads);
    PK_TRY(pk_reserve(ctx, pk_ztrsm_need_cpu(ctx, pk_max(b.m, b.n))));
    return pk_z_trsm_recursively(ctx, *p, &blocking);
}
