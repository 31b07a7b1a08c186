#include "netlib/adapter.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 4, OPERAND_BYTES = 1 << 23, NAME_LENGTH = 6, SKIPPED = 77 };

void xerbla_(const char *name, const int *position, size_t name_length) __attribute__((weak)); /* the tester's */

static pk_context *ctx;
static fortran_routine *called, *current;
static struct {
    void *copy;
    size_t bytes;
} operands[MOST_OPERANDS];
static int copied;

static void give_up(int status, const char *reason)
{
    fprintf(stderr, "the adapter stops: %s\n", reason);
    _Exit(status);
}

static void require(pk_status status)
{
    if (status != PK_SUCCESS)
        give_up(EXIT_FAILURE, pk_context_error(ctx));
}

__attribute__((destructor)) static void list_calls(void)
{
    for (const fortran_routine *routine = called; routine; routine = routine->next)
        printf("%s: %ld calls\n", routine->name, routine->calls);
}

int constant_of(const char *letter, const char *letters, int first)
{
    const char *const found = strchr(letters, toupper(*letter));
    return found ? first + (int)(found - letters) : 0;
}

pk_context *begin_call(fortran_routine *routine)
{
    if (current)
        give_up(SKIPPED, "this CBLAS calls the Fortran names itself");
    if (!ctx) {
        require(pk_context_create(&ctx, PK_BACKEND_AUTO, 0));
        for (int i = 0; i < MOST_OPERANDS; i++)
            require(pk_malloc(ctx, &operands[i].copy, OPERAND_BYTES));
    }
    if (routine->calls++ == 0) {
        routine->next = called;
        called = routine;
    }
    current = routine;
    copied = 0;
    return ctx;
}

void *copy_in(const void *matrix, int rows, int cols, int ld, size_t element_bytes)
{
    const size_t bytes = rows > 0 && cols > 0 && ld >= rows ? ((size_t)(cols - 1) * ld + rows) * element_bytes : 0;
    if (bytes > OPERAND_BYTES)
        give_up(EXIT_FAILURE, "a matrix is too large");
    require(pk_upload(ctx, operands[copied].copy, matrix, bytes));
    operands[copied].bytes = bytes;
    return operands[copied++].copy;
}

/* Of the argument that a message such as "pk_dgemm: lda = 3, ..." or "lwork" names, from 1. */
static int position_named(const char *message)
{
    char name[16];
    char declared[sizeof name + 2];
    if (sscanf(strchr(message, ':') ? strchr(message, ':') + 1 : message, "%15s", name) != 1)
        give_up(EXIT_FAILURE, message);
    snprintf(declared, sizeof declared, "*%s,", name);
    const char *const found = strstr(current->parameters, declared); /* the last one has no comma */
    int position = 1;
    for (const char *c = current->parameters; *c && c != found; c++)
        position += *c == ',';
    declared[strlen(declared) - 1] = '\0';
    if (!found && strcmp(strrchr(current->parameters, '*'), declared) != 0)
        give_up(EXIT_FAILURE, message);
    return position;
}

static void report(int position)
{
    char name[NAME_LENGTH + 1];
    snprintf(name, sizeof name, "%-*s", NAME_LENGTH, current->name);
    for (char *c = name; *c; c++)
        *c = (char)toupper(*c);
    xerbla_(name, &position, NAME_LENGTH);
}

int end_lapack_call(pk_status status, const char *refused, int info, void *const *results)
{
    const bool is_bad = refused || status == PK_INVALID_SIZE || status == PK_INVALID_VALUE;
    if (is_bad) {
        info = -position_named(refused ? refused : pk_context_error(ctx));
        report(-info);
    } else if (status != PK_SINGULAR && status != PK_NOT_POSITIVE_DEFINITE) {
        require(status);
    }
    for (int i = 0; i < copied && !is_bad; i++)
        if (results[i])
            require(pk_download(ctx, results[i], operands[i].copy, operands[i].bytes));
    current = NULL;
    return info;
}

void end_call(pk_status status, void *result)
{
    void *results[MOST_OPERANDS] = {0};
    results[copied - 1] = result;
    end_lapack_call(status, NULL, 0, results);
}
