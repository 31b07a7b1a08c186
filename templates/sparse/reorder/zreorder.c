/* The diagonal, permutation and scaling of a CSR matrix. */
#include "sparse/reorder/zreorder.h"
#include "sparse/zsparse.h"

/**
 * Copies the diagonal. Duplicates add, and a missing entry is zero. The matrix is trusted as a product trusts it.
 *
 * @param[out] d vector(min(a.rows, a.cols))
 * @generic a
 */
PK_API pk_status pk_zcsr_diagonal(pk_context *ctx, const pk_zcsr *a, pk_z_t *d)
{
    PK_ENTER(pk_zcsr_diagonal);
    const pk_zdiagonal_of_sparse p = {.a = pk_zcsr_structure(a), .d = d};
    const int64_t n = pk_min(a->rows, a->cols);
    if (n > 0) {
        PK_REQUIRE_POINTER(d);
        PK_TRY(pk_check_apart_from_view(ctx, "d", PK_VECTOR(d, n, 1), &p.a));
    }
    PK_TRY(ctx->checks ? pk_validate(ctx, &p.a) : pk_sparse_ops(ctx)->check_ends(ctx, &p.a));
    return PK_Z_ON_BACKEND(pk_zcsr_diagonal)(ctx, &p);
}

/**
 * A = diag(row_factors) A diag(col_factors), in place. A vector that is NULL stands for ones.
 *
 * A broken matrix is refused and left as it was, so on a GPU this waits for the stream.
 *
 * @param[in] row_factors vector(a.rows, optional=True)
 * @param[in] col_factors vector(a.cols, optional=True)
 * @param[in,out] a sparse
 * @generic a
 */
PK_API pk_status pk_zcsr_scale(pk_context *ctx, const pk_z_t *row_factors, const pk_z_t *col_factors, pk_zcsr *a)
{
    PK_ENTER(pk_zcsr_scale);
    const pk_zsparse_scaling p = {pk_zcsr_structure(a), row_factors, col_factors};
    if (row_factors && a->nnz > 0)
        PK_REQUIRE_APART("a->values", PK_VECTOR(a->values, a->nnz, 1), "row_factors",
                         PK_VECTOR(row_factors, a->rows, 1));
    if (col_factors && a->nnz > 0)
        PK_REQUIRE_APART("a->values", PK_VECTOR(a->values, a->nnz, 1), "col_factors",
                         PK_VECTOR(col_factors, a->cols, 1));
    PK_TRY(pk_validate(ctx, &p.a));
    return row_factors || col_factors ? PK_Z_ON_BACKEND(pk_zcsr_scale)(ctx, &p) : PK_SUCCESS;
}

/* A list of n indices that is no permutation lacks one of them. */
static pk_status check_order(pk_context *ctx, const char *name, pk_zinversion p)
{
    if (!p.order || p.n == 0)
        return PK_SUCCESS;
    PK_REQUIRE(p.n < INT32_MAX, PK_INVALID_SIZE, "%s cannot hold %" PRId64 " 32-bit indices", name, p.n);
    int64_t note = 0;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_z_push_note(ctx, &p.first_missing));
    PK_TRY(pk_z_push_inverse(ctx, &p));
    PK_TRY(PK_Z_ON_BACKEND(pk_zfind_missing)(ctx, &p));
    PK_TRY(pk_fetch_result(ctx, &note, p.first_missing, sizeof note));
    PK_REQUIRE(note == 0, PK_INVALID_VALUE, "%s is no permutation: it lacks %" PRId64 ", counting from a->base = %d",
               name, pk_z_noted_row(note, p.n) + p.base, p.base);
    return PK_SUCCESS;
}

/**
 * out(i, j) = A(row_order[i], col_order[j]). The lists count from a's base, and one that is NULL changes nothing.
 *
 * out is sized as for pk_zcsr2csc, and is canonical if A is. On a GPU this waits for the stream.
 *
 * @param[in] row_order permutation(a.rows, optional=True)
 * @param[in] col_order permutation(a.cols, optional=True)
 * @param[out] out sparse
 * @generic a
 */
PK_API pk_status pk_zcsr_permute(pk_context *ctx, const pk_zcsr *a, const int32_t *row_order, const int32_t *col_order,
                                 pk_zcsr *out)
{
    PK_ENTER(pk_zcsr_permute);
    PK_REQUIRE_OUTPUT(CSR, out, a, cols);
    pk_sparse matrix = pk_zcsr_structure(a);
    const pk_sparse target = pk_zcsr_structure(out);
    PK_TRY(pk_check_output_view(ctx, &target, PK_WRITES_ALL, &matrix, NULL));
    PK_TRY(pk_validate(ctx, &matrix));
    PK_TRY(check_order(ctx, "row_order", (pk_zinversion){.n = a->rows, .order = row_order, .base = a->base}));
    PK_TRY(check_order(ctx, "col_order", (pk_zinversion){.n = a->cols, .order = col_order, .base = a->base}));
    PK_MARK_WORKSPACE();
    PK_TRY(pk_z_permute(ctx, &matrix, row_order, col_order, a->base));
    PK_TRY(pk_z_deliver(ctx, &matrix, &target));
    out->flags = a->flags;
    return PK_SUCCESS;
}
