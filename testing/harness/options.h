/* The command line of pk-test and pk-bench. Every argument of a routine is an option of the same name, every option
 * takes a list, and a case is one value from each list. */
#ifndef PK_TESTING_OPTIONS_H
#define PK_TESTING_OPTIONS_H

#include "routines/argument_options.h"

#include <polykern/wide.h>

/* Every option, as X(CONSTANT, name, words, usual word). Those that shape a case's data come first. */
#define SHAPING_OPTIONS(X)                                                                                             \
    X(BACKEND, "backend", &backends, PK_BACKEND_CPU)                                                                   \
    X(VENDOR, "vendor", &pk_switch_words, 1)                                                                           \
    X(DETERMINISTIC, "deterministic", &pk_switch_words, 1)                                                             \
    CHOICE_ARGUMENTS(X)                                                                                                \
    X(INDEX, "index", &pk_index_width_words, PK_INDEX_32)                                                              \
    X(BASE, "base", &pk_switch_words, 0)                                                                               \
    X(FLAGS, "flags", &pk_switch_words, PK_CANONICAL)                                                                  \
    X(OUT_INDEX, "out-index", &pk_index_width_words, PK_INDEX_32)                                                      \
    X(OUT_BASE, "out-base", &pk_switch_words, 0)                                                                       \
    X(DAMAGE, "damage", &damages, INTACT)                                                                              \
    X(DATA, "data", &data_kinds, UNIFORM)                                                                              \
    X(LENGTHS, "lengths", &length_kinds, EVEN)                                                                         \
    X(METHOD, "method", &pk_method_words, PK_DEFAULT_METHOD)                                                           \
    X(PRECONDITIONER, "preconditioner", &pk_preconditioner_words, PK_DEFAULT_PRECONDITIONER)                           \
    X(ORDERING, "ordering", &pk_ordering_words, PK_NATURAL)                                                            \
    X(BLOCK_SIZE, "block-size", NULL, 0)                                                                               \
    X(RESTART, "restart", NULL, 0)                                                                                     \
    X(MAX_STEPS, "max-steps", NULL, 0)                                                                                 \
    INTEGER_ARGUMENTS(X)                                                                                               \
    X(INFO, "info", NULL, 0)                                                                                           \
    X(ROWS, "rows", NULL, 0)                                                                                           \
    X(COLS, "cols", NULL, 0)                                                                                           \
    X(NNZ, "nnz", NULL, 0)                                                                                             \
    X(WIDTH, "width", NULL, 0)                                                                                         \
    X(OUT_WIDTH, "out-width", NULL, 0)                                                                                 \
    X(BAND, "band", NULL, 0)                                                                                           \
    X(PAD, "pad", NULL, 0)                                                                                             \
    X(SHIFT, "shift", NULL, 0)                                                                                         \
    X(THREADS, "threads", NULL, 0)                                                                                     \
    X(SEED, "seed", NULL, 0)
#define PLACING_OPTIONS(X)                                                                                             \
    X(GUARD, "guard", NULL, 0)                                                                                         \
    X(CASES, "cases", NULL, 0)                                                                                         \
    X(MEMORY, "memory", NULL, 0)                                                                                       \
    X(DEVICE, "device", NULL, 0)                                                                                       \
    X(EMULATE, "emulate", &pk_emulation_words, 0) X(WORKSPACE_LIMIT, "workspace-limit", NULL, 0)
#define TEXT_OPTIONS(X)                                                                                                \
    X(FROM, "from", NULL, 0) X(MATRIX, "matrix", NULL, 0) X(TOLERANCE, "tolerance", NULL, 0) SCALAR_ARGUMENTS(X)

#define OPTION_CONSTANT(constant, name, words, usual) OPT_##constant,
typedef enum {
    SHAPING_OPTIONS(OPTION_CONSTANT) PLACING_OPTIONS(OPTION_CONSTANT) TEXT_OPTIONS(OPTION_CONSTANT) OPTION_COUNT,
    SHAPING_OPTION_COUNT = OPT_GUARD,
    FIRST_TEXT_OPTION = OPT_FROM
} option;

/** The kinds of --data. */
enum {
    UNIFORM,
    CANCELLING,
    SPREAD,
    HUGE_VALUES,
    TINY_VALUES,
    HUGE_AND_TINY,
    DEFICIENT,
    HOLDING_NAN,
    UNEVEN,
    GRADED,
    INNER_GRADED,
    TRIANGULAR,
    INTEGERS,
    KERNEL,
    HOLDING_INFINITY,
    CLUSTERED,
    WILKINSON,
    GLUED,
    EXCHANGE,
    ZEROS
};

/** The --lengths of a random matrix's rows. */
enum { MIXED, EVEN, LONE };

/** How --damage makes an input invalid. WRONG_FLAG sets PK_CANONICAL on unsorted input. */
enum {
    INTACT,
    FIRST_OFFSET,
    FALLING_OFFSET,
    HUGE_OFFSET,
    LAST_OFFSET,
    LOW_INDEX,
    HIGH_INDEX,
    WRONG_FLAG,
    NARROW_WIDTH,
    WRONG_COUNT
};

typedef struct {
    bool is_set;
    int64_t number;
    const char *text;
} setting;

/** One case. What it leaves unset, pk-test draws from the seed, and pk-bench gives a plain default. */
typedef struct {
    setting of[OPTION_COUNT];
} settings;

typedef struct {
    setting *values;
    int count;
} value_list;

typedef struct {
    value_list lists[OPTION_COUNT];
    value_list routines, types;
    bool csv;
} options;

/** Exits after --help, or with a message after a mistake. The arguments must outlive the result. */
options parse_options(int count, char **arguments, const char *usage);

/** Adds the options in `text` that are not there yet. The result shares `base`'s lists, and points into `text`. */
options with_defaults(const options *base, char *text);

/** Frees the lists that are not shared with `base`, which may be NULL. */
void free_options(options *o, const options *base);

/** Steps through the cases: fills in the one with this number, or returns false past the last. */
bool case_number(const options *o, int64_t number, settings *result);

/** The first case of the options in `text`, into which the result points. */
settings first_case_of(char *text);

/** How many words an option has; its `index`-th value; the one that benchmarks take. */
int choice_count(option which);
int64_t choice_value(option which, int index);
int64_t usual_choice(option which);

/** Appends " --name value" for each option that is set. */
void append_settings(char *text, size_t size, const settings *s);

/** "1", "-0.5" or "1.5-2i". */
pk_wide parse_scalar(const char *text);

#endif
