#include "io/text.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#if __LDBL_MANT_DIG__ == 113
#define parse_float128 strtold
#elif defined(PK_HAVE_FLOAT128)
/* glibc's headers declare it for GCC alone. */
pk_float128 parse_float128(const char *text, char **end) __asm__("strtof128");
#endif

static const char SPACE[] = " \t\r\n\v\f";

pk_status pk_text_fail(const pk_text *text, const char *format, ...)
{
    char cause[PK_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    /* A long path gives up its start, so that the cause still fits. */
    const int64_t excess = (int64_t)strlen(text->path) - PK_MESSAGE_BYTES / 2;
    pk_fail(text->ctx, PK_FILE_ERROR, "%s%s:%" PRId64 ": %s", excess > 0 ? "..." : "", text->path + pk_max(excess, 0),
            pk_max(text->line_number, 1), cause);
    return PK_FILE_ERROR;
}

static pk_status system_failure(const pk_text *text, const char *doing)
{
    const pk_status status = errno == ENOMEM ? PK_OUT_OF_MEMORY : PK_FILE_ERROR;
    pk_fail(text->ctx, status, "cannot %s %.512s: %s", doing, text->path, strerror(errno));
    return status;
}

pk_status pk_text_open(pk_text *text, pk_context *ctx, const char *path)
{
    *text = (pk_text){.ctx = ctx, .path = path, .stream = fopen(path, "re")};
    return text->stream ? PK_SUCCESS : system_failure(text, "open");
}

void pk_text_close(pk_text *text)
{
    if (text->stream)
        fclose(text->stream);
    free(text->line);
}

pk_status pk_text_next_line(pk_text *text)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    do {
        const ssize_t length = getline(&text->line, &text->capacity, text->stream);
        if (length < 0) {
            text->rest = NULL;
            return feof(text->stream) ? PK_SUCCESS : system_failure(text, "read");
        }
        text->line_number++;
        if (memchr(text->line, 0, length))
            return pk_text_fail(text, "this is not plain text; unpack the file, or save it as UTF-8");
        text->rest = text->line;
        if (text->line_number == 1 && strncmp(text->line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            text->rest += strlen(BYTE_ORDER_MARK);
        text->rest += strspn(text->rest, SPACE);
    } while (!*text->rest);
    return PK_SUCCESS;
}

char *pk_text_word(pk_text *text)
{
    char *const word = text->rest + strspn(text->rest, SPACE);
    text->rest = word + strcspn(word, SPACE);
    if (*text->rest)
        *text->rest++ = 0;
    return word;
}

pk_status pk_text_end_line(pk_text *text)
{
    const char *const word = pk_text_word(text);
    return *word ? pk_text_fail(text, "unexpected '%.40s' at the end of the line", word) : PK_SUCCESS;
}

static pk_status malformed(const pk_text *text, const char *what, const char *word, const char *kind)
{
    if (!*word)
        return pk_text_fail(text, "the %s is missing", what);
    return pk_text_fail(text, "the %s '%.40s' is not %s%s", what, word, kind,
                        strchr(word, ',') ? "; use a decimal point, and spaces between numbers" : "");
}

pk_status pk_text_integer(pk_text *text, const char *what, int64_t *value)
{
    const char *const word = pk_text_word(text);
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (end == word || *end)
        return malformed(text, what, word, "an integer");
    return errno == ERANGE ? pk_text_fail(text, "the %s %.40s does not fit 64 bits", what, word) : PK_SUCCESS;
}

/* A narrower type would round `nearest` a second time. That can go wrong only where it looks like a tie, and there it
 * is enough to know on which side the number lies. */
static double residual(const char *word, double nearest, int digits)
{
    uint64_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    if (digits >= DBL_MANT_DIG || !isfinite(nearest) || bits << (64 - DBL_MANT_DIG + digits + 1) != 0)
        return 0;
    const int callers = fegetround();
    fesetround(FE_DOWNWARD);
    const double below = strtod(word, NULL);
    fesetround(FE_UPWARD);
    const double above = strtod(word, NULL);
    fesetround(callers);
    return ((below - nearest) + (above - nearest)) / 4;
}

/* As strtod, with as many of the digits as the type can use. */
static pk_wide_real parse(const char *word, char **end, int digits)
{
#ifdef PK_HAVE_FLOAT128
    if (digits > DBL_MANT_DIG)
        return pk_wide_of_float128(parse_float128(word, end));
#endif
    const double nearest = strtod(word, end);
    return (pk_wide_real){nearest, residual(word, nearest, digits), 0, 0};
}

pk_status pk_text_number(pk_text *text, const char *what, int digits, pk_wide_real *value)
{
    char *const word = pk_text_word(text);
    char *end = NULL;
    errno = 0;
    *value = parse(word, &end, digits);
    if (end != word && (*end == 'D' || *end == 'd')) { /* Fortran's exponent */
        char *const letter = end;
        const char written = *letter;
        *letter = 'e';
        *value = parse(word, &end, digits);
        if (*end)
            *letter = written;
    }
    if (end == word || *end)
        return malformed(text, what, word, "a number");
    if (errno == ERANGE && isinf(value->hi))
        return pk_text_fail(text, "the %s %.40s is too large", what, word);
    return PK_SUCCESS;
}
