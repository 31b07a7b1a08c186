/* The inverse of one small matrix on the CPU, where calls of the BLAS would cost more than their arithmetic. It is
 * built up in a square on the stack, by sums of whole columns. */
//% set serves_narrow_types = false
#include "cpu/isa.h"
#include "lapack/getri/zgetri.h"
#include "microkernels/cpu/zpacked_panel.h"

enum { ORDER = PK_Z_IS_BUILTIN ? 32 : 1, CHUNKS = (ORDER + PK_Z_LANES - 1) / PK_Z_LANES };

typedef pk_z_interleaved square[ORDER][CHUNKS]; /* by columns */

PK_INLINE pk_z_scalar_t element_of(square x, int64_t i, int64_t j)
{
    return pk_z_get(&x[j][i / PK_Z_LANES], (int)(i % PK_Z_LANES));
}

/* A chunk of column j of X, less the columns in `others` times their elements in column j of A. */
PK_INLINE void subtract_columns(square x, int64_t chunk, const pk_z_matrix *a, int64_t j, pk_span others)
{
    pk_z_interleaved sum;
    pk_z_assign(&sum, &x[j][chunk]);
    for (int64_t k = others.begin; k < others.end; k++)
        pk_z_add_multiple(&sum, &x[k][chunk], pk_z_neg(pk_z_widen(*pk_z_element(a, k, j))));
    pk_z_assign(&x[j][chunk], &sum);
}

/* Solves X U = I. */
PK_INLINE void trti2(const pk_z_matrix *u, square x)
{
    for (int64_t j = 0; j < u->rows; j++) {
        const pk_z_scalar_t inverse = pk_z_quotient(pk_z_one(), pk_z_widen(*pk_z_element(u, j, j)));
        for (int64_t chunk = 0, first = 0; first < u->rows; chunk++, first += PK_Z_LANES) {
            PK_LANEWISE(&x[j][chunk], lane == (int)(j - first) ? pk_z_one() : pk_z_zero());
            subtract_columns(x, chunk, u, j, (pk_span){first, j});
            pk_z_scale_by(&x[j][chunk], inverse);
        }
    }
}

/* U = X X^H. */
PK_INLINE void lauu2(square x, const pk_z_matrix *u)
{
    for (int64_t j = 0; j < u->rows; j++) {
        for (int64_t chunk = 0, first = 0; first <= j; chunk++, first += PK_Z_LANES) {
            pk_z_interleaved sum;
            PK_LANEWISE(&sum, pk_z_zero());
            for (int64_t k = j; k < u->rows; k++)
                pk_z_add_multiple(&sum, &x[k][chunk], pk_z_conj(element_of(x, j, k)));
            for (int64_t i = first; i <= j && i < first + PK_Z_LANES; i++) {
                const pk_z_scalar_t element = pk_z_get(&sum, (int)(i - first));
                *pk_z_element(u, i, j) = pk_z_narrow(i == j ? pk_z_real_part(element) : element);
            }
        }
    }
}

/* A = X L^-1 P^T. */
PK_INLINE void undo_elimination(square x, const pk_z_matrix *a, const int32_t *ipiv)
{
    const int64_t n = a->rows;
    int64_t sources[ORDER];
    for (int64_t j = 0; j < n; j++)
        sources[j] = j;
    for (int64_t j = n - 1; j >= 0; j--) {
        for (int64_t chunk = 0; chunk * PK_Z_LANES < n; chunk++)
            subtract_columns(x, chunk, a, j, (pk_span){j + 1, n});
        const int64_t source = sources[j];
        sources[j] = sources[ipiv[j] - 1];
        sources[ipiv[j] - 1] = source;
    }
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            *pk_z_element(a, i, j) = pk_z_narrow(element_of(x, i, sources[j]));
}

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void invert_avx2(pk_z_matrix a, const int32_t *ipiv)
{
    square x;
    trti2(&a, x);
    if (ipiv)
        undo_elimination(x, &a, ipiv);
    else
        lauu2(x, &a);
}

//% endcall
static __typeof__(invert_avx2) *const invert_for[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = invert_avx2,
    //% endcall
};

bool pk_z_invert_if_small(const pk_context *ctx, const pk_z_matrix *a, const int32_t *ipiv)
{
    if (!PK_Z_IS_BUILTIN || ctx->backend != PK_BACKEND_CPU || a->rows > ORDER ||
        !pk_z_have_safe_inverses(a->data, a->row_stride + a->col_stride, a->rows))
        return false;
    invert_for[pk_min(ctx->isa, PK_ISA_AVX2)](*a, ipiv); // NOLINT(clang-analyzer-core.CallAndMessage): generated
    return true;
}
