/* The system that a solver iterates on, in a type that is not narrow. Other types call these, so vectors are untyped.
 */
#ifndef PK_Z_SYSTEM_H
#define PK_Z_SYSTEM_H

#include "sparse/precondition/zprecondition.h"
#include "sparse/solver.h"

/** Resolves the options' defaults from a canonical matrix that has rows, and builds *out, which starts as zeros. Waits.
 *  After a failure too, pk_free_system ends it. */
pk_status pk_z_build_system(pk_context *ctx, pk_sparse a, const pk_solver_options *options, pk_system *out);

/* The preconditioners of B. */
pk_status pk_z_build_jacobi(pk_context *ctx, pk_system *system, const pk_sparse *b, int block_size);

/** It may reorder B, which then takes the place of *b. */
pk_status pk_z_build_incomplete(pk_context *ctx, pk_system *system, pk_sparse *b, pk_ordering ordering,
                                bool is_mirrored);

/** y = M^-1 x. */
pk_status pk_z_precondition(pk_context *ctx, const pk_system *system, const pk_solver_options *options, const void *x,
                            void *y);

/** A right-hand side for B, from one for A and a further power of two. The vectors' type need not be the system's. */
static inline pk_status pk_z_enter_system(pk_context *ctx, const pk_system *s, int exponent, const pk_z_t *r,
                                          pk_z_t *scaled)
{
    pk_zvector_move p = {.n = s->n, .order = s->rows, .by = {pk_z_two_to(exponent), s->row_exponents, NULL}, .x = r};
    p.y = scaled;
    return PK_Z_ON_BACKEND(pk_zgather_scaled)(ctx, &p);
}

/** Adds to x what a solution for B means for A, times a further power of two. */
static inline pk_status pk_z_leave_system(pk_context *ctx, const pk_system *s, int exponent, const pk_z_t *solution,
                                          pk_z_t *x)
{
    pk_zvector_move p = {.n = s->n,
                         .order = s->cols,
                         .by = {pk_z_two_to(exponent - s->exponent), NULL, s->col_exponents},
                         .x = solution};
    p.y = x;
    return PK_Z_ON_BACKEND(pk_zscatter_scaled)(ctx, &p);
}

/** Turns a row of B, or -1, into that of A. */
static inline pk_status pk_z_original_row(pk_context *ctx, const pk_system *system, int64_t *row)
{
    int32_t original = (int32_t)*row;
    if (system->rows && *row >= 0)
        PK_TRY(pk_fetch_result(ctx, &original, system->rows + *row, sizeof original));
    *row = original;
    return PK_SUCCESS;
}

#endif
