/* Reading a text file by lines and words, with errors that name the line.
 *
 * The file comes a window of whole lines at a time. A copy of a pk_text with part of the window can go to another
 * thread, with a context of its own for the message. */
#ifndef PK_SRC_IO_TEXT_H
#define PK_SRC_IO_TEXT_H

#include "io/decimal.h"
#include "runtime/context.h"

typedef struct {
    pk_context *ctx;
    const char *path;
    int64_t line_number;
    const char *at, *end; /* what is left of the window, which ends with a newline */
} pk_text;

typedef struct {
    void *gzip; /* zlib's gzFile, which reads plain files too */
    char *buffer;
    size_t filled, used; /* of the buffer; by the window */
    bool has_ended;
    bool lacks_memory;   /* that is why reading stopped */
    char line_end;       /* '\n' or '\r', by the first line; 0 before that is read */
    const char *problem; /* to report after the text that came before it */
} pk_text_source;

/** A file in gzip's format is unpacked, whatever its name. After a failure too, pk_text_close ends it. */
pk_status pk_text_open(pk_text *text, pk_text_source *source, pk_context *ctx, const char *path);
void pk_text_close(pk_text_source *source);

/** Replaces a window that is used up. It stays empty at the end of the file. */
pk_status pk_text_refill(pk_text *text, pk_text_source *source);

/** Sets the message to "path:line: cause", and returns PK_FILE_ERROR. */
__attribute__((cold, format(printf, 2, 3))) pk_status pk_text_fail(const pk_text *text, const char *format, ...);

static inline bool pk_is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n'); }
static inline bool pk_ends_word(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static inline void pk_text_skip_blanks(pk_text *text)
{
    while (pk_is_blank(*text->at))
        text->at++;
}

/** From the start of a line, moves to the first word of the next that has one; false if the window has none. Lines that
 *  start with `comment` are passed over; '\n' means that there are no such lines. */
static inline bool pk_text_next_line(pk_text *text, char comment)
{
    for (; text->at < text->end; text->at = (const char *)memchr(text->at, '\n', text->end - text->at) + 1) {
        text->line_number++;
        pk_text_skip_blanks(text);
        if (*text->at != '\n' && *text->at != comment)
            return true;
    }
    return false;
}

/** Copies as much of the line's next word as fits; "" if it has no more. Returns whether all of it did. */
bool pk_text_word(pk_text *text, char *word, size_t size);

/** Moves past a word, which must be there, and be shorter than PK_NUMBER_BYTES. */
pk_status pk_text_pass_word(pk_text *text, const char *what);

/* Each of the next three does the usual case itself, and leaves the rest to one of these. */
pk_status pk_text_any_integer(pk_text *text, const char *what, int64_t *value);
pk_status pk_text_any_number(pk_text *text, const char *what, int bits, pk_wide_real *value);
pk_status pk_text_refuse_rest(pk_text *text);

static inline pk_status pk_text_integer(pk_text *text, const char *what, int64_t *value)
{
    pk_text_skip_blanks(text);
    const char *end = text->at;
    uint64_t number = 0;
    for (; *end >= '0' && *end <= '9'; end++)
        number = number * 10 + (*end - '0');
    if (end == text->at || end - text->at > 18 || !pk_ends_word(*end))
        return pk_text_any_integer(text, what, value);
    *value = (int64_t)number;
    text->at = end;
    return PK_SUCCESS;
}

/** A number as decimal.h reads it. */
static inline pk_status pk_text_number(pk_text *text, const char *what, int bits, pk_wide_real *value)
{
    pk_text_skip_blanks(text);
    const char *const end = pk_scan_decimal(text->at, bits, value);
    if (!end || !pk_ends_word(*end))
        return pk_text_any_number(text, what, bits, value);
    text->at = end;
    return PK_SUCCESS;
}

/** Moves to the start of the next line, and fails if this one holds more. */
static inline pk_status pk_text_end_line(pk_text *text)
{
    pk_text_skip_blanks(text);
    if (*text->at != '\n')
        return pk_text_refuse_rest(text);
    text->at++;
    return PK_SUCCESS;
}

#endif
