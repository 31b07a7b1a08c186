/* Statuses and messages. */
#include "runtime/context.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

pk_status pk_fail(pk_context *ctx, pk_status status, const char *format, ...)
{
    const int used = snprintf(ctx->message, sizeof ctx->message, "%s: ", ctx->routine);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ctx->message + used, sizeof ctx->message - used, format, arguments);
    va_end(arguments);
    return status;
}

pk_status pk_report_fault(pk_context *ctx, pk_fault fault)
{
    if (fault == PK_NO_FAULT)
        return PK_SUCCESS;
    const bool by_columns = fault & 1;
    const char *const noun = by_columns ? "column" : "row";
    const int64_t line = (int64_t)((fault & ((1ULL << PK_FAULT_KIND_SHIFT) - 1)) >> 1);
    switch ((pk_fault_kind)(fault >> PK_FAULT_KIND_SHIFT)) {
    case PK_FAULT_OFFSETS:
        return pk_fail(ctx, PK_INVALID_STRUCTURE,
                       "%s is broken at %s %" PRId64
                       " (from 0): offsets must go from base to nnz + base and never fall; "
                       "are the view's nnz, base and index right?",
                       by_columns ? "col_ptr" : "row_ptr", noun, line);
    case PK_FAULT_INDEX:
        return pk_fail(ctx, PK_INVALID_STRUCTURE, "%s holds an index outside the matrix, in %s %" PRId64 " (from 0)",
                       by_columns ? "row_ind" : "col_ind", noun, line);
    case PK_FAULT_COORDINATE:
        return pk_fail(ctx, PK_INVALID_STRUCTURE, "%s[%" PRId64 "] is an index outside the matrix",
                       by_columns ? "row_ind" : "col_ind", line);
    case PK_FAULT_ORDER:
        return pk_fail(ctx, PK_INVALID_STRUCTURE,
                       "the flags say PK_CANONICAL, but entry %" PRId64 " (from 0) is out of order, or a duplicate",
                       line);
    case PK_FAULT_MISCOUNTED:
        return pk_fail(ctx, PK_INVALID_STRUCTURE,
                       "out->row_ptr does not fit the entries of row %" PRId64 " (from 0); call %s_count first", line,
                       ctx->routine);
    case PK_FAULT_PATTERN:
        return pk_fail(ctx, PK_INVALID_STRUCTURE,
                       "out lacks an entry of the result in row %" PRId64 " (from 0); has a pattern changed?", line);
    case PK_FAULT_SIZES:
        return pk_fail(ctx, PK_INVALID_SIZE,
                       "product %" PRId64
                       " (from 0) has a negative size, or a leading dimension that is too short or too long",
                       line);
    case PK_FAULT_PIVOT:
        return pk_fail(ctx, PK_INVALID_VALUE, "ipiv of matrix %" PRId64 " (from 0) holds a row outside 1 to n", line);
    default:
        return pk_fail(ctx, PK_INVALID_SIZE, "%s %" PRId64 " (from 0) has more entries than out->width", noun, line);
    }
}

const char *pk_status_string(pk_status status)
{
    static const char *const texts[] = {
        [PK_SUCCESS] = "success",
        [PK_INVALID_CONTEXT] = "invalid context",
        [PK_INVALID_POINTER] = "invalid pointer",
        [PK_INVALID_SIZE] = "invalid size",
        [PK_INVALID_VALUE] = "invalid value",
        [PK_INVALID_STRUCTURE] = "invalid structure",
        [PK_UNSUPPORTED] = "unsupported",
        [PK_BACKEND_UNAVAILABLE] = "back end unavailable",
        [PK_OUT_OF_MEMORY] = "out of memory",
        [PK_DEVICE_ERROR] = "device error",
        [PK_FILE_ERROR] = "file error",
        [PK_SINGULAR] = "singular",
        [PK_NOT_POSITIVE_DEFINITE] = "not positive definite",
        [PK_NOT_CONVERGED] = "not converged",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}
