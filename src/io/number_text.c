#include "io/number_text.h"

#include "io/decimal.h"
#include "runtime/c_locale.h"

#include <stdio.h>

static const char SPACES[] = " \t\r\n";

static bool parse_part(const char *text, int64_t length, int bits, pk_wide_real *value, bool *overflows)
{
    char word[PK_NUMBER_BYTES + 1];
    snprintf(word, sizeof word - 1, "%.*s", (int)length, text);
    bool is_too_large = false;
    const bool is_number = pk_parse_decimal(word, bits, value, &is_too_large);
    *overflows |= is_too_large;
    return is_number;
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

pk_status pk_parse_number(pk_context *ctx, const char *text, bool is_complex, int bits, pk_wide *value)
{
    text += strspn(text, SPACES);
    int64_t length = (int64_t)strlen(text);
    while (length > 0 && strchr(SPACES, text[length - 1]))
        length--;
    PK_REQUIRE(length < PK_NUMBER_BYTES, PK_INVALID_VALUE, "text is longer than %d characters", PK_NUMBER_BYTES - 1);
    const int64_t split = is_complex ? start_of_imaginary(text, length) : length;
    bool overflows = false;
    *value = pk_wide_make(0, 0);
    const pk_number_settings callers = pk_enter_c_locale();
    const bool is_number =
        length > 0 && (split == 0 || parse_part(text, split, bits, &value->re, &overflows)) &&
        (split == length || parse_part(text + split, length - split - 1, bits, &value->im, &overflows));
    pk_leave_c_locale(callers);
    PK_REQUIRE(is_number, PK_INVALID_VALUE, "text = \"%.60s\", must be a number such as %s", text,
               is_complex ? "1.5e-3 or 1.5-2i" : "1.5e-3");
    PK_REQUIRE(!overflows, PK_INVALID_VALUE, "text = \"%.60s\" is too large", text);
    return PK_SUCCESS;
}

pk_status pk_format_number(pk_context *ctx, pk_wide value, bool is_complex, int bits, int64_t digits, char *text,
                           int64_t size)
{
    PK_REQUIRE(digits >= 0 && digits <= PK_MOST_DIGITS, PK_INVALID_VALUE, "digits = %" PRId64 ", must be from 0 to %d",
               digits, PK_MOST_DIGITS);
    char parts[2][PK_NUMBER_BYTES] = {"", ""};
    const pk_number_settings callers = pk_enter_c_locale();
    for (int part = 0; part <= is_complex; part++)
        if (digits == 0)
            pk_format_decimal(parts[part], part ? value.im : value.re, bits);
        else
            pk_format_rounded(parts[part], part ? value.im : value.re, (int)digits);
    pk_leave_c_locale(callers);
    const char *const plus = is_complex && parts[1][0] != '-' ? "+" : "";
    const int64_t needed = (int64_t)(strlen(parts[0]) + strlen(plus) + strlen(parts[1])) + is_complex + 1;
    PK_REQUIRE(needed <= size, PK_INVALID_SIZE, "size = %" PRId64 ", but this number needs %" PRId64 " bytes", size,
               needed);
    snprintf(text, needed, "%s%s%s%s", parts[0], plus, parts[1], is_complex ? "i" : "");
    return PK_SUCCESS;
}
