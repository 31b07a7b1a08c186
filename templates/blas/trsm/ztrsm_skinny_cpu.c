/* trsm and trmm of a few columns, which cannot pay for packing the triangle: a recursion onto skinny products. */
#include "blas/trsm/ztrsm_cpu.h"
#include "cpu/isa.h"

enum { LEAF_ORDER = PK_Z_SKINNY_LEAF_ORDER };

/* sums += x A(:, j), for the rows on one side of the diagonal. */
PK_INLINE void add_column(const pk_z_matrix *a, int64_t j, pk_z_scalar_t x, pk_z_acc_t *restrict sums)
{
    const pk_z_t *const column = pk_z_element(a, 0, j);
    const pk_span rows = a->uplo == PK_LOWER ? (pk_span){j + 1, a->rows} : (pk_span){0, j};
    const bool conjugate = PK_Z_IS_COMPLEX && a->conjugate;
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const pk_z_scalar_t element = pk_z_widen(column[i * a->row_stride]);
        sums[i] = pk_z_tidy(pk_z_accumulate(sums[i], conjugate ? pk_z_conj(element) : element, x));
    }
}

PK_INLINE void apply_leaf(pk_ztrsm_problem p, bool multiplies)
{
    const int64_t n = p.a.rows;
    const bool inverts = !multiplies && !p.a.unit && PK_Z_IS_BUILTIN &&
                         pk_z_have_safe_inverses(p.a.data, p.a.row_stride + p.a.col_stride, n);
    pk_z_scalar_t diagonal[LEAF_ORDER];
    for (int64_t j = 0; j < n; j++) {
        const pk_z_scalar_t element = p.a.unit ? pk_z_one() : pk_z_widen(*pk_z_element(&p.a, j, j));
        diagonal[j] = p.a.conjugate ? pk_z_conj(element) : element;
        diagonal[j] = inverts ? pk_z_quotient(pk_z_one(), diagonal[j]) : diagonal[j];
    }
    for (int64_t col = 0; col < p.b.cols; col++) {
        pk_z_acc_t sums[LEAF_ORDER];
        for (int64_t i = 0; i < n; i++)
            sums[i] = pk_z_acc_zero();
        for (int64_t done = 0; done < n; done++) {
            const int64_t j = p.a.uplo == PK_LOWER ? done : n - 1 - done;
            pk_z_t *const b = pk_z_element(&p.b, j, col);
            pk_z_scalar_t x = pk_z_widen(*b);
            if (multiplies) {
                *b = pk_z_narrow(pk_z_times(p.alpha, pk_z_finish(pk_z_accumulate(sums[j], diagonal[j], x))));
            } else {
                x = pk_z_add(pk_z_times(p.alpha, x), pk_z_neg(pk_z_finish(sums[j])));
                x = p.a.unit ? x : inverts ? pk_z_mul(x, diagonal[j]) : pk_z_quotient(x, diagonal[j]);
                *b = pk_z_narrow(x);
            }
            add_column(&p.a, j, x, sums);
        }
    }
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void leaf_avx2(const pk_ztrsm_problem *p, bool multiplies) { apply_leaf(*p, multiplies); }

//% endcall
static __typeof__(leaf_avx2) *const leaf_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = leaf_avx2,
    //% endcall
};

static pk_status run_leaf(pk_context *ctx, const pk_ztrsm_problem *p, bool multiplies)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    leaf_for[pk_min(ctx->isa, PK_ISA_AVX2)](p, multiplies);
    return PK_SUCCESS;
}

static pk_status solve(pk_context *ctx, const pk_ztrsm_problem *p) { return run_leaf(ctx, p, false); }
static pk_status multiply(pk_context *ctx, const pk_ztrsm_problem *p) { return run_leaf(ctx, p, true); }

pk_status pk_z_apply_skinny(pk_context *ctx, bool multiplies, const pk_ztrsm_problem *p)
{
    if (p->a.rows <= LEAF_ORDER)
        return run_leaf(ctx, p, multiplies);
    const pk_z_triangle_blocking how = {
        .leaf = multiplies ? multiply : solve, .leaf_order = LEAF_ORDER, .multiple = LEAF_ORDER};
    PK_TRY(pk_reserve(ctx, pk_z_gemm_need(ctx, p->a.rows)));
    return (multiplies ? pk_z_trmm_recursively : pk_z_trsm_recursively)(ctx, *p, &how);
}
