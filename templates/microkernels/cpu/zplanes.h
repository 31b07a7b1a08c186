/* Columns of scalars or sums, kept as one plane for each of their parts (a complex number has two). The compiler can
 * then vectorise the type's own operations down a column, without a shuffle. */
#ifndef PK_Z_PLANES_H
#define PK_Z_PLANES_H

#include "cpu/isa.h"

#include <polykern/ztype.h>

typedef pk_z_part_t scalar_part, sum_part;

enum {
    SCALAR_PARTS = sizeof(pk_z_scalar_t) / sizeof(pk_z_part_t),
    SUM_PARTS = sizeof(pk_z_acc_t) / sizeof(pk_z_part_t),
};

typedef union {
    pk_z_scalar_t scalar;
    pk_z_acc_t sum;
    pk_z_part_t part[SCALAR_PARTS > SUM_PARTS ? SCALAR_PARTS : SUM_PARTS];
} parted;

PK_INLINE parted load_parts(const pk_z_part_t *planes, int64_t plane, int parts)
{
    parted value;
    PK_UNROLL
    for (int part = 0; part < parts; part++)
        value.part[part] = planes[part * plane];
    return value;
}

PK_INLINE void store_parts(pk_z_part_t *planes, int64_t plane, int parts, parted value)
{
    PK_UNROLL
    for (int part = 0; part < parts; part++)
        planes[part * plane] = value.part[part];
}

PK_INLINE pk_z_scalar_t scalar_at(const pk_z_part_t *planes, int height)
{
    return load_parts(planes, height, SCALAR_PARTS).scalar;
}

PK_INLINE pk_z_acc_t sum_at(const sum_part *planes, int height) { return load_parts(planes, height, SUM_PARTS).sum; }

PK_INLINE void put_scalar(scalar_part *planes, int height, pk_z_scalar_t value)
{
    store_parts(planes, height, SCALAR_PARTS, (parted){.scalar = value});
}

PK_INLINE void put_sum(sum_part *planes, int height, pk_z_acc_t value)
{
    store_parts(planes, height, SUM_PARTS, (parted){.sum = value});
}

/* Sets element i of a column of a tile, for every i, in a loop that vectorises. */
#define EACH_ROW(planes, value)                                                                                        \
    PK_VECTORIZE                                                                                                       \
    for (int i = 0; i < height; i++)                                                                                   \
    store_parts((planes) + i, height, SCALAR_PARTS, (parted){.scalar = (value)})

/** Sets `count` columns of sums to zero. */
PK_INLINE void clear_sums(pk_z_part_t *sums, int64_t count, int height)
{
    for (int64_t column = 0; column < count; column++) {
        PK_VECTORIZE
        for (int i = 0; i < height; i++)
            store_parts(sums + column * height * SUM_PARTS + i, height, SUM_PARTS, (parted){.sum = pk_z_acc_zero()});
    }
}

/** Adds a column times a factor to a column of sums. */
PK_INLINE void accumulate_step(pk_z_part_t *sums, const pk_z_part_t *x, pk_z_scalar_t factor, int height)
{
    PK_VECTORIZE
    for (int i = 0; i < height; i++) {
        const pk_z_acc_t sum = load_parts(sums + i, height, SUM_PARTS).sum;
        store_parts(sums + i, height, SUM_PARTS,
                    (parted){.sum = pk_z_accumulate(sum, scalar_at(x + i, height), factor)});
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): only some types write them */
PK_INLINE void tidy_sums(pk_z_part_t *sums, int64_t count, int height)
{
    //% if "tidy" in type.defined
    for (int64_t j = 0; j < count; j++) {
        PK_VECTORIZE
        for (int i = 0; i < height; i++) {
            pk_z_part_t *const sum = sums + j * height * SUM_PARTS + i;
            store_parts(sum, height, SUM_PARTS, (parted){.sum = pk_z_tidy(load_parts(sum, height, SUM_PARTS).sum)});
        }
    }
    //% endif
    (void)sums, (void)count, (void)height;
}

#endif
