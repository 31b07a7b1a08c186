/* Copies of a matrix: canonical, permuted, or of one triangle. */
#include "blas/convert/zcast.h"
#include "sparse/convert/zsum_duplicates.h"
#include "sparse/reorder/zreorder.h"

pk_status pk_z_make_canonical(pk_context *ctx, pk_sparse *a)
{
    int64_t disorder = -1;
    PK_TRY(a->canonical ? pk_validate(ctx, a) : pk_sparse_ops(ctx)->inspect(ctx, a, &disorder));
    if (disorder >= 0) {
        bool is_canonical = false;
        PK_TRY(pk_hold_copy(ctx, NULL, a));
        PK_TRY(pk_sort_lines(ctx, a, &is_canonical));
        if (!is_canonical)
            PK_TRY(PK_Z_ON_BACKEND(pk_zsum_duplicates)(ctx, &(pk_zsum_duplicates_problem){*a, &a->nnz}));
    }
    a->canonical = true;
    return PK_SUCCESS;
}

pk_status pk_z_widen_values(pk_context *ctx, pk_sparse *a)
{
    if (!PK_Z_IS_NARROW)
        return PK_SUCCESS;
    const pk_z_matrix elements = pk_z_view(PK_COL_MAJOR, a->nnz, 1, a->values, a->nnz);
    a->value_bytes = sizeof(pk_z_scalar_t);
    PK_TRY(pk_hold(ctx, NULL, (void *)&a->values, a->nnz, a->value_bytes));
    return pk_z_widen_matrix(ctx, elements, pk_z_scalar_view(PK_COL_MAJOR, a->nnz, 1, a->values, a->nnz));
}

pk_status pk_z_push_note(pk_context *ctx, int64_t **note)
{
    PK_TRY(pk_hold(ctx, NULL, (void *)note, 1, sizeof **note));
    return ctx->ops->clear(ctx, *note, sizeof **note);
}

pk_status pk_z_push_inverse(pk_context *ctx, pk_zinversion *p)
{
    if (!p->order || p->n == 0)
        return PK_SUCCESS;
    PK_TRY(pk_hold(ctx, NULL, (void *)&p->inverse, p->n, sizeof *p->inverse));
    PK_TRY(ctx->ops->clear(ctx, p->inverse, p->n * sizeof *p->inverse));
    return PK_Z_ON_BACKEND(pk_zinvert_order)(ctx, p);
}

static pk_status find_offsets(pk_context *ctx, pk_zselection *s)
{
    PK_TAKE_WORKSPACE({&s->counts, s->a.lines + 1, sizeof *s->counts});
    PK_TRY(PK_Z_ON_BACKEND(pk_zcount_selection)(ctx, s));
    return pk_counts_to_offsets(ctx, s->counts, &s->out, &s->out.nnz);
}

pk_status pk_z_select(pk_context *ctx, pk_holdings *holdings, pk_zselection *s)
{
    s->out = pk_narrowest_shape(&s->a);
    PK_TRY(pk_hold_integers(ctx, holdings, &s->out.offsets, s->a.lines + 1));
    PK_TRY(find_offsets(ctx, s));
    PK_TRY(pk_hold_entries(ctx, holdings, &s->out));
    return PK_Z_ON_BACKEND(pk_zcopy_selection)(ctx, s);
}

pk_status pk_z_permute(pk_context *ctx, pk_sparse *a, const int32_t *rows, const int32_t *cols, int base)
{
    pk_zinversion of_cols = {.n = a->length, .order = cols, .base = base};
    PK_TRY(pk_z_push_inverse(ctx, &of_cols));
    pk_zselection all = {.a = *a, .order = {rows, base, of_cols.inverse}, .part = PK_FULL};
    PK_TRY(pk_z_select(ctx, NULL, &all));
    if (cols && a->nnz > 0)
        PK_TRY(pk_sparse_ops(ctx)->sort(ctx, &all.out));
    all.out.canonical = a->canonical;
    *a = all.out;
    return PK_SUCCESS;
}

pk_status pk_z_deliver(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    if (a->lines == 0)
        return PK_SUCCESS;
    PK_TRY(pk_sparse_ops(ctx)->copy_offsets(ctx, a, out));
    return pk_sparse_ops(ctx)->copy_entries(ctx, a, out);
}
