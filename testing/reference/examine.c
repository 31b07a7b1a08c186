#include "config.h"

#include "reference/examine.h"

#include "reference/exact.h"
#include "reference/laws.h"

/* A pk_wide has 159 bits. A test of the type's own operations sees to the rest. */
static const double FINEST_EPSILON = 0x1p-150;

static scalar_bytes scalar_of(const element_type *type, const void *element)
{
    scalar_bytes x;
    if (type->holds_scalars)
        memcpy(&x, element, type->bytes);
    else
        type->operations->widen(&x, element, NULL);
    return x;
}

bool are_same_elements(const element_type *type, const void *a, const void *b)
{
    const scalar_bytes x = scalar_of(type, a);
    const scalar_bytes y = scalar_of(type, b);
    bool (*const equal)(const void *, const void *) = type->operations->equal;
    return equal(&x, &y) || (!equal(&x, &x) && !equal(&y, &y));
}

static pk_wide result_of(const element_type *type, void (*operation)(void *, const void *, const void *), pk_wide a,
                         pk_wide b)
{
    scalar_bytes x[2];
    for (int i = 0; i < 2; i++) {
        type->set(&x[i], 0, i == 0 ? a : b);
        x[i] = scalar_of(type, &x[i]);
    }
    operation(&x[0], &x[0], &x[1]);
    type->operations->narrow(&x[1], &x[0], NULL);
    return type->get(&x[1], 0);
}

static bool is_number(pk_wide x, double re, double im)
{
    return pk_wide_to_double(x.re) == re && pk_wide_to_double(x.im) == im;
}

/* Whether it holds (1 + step) scale. */
static bool holds_step(const element_type *type, double step, double scale)
{
    const double hi = (1 + step) * scale;
    const pk_wide_real held = rounded_to(type, (pk_wide){.re = {hi, (scale - hi) + step * scale, 0, 0}}).re;
    return (held.hi - scale) + held.lo == step * scale;
}

/* A type that does not hold even the step from 1 that it claims counts as floating, and fails that test. */
static bool acts_as_floating_point(element_type *type, bool converts)
{
    const own_operations *const own = type->operations;
    const double im = type->is_complex || !converts;
    const pk_wide u = pk_wide_make(0, 1);
    type->unit_square = converts ? -1 : (int)result_of(type, own->mul, u, u).re.hi;
    const pk_wide a = pk_wide_make(0.75, im);
    const pk_wide b = pk_wide_make(0.5, -im);
    const bool has_second_part = rounded_to(type, a).im.hi == 1;
    const double square = has_second_part ? type->unit_square : 0;
    return own->neg && is_number(result_of(type, own->neg, a, a), -0.75, -has_second_part) &&
           is_number(result_of(type, own->add, a, b), 1.25, 0) &&
           is_number(result_of(type, own->mul, a, b), 0.375 - square, -0.25 * has_second_part) &&
           (!holds_step(type, type->epsilon, 1) ||
            (holds_step(type, type->epsilon, 0x1p-6) && holds_step(type, type->epsilon, 0x1p6)));
}

/* A byte is padding if changing it changes no value. */
static void find_padding(element_type *type)
{
    enum { SAMPLES = 4 };
    bool has_padding = false;
    for (size_t at = 0; at < type->bytes; at++) {
        for (int sample = 0; sample < SAMPLES && !type->counts[at]; sample++) {
            scalar_bytes x;
            type->set(&x, 0, pk_wide_make(1.25 + sample, 0.75));
            scalar_bytes changed = x;
            changed.bytes[at] ^= sample % 2 ? 0x01 : 0x7F;
            type->counts[at] = type->is_builtin || !are_same_elements(type, &x, &changed);
        }
        has_padding |= !type->counts[at];
    }
    type->has_padding = has_padding;
}

void clear_padding(const element_type *type, void *elements, size_t bytes)
{
    for (size_t at = 0; at < bytes; at++)
        if (!type->counts[at % type->bytes])
            ((char *)elements)[at] = 0;
}

static void examine_floating_point(element_type *type)
{
    const pk_wide infinity = rounded_to(type, pk_wide_make(INFINITY, 0));
    type->has_infinity &= infinity.re.hi == INFINITY;
    type->has_nan = isnan(rounded_to(type, pk_wide_make(NAN, 0)).re.hi);
    type->is_expansion = holds_step(type, type->own_epsilon / 256, 1);
    type->lacks_reference = needs_mpfr(type) && !PK_HAVE_MPFR;
    type->untestable = type->lacks_reference ? "its reference needs MPFR, which this build lacks" : NULL;
}

static bool converts_without_loss(const element_type *type)
{
    enum { SAMPLES = 50 };
    bool is_kept = true;
    for (int sample = 0; sample < SAMPLES; sample++) {
        scalar_bytes element;
        scalar_bytes back;
        type->set(&element, 0, pk_wide_make(2 + sample, 1));
        const scalar_bytes x = scalar_of(type, &element);
        type->operations->from_wide(&back, type->operations->to_wide(&x));
        is_kept &= are_same_elements(type, &element, &back);
    }
    return is_kept;
}

static void describe_scalars(const element_type *type, element_type *scalars, bool converts)
{
    const element_type own = *scalars;
    *scalars = *type;
    scalars->bytes = own.bytes;
    scalars->alignment = own.alignment;
    scalars->get = own.get;
    scalars->set = own.set;
    scalars->holds_scalars = true;
    scalars->epsilon = converts ? type->scalar_epsilon : type->epsilon;
    scalars->has_padding = false;
    memset(scalars->counts, 0, sizeof scalars->counts);
}

void examine_type(element_type *type, element_type *scalars, bool has_floating_parts)
{
    const bool converts = type->has_from_wide && type->has_to_wide;
    type->epsilon = fmax(type->own_epsilon, FINEST_EPSILON);
    type->scalar_epsilon = fmax(type->scalar_epsilon, FINEST_EPSILON);
    type->unit_square = -1;
    if (type->bytes > sizeof(scalar_bytes) || scalars->bytes > sizeof(scalar_bytes)) {
        type->untestable = "the testers take values of at most 256 bytes";
        return;
    }
    type->is_floating = true; /* so that get and set pass numbers */
    type->is_floating =
        (type->own_epsilon > 0 && (converts || has_floating_parts) && acts_as_floating_point(type, converts)) ||
        type->is_builtin;
    if (type->is_floating) {
        examine_floating_point(type);
    } else {
        type->epsilon = type->scalar_epsilon = 0x1p-52; /* it only shapes the seeds */
        examine_laws(type);
        type->can_write &= type->has_to_text || converts_without_loss(type);
    }
    describe_scalars(type, scalars, converts);
    find_padding(type);
    find_padding(scalars);
}
