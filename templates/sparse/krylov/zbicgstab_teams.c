/* Van der Vorst's BiCGStab, preconditioned on the right. If the half step already solves the system, omega is 0. */
//% set serves_narrow_types = false
#include "sparse/krylov/zpass.h"

PK_TEAM_INLINE void add_shadow(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, pk_z_scalar_t *sum,
                               const pk_z_scalar_t *unused)
{
    (void)s, (void)unused;
    pk_z_add_product(sum, p->shadow[i], p->q[i]);
}

PK_TEAM_INLINE void find_alpha(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    (void)p;
    if (pk_z_check_divisor(s, sums.first))
        s->alpha = pk_z_quotient(s->rho, sums.first);
}

PK_SUMMING_PASS(pk_zbicgstab_alpha, pk_z_is_running, add_shadow, find_alpha)

PK_TEAM_INLINE void take_half_step(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i)
{
    p->r[i] = pk_z_multiply_add(p->r[i], pk_z_neg(s->alpha), p->q[i]);
}

PK_PASS(pk_zbicgstab_half, pk_z_is_running, take_half_step)

PK_TEAM_INLINE void add_projection(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, pk_z_scalar_t *tr,
                                   pk_z_scalar_t *tt)
{
    (void)s;
    pk_z_add_product(tr, p->t[i], p->r[i]);
    pk_z_add_product(tt, p->t[i], p->t[i]);
}

PK_TEAM_INLINE void find_omega(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    (void)p;
    s->omega = pk_z_is_zero(sums.second) ? pk_z_zero() : pk_z_quotient(sums.first, sums.second);
}

PK_SUMMING_PASS(pk_zbicgstab_omega, pk_z_is_running, add_projection, find_omega)

PK_TEAM_INLINE void update_residual(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, pk_z_scalar_t *rr,
                                    pk_z_scalar_t *rho)
{
    const pk_z_t r = p->r[i] = pk_z_multiply_add(p->r[i], pk_z_neg(s->omega), p->t[i]);
    pk_z_add_product(rr, r, r);
    pk_z_add_product(rho, p->shadow[i], r);
}

PK_TEAM_INLINE void find_beta(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    pk_z_judge_step(p, s, sums.first);
    if (pk_z_check_divisor(s, sums.second) && p->step > 0 && pk_z_check_divisor(s, s->omega))
        s->beta = pk_z_mul(pk_z_quotient(sums.second, s->rho), pk_z_quotient(s->alpha, s->omega));
    s->rho = sums.second;
}

PK_SUMMING_PASS(pk_zbicgstab_residual, pk_z_is_running, update_residual, find_beta)

PK_TEAM_INLINE void advance(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i)
{
    const pk_z_t x = p->x[i];
    if (s->progress.saves)
        p->best[i] = x;
    p->x[i] = pk_z_multiply_add(pk_z_multiply_add(x, s->alpha, p->y[i]), s->omega, p->z[i]);
    p->p[i] = pk_z_multiply_add(p->r[i], s->beta, pk_z_multiply_add(p->p[i], pk_z_neg(s->omega), p->q[i]));
}

PK_PASS(pk_zbicgstab_direction, pk_z_took_step, advance)
