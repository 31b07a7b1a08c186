/* Single numbers to and from text, for the types that a language has no constants and no formats for. */
#include "core/zentry.h"
#include "sparse/io/ztext.h"

/**
 * Rounds a decimal number, such as "0.1" or in a complex type "1.5-2i", to the type. `value` is host memory.
 *
 * The decimal point is a point in any locale. Text that is no number, or one that the type does not hold, is
 * PK_INVALID_VALUE.
 *
 * @param[in] text text
 * @param[out] value host value
 * @needs from_wide or from_text
 * @generic value
 * @untimed
 */
PK_API pk_status pk_zfrom_string(pk_context *ctx, const char *text, pk_z_t *value)
{
    PK_ENTER(pk_zfrom_string);
    pk_z_t parsed;
    PK_TRY(pk_parse_number(ctx, &pk_z_text_type, text, &parsed));
    *value = parsed;
    return PK_SUCCESS;
}

/**
 * Writes a number from host memory as text, with up to 34 significant digits, in at most `size` bytes.
 *
 * With digits = 0 it has as many as pk_zfrom_string needs to give the same bits again, which in `dd` can be hundreds.
 * With any other count, 100 bytes are enough. Too few are PK_INVALID_SIZE, and the message says how many it needs.
 * An exact type always gets all of its digits.
 *
 * @param[in] value host value
 * @param[out] text text(size)
 * @needs to_wide or to_text
 * @generic value
 * @untimed
 */
PK_API pk_status pk_zto_string(pk_context *ctx, const pk_z_t *value, int64_t digits, char *text, int64_t size)
{
    PK_ENTER(pk_zto_string);
    const pk_wide number = pk_z_number_of(*value);
    return pk_format_number(ctx, &pk_z_text_type, value, PK_Z_HAS_TO_WIDE && !PK_Z_IS_EXACT ? &number : NULL, digits,
                            text, size);
}
