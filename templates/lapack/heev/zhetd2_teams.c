/* Householder's reduction of a whole Hermitian matrix to a real tridiagonal one, by one team. A step's update waits for
 * the next step's product with the matrix, so that the two take one pass. The reflectors are stored as LAPACK's. */
//% set serves_narrow_types = false
#include "microkernels/zteam.h"

#include "lapack/geqrf/zreflector.h"
#include "lapack/heev/zheev.h"
#include "lapack/heev/zreals.h"

enum { COLS_AT_ONCE = !PK_Z_IS_BUILTIN ? 2 : PK_Z_WORKS_ALONE || sizeof(pk_z_t) > 8 ? 4 : 8 };

/* A -= v w^H + w v^H is pending. */
typedef struct {
    pk_z_t *a;
    int64_t n;
    const pk_z_t *v;
    pk_z_t *w, *product;
} reduction;

PK_INLINE pk_z_t updated(pk_z_t a, pk_z_t v_i, pk_z_t w_i, pk_z_t v_j, pk_z_t w_j)
{
    return pk_z_multiply_add(pk_z_multiply_add(a, v_i, pk_z_neg(pk_z_conj(w_j))), w_i, pk_z_neg(pk_z_conj(v_j)));
}

/* Updates some columns from row `top` on, and adds their part of A x to the product. */
PK_TEAM_INLINE void update_and_multiply(const reduction *r, int64_t top, int64_t first, int width, const pk_z_t *x)
{
    pk_z_t *const columns = r->a + first * r->n;
    pk_z_t of_column[COLS_AT_ONCE][3];
    PK_UNROLL
    for (int j = 0; j < width; j++) {
        of_column[j][0] = r->v[first + j];
        of_column[j][1] = r->w[first + j];
        of_column[j][2] = x[first + j];
    }
    PK_EACH_INDEPENDENT (i, top, r->n) {
        const pk_z_t v = r->v[i];
        const pk_z_t w = r->w[i];
        pk_z_t sum = r->product[i];
        pk_z_t row[COLS_AT_ONCE];
        PK_UNROLL
        for (int j = 0; j < width; j++)
            row[j] = updated(columns[i + j * r->n], v, w, of_column[j][0], of_column[j][1]);
        PK_UNROLL
        for (int j = 0; j < width; j++) {
            pk_z_store(columns + i + j * r->n, row[j]);
            sum = pk_z_multiply_add(sum, row[j], of_column[j][2]);
        }
        pk_z_store(r->product + i, sum);
    }
}

/* Passes go to the right and to the left in turn, so that each starts with what the last has left in the caches. */
PK_TEAM_INLINE void pass_over_matrix(const reduction *r, int64_t top, const pk_z_t *x)
{
    const int64_t groups = (r->n - top) / COLS_AT_ONCE;
    for (int64_t done = 0; done < groups; done++)
        update_and_multiply(r, top, r->n - (top % 2 ? done + 1 : groups - done) * COLS_AT_ONCE, COLS_AT_ONCE, x);
    for (int64_t j = top; j < r->n - groups * COLS_AT_ONCE; j++)
        update_and_multiply(r, top, j, 1, x);
}

/* Makes a column, from row `top` on, into its reflector. What is negligible is dropped, so no square underflows. */
PK_TEAM_INLINE pk_z_reflector make_reflector(const reduction *r, pk_z_t *column, int64_t top)
{
    const pk_z_size negligible = (pk_z_size)(PK_Z_EPSILON * PK_Z_EPSILON);
    const pk_z_t alpha = column[top];
    const pk_z_t squares = pk_z_real_part(pk_z_team_dot(column, column, 1, top + 1, r->n));
    const bool has_rest = pk_z_magnitude(squares) > negligible;
    const bool has_alpha = has_rest || pk_z_magnitude(pk_z_plus_square(pk_z_zero(), alpha)) > negligible;
    const pk_z_reflector h =
        pk_z_reflector_of(has_alpha ? alpha : pk_z_zero(), has_rest ? squares : pk_z_zero(), !has_rest);
    PK_EACH_IN_TEAM (i, top, r->n) {
        column[i] = i == top ? pk_z_one() : has_rest ? pk_z_mul(column[i], h.inverse) : pk_z_zero();
        r->product[i] = pk_z_zero();
    }
    pk_z_team_barrier();
    return h;
}

PK_TEAM_INLINE void reduce(const pk_ztridiagonal_problem *p, int64_t item)
{
    const int64_t n = p->given.h.rows;
    pk_z_t *const scratch = p->scratch + item * pk_z_ql_scratch(n);
    reduction r = {pk_z_data_of(&p->given.h, item), n, scratch, scratch, scratch + n};
    const pk_z_t minus_half = pk_z_from_double(-0.5);
    PK_EACH_IN_TEAM (i, 0, n)
        r.w[i] = pk_z_zero();
    for (int64_t k = 0;; k++) {
        pk_z_t *const x = r.a + k * n;
        pk_z_team_barrier();
        PK_EACH_IN_TEAM (i, k, n)
            x[i] = updated(x[i], r.v[i], r.w[i], r.v[k], r.w[k]);
        pk_z_team_barrier();
        if (pk_z_leads_team())
            p->given.found.values[item * n + k] = pk_z_re(x[k]);
        if (k + 1 == n)
            return;
        const pk_z_reflector h = make_reflector(&r, x, k + 1);
        if (pk_z_leads_team()) {
            p->off_diagonal[item * n + k] = pk_z_re(h.beta);
            p->tau[item * n + k] = h.tau;
        }
        pass_over_matrix(&r, k + 1, x);
        const pk_z_t along = pk_z_real_mul(pk_z_real_mul(minus_half, pk_z_plus_square(pk_z_zero(), h.tau)),
                                           pk_z_team_dot(x, r.product, 1, k + 1, n));
        PK_EACH_IN_TEAM (i, k + 1, n)
            r.w[i] = pk_z_multiply_add(pk_z_scaled_by(along, x[i]), h.tau, r.product[i]);
        r.v = x;
    }
}

PK_TEAM_KERNEL(pk_zhetd2, pk_ztridiagonal_problem, reduce, p->given.h.count,
               pk_z_ql_work(p->given.h.rows, PK_Z_WORKS_ALONE))
