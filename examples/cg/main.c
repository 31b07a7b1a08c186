/* Solves A x = b, for a positive definite A from a file and b = A (1, ..., 1). */
#include "cg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const cg_solver *cg_solvers;

static int usage(void)
{
    fputs("usage: cg [--type d] [--backend auto|cpu|cuda|hip] [--tolerance 1e-12] [--steps 10000] FILE.mtx\ntypes:",
          stderr);
    for (const cg_solver *solver = cg_solvers; solver; solver = solver->next)
        fprintf(stderr, " %s", solver->type);
    fputs("\n", stderr);
    return 2;
}

/* -1 unless the text is a positive number of at most a billion. */
static double positive(const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    return *end == 0 && number > 0 && number <= 1e9 ? number : -1;
}

int main(int argc, char **argv)
{
    static const char *const backends[] = {"auto", "cpu", "cuda", "hip"}; /* in the order of pk_backend */
    const char *type = "d";
    const char *backend_name = "auto";
    cg_settings settings = {.most_steps = 10000};
    for (int i = 1; i < argc; i++) {
        const char *const option = i + 1 < argc ? argv[i] : "";
        if (strcmp(option, "--type") == 0)
            type = argv[++i];
        else if (strcmp(option, "--backend") == 0)
            backend_name = argv[++i];
        else if (strcmp(option, "--tolerance") == 0)
            settings.tolerance = positive(argv[++i]);
        else if (strcmp(option, "--steps") == 0)
            settings.most_steps = (int)positive(argv[++i]);
        else if (argv[i][0] != '-' && !settings.path)
            settings.path = argv[i];
        else
            return usage();
    }

    const cg_solver *solver = cg_solvers;
    while (solver && strcmp(solver->type, type) != 0)
        solver = solver->next;
    int backend = PK_BACKEND_HIP;
    while (backend >= 0 && strcmp(backends[backend], backend_name) != 0)
        backend--;
    if (!solver || backend < 0 || !settings.path || settings.tolerance < 0 || settings.most_steps < 1)
        return usage();

    pk_context *ctx = NULL;
    if (pk_context_create(&ctx, (pk_backend)backend, 0) != PK_SUCCESS) {
        fprintf(stderr, "cg: %s\n", pk_context_error(NULL));
        return 2;
    }
    pk_backend chosen = PK_BACKEND_AUTO;
    pk_context_get_backend(ctx, &chosen);
    printf("type %s on %s\n", type, backends[chosen]);
    const int status = solver->solve(ctx, settings);
    pk_context_destroy(ctx);
    return status;
}
