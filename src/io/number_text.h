/* One number as text, in a file or in a program, for any element type. */
#ifndef PK_SRC_IO_NUMBER_TEXT_H
#define PK_SRC_IO_NUMBER_TEXT_H

#include "io/decimal.h"
#include "runtime/context.h"

/** The text of a real part, or of an imaginary one. Without a length it is 0. */
typedef struct {
    const char *start;
    int64_t length;
    bool negated;
} pk_numeral;

/** A part of the value is NaN if its text is no decimal number, which only a type with a parser of its own gets. */
typedef struct {
    pk_wide value;
    pk_numeral numerals[2];
} pk_number;

/** Why a type does not take a number. */
typedef enum { PK_TAKEN, PK_TOO_LARGE, PK_NEEDS_INFINITY, PK_NOT_WHOLE, PK_DIGITS_LOST, PK_NOT_PARSED } pk_refusal;

/** What stands between the number and "type PREFIX" in a message. */
const char *pk_refusal_words(pk_refusal refusal);

/** Room for the text of one element. */
enum { PK_ELEMENT_TEXT_BYTES = 2 * PK_NUMBER_BYTES };

/** What code outside the templates needs to know of a type. Call its functions in the C locale. */
typedef struct {
    const char *prefix;
    size_t bytes;
    bool is_complex;
    int bits;        /* for decimal.h to read with */
    bool has_parser; /* it goes by the numerals, which may be any words */
    pk_refusal (*read)(void *element, const pk_number *number);
    /* Writes a word for each part, with a space between, that read gives the same value from. Returns the length, or
     * -1 if there are no such words. */
    int (*write)(char *text, const void *element);
    bool (*add)(void *sum, const void *values, int64_t count); /* false if finite values overflow */
    /* The type's zero and one need not be the numbers 0 and 1: in the min-plus semiring they are infinity and 0. */
    bool (*is_zero)(const void *element);
    bool (*set_one)(void *element, bool negated); /* false if it has no negatives */
} pk_text_type;

/** Copies a numeral with its sign, into PK_NUMBER_BYTES + 1 bytes. Returns the length. */
int pk_spell_numeral(pk_numeral numeral, char *word);

/** Whether it has so many digits before its exponent that it means every one of them. */
bool pk_is_long_numeral(pk_numeral numeral);

/** Sets one part of the value from its numeral, which is shorter than PK_NUMBER_BYTES. */
pk_refusal pk_evaluate_numeral(const pk_text_type *type, pk_numeral numeral, pk_wide_real *value);

/** Whether a text is so many words, with one space between each two. */
bool pk_has_words(const char *text, int count);

/** Reads what the type's write gives. */
pk_refusal pk_read_words(const pk_text_type *type, const char *text, void *element);

/** Reads a text such as "1.5-2i". The element may change although that fails. */
pk_status pk_parse_number(pk_context *ctx, const pk_text_type *type, const char *text, void *element);

/** Writes such a text: `value` rounded to so many digits, or with 0 digits or no value, all of the element. */
pk_status pk_format_number(pk_context *ctx, const pk_text_type *type, const void *element, const pk_wide *value,
                           int64_t digits, char *text, int64_t size);

/** The message when a type cannot write one of its values; it takes the prefix. */
#define PK_UNWRITABLE "a value of type %s has no text that reads back the same; give its file a to_text and a from_text"

#endif
