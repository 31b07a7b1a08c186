#include "io/number_text.h"

#include "runtime/c_locale.h"

#include <stdio.h>

static const char SPACES[] = " \t\r\n";

const char *pk_refusal_words(pk_refusal refusal)
{
    static const char *const words[] = {
        [PK_TAKEN] = "suits",
        [PK_TOO_LARGE] = "is too large for",
        [PK_NEEDS_INFINITY] = "is not finite, and there is no such value in",
        [PK_NOT_WHOLE] = "is not a whole number, as it must be in",
        [PK_DIGITS_LOST] = "would lose digits without a from_text in the file of",
        [PK_NOT_PARSED] = "is not a number of",
    };
    return words[refusal];
}

int pk_spell_numeral(pk_numeral numeral, char *word)
{
    if (numeral.length == 0)
        return sprintf(word, "0");
    const bool is_negative = *numeral.start == '-';
    const int sign = is_negative || *numeral.start == '+';
    return sprintf(word, "%s%.*s", is_negative != numeral.negated ? "-" : "", (int)numeral.length - sign,
                   numeral.start + sign);
}

bool pk_is_long_numeral(pk_numeral numeral)
{
    int64_t length = 0;
    while (length < numeral.length && !strchr("eEdD", numeral.start[length]))
        length++;
    return length >= PK_EXACT_FROM_DIGITS;
}

pk_refusal pk_evaluate_numeral(const pk_text_type *type, pk_numeral numeral, pk_wide_real *value)
{
    char word[PK_NUMBER_BYTES + 2];
    bool overflows = false;
    pk_spell_numeral(numeral, word);
    const bool has_two_signs = numeral.length > 1 && *numeral.start == '+' && strchr("+-", numeral.start[1]);
    const bool is_number = !has_two_signs && pk_parse_decimal(word, type->bits, value, &overflows);
    if (is_number && !overflows)
        return PK_TAKEN;
    *value = pk_wide_make(NAN, 0).re;
    return type->has_parser ? PK_TAKEN : is_number ? PK_TOO_LARGE : PK_NOT_PARSED;
}

static pk_refusal read_numerals(const pk_text_type *type, pk_numeral re, pk_numeral im, void *element)
{
    pk_number number = {.numerals = {re, im}};
    const pk_refusal of_re = pk_evaluate_numeral(type, re, &number.value.re);
    const pk_refusal of_im = im.length > 0 ? pk_evaluate_numeral(type, im, &number.value.im) : PK_TAKEN;
    return of_re != PK_TAKEN ? of_re : of_im != PK_TAKEN ? of_im : type->read(element, &number);
}

bool pk_has_words(const char *text, int count)
{
    const size_t length = strcspn(text, " \t\n\v\f\r");
    return length > 0 &&
           (count == 1 ? !text[length] : text[length] == ' ' && pk_has_words(text + length + 1, count - 1));
}

pk_refusal pk_read_words(const pk_text_type *type, const char *text, void *element)
{
    const char *const end = text + strcspn(text, " ");
    const char *const second = end + (*end != 0);
    return read_numerals(type, (pk_numeral){text, end - text, false},
                         (pk_numeral){second, (int64_t)strlen(second), false}, element);
}

/* Where the imaginary part starts: at the last sign that is no exponent's. Without one, it is the length. */
static int64_t start_of_imaginary(const char *text, int64_t length)
{
    if (length == 0 || !strchr("ij", text[length - 1]))
        return length;
    int64_t at = length - 1;
    while (at > 0 && !(strchr("+-", text[at]) && !strchr("eEdDpP", text[at - 1])))
        at--;
    return at;
}

pk_status pk_parse_number(pk_context *ctx, const pk_text_type *type, const char *text, void *element)
{
    text += strspn(text, SPACES);
    int64_t length = (int64_t)strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1]))
        length--;
    PK_REQUIRE(length < PK_NUMBER_BYTES, PK_INVALID_VALUE, "text is longer than %d characters", PK_NUMBER_BYTES - 1);
    const int64_t split = type->is_complex ? start_of_imaginary(text, length) : length;
    const pk_numeral re = {text, split, false};
    const pk_numeral im = {text + split, pk_max(length - split - 1, 0), false};
    const bool is_one_word = length > 0 && (int64_t)strcspn(text, SPACES) >= length && split != length - 1;
    const pk_number_settings callers = pk_enter_c_locale();
    const pk_refusal refusal = is_one_word ? read_numerals(type, re, im, element) : PK_NOT_PARSED;
    pk_leave_c_locale(callers);
    PK_REQUIRE(refusal != PK_NOT_PARSED || type->has_parser, PK_INVALID_VALUE,
               "text = \"%.60s\", must be a number such as %s", text, type->is_complex ? "1.5e-3 or 1.5-2i" : "1.5e-3");
    PK_REQUIRE(refusal == PK_TAKEN, PK_INVALID_VALUE, "text = \"%.60s\" %s type %s", text, pk_refusal_words(refusal),
               type->prefix);
    return PK_SUCCESS;
}

static int write_rounded(char *words, pk_wide value, bool is_complex, int digits)
{
    int length = pk_format_rounded(words, value.re, digits);
    if (is_complex) {
        words[length++] = ' ';
        length += pk_format_rounded(words + length, value.im, digits);
    }
    return length;
}

pk_status pk_format_number(pk_context *ctx, const pk_text_type *type, const void *element, const pk_wide *value,
                           int64_t digits, char *text, int64_t size)
{
    PK_REQUIRE(digits >= 0 && digits <= PK_MOST_DIGITS, PK_INVALID_VALUE, "digits = %" PRId64 ", must be from 0 to %d",
               digits, PK_MOST_DIGITS);
    char words[PK_ELEMENT_TEXT_BYTES];
    const pk_number_settings callers = pk_enter_c_locale();
    const int length =
        digits > 0 && value ? write_rounded(words, *value, type->is_complex, (int)digits) : type->write(words, element);
    pk_leave_c_locale(callers);
    PK_REQUIRE(length >= 0, PK_UNSUPPORTED, PK_UNWRITABLE, type->prefix);
    const int re_length = (int)strcspn(words, " ");
    const char *const im = words + re_length + type->is_complex;
    const char *const plus = type->is_complex && !strchr("+-", *im) ? "+" : "";
    const int64_t needed = length + (int64_t)strlen(plus) + 1;
    PK_REQUIRE(needed <= size, PK_INVALID_SIZE, "size = %" PRId64 ", but this number needs %" PRId64 " bytes", size,
               needed);
    snprintf(text, needed, "%.*s%s%s%s", re_length, words, plus, im, type->is_complex ? "i" : "");
    return PK_SUCCESS;
}
