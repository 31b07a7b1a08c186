/* A type's from_wide cannot refuse: it may saturate, wrap around, or drop digits. This finds out from what it gives. */
#include "sparse/io/ztext.h"

enum { PARTS = 1 + PK_Z_IS_COMPLEX };

static pk_wide_real part_of(pk_wide x, int part) { return part ? x.im : x.re; }
static double double_of(pk_wide x, int part) { return pk_wide_to_double(part_of(x, part)); }
static bool is_finite_number(pk_wide x) { return isfinite(x.re.hi) && isfinite(x.im.hi); }

static pk_z_t scaled_element(pk_wide x, double factor)
{
    return pk_z_element_of(pk_wide_make(factor * double_of(x, 0), factor * double_of(x, 1)));
}

/* Half a unit in the last place. */
static double rounding_at(double x) { return x == 0 ? 0 : ldexp(PK_Z_EPSILON / 2, ilogb(x)); }

static bool is_in_stated_range(pk_wide x)
{
    bool is_inside = true;
    for (int part = 0; part < PARTS && PK_Z_HAS_RANGE; part++)
        is_inside &=
            !isfinite(part_of(x, part).hi) || (double_of(x, part) >= PK_Z_LEAST - rounding_at(PK_Z_LEAST) &&
                                               double_of(x, part) <= PK_Z_GREATEST + rounding_at(PK_Z_GREATEST));
    return is_inside;
}

static pk_refusal judge_infinity_or_nan(pk_wide x, pk_z_t found)
{
    if (pk_z_is_zero(pk_z_widen(found)) && !pk_z_are_same(found, pk_z_element_near(0)) && isinf(x.re.hi))
        return PK_TAKEN; /* a semiring's zero, which an integer may stand in for */
    bool is_kept = PK_Z_HAS_TO_WIDE || (PK_Z_HAS_INFINITY && !pk_z_is_whole());
    for (int part = 0; part < PARTS && PK_Z_HAS_TO_WIDE; part++) {
        const double given = part_of(x, part).hi;
        const double back = part_of(pk_z_number_of(found), part).hi;
        is_kept &= isfinite(given) ? isfinite(back) : isnan(given) ? isnan(back) : back == given;
    }
    return is_kept ? PK_TAKEN : PK_NEEDS_INFINITY;
}

static pk_refusal judge_rounded(pk_wide x, pk_z_t found)
{
    const pk_wide back = pk_z_number_of(found);
    if (!is_finite_number(back) || !pk_z_is_finite(pk_z_widen(found)))
        return PK_TOO_LARGE;
    for (int part = 0; part < PARTS; part++) {
        const double size = fabs(double_of(x, part));
        const double error = fabs(double_of(back, part) - double_of(x, part));
        const bool has_vanished = PK_Z_HAS_TO_WIDE && double_of(x, part) < 0 && double_of(back, part) == 0;
        if (has_vanished && double_of(pk_z_number_of(scaled_element(x, -1)), part) > 0)
            return PK_TOO_LARGE; /* the type has no negative values */
        if (!(size >= 1 && size < DBL_MAX / 2) || (PK_Z_HAS_TO_WIDE && error <= size * (PK_Z_EPSILON / 2 + 0x1p-52)))
            continue;
        const bool saturates = PK_Z_HAS_TO_WIDE
                                   ? double_of(pk_z_number_of(scaled_element(x, 2)), part) == double_of(back, part)
                                   : pk_z_are_same(found, scaled_element(x, 0.5));
        if (saturates || (PK_Z_HAS_TO_WIDE && error > fmax(fabs(double_of(x, 0)), fabs(double_of(x, 1))) / 2))
            return PK_TOO_LARGE;
    }
    return PK_TAKEN;
}

static bool is_same_number(pk_wide x, pk_wide y)
{
    bool is_same = true;
    for (int part = 0; part < PARTS; part++) {
        const pk_wide_real a = part_of(x, part);
        const pk_wide_real b = part_of(y, part);
        const int shift = a.exponent - b.exponent;
        is_same &= ldexp(a.hi, shift) == b.hi && ldexp(a.lo, shift) == b.lo && ldexp(a.tail, shift) == b.tail;
    }
    return is_same;
}

/* A machine's integer wraps around at a power of two, and there that is an overflow. */
static bool is_machine_integer(void)
{
    const pk_z_t zero = pk_z_element_near(0);
    for (int bits = 8; bits <= 32 && !pk_z_are_same(pk_z_element_near(128), zero); bits *= 2)
        if (pk_z_are_same(pk_z_element_near(ldexp(1, bits)), zero))
            return true;
    const pk_z_scalar_t root = pk_z_widen(pk_z_element_near(0x1p32));
    return !pk_z_is_zero(root) && pk_z_is_zero(pk_z_mul(root, root));
}

/* A number that does not come back as it was must be a residue: one that differs from that of its neighbour. */
static pk_refusal judge_whole(pk_wide x, pk_z_t found)
{
    if (PK_Z_HAS_TO_WIDE && is_same_number(x, pk_z_number_of(found)))
        return PK_TAKEN;
    if (!pk_z_is_whole())
        return PK_DIGITS_LOST;
    for (int part = 0; part < PARTS; part++) {
        const double value = double_of(x, part);
        const double step = copysign(value != 0, value);
        const pk_wide neighbour = pk_wide_make(double_of(x, 0) - step * !part, double_of(x, 1) - step * part);
        if (fabs(value) >= 0x1p53)
            return PK_DIGITS_LOST;
        if (value != floor(value) || part_of(x, part).lo != 0 || (value == 0 && part_of(x, part).hi != 0))
            return PK_NOT_WHOLE;
        if (value != 0 && pk_z_are_same(found, pk_z_element_of(neighbour)))
            return PK_TOO_LARGE;
    }
    return PK_Z_HAS_TO_WIDE && (PK_Z_HAS_RANGE || is_machine_integer()) ? PK_TOO_LARGE : PK_TAKEN;
}

pk_refusal pk_z_take_number(pk_wide x, pk_z_t *element)
{
    if (!is_in_stated_range(x))
        return PK_TOO_LARGE;
    *element = pk_z_element_of(x);
    if (!is_finite_number(x))
        return judge_infinity_or_nan(x, *element);
    if (!PK_Z_IS_EXACT && (PK_Z_IS_BUILTIN || !pk_z_is_whole()))
        return judge_rounded(x, *element);
    const bool holds_truth_values = pk_z_are_same(pk_z_element_near(1), pk_z_element_near(2));
    return holds_truth_values ? PK_TAKEN : judge_whole(x, *element);
}
