/* What Cholesky's method does with a block of finished columns, in either triangle. Spans count L's rows and columns.
 */
#ifndef PK_Z_POTRF_STEPS_H
#define PK_Z_POTRF_STEPS_H

#include "zkernels.h"

#define PK_Z_ADJOINT (PK_Z_IS_COMPLEX ? PK_CONJ_TRANS : PK_TRANS)

/** If A = U^H U, then A^T = L L^H with L = U^T. */
static inline pk_z_matrices pk_z_l_from(const pk_zpotrf_problem *p, int64_t row, int64_t col)
{
    return pk_z_block(pk_z_matrices_of(p->uplo == PK_LOWER ? PK_NO_TRANS : PK_TRANS, p->a, p->lda, 0), row, col);
}

/** L(rows, done) = A(rows, done) L(done, done)^-H */
static inline pk_status pk_z_solve_rows(pk_context *ctx, const pk_zpotrf_problem *p, pk_span done, pk_span rows)
{
    const bool lower = p->uplo == PK_LOWER;
    const int64_t order = done.end - done.begin;
    const int64_t vectors = rows.end - rows.begin;
    const pk_ztrsm_problem solve = {lower ? PK_RIGHT : PK_LEFT,
                                    p->uplo,
                                    PK_Z_ADJOINT,
                                    PK_NON_UNIT,
                                    lower ? vectors : order,
                                    lower ? order : vectors,
                                    pk_z_one(),
                                    pk_z_l_from(p, done.begin, done.begin).first,
                                    p->lda,
                                    pk_z_l_from(p, rows.begin, done.begin).first,
                                    p->lda};
    return pk_z_kernels(ctx)->trsm(ctx, &solve);
}

/** A(rows, rows) -= L(rows, done) L(rows, done)^H */
static inline pk_status pk_z_update_diagonal(pk_context *ctx, const pk_zpotrf_problem *p, pk_span done, pk_span rows)
{
    const pk_zrank_update_problem update = {PK_Z_IS_COMPLEX,
                                            p->uplo,
                                            p->uplo == PK_LOWER ? PK_NO_TRANS : PK_Z_ADJOINT,
                                            rows.end - rows.begin,
                                            done.end - done.begin,
                                            pk_z_neg(pk_z_one()),
                                            pk_z_l_from(p, rows.begin, done.begin).first,
                                            p->lda,
                                            NULL,
                                            0,
                                            pk_z_one(),
                                            pk_z_l_from(p, rows.begin, rows.begin).first,
                                            p->lda};
    return pk_z_kernels(ctx)->rank_update(ctx, &update);
}

/** A(rows, cols) -= L(rows, done) L(cols, done)^H */
static inline pk_status pk_z_update_below(pk_context *ctx, const pk_zpotrf_problem *p, pk_span done, pk_span rows,
                                          pk_span cols)
{
    const bool lower = p->uplo == PK_LOWER;
    const pk_span down = lower ? rows : cols; /* as they are stored */
    const pk_span across = lower ? cols : rows;
    const pk_zgemm_problem product = {lower ? PK_NO_TRANS : PK_Z_ADJOINT,
                                      lower ? PK_Z_ADJOINT : PK_NO_TRANS,
                                      down.end - down.begin,
                                      across.end - across.begin,
                                      done.end - done.begin,
                                      pk_z_neg(pk_z_one()),
                                      pk_z_l_from(p, down.begin, done.begin).first,
                                      p->lda,
                                      pk_z_l_from(p, across.begin, done.begin).first,
                                      p->lda,
                                      pk_z_one(),
                                      pk_z_l_from(p, rows.begin, cols.begin).first,
                                      p->lda};
    return pk_z_kernels(ctx)->gemm(ctx, &product);
}

#endif
