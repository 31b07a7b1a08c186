/* Reading a text file by lines and words, with errors that name the line. */
#ifndef PK_SRC_IO_TEXT_H
#define PK_SRC_IO_TEXT_H

#include "context.h"

#include <polykern/wide.h>

#include <stdio.h>

typedef struct {
    pk_context *ctx;
    const char *path;
    FILE *stream;
    int64_t line_number;
    char *line;
    size_t capacity;
    char *rest; /* of the line; NULL at the end of the file */
} pk_text;

pk_status pk_text_open(pk_text *text, pk_context *ctx, const char *path);
void pk_text_close(pk_text *text);

/** Moves to the next line that is not blank. */
pk_status pk_text_next_line(pk_text *text);

/** The line's next word; "" if it has no more. */
char *pk_text_word(pk_text *text);

pk_status pk_text_integer(pk_text *text, const char *what, int64_t *value);

/** A decimal number with a point, in the C locale. Its part beyond a double is worked out only if `digits`, the bits
 *  of the type that it is meant for, call for it. */
pk_status pk_text_number(pk_text *text, const char *what, int digits, pk_wide_real *value);

/** Fails if the line holds more. */
pk_status pk_text_end_line(pk_text *text);

/** Sets the message to "path:line: cause", and returns PK_FILE_ERROR. */
__attribute__((cold, format(printf, 2, 3))) pk_status pk_text_fail(const pk_text *text, const char *format, ...);

#endif
