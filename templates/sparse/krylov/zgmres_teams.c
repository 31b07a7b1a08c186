/* GMRES's least-squares problem, which Givens rotations keep triangular. q is the basis's newest vector, and alpha its
 * norm. g is the rotated right-hand side, whose last element is the residual's norm. */
//% set serves_narrow_types = false
#include "sparse/krylov/zpass.h"

PK_TEAM_INLINE void add_squares(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, pk_z_scalar_t *qq,
                                const pk_z_scalar_t *unused)
{
    (void)s, (void)unused;
    pk_z_add_product(qq, p->q[i], p->q[i]);
}

/* Returns the column's element on the diagonal, and adds up the squares of those above it. */
PK_TEAM_INLINE pk_z_scalar_t apply_earlier_rotations(const pk_zkrylov_pass *p, pk_z_scalar_t *squares)
{
    pk_z_scalar_t upper = pk_z_add(p->column[0], p->correction[0]);
    for (int64_t i = 0; i + 1 < p->step; i++) {
        const pk_z_scalar_t lower = pk_z_add(p->column[i + 1], p->correction[i + 1]);
        const pk_z_scalar_t settled = pk_z_multiply_add(pk_z_mul(p->sines[i], lower), pk_z_conj(p->cosines[i]), upper);
        upper = pk_z_multiply_add(pk_z_mul(p->cosines[i], lower), pk_z_neg(p->sines[i]), upper);
        p->column[i] = settled;
        pk_z_add_product(squares, settled, settled);
    }
    return upper;
}

/* A column that depends on the earlier ones, to working precision, is left out. */
PK_TEAM_INLINE void rotate(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    const int64_t j = p->step - 1;
    pk_z_scalar_t squares = pk_z_real_part(sums.first);
    s->alpha = pk_z_root(squares);
    if (p->step == 0) {
        p->g[0] = s->alpha;
        pk_z_judge_step(p, s, squares);
        return;
    }
    pk_z_scalar_t above = pk_z_zero();
    const pk_z_scalar_t diagonal = apply_earlier_rotations(p, &above);
    pk_z_add_product(&squares, diagonal, diagonal);
    if ((double)pk_z_magnitude(squares) < PK_Z_EPSILON * PK_Z_EPSILON * (double)pk_z_magnitude(above))
        squares = pk_z_zero();
    if (!pk_z_check_divisor(s, squares))
        return;
    p->column[j] = pk_z_root(pk_z_real_part(squares));
    p->cosines[j] = pk_z_quotient(diagonal, p->column[j]);
    p->sines[j] = pk_z_quotient(s->alpha, p->column[j]);
    const pk_z_scalar_t residual = p->g[j + 1] = pk_z_neg(pk_z_mul(p->sines[j], p->g[j]));
    p->g[j] = pk_z_mul(pk_z_conj(p->cosines[j]), p->g[j]);
    pk_z_judge_step(p, s, pk_z_mul(pk_z_conj(residual), residual));
}

PK_SUMMING_PASS(pk_zgmres_rotate, pk_z_is_running, add_squares, rotate)

PK_TEAM_INLINE void normalise(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i)
{
    p->q[i] = pk_z_mul(p->q[i], pk_z_inverse_of_real(s->alpha));
}

PK_PASS(pk_zgmres_normalise, pk_z_is_running, normalise)
