#include "netlib/adapter.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 3, OPERAND_BYTES = 1 << 20, NAME_LENGTH = 6, SKIPPED = 77 };

void xerbla_(const char *name, const int *position, size_t name_length) __attribute__((weak)); /* the tester's */

static pk_context *ctx;
static fortran_routine *called, *current;
static void *copies[MOST_OPERANDS];
static int copied;
static size_t latest_bytes;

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
            require(pk_malloc(ctx, &copies[i], OPERAND_BYTES));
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
    latest_bytes = rows > 0 && cols > 0 && ld >= rows ? ((size_t)(cols - 1) * ld + rows) * element_bytes : 0;
    if (latest_bytes > OPERAND_BYTES)
        give_up(EXIT_FAILURE, "a matrix is too large");
    require(pk_upload(ctx, copies[copied], matrix, latest_bytes));
    return copies[copied++];
}

/* Of the argument that a message such as "pk_dgemm: lda = 3, ..." names, from 1. */
static int position_named(const char *message)
{
    char name[16];
    char declared[sizeof name + 2];
    if (sscanf(message, "%*s %15s", name) != 1)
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

void end_call(pk_status status, void *result)
{
    if (status == PK_INVALID_SIZE || status == PK_INVALID_VALUE) {
        const int position = position_named(pk_context_error(ctx));
        char name[NAME_LENGTH + 1];
        snprintf(name, sizeof name, "%-*s", NAME_LENGTH, current->name);
        for (char *c = name; *c; c++)
            *c = (char)toupper(*c);
        xerbla_(name, &position, NAME_LENGTH);
    } else {
        require(status);
        require(pk_download(ctx, result, copies[copied - 1], latest_bytes));
    }
    current = NULL;
}
