/* The formats of real numbers that processors have built in; for the host and the device. */
#ifndef PK_SRC_RUNTIME_FORMATS_H
#define PK_SRC_RUNTIME_FORMATS_H

#include <polykern/element.h>

/** Each is the vendors' letter for it. */
typedef enum { PK_OTHER_FORMAT, PK_BFLOAT16 = 'b', PK_HALF = 'h', PK_FLOAT = 's', PK_DOUBLE = 'd' } pk_format;

#define PK_FORMAT_OF(letter)                                                                                           \
    ((letter) == 'b' || (letter) == 'h' || (letter) == 's' || (letter) == 'd' ? (pk_format)(letter) : PK_OTHER_FORMAT)
#define PK_FORMAT_BYTES(format) ((format) == PK_DOUBLE ? 8 : (format) == PK_FLOAT ? 4 : 2)

/** A float that rounds to a half or a bfloat16 as x would: the first 14 bits of x, of which the last is set if any
 *  later one was. A float holds so few exactly down to 2^-136, which both formats round to zero. */
PK_INLINE float pk_sticky_float(double x)
{
    const uint64_t later = ((uint64_t)1 << (53 - 14)) - 1;
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    bits = (bits | ((bits & later) + later)) & ~later;
    memcpy(&x, &bits, sizeof bits);
    return (float)x;
}

/** Element i of an array. It is exact, except that a double becomes its pk_sticky_float. */
PK_INLINE float pk_float_at(pk_format format, const void *array, int64_t i)
{
    if (format == PK_DOUBLE)
        return pk_sticky_float(((const double *)array)[i]);
    if (format == PK_FLOAT)
        return ((const float *)array)[i];
    const uint16_t bits = ((const uint16_t *)array)[i];
    return format == PK_HALF ? pk_float_of_half(bits) : pk_float_of_bits((uint32_t)bits << 16);
}

#endif
