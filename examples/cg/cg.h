/* Conjugate gradients: what main.c and the solver in each type share. */
#ifndef CG_H
#define CG_H

#include <polykern/context.h>

typedef struct {
    const char *path;
    double tolerance; /* for |b - A x| / |b|; 0 for one that suits the type */
    int most_steps;
} cg_settings;

typedef struct cg_solver {
    const char *type;
    int (*solve)(pk_context *ctx, cg_settings settings); /* returns the exit status */
    const struct cg_solver *next;
} cg_solver;

/** Each type puts its solver on this list before main starts. */
extern const cg_solver *cg_solvers;

#endif
