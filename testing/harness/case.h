/* One case of one routine: its options, its guarded arrays, and whether it passed. */
#ifndef PK_TESTING_CASE_H
#define PK_TESTING_CASE_H

#include "harness/call.h"
#include "harness/host.h"
#include "runtime/integers.h"

#include <polykern/context.h>

#include <inttypes.h>

/** An OUTPUT starts as poison, which is NaN in every floating type. An UPDATE is read and written. */
typedef enum { INPUT, OUTPUT, UPDATE } array_role;

struct array {
    const char *name;
    array_role role;
    const element_type *type; /* of its elements, if it has any */
    unsigned char poison;
    size_t lead, bytes, total; /* the guard band before the data; the data; all with both bands */
    int64_t copies;            /* of the data, one after another, in the back end's memory */
    char *before, *after;      /* the data on the host, before and after the call; for an OUTPUT they are one */
    char *block;               /* in the back end's memory, from the first band */
    void *data;                /* what the routine gets; NULL if empty */
};

typedef enum { PEER, ASIDE, CEILING } competitor_role;

/** Something that pk-bench times beside the routine. The ratio is to the fastest PEER, and an ASIDE is only shown. */
typedef struct {
    const char *name;
    competitor_role role;
    double work;               /* its flops or bytes, if it is the ceiling */
    bool (*run)(test_case *t); /* returns false if it cannot do the work */
    /* A competitor with a state of its own has these in place of `run`. The state ends with the test case. */
    void *job;
    bool (*run_job)(void *job);
    double (*time_job)(void *job, int calls); /* in place of run_job, if it times itself */
    void (*end_job)(void *job);
    double share;    /* of the work that a run does, if it is not all */
    bool is_of_twin; /* it works on that test case, and ends with it */
} competitor;

/** The blocks of emulated products. */
typedef struct {
    int64_t emulated, fallen_back;
} block_counts;

enum { MOST_ARRAYS = 14, MOST_COMPETITORS = 8 };

struct test_case {
    dense_call call;
    pk_context *ctx;
    const element_type *type;
    const routine_tester *tester;
    void *state; /* what the tester needs beyond `call` */
    pk_backend backend;
    bool timing;
    settings given, resolved;
    uint64_t draws; /* the seed from which the options that are not given are drawn */

    array arrays[MOST_ARRAYS];
    int array_count;
    bool next_holds_scalars; /* the next array holds scalars rather than elements */
    int64_t next_copies;     /* of the next array that is added; 0 means 1 */

    const char *message; /* the call's error message, if it is not in the context */
    pk_status expected;  /* from the call or the next wait */
    bool unspecified;    /* only the guard bands and the padding can be checked */
    enum { BY_NOTHING, BY_THREADS, BY_CHANCE } bits_vary;

    pk_emulation usual_emulation; /* these two are the context's own, which it gets back at the end */
    size_t usual_limit;
    block_counts blocks; /* of the first call */

    double workspace_allowance; /* what the manual adds to the routine's bound for these operands */
    double flops, bytes;        /* the work of one call; only one of the two is set */
    competitor competitors[MOST_COMPETITORS];
    int competitor_count;
    int calls_per_restore; /* how many calls an UPDATE stays in range for; 0 for any number */
    int calls_made;        /* since it was restored */
    test_case *twin;       /* the same work by columns, for peers that lack this layout; or NULL */
    char note[256];        /* for pk-bench to print */

    double error; /* the largest ratio of an error to its bound */
    const char *skipped;
    char failure[1024];
};

/** Starts a test case, which case_end must end. The context gets the case's threads. */
test_case case_begin(pk_context *ctx, const element_type *type, const routine_tester *tester, const settings *s,
                     bool timing);
void case_end(test_case *t);

/** Creates a context while an environment variable has this value. No other thread may be running. */
pk_status create_with(const char *variable, const char *value, pk_backend backend, pk_context **ctx);

/** Prepares the case, runs it and checks it. */
void case_run(test_case *t);

/* The steps of case_run. case_collect waits, downloads, checks the guard bands, and returns a hash of the outputs. */
void case_prepare(test_case *t); /* and uploads the arrays */
void case_upload(test_case *t);
void case_restore(test_case *t); /* uploads the outputs again */
uint64_t case_collect(test_case *t, pk_status returned);

/** The manual's bound on a routine's workspace in bytes, without what it adds for large operands. */
double workspace_bound(const routine_tester *tester, pk_backend backend, int threads);

block_counts count_blocks(test_case *t);
block_counts blocks_since(test_case *t, block_counts before);

static inline int threads_of(const test_case *t)
{
    int threads = 1;
    pk_context_get_threads(t->ctx, &threads);
    return threads;
}

static inline bool is_batch(const test_case *t) { return t->tester && t->tester->is_batched; }

/** Records the first failure. */
__attribute__((format(printf, 2, 3))) void case_fail(test_case *t, const char *format, ...);
static inline bool case_is_alive(const test_case *t) { return !t->failure[0] && !t->skipped; }

/** Skips the test case unless the type has the operations that it needs. */
static inline bool is_possible(test_case *t, bool has_operations)
{
    if (!has_operations)
        t->skipped = "the type lacks an operation";
    return has_operations;
}

#define EXPECT(condition) ((condition) ? (void)0 : case_fail(t, "%s:%d: %s", __FILE__, __LINE__, #condition))
#define EXPECT_STATUS(call, status) expect_status(t, call, status, #call)
#define EXPECT_OK(call) EXPECT_STATUS(call, PK_SUCCESS)
void expect_status(test_case *t, pk_status found, pk_status expected, const char *call);
void expect_message(test_case *t, const pk_context *ctx, const char *part);

/* Resolving an option. Each of these returns the value that was given. If there is none, pk-test draws one from the
 * seed, and pk-bench takes the usual one. */
int64_t resolve(test_case *t, option which, int64_t otherwise);
int64_t resolve_choice(test_case *t, option which);
int64_t resolve_size(test_case *t, option which); /* near --n */
int64_t resolve_ld(test_case *t, option which, int64_t least);
any_scalar resolve_scalar(test_case *t, option which, const char *usual);
int64_t draw_below(const test_case *t, option which, int64_t limit);

/** Resolves --vendor and --layout, which every dense routine has, and returns t->call for the rest. */
dense_call *begin_call(test_case *t);

/** For a routine whose threads each call the BLAS on a part of the problem, so that the bits depend on their number. */
void allow_bits_to_vary_with_threads(test_case *t);

/** Arrays of the test case's element type, and of integers. */
array *add_elements(test_case *t, const char *name, array_role role, int64_t count);
array *add_integers(test_case *t, const char *name, array_role role, int64_t count, size_t bytes_each);

/** An array of anything else that should start as NaN. */
array *add_array_of(test_case *t, const char *name, array_role role, int64_t count, size_t size, size_t alignment);

/** For an INPUT that is added after the case has run, such as a peer's. */
void upload_array(test_case *t, array *x);

/** Fails unless the back end's memory holds these bytes. */
void expect_on_device(test_case *t, const void *memory, const void *expected, size_t bytes);

/** Likewise for elements, whose values count, but not their padding. */
void expect_elements(test_case *t, const void *memory, const void *expected, int64_t count);

/** The index-th random element of an array, in the square from -1 - i to 1 + i, times `scale`. */
pk_wide random_element(const test_case *t, const array *x, int64_t index, double scale);

bool is_poison(const array *x, const char *bytes, size_t count);

void add_competitor(test_case *t, competitor other);

static inline bool run_competitor(test_case *t, const competitor *x)
{
    return x->run ? x->run(t) : x->run_job && x->run_job(x->job);
}

/** The address of one matrix of a batch in the back end's memory. */
static inline void *matrix_address(const dense *x, int64_t index)
{
    return x->storage->data ? (char *)x->storage->data + index * x->stride * (int64_t)x->storage->type->bytes : NULL;
}

static inline void *values_address(const dense_call *c, int64_t index)
{
    return (char *)c->values->data + index * c->stride_values * (int64_t)c->value_bytes;
}

#endif
