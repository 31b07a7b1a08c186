/* The steps of a matrix norm; for the host and the device. A norm joins the elements of each line, and then the lines.
 * These are the rows for PK_INF_NORM, and else the columns. */
#ifndef PK_Z_LANGE_H
#define PK_Z_LANGE_H

#include "blas/level1/zlevel1_element.h"

/** A is column-major, and the result lies in the back end's memory. */
typedef struct {
    pk_norm norm;
    pk_z_matrix a;
    void *result;
} pk_zlange_problem;

PK_KERNEL(pk_zlange, pk_zlange_problem);

/** A double with the sign of a real number; NaN only if that is. */
PK_INLINE double pk_z_leading(pk_z_scalar_t x)
{
    //% if type.has_norm
    if (PK_Z_HAS_NORM)
        return pk_z_to_wide(x).re.hi;
    //% endif
    return pk_z_is_zero(x);
}

/** Of two real numbers. A NaN wins. */
PK_INLINE pk_z_scalar_t pk_z_greater(pk_z_scalar_t a, pk_z_scalar_t b)
{
    //% if type.builtin
    if (PK_Z_IS_BUILTIN)
        return ((int)(pk_z_re(b) > pk_z_re(a)) | (int)isnan(pk_z_re(b))) ? b : a;
    //% endif
    return isnan(pk_z_leading(b)) || pk_z_leading(pk_z_add(b, pk_z_neg(a))) > 0 ? b : a;
}

/** Some elements as a vector, for what a Euclidean norm does with them. */
PK_INLINE pk_zreduce_problem pk_z_squares_of(const pk_z_t *x, int64_t inc, void *result)
{
    const pk_zreduce_problem p = {0, true, x, inc, x, inc, true, result};
    return p;
}

PK_INLINE pk_z_scalar_t pk_z_modulus(const pk_z_t *element)
{
    const pk_z_scalar_t x = pk_z_widen(*element);
    //% if type.has_norm and type.complex
    if (PK_Z_IS_COMPLEX) {
        const pk_zreduce_problem alone = pk_z_squares_of(element, 1, NULL);
        const pk_span all = {0, 1};
        const pk_z_scalar_t square = pk_z_real_part(pk_z_mul(pk_z_conj(x), x));
        const double size = pk_z_leading(square);
        if (PK_Z_IS_BUILTIN ? size > 0x1p-100 && size < 0x1p100 : pk_z_is_moderate(square)) /* the first is quicker */
            return pk_z_sqrt(square);
        return pk_z_is_zero(x) ? square : pk_z_root_of(pk_z_rescaled(&alone, all, 1));
    }
    //% endif
    //% if type.builtin and not type.complex
    if (!PK_Z_IS_COMPLEX)
        return (pk_z_scalar_t)fabs((double)pk_z_re(x));
    //% endif
    return pk_z_leading(x) < 0 ? pk_z_neg(x) : x;
}

/** Adds to a line's total, in any norm but Frobenius's. */
PK_INLINE pk_z_scalar_t pk_z_with_modulus(pk_norm norm, pk_z_scalar_t total, pk_z_scalar_t modulus)
{
    return norm == PK_MAX_NORM ? pk_z_greater(total, modulus) : pk_z_add(total, modulus);
}

/** Joins two parts of one line, or with `are_lines` two lines. */
PK_INLINE pk_z_partial pk_z_join_norms(pk_norm norm, bool are_lines, pk_z_partial a, pk_z_partial b)
{
    if (norm == PK_FROBENIUS_NORM)
        return pk_z_join_partials(a, b);
    a.sum = pk_z_with_modulus(are_lines ? PK_MAX_NORM : norm, a.sum, b.sum);
    return a;
}

PK_INLINE void pk_z_store_norm(const pk_zlange_problem *p, pk_z_partial total)
{
    const pk_zreduce_problem squares = pk_z_squares_of(p->a.data, 1, p->result);
    if (p->norm == PK_FROBENIUS_NORM)
        pk_z_store_reduction(&squares, total);
    else
        memcpy(p->result, &total.sum, sizeof(pk_z_real_t));
}

#endif
