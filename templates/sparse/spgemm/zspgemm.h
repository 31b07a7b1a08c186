/* The values of a sparse product or sum; for the host and the device. */
#ifndef PK_Z_SPGEMM_H
#define PK_Z_SPGEMM_H

#include "sparse/zsparse_kernel.h"

/** The output has its pattern, and rows. An entry adds its terms in the order of their segments, and is rounded once.
 * On the CPU, all three matrices are valid. */
typedef struct {
    pk_combination c;
    pk_z_scalar_t alpha, beta; /* of a sum */
    bool is_update;            /* the pattern is the caller's, and may lack entries */
} pk_zspgemm_problem;

PK_KERNEL(pk_zspgemm, pk_zspgemm_problem);

pk_need pk_zspgemm_need_cpu(const pk_context *ctx, const pk_combination *c);

PK_INLINE pk_z_scalar_t pk_z_factor_of_segment(const pk_zspgemm_problem *p, int64_t segment)
{
    return !p->c.is_sum ? pk_z_widen(pk_z_values(&p->c.a)[segment]) : segment == 0 ? p->alpha : p->beta;
}

/** In a sum, a factor of 0 does not read its entry, and 1 leaves even an infinity as it is. */
PK_INLINE pk_z_scalar_t pk_z_add_scaled(pk_z_scalar_t sum, pk_z_scalar_t factor, const pk_z_t *entry)
{
    return pk_z_is_zero(factor) ? sum : pk_z_add(sum, pk_z_times(factor, pk_z_widen(*entry)));
}

/** The values of a sum's row, from these entries of A and B. False if `out` lacks some of their columns. */
PK_INLINE bool pk_z_add_rows(const pk_zspgemm_problem *p, pk_span a, pk_span b, pk_span out)
{
    const pk_combination *const c = &p->c;
    for (; out.begin < out.end; out.begin++) {
        const int64_t column = pk_position(&c->out, out.begin);
        pk_z_scalar_t sum = pk_z_zero();
        if (a.begin < a.end && pk_position(&c->a, a.begin) == column)
            sum = pk_z_add_scaled(sum, p->alpha, pk_z_values(&c->a) + a.begin++);
        if (b.begin < b.end && pk_position(&c->b, b.begin) == column)
            sum = pk_z_add_scaled(sum, p->beta, pk_z_values(&c->b) + b.begin++);
        pk_z_values(&c->out)[out.begin] = pk_z_narrow(sum);
    }
    return a.begin == a.end && b.begin == b.end;
}

#endif
