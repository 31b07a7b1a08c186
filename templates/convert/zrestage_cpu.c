#include "convert/zrestage.h"

/* Inlined with a constant form, so that what is known to be zero costs nothing. */
PK_INLINE void restage(pk_staging piece, bool inward, pk_staged_form form)
{
    piece.form = form;
    for (int64_t j = 0; j < piece.n && inward; j++)
        for (int64_t i = 0; i < piece.m; i++)
            pk_z_restage_element(&piece, true, i, j);
    for (int64_t j = 0; j < piece.n && !inward; j++)
        for (int64_t i = 0; i < piece.m; i++)
            pk_z_restage_element(&piece, false, i, j);
}

/* One thread's piece: the caller has shared them out. */
pk_status pk_zrestage_cpu(pk_context *ctx, const pk_zrestage_problem *p)
{
    (void)ctx;
    if (p->piece.form == PK_STAGED_REAL)
        restage(p->piece, p->inward, PK_STAGED_REAL);
    else if (p->piece.form == PK_STAGED_COMPLEX)
        restage(p->piece, p->inward, PK_STAGED_COMPLEX);
    else
        restage(p->piece, p->inward, PK_STAGED_WIDE);
    return PK_SUCCESS;
}
