/* Calls of Fortran routines that are found at run time. */
#ifndef PK_TESTING_FORTRAN_H
#define PK_TESTING_FORTRAN_H

/* Fortran takes every argument by its address, so one signature serves all routines and types. */
typedef void any_routine(const void *, const void *, const void *, const void *, const void *, const void *,
                         const void *, const void *, const void *, const void *, const void *, const void *,
                         const void *, const void *, const void *, const void *, const void *, const void *,
                         const void *, const void *, const void *);

#define INT(x) (&(int){(int)(x)})
#define TRANS(x) (&"NTC"[(x)-PK_NO_TRANS])
#define SIDE(x) ((x) == PK_LEFT ? "L" : "R")
#define UPLO(x) ((x) == PK_UPPER ? "U" : (x) == PK_LOWER ? "L" : "A")
#define JOB(x, thin) ((x) == PK_NO_VECTORS ? "N" : (x) == PK_ALL_VECTORS ? "A" : (thin))
#define DIAG(x) ((x) == PK_UNIT ? "U" : "N")

/* The address and the leading dimension of an operand, inside a fortran_call. */
#define FORTRAN_MATRIX(x) matrix_address(&c->x, index), INT(c->x.ld)

/* The zeros stand where the lengths of the strings go, which no BLAS reads. */
#define CALL_FORTRAN(...) CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define CALL_PADDED(function, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, ...)                      \
    ((any_routine *)(function))(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)

#endif
