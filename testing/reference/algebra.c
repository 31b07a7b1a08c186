#include "reference/algebra.h"

#include "harness/random.h"

/* A reference has the address in re.lo, and its kind in re.tail. Its im.tail is 1, so a tester that negates or clears
 * the imaginary part leaves -1 or 0 there. */
enum { SEED, INTEGER, ELEMENT, SCALAR };

bool is_own_zero(const element_type *type, const void *scalar)
{
    scalar_bytes zero;
    type->operations->zero(&zero);
    return type->operations->equal(scalar, &zero);
}

bool are_equal_scalars(const element_type *type, const void *a, const void *b)
{
    if (type->operations->equal(a, b))
        return true;
    if (type->data.tolerance == 0)
        return false;
    const pk_wide x = type->operations->to_wide(a);
    const pk_wide y = type->operations->to_wide(b);
    return hypot(x.re.hi - y.re.hi, x.im.hi - y.im.hi) <= type->data.tolerance * (1 + wide_magnitude(x));
}

static double drawn_integer(const element_type *type, double seed, int attempt)
{
    uint64_t bits;
    memcpy(&bits, &seed, sizeof bits);
    const int64_t below = type->data.is_signed ? type->data.largest : 0;
    return (double)(random_below(random_bits(bits, 0), attempt, below + type->data.largest + 1) - below);
}

/* A large seed never gives zero, so that it can be a factor or a pivot. A small one sometimes does, and mostly if the
 * type has so few values that a sum would soon saturate. Conjugate seeds give conjugate elements. */
static void draw(const element_type *type, double re, double im, void *scalar)
{
    enum { ATTEMPTS = 64 };
    const double least_large = type->data.largest == 1 ? 0.875 : 0.5;
    const bool is_large = !(fabs(re) < least_large && fabs(im) < least_large);
    const bool is_left_out = !is_large && (type->data.largest == 1 || (int64_t)(fabs(re) * 0x1p20) % 16 == 1);
    for (int attempt = 0; attempt < ATTEMPTS && !is_left_out; attempt++) {
        const double imaginary = im == 0 ? 0 : copysign(1, im) * drawn_integer(type, fabs(im), attempt);
        type->operations->of_integers(scalar, drawn_integer(type, re, attempt), imaginary);
        if (!is_large || !is_own_zero(type, scalar))
            return;
    }
    (is_large ? type->operations->one : type->operations->zero)(scalar);
}

static void make_from_seed(const element_type *type, double re, double im, void *scalar)
{
    const own_operations *const own = type->operations;
    const bool is_minus_one = re == -1 && own->neg;
    if (im != 0 || !(re == 0 || re == 1 || is_minus_one)) {
        draw(type, re, im, scalar);
        return;
    }
    (re == 0 ? own->zero : own->one)(scalar);
    if (is_minus_one)
        own->neg(scalar, scalar, NULL);
}

const void *scalar_for(const element_type *type, const pk_wide *value, scalar_bytes *room)
{
    const own_operations *const own = type->operations;
    const double im = type->is_complex && !isnan(value->im.hi) ? value->im.hi : 0;
    const int kind = (int)fabs(value->re.tail);
    const void *const address = (const void *)(intptr_t)fabs(value->re.lo); // NOLINT(performance-no-int-to-ptr)
    if (kind == SEED)
        make_from_seed(type, value->re.hi, im, room);
    else if (kind == INTEGER)
        own->of_integers(room, value->re.hi, im);
    else if (kind == ELEMENT)
        own->widen(room, address, NULL);
    const void *const scalar = kind == SCALAR ? address : room;
    if (kind < ELEMENT || !type->is_complex || value->im.tail > 0)
        return scalar;
    (value->im.tail < 0 ? own->conj : own->real_part)(room, scalar, NULL);
    return room;
}

pk_wide reference_to(const element_type *type, const void *element)
{
    const pk_wide_real place = {2, (double)(intptr_t)element, type->holds_scalars ? SCALAR : ELEMENT, 0};
    scalar_bytes widened;
    if (!type->holds_scalars)
        type->operations->widen(&widened, element, NULL);
    return is_own_zero(type, type->holds_scalars ? element : &widened) ? pk_wide_make(0, 0)
                                                                       : (pk_wide){place, {.tail = 1}};
}

void store_value(const element_type *type, void *element, pk_wide value)
{
    scalar_bytes room;
    type->operations->narrow(element, scalar_for(type, &value, &room), NULL);
}

static void add_product(const element_type *type, void *sum, const pk_wide *factor, const void *scalar)
{
    scalar_bytes product;
    type->operations->mul(&product, scalar_for(type, factor, &product), scalar);
    type->operations->add(sum, sum, &product);
}

pk_wide evaluate(const element_type *type, const expression *e, scalar_bytes *result)
{
    static const pk_wide one = {.re.hi = 1};
    scalar_bytes room;
    type->operations->zero(result);
    for (int part = 0; part < 1 + (e->second_count > 0); part++) {
        scalar_bytes sum;
        type->operations->zero(&sum);
        for (int64_t i = terms_of(e, part).begin; i < terms_of(e, part).end; i++)
            add_product(type, &sum, e->y ? &e->y[i] : &one, scalar_for(type, &e->x[i], &room));
        add_product(type, result, part == 0 ? &e->alpha : &e->second_alpha, &sum);
    }
    add_product(type, result, &e->beta, scalar_for(type, &e->c, &room));
    return reference_to(type->scalars, result);
}

bool has_value(const element_type *type, const expression *e, pk_wide found)
{
    scalar_bytes expected;
    scalar_bytes room;
    evaluate(type, e, &expected);
    if (!type->holds_scalars) {
        type->operations->narrow(&room, &expected, NULL);
        type->operations->widen(&expected, &room, NULL);
    }
    return are_equal_scalars(type, &expected, scalar_for(type, &found, &room));
}
