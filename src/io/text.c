#include "io/text.h"

#include "io/descriptor.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    BUFFER_BYTES = 4 << 20, /* also the longest line */
    SLACK = 16,             /* for a last newline, and for what pk_scan_decimal reads ahead */
};

static const char NOT_TEXT[] = "this is not plain text; unpack the file, or save it as UTF-8";

pk_status pk_text_fail(const pk_text *text, const char *format, ...)
{
    char cause[PK_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (char *c = cause; *c; c++) /* the cause quotes the file, which may hold anything */
        if ((unsigned char)*c < ' ')
            *c = '?';
    /* Text that is copied from a web page has these, and they look like the right characters. */
    const char *const hint = strstr(cause, "\xC2\xA0")       ? "; it holds a non-breaking space, so use a plain one"
                             : strstr(cause, "\xE2\x88\x92") ? "; it holds a typographic minus sign, so use '-'"
                                                             : "";

    /* A long path gives up its start, so that the cause still fits. */
    const int64_t excess = (int64_t)strlen(text->path) - PK_MESSAGE_BYTES / 2;
    pk_fail(text->ctx, PK_FILE_ERROR, "%s%s:%" PRId64 ": %s%s", excess > 0 ? "..." : "", text->path + pk_max(excess, 0),
            pk_max(text->line_number, 1), cause, hint);
    return PK_FILE_ERROR;
}

static pk_status no_memory(pk_context *ctx, const char *path)
{
    return pk_fail(ctx, PK_OUT_OF_MEMORY, "no host memory to read %.512s", path);
}

pk_status pk_text_open(pk_text *text, pk_text_source *source, pk_context *ctx, const char *path)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    enum { TELLING_BYTES = 512 }; /* archives, UTF-16 and most other files have a zero among these */
    *text = (pk_text){.ctx = ctx, .path = path};
    errno = ENOMEM; /* zlib leaves it alone if that is why */
    *source = (pk_text_source){.gzip = gzopen(path, "rbe")};
    if (!source->gzip)
        return pk_file_failure(ctx, "open", path);
    source->buffer = malloc(BUFFER_BYTES + SLACK);
    if (!source->buffer)
        return no_memory(ctx, path);
    pk_prepare_decimals();
    const pk_status status = pk_text_refill(text, source);
    if (memchr(source->buffer, 0, pk_min((int64_t)source->filled, TELLING_BYTES)))
        return pk_text_fail(text, NOT_TEXT);
    PK_TRY(status);
    if (text->at < text->end && strncmp(text->at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text->at += strlen(BYTE_ORDER_MARK);
    return PK_SUCCESS;
}

void pk_text_close(pk_text_source *source)
{
    if (source->gzip)
        gzclose(source->gzip);
    free(source->buffer);
}

/* It stays short only at the end of the file, or with a problem. */
static void fill_buffer(pk_text_source *source)
{
    const int count = gzread(source->gzip, source->buffer + source->filled, (unsigned)(BUFFER_BYTES - source->filled));
    source->filled += pk_max(count, 0);
    source->has_ended = source->filled < BUFFER_BYTES;
    int code = Z_OK;
    gzerror(source->gzip, &code);
    source->lacks_memory = code == Z_MEM_ERROR;
    source->problem = code == Z_OK || !source->has_ended ? NULL
                      : code == Z_ERRNO                  ? strerror(errno)
                      : code == Z_MEM_ERROR              ? strerror(ENOMEM)
                      : code == Z_BUF_ERROR              ? "the gzip data is cut short"
                                                         : "the gzip data is damaged";
}

/* The first line decides. Where that ends in LF or CRLF, any other CR is a blank. */
static void convert_line_ends(pk_text_source *source)
{
    char *const buffer = source->buffer;
    if (!source->line_end) {
        const char *at = buffer + strcspn(buffer, "\r\n");
        const bool has_return = *at == '\r';
        while (pk_is_blank(*at))
            at++;
        source->line_end = has_return && *at != '\n' ? '\r' : '\n';
    }
    for (size_t i = 0; source->line_end == '\r' && i < source->filled; i++)
        buffer[i] = buffer[i] == '\r' ? '\n' : buffer[i];
}

pk_status pk_text_refill(pk_text *text, pk_text_source *source)
{
    char *const buffer = source->buffer;
    source->filled -= source->used;
    memmove(buffer, buffer + source->used, source->filled);
    if (!source->has_ended) {
        fill_buffer(source);
        memset(buffer + source->filled, 0, SLACK);
        convert_line_ends(source);
        if (source->has_ended && !source->problem && source->filled > 0 && buffer[source->filled - 1] != '\n')
            buffer[source->filled++] = '\n';
    }
    const char *const last = memrchr(buffer, '\n', source->filled);
    source->used = last ? last + 1 - buffer : 0;
    text->at = buffer;
    text->end = buffer + source->used;
    if (last || (source->filled == 0 && !source->problem))
        return PK_SUCCESS;
    if (source->lacks_memory)
        return no_memory(text->ctx, text->path);
    text->line_number++;
    return source->problem ? pk_text_fail(text, "cannot read on: %s", source->problem)
                           : pk_text_fail(text, "the line is longer than %d bytes", BUFFER_BYTES);
}

bool pk_text_word(pk_text *text, char *word, size_t size)
{
    pk_text_skip_blanks(text);
    size_t length = 0;
    for (; !pk_ends_word(*text->at); text->at++, length++)
        if (length < size)
            word[length] = *text->at ? *text->at : '?';
    word[pk_min((int64_t)length, (int64_t)size - 1)] = 0;
    return length < size;
}

pk_status pk_text_refuse_rest(pk_text *text)
{
    for (const char *blank = text->at - 1; pk_is_blank(*blank); blank--) /* a word comes before them */
        if (*blank == '\r')
            return pk_text_fail(text, "the line ends in CR alone, but the first ends in LF; use one kind of line end");
    char word[41];
    pk_text_word(text, word, sizeof word);
    return pk_text_fail(text, "unexpected '%s' at the end of the line", word);
}

static pk_status malformed(pk_text text, const char *what, const char *kind)
{
    char word[41];
    pk_text_word(&text, word, sizeof word);
    if (!*word)
        return pk_text_fail(&text, "the %s is missing", what);
    return pk_text_fail(&text, "the %s '%s' is not %s%s", what, word, kind,
                        strchr(word, ',') ? "; use a decimal point, and spaces between numbers" : "");
}

pk_status pk_text_any_integer(pk_text *text, const char *what, int64_t *value)
{
    const pk_text before = *text;
    char word[PK_NUMBER_BYTES];
    const bool whole = pk_text_word(text, word, sizeof word);
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (!whole || end == word || *end)
        return malformed(before, what, "an integer");
    return errno == ERANGE ? pk_text_fail(text, "the %s %.40s does not fit 64 bits", what, word) : PK_SUCCESS;
}

static pk_status take_word(pk_text *text, const char *what, char *word)
{
    if (!pk_text_word(text, word, PK_NUMBER_BYTES))
        return pk_text_fail(text, "the %s is longer than %d characters", what, PK_NUMBER_BYTES - 1);
    return *word ? PK_SUCCESS : pk_text_fail(text, "the %s is missing", what);
}

pk_status pk_text_pass_word(pk_text *text, const char *what)
{
    char word[PK_NUMBER_BYTES];
    const char *const start = text->at;
    PK_TRY(take_word(text, what, word));
    return memchr(start, 0, text->at - start) ? pk_text_fail(text, NOT_TEXT) : PK_SUCCESS;
}

pk_status pk_text_any_number(pk_text *text, const char *what, int bits, pk_wide_real *value)
{
    const pk_text before = *text;
    char word[PK_NUMBER_BYTES + 1];
    bool overflows = false;
    PK_TRY(take_word(text, what, word));
    if (!pk_parse_decimal(word, bits, value, &overflows))
        return malformed(before, what, "a number");
    return overflows ? pk_text_fail(text, "the %s %.40s is too large", what, word) : PK_SUCCESS;
}
