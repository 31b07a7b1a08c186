/* The type's elements to and from text. */
#ifndef PK_Z_TEXT_H
#define PK_Z_TEXT_H

#include "core/zscalar.h"
#include "io/number_text.h"

extern const pk_text_type pk_z_text_type;

/** Its precision. An exact type has none, and counts as a double. */
enum { PK_Z_BITS = /*{ type.bits ~ " +" }*/ 0 };

/* Stand-ins for the conversions that a type lacks. Test PK_Z_HAS_FROM_WIDE and PK_Z_HAS_TO_WIDE. */

static inline pk_z_t pk_z_element_of(pk_wide x)
{
    //% if type.has("from_wide")
    if (PK_Z_HAS_FROM_WIDE)
        return pk_z_from_wide(x);
    //% endif
    return pk_z_narrow(x.re.hi == 0 ? pk_z_zero() : pk_z_one());
}

static inline pk_wide pk_z_number_of(pk_z_t x)
{
    //% if type.has("to_wide")
    if (PK_Z_HAS_TO_WIDE)
        return pk_z_to_wide(pk_z_widen(x));
    //% endif
    return pk_wide_make(!pk_z_is_zero(pk_z_widen(x)), 0);
}

static inline pk_z_t pk_z_element_near(double x) { return pk_z_element_of(pk_wide_make(x, 0)); }
static inline bool pk_z_are_same(pk_z_t a, pk_z_t b) { return pk_z_equal(pk_z_widen(a), pk_z_widen(b)); }

/** Whether its add is the sum of numbers, as it is not in the min-plus semiring. */
static inline bool pk_z_adds_numbers(void)
{
    return PK_Z_HAS_FROM_WIDE && pk_z_is_zero(pk_z_widen(pk_z_element_near(0))) &&
           pk_z_are_same(pk_z_narrow(pk_z_add(pk_z_one(), pk_z_one())), pk_z_element_near(2));
}

/** Whether its values stand for whole numbers, as integers and residues do. */
static inline bool pk_z_is_whole(void)
{
    const pk_z_t half = pk_z_element_near(0.5);
    return pk_z_are_same(half, pk_z_element_near(0)) || pk_z_are_same(half, pk_z_element_near(1));
}

/** Sets the element from the number, unless it would then stand for another. */
pk_refusal pk_z_take_number(pk_wide x, pk_z_t *element);

#endif
