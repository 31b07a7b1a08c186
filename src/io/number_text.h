/* One number to and from the text that a program reads or prints. */
#ifndef PK_SRC_IO_NUMBER_TEXT_H
#define PK_SRC_IO_NUMBER_TEXT_H

#include "runtime/context.h"

#include <polykern/wide.h>

/** `bits` is the precision of the type. */
pk_status pk_parse_number(pk_context *ctx, const char *text, bool is_complex, int bits, pk_wide *value);
pk_status pk_format_number(pk_context *ctx, pk_wide value, bool is_complex, int bits, int64_t digits, char *text,
                           int64_t size);

#endif
