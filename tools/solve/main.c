/* pk-solve: one command for a user's sparse system. */
#include "solve/command.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

pk_file_header peek_at(pk_context *ctx, const char *path)
{
    struct stat status;
    pk_file_header header = {.cols = 1};
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        pk_read_file_header(ctx, path, &header); /* reading the whole file will report a failure */
    return header;
}

/* It takes the matrix and a copy to factor, which together may have half of the memory. */
bool lu_may_fit(const pk_context *ctx, int64_t n, size_t element_bytes)
{
    pk_backend backend = PK_BACKEND_CPU;
    pk_context_get_backend(ctx, &backend);
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return 2 * (double)n * (double)n * (double)element_bytes <= (backend == PK_BACKEND_CPU ? memory / 2 : 0x1p38);
}

int64_t steps_worth_lu(int64_t n, int64_t nnz)
{
    const double order = (double)n;
    return 1000 + (int64_t)fmin(10 * order, order * order * order / 100 / (2 * (double)nnz + 100 * order + 1));
}

static const solver_of_type *find_solver(const char *prefix)
{
    for (const solver_of_type *each = solvers; each->prefix; each++)
        if (strcmp(each->prefix, prefix) == 0)
            return each;
    fprintf(stderr, "pk-solve: there is no solver in type %s; --type may be", prefix);
    for (const solver_of_type *each = solvers; each->prefix; each++)
        fprintf(stderr, " %s", each->prefix);
    fputs("\n", stderr);
    return NULL;
}

int main(int argc, char **argv)
{
    command c = parse_command(argc, argv);
    pk_context *ctx = NULL;
    if (pk_context_create(&ctx, c.backend, 0) != PK_SUCCESS)
        return !complain(cause_of_failure(NULL));
    if (!c.type)
        c.type = peek_at(ctx, c.matrix).is_complex || peek_at(ctx, c.right_hand_sides).is_complex ? "z" : "d";
    const solver_of_type *const solver = find_solver(c.type);
    const int status = !solver ? 2 : !solver->solve(ctx, &c);
    return pk_context_destroy(ctx) == PK_SUCCESS ? status : !complain(cause_of_failure(NULL));
}
