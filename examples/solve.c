/* Solves a sparse system, on a GPU if there is one. */
#include <polykern.h>

#include <stdio.h>

int main(void)
{
    pk_context *ctx;
    pk_dcsr a = {0};
    double x[] = {0, 0, 4}; /* first b, and at last the solution */
    double *there = NULL;
    const pk_solver_options options = {.tolerance = 1e-12}; /* the method and the preconditioner follow from A */
    pk_solver_report report;
    if (pk_context_create(&ctx, PK_BACKEND_AUTO, 0) || pk_csr_read(ctx, "example.mtx", &a) ||
        pk_malloc(ctx, (void **)&there, 2 * sizeof x) || pk_upload(ctx, there, x, sizeof x) ||
        pk_csr_solve(ctx, &a, there, there + 3, &options, &report) || pk_download(ctx, x, there + 3, sizeof x)) {
        puts(pk_context_error(ctx)); /* such as "pk_dcsr_solve: CG stagnated after 212 steps; ..." */
        return 1;
    }
    printf("%g %g %g\n", x[0], x[1], x[2]);
    return pk_csr_free(ctx, &a) || pk_free(ctx, there) || pk_context_destroy(ctx);
}
