/* Conjugate gradients. x is updated last, when it is known whether the old one is worth keeping. */
//% set serves_narrow_types = false
#include "sparse/krylov/zpass.h"

PK_TEAM_INLINE pk_z_t preconditioned(const pk_zkrylov_pass *p, int64_t i, pk_z_t r)
{
    return p->inverse_diagonal ? pk_z_mul(p->inverse_diagonal[i], r) : r;
}

/* A quadratic form, times the sign that it had at first, must be positive. */
PK_TEAM_INLINE bool is_definite(pk_zkrylov_state *s, pk_z_scalar_t form)
{
    if (!pk_z_is_finite(form) || !(pk_z_leading(form) > 0))
        pk_z_end_for(s, pk_z_is_finite(form) ? PK_INDEFINITE : PK_NOT_FINITE);
    return !s->progress.has_ended;
}

PK_TEAM_INLINE void add_curvature(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, pk_z_scalar_t *pq,
                                  const pk_z_scalar_t *unused)
{
    (void)s, (void)unused;
    pk_z_add_product(pq, p->p[i], p->q[i]);
}

/* The matrix and the preconditioner may each be negative definite. Omega keeps the sign of the first. */
PK_TEAM_INLINE void find_alpha(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    const pk_z_scalar_t curvature = pk_z_real_part(sums.first);
    const pk_z_scalar_t before = s->omega;
    s->omega = pk_z_leading(curvature) < 0 ? pk_z_minus_one() : pk_z_one();
    if (is_definite(s, pk_z_mul(curvature, p->step == 1 ? s->omega : before)))
        s->alpha = pk_z_quotient(s->rho, curvature);
}

PK_SUMMING_PASS(pk_zcg_curvature, pk_z_is_running, add_curvature, find_alpha)

PK_TEAM_INLINE void find_beta(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    const pk_z_scalar_t rho = pk_z_real_part(sums.second);
    const bool is_negative = pk_z_leading(p->step == 0 ? rho : s->rho) < 0;
    if (is_definite(s, is_negative ? pk_z_neg(rho) : rho))
        s->beta = p->step == 0 ? pk_z_zero() : pk_z_quotient(rho, s->rho);
    s->rho = rho;
}

PK_TEAM_INLINE void update_residual(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, pk_z_scalar_t *rr,
                                    pk_z_scalar_t *rz)
{
    const pk_z_t r = p->r[i] = pk_z_multiply_add(p->r[i], pk_z_neg(s->alpha), p->q[i]);
    pk_z_add_product(rr, r, r);
    pk_z_add_product(rz, r, preconditioned(p, i, r));
}

PK_TEAM_INLINE void judge(const pk_zkrylov_pass *p, pk_zkrylov_state *s, pk_z_two_sums sums)
{
    pk_z_judge_step(p, s, sums.first);
    if (!p->z)
        find_beta(p, s, sums);
}

PK_SUMMING_PASS(pk_zcg_residual, pk_z_is_running, update_residual, judge)

PK_TEAM_INLINE void add_rho(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i, const pk_z_scalar_t *unused,
                            pk_z_scalar_t *rz)
{
    (void)s, (void)unused;
    pk_z_add_product(rz, p->r[i], p->z[i]);
}

PK_SUMMING_PASS(pk_zcg_rho, pk_z_is_running, add_rho, find_beta)

PK_TEAM_INLINE void advance(const pk_zkrylov_pass *p, const pk_zkrylov_state *s, int64_t i)
{
    const pk_z_t x = p->x[i];
    const pk_z_t direction = p->p[i];
    const pk_z_t z = p->z ? p->z[i] : preconditioned(p, i, p->r[i]);
    if (s->progress.saves)
        p->best[i] = x;
    p->x[i] = pk_z_multiply_add(x, s->alpha, direction);
    p->p[i] = pk_z_multiply_add(z, s->beta, direction);
}

PK_PASS(pk_zcg_direction, pk_z_took_step, advance)
