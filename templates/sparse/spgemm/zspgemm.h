/* The kernels of a sparse product and of a sum; for the host and the device. The output has rows, and on the CPU the
 * operands are valid. An entry adds its terms in the order of A's entries, or A's before B's, and is rounded once. */
#ifndef PK_Z_SPGEMM_H
#define PK_Z_SPGEMM_H

#include "sparse/zsparse_kernel.h"

/** The values; the output has its pattern. */
typedef struct {
    pk_combination c;
    bool is_update; /* the pattern is the caller's, and may lack entries */
} pk_zspgemm_problem;

PK_KERNEL(pk_zspgemm, pk_zspgemm_problem);

pk_need pk_zspgemm_need_cpu(const pk_context *ctx, const pk_combination *c);

/** The indices and the values, by the output's offsets; in an update, the values alone. */
typedef struct {
    pk_combination c;
    pk_z_scalar_t alpha, beta;
    bool is_update;
} pk_zspgeam_problem;

PK_KERNEL(pk_zspgeam, pk_zspgeam_problem);

/** A factor of 0 does not read its entry, and 1 leaves even an infinity as it is. */
PK_INLINE pk_z_scalar_t pk_z_add_scaled(pk_z_scalar_t sum, pk_z_scalar_t factor, const pk_sparse *a, int64_t entry)
{
    return entry < 0 || pk_z_is_zero(factor) ? sum
                                             : pk_z_add(sum, pk_z_times(factor, pk_z_widen(pk_z_values(a)[entry])));
}

/** An entry of a sum, from those of A and B. Either is -1 if its matrix has none in that place. */
PK_INLINE pk_z_t pk_z_sum_of_entries(const pk_zspgeam_problem *p, int64_t of_a, int64_t of_b)
{
    return pk_z_narrow(pk_z_add_scaled(pk_z_add_scaled(pk_z_zero(), p->alpha, &p->c.a, of_a), p->beta, &p->c.b, of_b));
}

#endif
