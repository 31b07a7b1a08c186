/* A type's own from_text and to_text come first. Otherwise a number passes through a pk_wide, or through a sum of
 * doubles if that would lose digits. */
#include "sparse/io/ztext.h"
#include "sparse/convert/zsum_duplicates.h"

enum {
    PARTS = 1 + PK_Z_IS_COMPLEX,
    MOST_TERMS = 20,
    TERMS = PK_Z_BITS / DBL_MANT_DIG + 2 < MOST_TERMS ? PK_Z_BITS / DBL_MANT_DIG + 2 : MOST_TERMS,
};

/* Whether its values are sums of terms that may lie far apart, as a double-double's are. */
static bool is_expansion(void)
{
    if (PK_Z_IS_BUILTIN + PK_Z_IS_NARROW + PK_Z_IS_EXACT > 0 || !PK_Z_HAS_NEG || !pk_z_adds_numbers())
        return false;
    const pk_z_scalar_t tiny = pk_z_widen(pk_z_element_near(PK_Z_EPSILON / 256));
    return !pk_z_is_zero(tiny) && pk_z_equal(pk_z_sub(pk_z_add(pk_z_one(), tiny), pk_z_one()), tiny);
}

/* A double is written with 17 digits, and a number of 113 bits with 36. Such a text means that number. */
static bool is_written_form(const pk_number *number, int part, int bits)
{
    char word[PK_NUMBER_BYTES + 2];
    const pk_wide_real value = part ? number->value.im : number->value.re;
    pk_spell_numeral(number->numerals[part], word);
    return value.lo == 0 || pk_is_written_form(word, value, bits);
}

static bool needs_terms(const pk_number *number, pk_z_t found)
{
    const pk_wide x = number->value;
    const bool is_long = pk_is_long_numeral(number->numerals[0]) || pk_is_long_numeral(number->numerals[1]);
    if (PK_Z_IS_EXACT || !isfinite(x.re.hi) || !isfinite(x.im.hi))
        return false;
    if (PK_Z_BITS > (int)PK_FLOAT128_BITS)
        return pk_z_adds_numbers() && (is_long || !is_written_form(number, 0, PK_FLOAT128_BITS) ||
                                       !is_written_form(number, 1, PK_FLOAT128_BITS));
    if (!is_long || !is_expansion())
        return false;
    const pk_wide back = pk_z_number_of(found);
    return back.re.hi != x.re.hi || back.re.lo != x.re.lo || back.im.hi != x.im.hi || back.im.lo != x.im.lo;
}

static pk_refusal read_terms(const pk_number *number, pk_z_t *element)
{
    double terms[2][TERMS] = {{0}};
    for (int part = 0; part < PARTS; part++) {
        char word[PK_NUMBER_BYTES + 2];
        pk_spell_numeral(number->numerals[part], word);
        const bool is_split = pk_split_decimal(word, terms[part], TERMS);
        const bool is_cut_short = terms[part][0] != 0 && fabs(terms[part][0]) < ldexp(DBL_MIN, PK_Z_BITS);
        if (!is_expansion() && (!is_split || is_cut_short || PK_Z_BITS > MOST_TERMS * DBL_MANT_DIG))
            return PK_DIGITS_LOST;
        if (!is_split)
            return PK_TAKEN;
    }
    pk_z_scalar_t sum = pk_z_zero();
    for (int i = TERMS - 1; i >= 0; i--)
        sum = pk_z_add(pk_z_widen(pk_z_element_of(pk_wide_make(terms[0][i], terms[1][i]))), sum);
    *element = pk_z_narrow(sum);
    return PK_TAKEN;
}

static bool is_rounding_of(double found, double x)
{
    return fabs(found - x) <= fabs(x) * (PK_Z_EPSILON / 2) && isfinite(x);
}

/* Nearly every number is, in a built-in type, and then needs no more checks. */
static inline bool is_plainly_rounded(const pk_wide *x, pk_z_t *element)
{
    *element = pk_z_element_of(*x);
    const pk_wide back = pk_z_number_of(*element);
    return is_rounding_of(back.re.hi, x->re.hi) && (!PK_Z_IS_COMPLEX || is_rounding_of(back.im.hi, x->im.hi));
}

__attribute__((noinline)) static pk_refusal read_with_checks(void *element, const pk_number *number)
{
    //% if type.has("from_text")
#if PK_Z_HAS_FROM_TEXT
    char text[PK_ELEMENT_TEXT_BYTES + 4];
    int length = pk_spell_numeral(number->numerals[0], text);
    if (PK_Z_IS_COMPLEX) {
        text[length++] = ' ';
        pk_spell_numeral(number->numerals[1], text + length);
    }
    if (PK_Z_HAS_FROM_TEXT)
        return pk_z_from_text(text, element) ? PK_TAKEN : PK_NOT_PARSED;
#endif
    //% endif
    const pk_refusal refusal = pk_z_take_number(number->value, element);
    const bool is_inexact = refusal == PK_NOT_WHOLE || refusal == PK_DIGITS_LOST;
    if (is_inexact && is_written_form(number, 0, DBL_MANT_DIG) && is_written_form(number, 1, DBL_MANT_DIG)) {
        const pk_wide doubles = pk_wide_make(pk_wide_to_double(number->value.re), pk_wide_to_double(number->value.im));
        return pk_z_take_number(doubles, element);
    }
    return refusal == PK_TAKEN && needs_terms(number, *(pk_z_t *)element) ? read_terms(number, element) : refusal;
}

static pk_refusal read_element(void *element, const pk_number *number)
{
    const bool is_plain = PK_Z_IS_BUILTIN + PK_Z_HAS_TO_WIDE == 2 && PK_Z_HAS_RANGE + PK_Z_HAS_FROM_TEXT == 0;
    return is_plain && is_plainly_rounded(&number->value, element) ? PK_TAKEN : read_with_checks(element, number);
}

/* The ways to write a part, each of which keeps more than the one before. */
enum { BY_PRECISION, BY_WIDE, BY_TERMS, WAYS };

static int write_part(char *text, pk_z_t x, int part, int way)
{
    const pk_wide_real value = part ? pk_z_number_of(x).im : pk_z_number_of(x).re;
    if (way == BY_PRECISION && !PK_Z_IS_BUILTIN && (PK_Z_IS_EXACT || pk_z_is_whole()))
        return pk_format_rounded(text, value, PK_MOST_DIGITS);
    if (way == BY_PRECISION || value.hi == 0 || !isfinite(pk_wide_to_double(value)))
        return pk_format_decimal(text, value, PK_Z_BITS);
    double terms[MOST_TERMS] = {ldexp(value.hi, value.exponent), ldexp(value.lo, value.exponent),
                                ldexp(value.tail, value.exponent)};
    pk_z_scalar_t rest = pk_z_widen(x);
    for (int i = 0; i < MOST_TERMS && way == BY_TERMS; i++) {
        const pk_wide left = pk_z_number_of(pk_z_narrow(rest));
        const pk_wide leading = pk_wide_make(pk_wide_to_double(left.re), pk_wide_to_double(left.im));
        terms[i] = part ? leading.im.hi : leading.re.hi;
        rest = pk_z_sub(rest, pk_z_widen(pk_z_element_of(leading)));
    }
    return pk_format_sum(text, terms, MOST_TERMS);
}

static bool reads_back(const char *text, pk_z_t x)
{
    pk_z_t back = x;
    if (PK_Z_IS_BUILTIN || !(PK_Z_HAS_FROM_WIDE + PK_Z_HAS_FROM_TEXT) || !pk_z_are_same(x, x))
        return true;
    const pk_wide wide = pk_z_number_of(x);
    const bool is_written_whole =
        PK_Z_BITS > DBL_MANT_DIG && PK_Z_BITS < (int)PK_FLOAT128_BITS && PK_Z_HAS_FROM_TEXT + PK_Z_HAS_TO_TEXT == 0;
    if (is_written_whole && wide.re.exponent == 0 && wide.im.exponent == 0 && pk_z_are_same(x, pk_z_element_of(wide)))
        return true; /* without the cost of parsing */
    return pk_read_words(&pk_z_text_type, text, &back) == PK_TAKEN && pk_z_are_same(x, back);
}

static int write_element(char *text, const void *element)
{
    const pk_z_t x = *(const pk_z_t *)element;
    //% if type.has("to_text")
#if PK_Z_HAS_TO_TEXT
    const int written = pk_z_to_text(text, PK_NUMBER_BYTES, x);
    if (PK_Z_HAS_TO_TEXT)
        return written > 0 && written < PK_NUMBER_BYTES && pk_has_words(text, PARTS) && reads_back(text, x) ? written
                                                                                                            : -1;
#endif
    //% endif
    for (int way = 0; way < WAYS; way++) {
        int length = write_part(text, x, 0, way);
        if (PK_Z_IS_COMPLEX) {
            text[length++] = ' ';
            length += write_part(text + length, x, 1, way);
        }
        if (reads_back(text, x))
            return length;
    }
    return -1;
}

/* Arithmetic cannot show an infinity that is the type's zero, but its number can. */
static bool is_finite(pk_z_t x)
{
    return isfinite(pk_z_number_of(x).re.hi) && isfinite(pk_z_number_of(x).im.hi) && pk_z_is_finite(pk_z_widen(x));
}

/* A type without an infinity hides an overflow, so the sum of the numbers must be one that it would read. */
static bool add(void *sum, const void *values, int64_t count)
{
    bool were_finite = true;
    double re = 0;
    double im = 0;
    for (const pk_z_t *x = values; x < (const pk_z_t *)values + count; x++) {
        were_finite &= is_finite(*x);
        re += pk_wide_to_double(pk_z_number_of(*x).re);
        im += pk_wide_to_double(pk_z_number_of(*x).im);
    }
    pk_z_t unused;
    const bool is_too_large =
        PK_Z_HAS_TO_WIDE && pk_z_adds_numbers() && pk_z_take_number(pk_wide_make(re, im), &unused) == PK_TOO_LARGE;
    *(pk_z_t *)sum = pk_z_sum_of(values, count);
    return !were_finite || (is_finite(*(pk_z_t *)sum) && !is_too_large);
}

static bool is_zero(const void *element) { return pk_z_is_zero(pk_z_widen(*(const pk_z_t *)element)); }

/* Adding zero turns an imaginary part of -0 into 0. */
static bool set_one(void *element, bool negated)
{
    *(pk_z_t *)element = pk_z_narrow(negated ? pk_z_add(pk_z_zero(), pk_z_minus_one()) : pk_z_one());
    return PK_Z_HAS_NEG || !negated;
}

const pk_text_type pk_z_text_type = {
    .prefix = PK_Z_PREFIX,
    .bytes = sizeof(pk_z_t),
    .is_complex = PK_Z_IS_COMPLEX,
    .bits = PK_Z_IS_BUILTIN || PK_Z_BITS > DBL_MANT_DIG ? PK_Z_BITS : PK_DOUBLE_AND_REST,
    .has_parser = PK_Z_HAS_FROM_TEXT,
    .read = read_element,
    .write = write_element,
    .add = add,
    .is_zero = is_zero,
    .set_one = set_one,
};
