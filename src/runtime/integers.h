/* Integer arithmetic for sizes, on the host and the device. */
#ifndef PK_SRC_RUNTIME_INTEGERS_H
#define PK_SRC_RUNTIME_INTEGERS_H

#include <polykern/element.h>

PK_INLINE int64_t pk_min(int64_t a, int64_t b) { return a < b ? a : b; }
PK_INLINE int64_t pk_max(int64_t a, int64_t b) { return a > b ? a : b; }
PK_INLINE int64_t pk_clamp(int64_t x, int64_t low, int64_t high) { return pk_max(low, pk_min(x, high)); }
PK_INLINE int64_t pk_divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }
PK_INLINE int64_t pk_round_up(int64_t a, int64_t b) { return pk_divide_up(a, b) * b; }

/** Whether sizes that are not negative all fit a vendor's int; pass them joined by |. */
PK_INLINE bool pk_fit_int(int64_t sizes) { return sizes <= INT32_MAX; }

/** The least p with 2^p >= x. */
PK_INLINE int pk_log2_up(int64_t x)
{
    int p = 0;
    while ((x - 1) >> p > 0)
        p++;
    return p;
}

/** Places from `begin` up to `end`, counted from zero. */
typedef struct {
    int64_t begin, end;
} pk_span;

/** One of `parts` nearly equal spans that make up `count`. */
PK_INLINE pk_span pk_part_of(int64_t count, int64_t part, int64_t parts)
{
    const int64_t each = pk_divide_up(count, parts);
    const pk_span span = {pk_min(part * each, count), pk_min((part + 1) * each, count)};
    return span;
}

/** A batch in equal chunks of about `wanted`. None is a lone matrix, which would take other kernels and get other bits.
 */
PK_INLINE int64_t pk_chunk_size(int64_t count, int64_t wanted)
{
    int64_t chunk = pk_divide_up(count, pk_divide_up(count, pk_max(wanted, 2)));
    while (count > chunk && count % chunk == 1)
        chunk++;
    return chunk;
}

#endif
