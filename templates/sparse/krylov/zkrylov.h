/* The passes over vectors that make up a step of each Krylov method; for the host and the device. Their scalars stay in
 * the back end's memory. Once a method has ended, its passes do nothing, so the host may queue steps ahead. */
#ifndef PK_Z_KRYLOV_H
#define PK_Z_KRYLOV_H

#include "sparse/zsparse_kernel.h"

typedef struct {
    int64_t steps, best_step;
    double squares, first_squares, best_squares; /* of the residual's norm: now, at the start, and at the best step */
    bool has_ended;
    bool saves; /* the last step was for the worse, and x is still the best iterate */
    pk_stop_reason reason;
} pk_zkrylov_progress;

typedef struct {
    pk_zkrylov_progress progress;
    pk_z_scalar_t rho, alpha, beta, omega;
} pk_zkrylov_state;

/** Step 0 sets a method going, from a state of zeros. Each method uses some of the vectors. */
typedef struct {
    int64_t n, step, most_steps;
    int64_t patience; /* the steps without a new best, beyond as many as led to it, that count as stagnation */
    double reduction; /* of the residual's norm, that ends it */
    pk_zkrylov_state *state;
    pk_z_t *x, *best, *r, *p, *q, *y, *z, *t, *shadow;
    const pk_z_t *inverse_diagonal; /* CG's passes apply it themselves, unless there is a z; NULL for ones */

    /* GMRES. The column is the step's own of the Hessenberg matrix, in two parts that add up. */
    pk_z_t *column, *correction, *cosines, *sines, *g;
} pk_zkrylov_pass;

/** r = b - A x. The noise is the size below which an element of r means nothing. */
typedef struct {
    pk_sparse a;
    const pk_z_t *b, *x;
    pk_z_t *r, *noise;
} pk_zsparse_residual_problem;

PK_KERNEL(pk_zsparse_residual, pk_zsparse_residual_problem);

PK_KERNEL(pk_zcg_curvature, pk_zkrylov_pass); /* alpha, from p and q = B p */
PK_KERNEL(pk_zcg_residual, pk_zkrylov_pass);  /* r -= alpha q */
PK_KERNEL(pk_zcg_rho, pk_zkrylov_pass);       /* beta, from r and z = M^-1 r */
PK_KERNEL(pk_zcg_direction, pk_zkrylov_pass); /* x += alpha p; p = z + beta p */

PK_KERNEL(pk_zbicgstab_alpha, pk_zkrylov_pass);     /* from q = B y, y = M^-1 p */
PK_KERNEL(pk_zbicgstab_half, pk_zkrylov_pass);      /* r -= alpha q */
PK_KERNEL(pk_zbicgstab_omega, pk_zkrylov_pass);     /* from t = B z, z = M^-1 r */
PK_KERNEL(pk_zbicgstab_residual, pk_zkrylov_pass);  /* r -= omega t */
PK_KERNEL(pk_zbicgstab_direction, pk_zkrylov_pass); /* x += alpha y + omega z; p = r + beta (p - omega q) */

PK_KERNEL(pk_zgmres_rotate, pk_zkrylov_pass);    /* the column, with the norm of q below it */
PK_KERNEL(pk_zgmres_normalise, pk_zkrylov_pass); /* q */

#endif
