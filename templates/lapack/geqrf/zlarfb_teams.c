//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/geqrf/zgeqrf.h"

PK_TEAM_INLINE void begin_t(const pk_zlarft_problem *p, int64_t item)
{
    const int64_t j = item % p->t.cols;
    const pk_z_matrix gram = pk_z_matrix_of_batch(p->gram, item / p->t.cols);
    const pk_z_matrix tau = pk_z_matrix_of_batch(p->tau, item / p->t.cols);
    const pk_z_matrix t = pk_z_matrix_of_batch(p->t, item / p->t.cols);
    PK_EACH_IN_TEAM (i, 0, t.rows) {
        const pk_z_scalar_t stored = pk_z_widen(*pk_z_element(&tau, i, 0));
        const pk_z_scalar_t factor = tau.conjugate ? pk_z_conj(stored) : stored;
        *pk_z_element(&t, i, j) = pk_z_narrow(i == j ? factor : pk_z_zero());
        if (i < j)
            *pk_z_element(&gram, i, j) = pk_z_narrow(pk_z_mul(factor, pk_z_widen(*pk_z_element(&gram, i, j))));
    }
}

PK_LOOP_KERNEL(pk_zlarft_begin, pk_zlarft_problem, begin_t, (p->t.cols) * p->t.count, p->t.rows)

enum { SUMS_OF_ITEM = 256 };

PK_TEAM_INLINE void add_batch(const pk_zadd_batch_problem *p, int64_t item)
{
    PK_EACH_IN_TEAM (i, item * SUMS_OF_ITEM, pk_min((item + 1) * SUMS_OF_ITEM, p->terms.batch_stride)) {
        pk_z_scalar_t sum = pk_z_widen(p->sum.data[i]);
        for (int64_t term = 0; term < p->terms.count; term++)
            sum = pk_z_add(sum, pk_z_widen(p->terms.data[i + term * p->terms.batch_stride]));
        p->sum.data[i] = pk_z_narrow(sum);
    }
}

PK_LOOP_KERNEL(pk_zadd_batch, pk_zadd_batch_problem, add_batch, pk_divide_up(p->terms.batch_stride, SUMS_OF_ITEM),
               p->terms.count *SUMS_OF_ITEM)
