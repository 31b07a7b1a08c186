/* What pk-solve says as it goes. */
#include "solve/command.h"

#include <inttypes.h>
#include <string.h>

static void show_choice(FILE *log, const pk_solver_report *report)
{
    static const char *const methods[] = {[PK_CG] = "CG", [PK_BICGSTAB] = "BiCGStab", [PK_GMRES] = "GMRES"};
    static const char *const preconditioners[] = {[PK_NO_PRECONDITIONER] = "no preconditioner",
                                                  [PK_JACOBI] = "Jacobi",
                                                  [PK_BLOCK_JACOBI] = "block Jacobi",
                                                  [PK_IC0] = "IC(0)",
                                                  [PK_ILU0] = "ILU(0)"};
    fprintf(log, "%s with %s, in %s%s\n", methods[report->method], preconditioners[report->preconditioner],
            report->iteration_type, report->matched ? ", after matching large entries to the diagonal" : "");
    if (report->shift > 0)
        fprintf(log, "The pivot failed in row %" PRId64 " (from 0), so the diagonal was raised by %.2g%%\n",
                report->shifted_row, 100 * report->shift);
    else if (report->shifted_row >= 0)
        fprintf(log, "The pivot failed in row %" PRId64 " (from 0), and the diagonal's entry took its place\n",
                report->shifted_row);
    fprintf(log, "%10s  %s\n", "step", "residual");
}

/* A line for each factor of ten, and else whenever the steps have doubled. */
int show_progress(const pk_solver_report *so_far, void *shown)
{
    enum { QUIET_STEPS = 50 };
    display *const d = shown;
    const bool is_new = so_far->method != d->last.method || so_far->preconditioner != d->last.preconditioner ||
                        strcmp(so_far->iteration_type, d->last.iteration_type) != 0;
    if (is_new)
        show_choice(d->log, so_far);
    if (is_new || so_far->residual <= d->last.residual / 10 || so_far->steps >= 2 * d->last.steps + QUIET_STEPS) {
        fprintf(d->log, "%10" PRId64 "  %.1e\n", so_far->steps, so_far->residual);
        fflush(d->log);
        d->last = *so_far;
    }
    return 0;
}

/* The routine's name means nothing to a user of the command. */
const char *cause_of_failure(const pk_context *ctx)
{
    const char *const message = pk_context_error(ctx);
    const char *const colon = strstr(message, ": ");
    return colon ? colon + 2 : message;
}

bool complain(const char *cause)
{
    fflush(stdout);
    fprintf(stderr, "pk-solve: %s\n", cause);
    return false;
}
