/* Single numbers to and from text, for the types that a language has no constants and no formats for. */
#include "core/zentry.h"
#include "io/number_text.h"

/**
 * Rounds a decimal number, such as "0.1" or in a complex type "1.5-2i", to the type. `value` is host memory.
 *
 * The decimal point is a point in any locale. Text that is no number, or too large a one, is PK_INVALID_VALUE.
 *
 * @param[in] text text
 * @param[out] value host value
 * @needs from_wide
 * @generic value
 * @untimed
 */
PK_API pk_status pk_zfrom_string(pk_context *ctx, const char *text, pk_z_t *value)
{
    PK_ENTER(pk_zfrom_string);
    pk_wide wide;
    PK_TRY(pk_parse_number(ctx, text, PK_Z_IS_COMPLEX, 1 - ilogb(PK_Z_EPSILON), &wide));
    //% if "from_wide" in type.defined
    const pk_z_t rounded = pk_z_from_wide(wide);
    PK_REQUIRE(pk_z_is_finite(pk_z_widen(rounded)) || !isfinite(wide.re.hi) || !isfinite(wide.im.hi), PK_INVALID_VALUE,
               "text = \"%.60s\" is too large", text);
    *value = rounded;
    //% endif
    return PK_SUCCESS;
}

/**
 * Writes a number from host memory as text, with up to 34 significant digits, in at most `size` bytes.
 *
 * With digits = 0 it has as many as pk_zfrom_string needs to give the same bits again, which in `dd` can be hundreds.
 * With any other count, 100 bytes are enough. Too few are PK_INVALID_SIZE, and the message says how many it needs.
 *
 * @param[in] value host value
 * @param[out] text text(size)
 * @needs to_wide
 * @generic value
 * @untimed
 */
PK_API pk_status pk_zto_string(pk_context *ctx, const pk_z_t *value, int64_t digits, char *text, int64_t size)
{
    PK_ENTER(pk_zto_string);
    //% if "to_wide" in type.defined
    if (PK_Z_HAS_TO_WIDE)
        return pk_format_number(ctx, pk_z_to_wide(pk_z_widen(*value)), PK_Z_IS_COMPLEX, 1 - ilogb(PK_Z_EPSILON), digits,
                                text, size);
    //% endif
    return PK_UNSUPPORTED;
}
