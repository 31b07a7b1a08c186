/* What a kernel found wrong with a sparse matrix or a batch, as one number; for the host and the device. Threads keep
 * the least fault, so the one reported does not depend on their timing: the first kind below, in the first place that
 * has it. */
#ifndef PK_SRC_RUNTIME_FAULT_H
#define PK_SRC_RUNTIME_FAULT_H

#include "runtime/integers.h"

#include <polykern/base.h>

typedef unsigned long long pk_fault;

typedef enum {
    PK_FAULT_OFFSETS,
    PK_FAULT_INDEX,
    PK_FAULT_COORDINATE, /* its place is an entry, as is the next one's; the other sparse ones' is a line */
    PK_FAULT_ORDER,      /* in a matrix that is marked canonical */
    PK_FAULT_TOO_LONG,
    PK_FAULT_MISCOUNTED,
    PK_FAULT_PATTERN, /* an output lacks an entry */
    PK_FAULT_SIZES,   /* these two are at a matrix of a batch */
    PK_FAULT_PIVOT
} pk_fault_kind;

#define PK_NO_FAULT (~0ULL)
enum { PK_FAULT_KIND_SHIFT = 60 };

PK_INLINE pk_fault pk_batch_fault(pk_fault_kind kind, int64_t item)
{
    return (pk_fault)kind << PK_FAULT_KIND_SHIFT | (pk_fault)item << 1;
}

PK_INLINE pk_fault pk_least_fault(pk_fault a, pk_fault b) { return a < b ? a : b; }

PK_BEGIN_C

/** The status of a fault, with its message set; PK_SUCCESS for PK_NO_FAULT. */
pk_status pk_report_fault(pk_context *ctx, pk_fault fault);

PK_END_C

#endif
