/* The library under the names of the Fortran BLAS and LAPACK, for Netlib's testers to preload. It uses the back end
 * that the environment names, and at exit lists on standard output how often each routine was called. */
#ifndef PK_TESTING_NETLIB_ADAPTER_H
#define PK_TESTING_NETLIB_ADAPTER_H

#include <polykern.h>

typedef struct fortran_routine {
    const char *name;
    const char *parameters; /* as declared, so that an argument's name gives its position */
    long calls;
    struct fortran_routine *next;
} fortran_routine;

/** Starts the definition of a routine, and describes it as NAME_routine. */
#define FORTRAN(prefix, name, ...)                                                                                     \
    static fortran_routine name##_routine = {prefix #name, #__VA_ARGS__, 0, NULL};                                     \
    __attribute__((visibility("default"))) void fortran_##name(__VA_ARGS__) __asm__(prefix #name "_");                 \
    void fortran_##name(__VA_ARGS__)

/** The constant of a letter, among those of constants that are numbered from `first`; any other is a bad one. */
int constant_of(const char *letter, const char *letters, int first);

static inline pk_trans trans_of(const char *letter) { return constant_of(letter, "NTC", PK_NO_TRANS); }
static inline pk_uplo uplo_of(const char *letter) { return constant_of(letter, "UL", PK_UPPER); }
static inline pk_diag diag_of(const char *letter) { return constant_of(letter, "NU", PK_NON_UNIT); }
static inline pk_side side_of(const char *letter) { return constant_of(letter, "LR", PK_LEFT); }

pk_context *begin_call(fortran_routine *routine);

/** A copy in the back end's memory of a rows x cols matrix, with its padding. */
void *copy_in(const void *matrix, int rows, int cols, int ld, size_t element_bytes);

/** Brings back the matrix that was copied last, or reports a bad argument as the BLAS does. */
void end_call(pk_status status, void *result);

/** Likewise for LAPACK, and returns its `info`. Each copy goes back to its place in `results`, unless that is NULL.
 *  `refused` is NULL, or names an argument that LAPACK refuses although Polykern takes it or lacks it. */
int end_lapack_call(pk_status status, const char *refused, int info, void *const *results);

#endif
