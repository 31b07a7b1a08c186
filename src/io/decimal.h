/* Numbers to and from decimal text. Call these in the C locale, with rounding to nearest. `bits` is the precision of
 * the type that a number is meant for, or comes from. */
#ifndef PK_SRC_IO_DECIMAL_H
#define PK_SRC_IO_DECIMAL_H

#include <polykern/wide.h>

#include <float.h>

/** The longest number that is read, or written, with its final zero byte. */
enum { PK_NUMBER_BYTES = 2048 };

enum {
    /** As `bits`: hi is the nearest double and the exponent 0, but lo is 0 only if hi is exact. */
    PK_DOUBLE_AND_REST = DBL_MANT_DIG + 1,
    PK_FLOAT128_BITS = 113,
    PK_EXACT_FROM_DIGITS = 40, /* a number with this many is taken to mean every one of them */
};

/** Whether a double could be a tie between two values of a narrower type. */
static inline bool pk_may_round_twice(double x, int bits)
{
    uint64_t pattern;
    memcpy(&pattern, &x, sizeof pattern);
    return pattern << (64 - DBL_MANT_DIG + bits + 1) == 0;
}

/** Sets up pk_scan_decimal; any thread may call it, any number of times. */
void pk_prepare_decimals(void);

/** The usual numbers, fast: returns where one ends, or NULL to leave it to pk_parse_decimal. The text must end with a
 * byte that is no part of a number, and eight more must be readable. */
const char *pk_scan_decimal(const char *text, int bits, pk_wide_real *value);

/** Any number that strtod takes, or one with Fortran's exponent. False if the word is something else. The word is
 *  changed, and may grow by a byte. */
bool pk_parse_decimal(char *word, int bits, pk_wide_real *value, bool *overflows);

/** Splits such a word into doubles, each the nearest to what the earlier ones leave. False for a hexadecimal number,
 * and for one beyond a double's range. */
bool pk_split_decimal(char *word, double *terms, int count);

/** Whether the word is just what pk_format_decimal writes for this value, which it then stands for exactly. */
bool pk_is_written_form(const char *word, pk_wide_real value, int bits);

/** Writes all digits of a sum of finite doubles, and returns their length. */
int pk_format_sum(char *text, const double *terms, int count);

/** Writes text that reads back as the same value of the type, and returns its length. */
int pk_format_decimal(char *text, pk_wide_real value, int bits);

/** Rounded to so many significant digits, as by printf's %g. Without a 128-bit type, only a double's are right. */
enum { PK_MOST_DIGITS = 34 };
int pk_format_rounded(char *text, pk_wide_real value, int digits);

#endif
