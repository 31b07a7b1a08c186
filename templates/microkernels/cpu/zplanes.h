/* Columns of scalars or sums, kept as one plane for each of their parts (a complex number has two). The compiler can
 * then vectorise the type's own operations down a column, without a shuffle. */
#ifndef PK_Z_PLANES_H
#define PK_Z_PLANES_H

#include "cpu/isa.h"
#include "cpu/parts.h"

#include <polykern/ztype.h>

enum { DECLARES_PARTS = /*{ (type.builtin or "part_t" in type.defined) | int ~ " +" }*/ 0 };

/* A sum may be made of wider parts than a scalar is. */
typedef PK_PART_OF(pk_z_scalar_t, DECLARES_PARTS, pk_z_part_t) scalar_part;
typedef PK_PART_OF(pk_z_acc_t, DECLARES_PARTS, pk_z_part_t) sum_part;

enum {
    SCALAR_PARTS = sizeof(pk_z_scalar_t) / sizeof(scalar_part),
    SUM_PARTS = sizeof(pk_z_acc_t) / sizeof(sum_part),
};

typedef union {
    pk_z_scalar_t whole;
    scalar_part part[SCALAR_PARTS];
} parted_scalar;

typedef union {
    pk_z_acc_t whole;
    sum_part part[SUM_PARTS];
} parted_sum;

PK_INLINE pk_z_scalar_t scalar_at(const scalar_part *planes, int64_t height)
{
    parted_scalar value;
    PK_UNROLL
    for (int part = 0; part < SCALAR_PARTS; part++)
        value.part[part] = planes[part * height];
    PK_NORMALISE_IF_BOOL(value.whole);
    return value.whole;
}

PK_INLINE pk_z_acc_t sum_at(const sum_part *planes, int64_t height)
{
    parted_sum value;
    PK_UNROLL
    for (int part = 0; part < SUM_PARTS; part++)
        value.part[part] = planes[part * height];
    PK_NORMALISE_IF_BOOL(value.whole);
    return value.whole;
}

PK_INLINE void put_scalar(scalar_part *planes, int64_t height, pk_z_scalar_t whole)
{
    const parted_scalar value = {whole};
    PK_UNROLL
    for (int part = 0; part < SCALAR_PARTS; part++)
        planes[part * height] = value.part[part];
}

PK_INLINE void put_sum(sum_part *planes, int64_t height, pk_z_acc_t whole)
{
    const parted_sum value = {whole};
    PK_UNROLL
    for (int part = 0; part < SUM_PARTS; part++)
        planes[part * height] = value.part[part];
}

/* Sets element i of a column of a tile, for every i, in a loop that vectorises. */
#define EACH_ROW(planes, value)                                                                                        \
    PK_VECTORIZE                                                                                                       \
    for (int i = 0; i < height; i++)                                                                                   \
    put_scalar((planes) + i, height, value)

/** Sets `count` columns of sums to zero. */
PK_INLINE void clear_sums(sum_part *sums, int64_t count, int height)
{
    for (int64_t column = 0; column < count; column++) {
        PK_VECTORIZE
        for (int i = 0; i < height; i++)
            put_sum(sums + column * height * SUM_PARTS + i, height, pk_z_acc_zero());
    }
}

/** Adds a column times a factor to a column of sums. */
PK_INLINE void accumulate_step(sum_part *sums, const scalar_part *x, pk_z_scalar_t factor, int height)
{
    PK_VECTORIZE
    for (int i = 0; i < height; i++)
        put_sum(sums + i, height, pk_z_accumulate(sum_at(sums + i, height), scalar_at(x + i, height), factor));
}

/** The total of a column of at most 256 sums, which are joined in pairs. `totals` is scratch for a column of scalars.
 */
PK_INLINE pk_z_scalar_t joined_lanes(const sum_part *sums, scalar_part *totals, int height)
{
    enum { MOST_HALVINGS = 8 };
    EACH_ROW(totals, pk_z_finish(sum_at(sums + i, height)));
    PK_UNROLL
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) { /* a loop that the compiler can count */
        const int left = ((height - 1) >> halvings) + 1;
        PK_VECTORIZE
        for (int i = 0; i < left / 2; i++)
            put_scalar(totals + i, height,
                       pk_z_add(scalar_at(totals + i, height), scalar_at(totals + i + (left + 1) / 2, height)));
    }
    return scalar_at(totals, height);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): only some types write them */
PK_INLINE void tidy_sums(sum_part *sums, int64_t count, int height)
{
    //% if "tidy" in type.defined
    for (int64_t j = 0; j < count; j++) {
        PK_VECTORIZE
        for (int i = 0; i < height; i++) {
            sum_part *const sum = sums + j * height * SUM_PARTS + i;
            put_sum(sum, height, pk_z_tidy(sum_at(sum, height)));
        }
    }
    //% endif
    (void)sums, (void)count, (void)height;
}

#endif
