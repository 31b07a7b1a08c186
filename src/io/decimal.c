/* Decimal text through the C library, which rounds correctly to a double and to 113 bits. A sum of doubles that lie far
 * apart needs more, so it is added and subtracted digit by digit. */
#include "io/decimal.h"

#include "runtime/integers.h"

#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#if __LDBL_MANT_DIG__ == 113
#define parse_float128 strtold
#define format_float128 strfroml
#elif defined(PK_HAVE_FLOAT128)
/* glibc's headers declare them for GCC alone. */
pk_float128 parse_float128(const char *text, char **end) __asm__("strtof128");
int format_float128(char *text, size_t size, const char *format, pk_float128 value) __asm__("strfromf128");
#endif

enum {
    LEAST_PLACE = -1076, /* below the last digit of any double */
    PLACES = DBL_MAX_10_EXP + 2 - LEAST_PLACE,
};

/* The sum of digit[i] 10^(i + LEAST_PLACE), negated if `negative`. */
typedef struct {
    signed char digit[PLACES];
    bool negative;
} long_decimal;

/* Carries, and returns what is carried out of the top: negative if the sum is. */
static int carry(long_decimal *x, int sign)
{
    int carried = 0;
    for (int i = 0; i < PLACES; i++) {
        const int sum = sign * x->digit[i] + carried + 20;
        x->digit[i] = (signed char)(sum % 10);
        carried = sum / 10 - 2;
    }
    return carried;
}

/* Adds a decimal number within a double's range. Digits beyond the least place are dropped. */
static void add_text(long_decimal *x, const char *text)
{
    const int sign = (*text == '-') == x->negative ? 1 : -1;
    text += *text == '-' || *text == '+';
    const char *const exponent = text + strcspn(text, "eE");
    int64_t place = (int64_t)strcspn(text, ".eE") - 1 - LEAST_PLACE;
    place += *exponent ? pk_clamp(strtoll(exponent + 1, NULL, 10), -INT32_MAX, INT32_MAX) : 0;
    for (; text < exponent; text++) {
        if (*text != '.' && place >= 0 && place < PLACES)
            x->digit[place] = (signed char)(x->digit[place] + sign * (*text - '0'));
        place -= *text != '.';
    }
    if (carry(x, 1) < 0) {
        carry(x, -1);
        x->negative = !x->negative;
    }
}

static void add_double(long_decimal *x, double value)
{
    char text[PK_NUMBER_BYTES];
    snprintf(text, sizeof text, "%.*f", value == 0 ? 0 : (int)pk_clamp(DBL_MANT_DIG - 1 - ilogb(value), 0, 1074),
             value);
    add_text(x, text);
}

static int format_long_decimal(char *text, const long_decimal *x)
{
    int top = PLACES - 1;
    int bottom = 0;
    while (top > 0 && x->digit[top] == 0)
        top--;
    while (bottom < top && x->digit[bottom] == 0)
        bottom++;
    int length = sprintf(text, "%s%d.", x->negative ? "-" : "", x->digit[top]);
    for (int i = top - 1; i >= bottom || top - i < PK_EXACT_FROM_DIGITS; i--)
        text[length++] = (char)('0' + (i >= 0 ? x->digit[i] : 0));
    return length + sprintf(text + length, "e%d", top + LEAST_PLACE);
}

/* Takes the nearest double out of x. */
static double take_double(long_decimal *x)
{
    char text[PK_NUMBER_BYTES];
    format_long_decimal(text, x);
    const double nearest = strtod(text, NULL);
    add_double(x, -nearest);
    return nearest == 0 ? 0 : nearest;
}

static void split(const char *word, double *terms, int count)
{
    long_decimal rest = {{0}, false};
    add_text(&rest, word);
    for (int i = 0; i < count; i++)
        terms[i] = i > 0 && terms[i - 1] == 0 ? 0 : take_double(&rest);
}

static bool can_split(const char *word, double nearest)
{
    return isfinite(nearest) && nearest != 0 && !strpbrk(word, "xX");
}

/* The step from the nearest double to its neighbour on the number's side, or 0 if it is exact. */
static double step_to_neighbour(const char *word, double nearest)
{
    fesetround(FE_DOWNWARD);
    const double below = strtod(word, NULL);
    fesetround(FE_UPWARD);
    const double above = strtod(word, NULL);
    fesetround(FE_TONEAREST);
    return !isfinite(nearest)             ? 0
           : isinf(below) || isinf(above) ? copysign(0x1p971, nearest)
                                          : (below - nearest) + (above - nearest);
}

static pk_wide_real parse_finely(const char *word, double nearest, int bits)
{
#ifdef PK_HAVE_FLOAT128
    if (!can_split(word, nearest) || bits == PK_FLOAT128_BITS || strcspn(word, "eE") < PK_EXACT_FROM_DIGITS) {
        const pk_float128 value = parse_float128(word, NULL);
        if (bits != PK_DOUBLE_AND_REST)
            return pk_wide_of_float128(value);
        const double lo = isfinite(nearest) ? (double)(value - nearest) : 0;
        return (pk_wide_real){nearest, lo, lo == 0 ? 0 : (double)(value - nearest - lo), 0};
    }
#endif
    double terms[3] = {nearest, 0, 0};
    if (can_split(word, nearest))
        split(word, terms, 3);
    return (pk_wide_real){terms[0], terms[1], terms[2], 0};
}

/* As strtod, with as many of the digits as the type can use. A narrower type would round the double a second time.
 * That can go wrong only where it looks like a tie, and there it is enough to know on which side the number lies. */
static pk_wide_real parse(const char *word, char **end, int bits)
{
    const double nearest = strtod(word, end);
    if (bits == DBL_MANT_DIG || **end)
        return (pk_wide_real){nearest, 0, 0, 0};
    if (bits < DBL_MANT_DIG)
        return (pk_wide_real){nearest, pk_may_round_twice(nearest, bits) ? step_to_neighbour(word, nearest) / 4 : 0, 0,
                              0};
    pk_wide_real value = parse_finely(word, nearest, bits);
    const double step = bits == PK_DOUBLE_AND_REST && value.lo == 0 ? step_to_neighbour(word, nearest) : 0;
    if (step != 0) /* the rest was too small to see, but its sign must be right */
        value.lo = copysign(fmax(fabs(step) * 0x1p-64, DBL_TRUE_MIN), step);
    return value;
}

/* Fortran writes its exponent with a D, or if that has three digits, with no letter at all. */
static void respell_exponent(char *word)
{
    char *const after = word + strspn(word, "+-");
    char *const letter = after + strspn(after, ".0123456789");
    const bool is_bare =
        (*letter == '+' || *letter == '-') && strlen(letter) == 4 && memchr(after, '.', letter - after);
    if (is_bare)
        memmove(letter + 1, letter, 5);
    if (is_bare || *letter == 'D' || *letter == 'd')
        *letter = 'e';
}

bool pk_parse_decimal(char *word, int bits, pk_wide_real *value, bool *overflows)
{
    respell_exponent(word);
    char *end = NULL;
    errno = 0;
    *value = parse(word, &end, bits);
    *overflows = errno == ERANGE && isinf(value->hi);
    return end != word && !*end;
}

bool pk_split_decimal(char *word, double *terms, int count)
{
    respell_exponent(word);
    errno = 0;
    const double nearest = strtod(word, NULL);
    const bool is_zero = nearest == 0 && errno == 0;
    if (is_zero || can_split(word, nearest))
        split(is_zero ? "0" : word, terms, count);
    return is_zero || can_split(word, nearest);
}

int pk_format_sum(char *text, const double *terms, int count)
{
    long_decimal sum = {{0}, false};
    for (int i = 0; i < count; i++)
        if (terms[i] != 0 && isfinite(terms[i]))
            add_double(&sum, terms[i]);
    return format_long_decimal(text, &sum);
}

int pk_format_decimal(char *text, pk_wide_real value, int bits)
{
    /* The digits that tell any two values of the type apart. */
    const int digits = bits >= DBL_MANT_DIG ? DBL_DECIMAL_DIG : bits * 30103 / 100000 + 2;
    const bool is_whole = value.hi == (int32_t)fmax(fmin(value.hi, 1e9), -1e9) && value.lo == 0 && value.exponent == 0;
    if (bits <= DBL_MANT_DIG || is_whole || !isfinite(value.hi))
        return sprintf(text, "%.*g", digits, pk_wide_to_double(value));
#ifdef PK_HAVE_FLOAT128
    const pk_float128 rounded = pk_wide_to_float128(value);
    /* Another program would take 36 digits of a finer type for its exact value. */
    const bool fits = bits < PK_FLOAT128_BITS && rounded - value.hi == value.lo && value.tail == 0;
    if (bits == PK_FLOAT128_BITS || value.exponent != 0 || fits)
        return format_float128(text, PK_NUMBER_BYTES, "%.35e", rounded);
#endif
    return pk_format_sum(text, (double[]){value.hi, value.lo, value.tail}, 3);
}

bool pk_is_written_form(const char *word, pk_wide_real value, int bits)
{
    char text[PK_NUMBER_BYTES];
    pk_format_decimal(text, value, bits);
    return strcmp(word, text) == 0;
}

int pk_format_rounded(char *text, pk_wide_real value, int digits)
{
#ifdef PK_HAVE_FLOAT128
    char format[16];
    snprintf(format, sizeof format, "%%.%dg", digits);
    return format_float128(text, PK_NUMBER_BYTES, format, pk_wide_to_float128(value));
#else
    return sprintf(text, "%.*g", digits, pk_wide_to_double(value));
#endif
}
