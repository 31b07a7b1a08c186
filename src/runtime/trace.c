#include "runtime/trace.h"

#include "runtime/c_locale.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void pk_trace_runtime(const pk_context *ctx, const char *format, ...)
{
    if (ctx->trace != PK_TRACE_CALLS)
        return;
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s(%s)\n", ctx->routine, text);
}

__attribute__((format(printf, 2, 3))) static void append(pk_trace_line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + line->used, sizeof line->text - line->used, format, arguments);
    va_end(arguments);
    line->used += strlen(line->text + line->used);
}

/* `out->base=` in a call is `--out-base ` in a command, where the input's fields go by their bare names. */
static void append_name(pk_trace_line *line, const char *name)
{
    const char *const view = line->view ? line->view : "";
    if (line->as_command)
        append(line, " --%s%s%s ", view, *view ? "-" : "", name);
    else
        append(line, "%s%s%s%s=", line->has_arguments ? ", " : "", view, *view ? "->" : "", name);
    line->has_arguments = true;
}

void pk_trace_begin(pk_trace_line *line, const pk_context *ctx, const char *routine, const char *prefix)
{
    *line = (pk_trace_line){.as_command = ctx->trace == PK_TRACE_BENCH};
    if (!line->as_command) {
        append(line, "%s(", ctx->routine);
        return;
    }
    append(line, "pk-bench %s --type %s", routine, prefix);
    pk_trace_word(line, "backend", &pk_backend_words, ctx->backend);
    if (ctx->backend == PK_BACKEND_CPU)
        pk_trace_integer(line, "threads", ctx->threads);
    if (ctx->device != 0)
        pk_trace_integer(line, "device", ctx->device);
    if (!ctx->vendor)
        pk_trace_integer(line, "vendor", 0);
    if (!ctx->deterministic)
        pk_trace_integer(line, "deterministic", 0);
    if (ctx->emulation != PK_EMULATE_WIDE_TYPES)
        pk_trace_word(line, "emulate", &pk_emulation_words, ctx->emulation);
}

void pk_trace_integer(pk_trace_line *line, const char *name, int64_t value)
{
    append_name(line, name);
    append(line, "%" PRId64, value);
}

void pk_trace_word(pk_trace_line *line, const char *name, const pk_words *words, int value)
{
    const char *const word = pk_word(words, value);
    append_name(line, name);
    if (word)
        append(line, "%s", word);
    else
        append(line, "%d", value);
}

void pk_trace_scalar(pk_trace_line *line, const char *name, pk_wide value)
{
    const pk_number_settings callers = pk_enter_c_locale();
    append_name(line, name);
    append(line, "%.17g", pk_wide_to_double(value.re));
    if (value.im.hi != 0)
        append(line, "%+.17gi", pk_wide_to_double(value.im));
    pk_leave_c_locale(callers);
}

void pk_trace_pointer(pk_trace_line *line, const char *name, const void *pointer)
{
    if (line->as_command)
        return;
    append_name(line, name);
    append(line, "%p", pointer);
}

void pk_trace_text(pk_trace_line *line, const char *name, const char *text)
{
    if (!text) {
        pk_trace_pointer(line, name, NULL);
        return;
    }
    append_name(line, line->as_command && strcmp(name, "path") == 0 ? "matrix" : name);
    append(line, "'");
    for (; *text; text++)
        append(line, *text == '\'' ? "%c\\''" : "%c", *text); /* quoted for a shell */
    append(line, "'");
}

void pk_trace_bytes(pk_trace_line *line, const char *name, const void *value, size_t size)
{
    if (line->as_command)
        return;
    append_name(line, name);
    for (size_t i = 0; i < size; i++)
        append(line, "%s%02x", i == 0 ? "bytes " : "", ((const unsigned char *)value)[i]);
}

void pk_trace_view(pk_trace_line *line, const char *name, const char *count_name, pk_traced_role role,
                   pk_traced_view view)
{
    const bool is_input = role == PK_TRACED_INPUT;
    if (line->as_command && is_input && line->has_input)
        return;
    line->has_input |= is_input;
    if (line->as_command && role == PK_TRACED_SHAPING) {
        pk_trace_integer(line, "rows", view.rows);
        pk_trace_integer(line, "cols", view.cols);
    }
    line->view = line->as_command && is_input ? NULL : name;
    if (is_input || !line->as_command) {
        pk_trace_integer(line, "rows", view.rows);
        pk_trace_integer(line, "cols", view.cols);
    }
    if (is_input || !line->as_command || strcmp(count_name, "nnz") != 0)
        pk_trace_integer(line, count_name, view.count);
    pk_trace_word(line, "index", &pk_index_width_words, view.index);
    pk_trace_integer(line, "base", view.base);
    if (is_input)
        pk_trace_integer(line, "flags", view.flags);
    line->view = NULL;
}

void pk_trace_end(pk_trace_line *line) { fprintf(stderr, "%s%s\n", line->text, line->as_command ? "" : ")"); }
