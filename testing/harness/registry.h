/* The types, routines and runtime tests of this build. The files under routines/ and runtime/ fill this in. */
#ifndef PK_TESTING_REGISTRY_H
#define PK_TESTING_REGISTRY_H

#include "harness/options.h"

#include <polykern/base.h>

#include <stdalign.h>

typedef struct test_case test_case;

/** A pk_?csr of any type. */
typedef struct {
    int64_t rows, cols, nnz;
    pk_index_width index;
    int base;
    unsigned flags;
    void *row_ptr, *col_ind, *values;
} any_csr;

/** Room for an element or a scalar of any type. */
typedef struct {
    alignas(64) char bytes[256];
} scalar_bytes;

/** A scalar of any type, both as a number and as the bytes that a routine takes. */
typedef struct {
    alignas(64) char bytes[sizeof(scalar_bytes)];
    pk_wide value;
} any_scalar;

typedef void own_operation(void *result, const void *a, const void *b); /* one with a single operand ignores b */

/** Those of the type's file, on scalars. */
typedef struct {
    void (*zero)(void *result), (*one)(void *result);
    own_operation *add, *mul, *conj, *real_part, *widen, *narrow;
    own_operation *neg, *div; /* NULL if it lacks them */
    bool (*equal)(const void *a, const void *b);
    void (*of_integers)(void *result, double re, double im);
    void (*from_wide)(void *element, pk_wide value);
    pk_wide (*to_wide)(const void *scalar);
} own_operations;

/** The integers on which a type's sums of products come out the same in any order. */
typedef struct {
    int64_t largest;
    bool is_signed;
    double tolerance; /* if there are none, the relative error that is let pass */
} exact_data;

typedef struct element_type {
    const char *prefix;
    size_t bytes, alignment;
    bool is_complex, is_builtin, has_gpu, has_from_wide, has_to_wide, has_to_text, can_read, can_write;
    double least, greatest, own_epsilon; /* as its file says */
    char blas_letter;                    /* in the GPU vendors' names; 0 for none */
    const struct element_type *scalars;  /* for arrays of them: the type itself, unless it is narrow */
    bool holds_scalars;
    const own_operations *operations;

    /* reference/examine.h finds out the rest. */
    const char *untestable; /* why this build cannot judge it, or NULL */
    bool lacks_reference;   /* the only reason is that MPFR is missing, so pk-bench can still time it */
    bool has_padding, counts[sizeof(scalar_bytes)]; /* which bytes are part of a value */

    bool is_floating; /* it is judged by error bounds; else as reference/algebra.h says */
    bool has_infinity, has_nan;
    bool is_expansion;              /* a value is a sum of terms that may lie far apart */
    double epsilon, scalar_epsilon; /* of its elements, and of its arithmetic */
    /* A type without a conversion to numbers is tested on its first two parts, as re + im u, with u u = unit_square. */
    int unit_square;

    exact_data data;
    bool is_field;
    const char *broken_law; /* by larger integers than `data` has, but below 2^20; or NULL */

    pk_wide (*get)(const void *elements, int64_t i);
    void (*set)(void *elements, int64_t i, pk_wide value);
    any_scalar (*scalar)(pk_wide value, bool is_real); /* with is_real, it drops the imaginary part */
    pk_status (*read)(pk_context *ctx, const char *path, any_csr *out);
    pk_status (*write)(pk_context *ctx, const char *path, const any_csr *a);
    pk_status (*free)(pk_context *ctx, any_csr *a);
} element_type;

/** A set of cases for pk-test: every combination of these options, each with this many seeds. */
typedef struct {
    const char *options;
    int seeds;
    bool gpu_only; /* the cases reach paths that only a GPU has, and would take too long on a CPU */
} sweep;

/** The test of one routine in one type. The generated registry looks for it under the name pk_zROUTINE_tester. */
typedef struct {
    const sweep *sweeps;             /* ends with a zero. Only the first is used if the command line gives sizes. */
    const char *workload;            /* pk-bench's default options */
    const char *gpu_workload;        /* NULL if they are the same on a GPU */
    int variant;                     /* tells apart the routines that share these functions */
    size_t state_bytes;              /* of t->state, which starts as zeros */
    int gpu_workspace_mib;           /* the manual's bound on a GPU, if it is not the usual 16 MiB */
    void (*prepare)(test_case *t);   /* resolves the options, and fills the arrays on the host */
    pk_status (*run)(test_case *t);  /* makes the call */
    void (*check)(test_case *t);     /* compares the results with the reference */
    void (*add_peers)(test_case *t); /* may be NULL */
    void (*clean_up)(test_case *t);  /* may be NULL */
    bool is_batched;
    enum { ANY_TYPE, FIELDS, FLOATING_POINT } domain; /* the types that it can be judged in */
    bool is_unsupported;                              /* the type lacks an operation that the routine needs */
    bool waits;                                       /* the routine returns a value to the host */
    bool iterates;                                    /* it takes many times as long as a factorisation */
    bool takes_no_matrix;                             /* it is not run on the files in $PK_TEST_MATRICES */
} routine_tester;

typedef struct {
    const char *name;
    const routine_tester *tester; /* NULL if another routine's test covers it */
    void (*test_arguments)(test_case *t);
    bool is_alias; /* as herk is for syrk in a real type */
} routine_entry;

typedef struct {
    const element_type *type;
    const routine_entry *routines; /* ends with a zero */
} type_entry;

/** A test that `pk-test runtime` runs on every back end. */
typedef struct runtime_test {
    const char *name;
    void (*run)(test_case *t);
    bool (*applies)(const element_type *type); /* NULL if it applies to every type */
    struct runtime_test *next;
} runtime_test;

extern runtime_test *runtime_tests;
void register_runtime_test(runtime_test *test);

/** Registers a function as a runtime test when the program starts. */
#define RUNTIME_TEST_IF(condition, title, function)                                                                    \
    __attribute__((constructor)) static void register_##function(void)                                                 \
    {                                                                                                                  \
        static runtime_test test = {.name = (title), .run = (function), .applies = (condition)};                       \
        register_runtime_test(&test);                                                                                  \
    }
static inline bool is_floating_type(const element_type *type) { return type->is_floating; }
#define RUNTIME_TEST(title, function) RUNTIME_TEST_IF(NULL, title, function)

/** Real types come before complex ones, and less precise types before more precise ones. The list ends with NULL. */
extern const type_entry *registry[];

/** Another name for a routine, as dot is for dotc. */
typedef struct {
    const char *name, *meaning;
} routine_synonym;

/** Ends with a zero. */
extern const routine_synonym synonyms[];

/** Exits with an error if there is no such routine. */
const routine_entry *find_routine(const element_type *type, const char *name);

/** Whether the command line chooses the routine. An alias runs only if it is named. */
bool routine_is_chosen(const options *o, const routine_entry *routine);

/** Whether a list of names from the command line is empty, or holds this one. */
bool is_chosen(const value_list *names, const char *name);

/** Exits with an error unless every type and routine that is named exists. `also` is one more name for a routine, or
 * NULL. */
void check_names(const options *o, const char *also);

#endif
