/* Reading a decimal number with one multiplication of integers: its digits times a power of ten, both to 64 bits. That
 * settles the rounding unless the product lies next to a tie, and those few are left to the C library. */
#include "io/decimal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_DIGITS = 19,
    LEAST_POWER = -300, /* with these, every result is a normal double */
    GREATEST_POWER = 280,
    SPARE_BITS = 64 - DBL_MANT_DIG,
    DOUBT = 8, /* twice the product's worst error, in units of its last bit */
};

/* significand 2^(exponent - 64) */
static struct {
    uint64_t significand;
    int exponent;
} powers[GREATEST_POWER - LEAST_POWER + 1];

static void fill_powers(void)
{
    for (int power = LEAST_POWER; power <= GREATEST_POWER; power++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", power);
        const long double fraction = frexpl(strtold(text, NULL), &powers[power - LEAST_POWER].exponent);
        powers[power - LEAST_POWER].significand = (uint64_t)ldexpl(fraction, 64);
    }
}

void pk_prepare_decimals(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_powers);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Appends a run of digits to *number, which may wrap. Eight at a time: neighbours join into pairs, then fours, then
 * all. */
static inline const char *scan_digits(const char *at, uint64_t *number)
{
    const uint64_t each_byte = 0x0101010101010101;
    for (; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__; at += 8) {
        uint64_t eight;
        memcpy(&eight, at, sizeof eight);
        eight ^= '0' * each_byte;
        if (((eight + (0x80 - 10) * each_byte) | eight) & 0x80 * each_byte)
            break;
        eight = (eight * 10 + (eight >> 8)) & 0x00FF00FF00FF00FF;
        eight = (eight * 100 + (eight >> 16)) & 0x0000FFFF0000FFFF;
        *number = *number * 100000000 + (uint32_t)(eight * 10000 + (eight >> 32));
    }
    for (; is_digit(*at); at++)
        *number = *number * 10 + (*at - '0');
    return at;
}

static const char *scan_exponent(const char *at, int64_t *power)
{
    const bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    int exponent = 0;
    const char *const first = at;
    for (; is_digit(*at) && at - first < 4; at++)
        exponent = exponent * 10 + (*at - '0');
    *power += negative ? -exponent : exponent;
    return at > first ? at : NULL;
}

/* Whether a double holds digits 10^power exactly, as far as that is quickly seen. */
static bool is_exact(uint64_t digits, int64_t power)
{
    for (; power < 0 && digits % 5 == 0; power++)
        digits /= 5;
    return power == 0 && (digits >> __builtin_ctzll(digits)) >> DBL_MANT_DIG == 0;
}

static bool convert(uint64_t digits, int64_t power, int bits, pk_wide_real *value)
{
    if (LDBL_MANT_DIG < 64 || power < LEAST_POWER || power > GREATEST_POWER)
        return false;
    const int zeros = __builtin_clzll(digits);
    uint64_t product = (uint64_t)((unsigned __int128)(digits << zeros) * powers[power - LEAST_POWER].significand >> 64);
    const int short_by = (int)(~product >> 63);
    product <<= short_by;
    const int spare = (int)(product & ((1 << SPARE_BITS) - 1));
    const int half = 1 << (SPARE_BITS - 1);
    if (abs(spare - half) <= DOUBT)
        return false;

    /* The significand's leading bit adds one to the exponent, and so does a carry out of it. */
    const int64_t exponent = powers[power - LEAST_POWER].exponent + 63 - zeros - short_by + (DBL_MAX_EXP - 1);
    const uint64_t nearest =
        ((uint64_t)(exponent - 1) << (DBL_MANT_DIG - 1)) + (product >> SPARE_BITS) + (spare > half);
    memcpy(&value->hi, &nearest, sizeof nearest);
    if (bits == DBL_MANT_DIG || (bits < DBL_MANT_DIG && !pk_may_round_twice(value->hi, bits)))
        return true;
    const int left = spare > half ? spare - 2 * half : spare;
    if (bits > DBL_MANT_DIG || abs(left) <= DOUBT)
        return is_exact(digits, power);
    value->lo = value->hi * left * 0x1p-64; /* only its sign counts */
    return true;
}

const char *pk_scan_decimal(const char *text, int bits, pk_wide_real *value)
{
    const bool negative = *text == '-';
    const char *const first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    int64_t power = 0;
    const char *at = scan_digits(first, &digits);
    int64_t count = at - first;
    if (*at == '.') {
        const char *const fraction = at + 1;
        at = scan_digits(fraction, &digits);
        power = fraction - at;
        count -= power;
    }
    if (count == 0)
        return NULL;
    for (const char *zero = first; count > MOST_DIGITS && (*zero == '0' || *zero == '.'); zero++)
        count -= *zero == '0';
    if ((*at | ' ') == 'e' || (*at | ' ') == 'd')
        at = scan_exponent(at + 1, &power);
    *value = (pk_wide_real){0, 0, 0, 0};
    if (count > MOST_DIGITS || (digits != 0 && !convert(digits, power, bits, value)))
        return NULL;
    const double sign = 1 - 2 * negative; /* a branch would be mispredicted */
    value->hi *= sign;
    value->lo *= sign;
    return at;
}
