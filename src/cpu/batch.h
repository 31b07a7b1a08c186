/* Going through the entries of any format, a few hundred at a time, so that the loops that use them know nothing of
 * formats, widths and bases. Offsets must be valid. */
#ifndef PK_SRC_CPU_BATCH_H
#define PK_SRC_CPU_BATCH_H

#include "fault.h"

enum { PK_BATCH = 256, PK_BATCH_OVERRUN = 8 };

typedef struct {
    int64_t first, count;
    int64_t end, line; /* of the whole walk; of its next entry, or an earlier one */
    int64_t positions[PK_BATCH];
    int64_t lines[PK_BATCH + PK_BATCH_OVERRUN];
} pk_batch;

void pk_begin_batches(pk_batch *batch, const pk_sparse *a, pk_span entries);

/** False after the last. The first form leaves the lines out. */
bool pk_next_positions(pk_batch *batch, const pk_sparse *a);
bool pk_next_batch(pk_batch *batch, const pk_sparse *a);

/** Whether all lines and positions are inside the matrix; padding is not. */
bool pk_batch_is_valid(const pk_sparse *a, const pk_batch *batch);

pk_fault pk_check_batch(const pk_sparse *a, const pk_batch *batch);

/** As memcpy, without a call for the usual sizes. */
PK_INLINE void pk_copy_value(void *to, const void *from, size_t bytes)
{
    if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 16)
        memcpy(to, from, 16);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, bytes);
}

PK_INLINE char *pk_value_address(const pk_sparse *a, int64_t entry)
{
    return (char *)a->values + entry * a->value_bytes;
}

#endif
