/* A finite field. LU works in it, and so do solves, inverses and determinants. */
//% set prefix = "modp"
//% set description = "integers modulo the prime 2^31 - 1"
//% set exact = true

#include <stdio.h>

typedef struct {
    uint32_t residue;
} pk_z_t;

#define PK_Z_PRIME 2147483647U

/* Since 2^31 is 1 modulo the prime, the high bits can be added to the low ones. */
PK_INLINE uint64_t pk_z_fold(uint64_t x) { return (x & PK_Z_PRIME) + (x >> 31); }

PK_INLINE pk_z_t pk_z_make(uint64_t x)
{
    const uint32_t small = (uint32_t)pk_z_fold(pk_z_fold(x));
    const pk_z_t reduced = {small < PK_Z_PRIME ? small : small - PK_Z_PRIME};
    return reduced;
}

PK_INLINE pk_z_t pk_z_zero(void) { return pk_z_make(0); }
PK_INLINE pk_z_t pk_z_one(void) { return pk_z_make(1); }
PK_INLINE pk_z_t pk_z_add(pk_z_t a, pk_z_t b) { return pk_z_make(a.residue + b.residue); }
PK_INLINE pk_z_t pk_z_neg(pk_z_t a) { return pk_z_make(PK_Z_PRIME - a.residue); }
PK_INLINE pk_z_t pk_z_mul(pk_z_t a, pk_z_t b) { return pk_z_make((uint64_t)a.residue * b.residue); }
PK_INLINE bool pk_z_equal(pk_z_t a, pk_z_t b) { return a.residue == b.residue; }

/* By Fermat's little theorem, the inverse of b is b^(p - 2). */
PK_INLINE pk_z_t pk_z_div(pk_z_t a, pk_z_t b)
{
    for (uint32_t power = PK_Z_PRIME - 2; power > 0; power /= 2, b = pk_z_mul(b, b))
        a = power % 2 ? pk_z_mul(a, b) : a;
    return a;
}

/* A sum of products is reduced in full only at its end. After a fold, 64 bits have room for four products. */
typedef uint64_t pk_z_acc_t;
PK_INLINE uint64_t pk_z_acc_zero(void) { return 0; }
PK_INLINE uint64_t pk_z_accumulate_unreduced(uint64_t sum, pk_z_t a, pk_z_t b)
{
    return sum + (uint64_t)a.residue * b.residue;
}
PK_INLINE uint64_t pk_z_accumulate(uint64_t sum, pk_z_t a, pk_z_t b)
{
    return pk_z_accumulate_unreduced(pk_z_fold(sum), a, b);
}
PK_INLINE pk_z_t pk_z_finish(uint64_t sum) { return pk_z_make(sum); }

/* For pk_convert. A fraction is dropped, and infinity and NaN become 0. */
PK_INLINE pk_z_t pk_z_from_wide(pk_wide x)
{
    const double prime = PK_Z_PRIME;
    const double rest = fmod(pk_wide_to_double(x.re), prime) + fmod(x.re.lo, prime) + 2 * prime;
    return pk_z_make(rest > 0 ? (uint64_t)rest : 0);
}

PK_INLINE pk_wide pk_z_to_wide(pk_z_t x) { return pk_wide_make(x.residue, 0); }

/* Takes an integer of any length, and nothing else. */
PK_HOST_INLINE bool pk_z_from_text(const char *text, pk_z_t *x)
{
    const char *digit = text + (*text == '-');
    if (!*digit || digit[strspn(digit, "0123456789")])
        return false;
    for (*x = pk_z_zero(); *digit; digit++)
        *x = pk_z_make(10 * (uint64_t)x->residue + (uint64_t)(*digit - '0'));
    *x = *text == '-' ? pk_z_neg(*x) : *x;
    return true;
}

PK_HOST_INLINE int pk_z_to_text(char *text, size_t size, pk_z_t x) { return snprintf(text, size, "%u", x.residue); }
