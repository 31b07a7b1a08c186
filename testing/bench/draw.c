/* The cases of a survey. Sizes are log-uniform and independent. A case that does not fit the memory is drawn again. */
#include "bench/survey.h"
#include "harness/random.h"
#include "harness/signatures.h"
#include "matrices/sparse.h"

#include <math.h>

enum { MOST_TRIES = 100000, WIDEST_PAD = 64, WIDEST_INCREMENT = 8 };

typedef struct {
    const population *from;
    uint64_t seed, counter;
    settings s;
} drawing;

static int64_t below(drawing *d, int64_t limit) { return random_below(d->seed, d->counter++, limit); }

static int64_t log_uniform(drawing *d, double most)
{
    return (int64_t)fmin(pow(most + 1, random_fraction(d->seed, d->counter++)), most);
}

/* The command line's values come before the drawn one. */
static int64_t set(drawing *d, option which, int64_t drawn)
{
    if (!d->s.of[which].is_set)
        d->s.of[which] = (setting){true, drawn, NULL};
    return d->s.of[which].number;
}

static void draw_arguments(drawing *d, const signature *routine, double most_elements)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        if (!routine->takes[which])
            continue;
        if (which == OPT_NORM && !routine->takes[OPT_M]) /* a condition number has only these */
            set(d, which, below(d, 2) ? PK_ONE_NORM : PK_INF_NORM);
        else if (usual_choice(which) != 0)
            set(d, which, choice_value(which, (int)below(d, choice_count(which))));
        else if (which == OPT_INCX || which == OPT_INCY)
            set(d, which, below(d, 8) ? 1 : 2 + below(d, WIDEST_INCREMENT - 1));
        else
            set(d, which, log_uniform(d, most_elements));
    }
    if (routine->takes[OPT_LAYOUT] && below(d, 2))
        set(d, OPT_PAD, log_uniform(d, WIDEST_PAD));
}

/* One in four is a real matrix, if there are any. Of the others, half are square. Returns the matrix's sizes. */
static settings draw_sparse_matrix(drawing *d, double most_elements)
{
    const glob_t *const files = &d->from->files;
    if (!d->s.of[OPT_MATRIX].is_set && files->gl_pathc > 0 && random_below(d->seed, UINT32_MAX, 4) == 0)
        d->s.of[OPT_MATRIX] = (setting){true, 0, files->gl_pathv[below(d, (int64_t)files->gl_pathc)]};
    if (d->s.of[OPT_MATRIX].is_set) {
        const host_matrix *const matrix = named_matrix(&(test_case){.given = d->s, .backend = d->from->backend});
        settings sizes = d->s;
        sizes.of[OPT_ROWS].number = matrix->rows;
        sizes.of[OPT_COLS].number = matrix->cols;
        sizes.of[OPT_NNZ].number = matrix->offsets[matrix->rows];
        return sizes;
    }
    const int64_t rows = set(d, OPT_ROWS, log_uniform(d, most_elements));
    const int64_t cols = set(d, OPT_COLS, below(d, 2) ? rows : log_uniform(d, most_elements));
    set(d, OPT_NNZ, (int64_t)fmin((double)rows * (double)log_uniform(d, (double)cols), 0x1p60));
    set(d, OPT_LENGTHS, choice_value(OPT_LENGTHS, (int)below(d, choice_count(OPT_LENGTHS))));
    set(d, OPT_BAND, log_uniform(d, (double)cols));
    return d->s;
}

bool draw_case(const population *from, const element_type *type, const char *name, uint64_t seed, settings *s)
{
    const signature *const routine = find_signature(name);
    const double most_elements = from->most_bytes / (double)type->bytes;
    drawing d = {.from = from, .seed = seed};
    for (int tries = 0; routine->dense_elements && tries < MOST_TRIES; tries++) {
        d.s = (settings){0};
        for (option which = 0; which < OPTION_COUNT; which++) {
            const value_list *const list = &from->given->lists[which];
            if (list->count > 0 && which != OPT_BACKEND && which != OPT_SEED && which != OPT_CASES &&
                which != OPT_MEMORY)
                d.s.of[which] = list->values[below(&d, list->count)];
        }
        draw_arguments(&d, routine, most_elements);
        const settings sizes = routine->is_sparse ? draw_sparse_matrix(&d, most_elements) : d.s;
        /* A sparse matrix counts twice, for a conversion's result or a plan. */
        const double sparse_bytes =
            2 * ((double)sizes.of[OPT_NNZ].number * (double)(type->bytes + sizeof(int32_t)) +
                 (double)(sizes.of[OPT_ROWS].number + sizes.of[OPT_COLS].number) * sizeof(int32_t));
        if (routine->dense_elements(&sizes) * (double)type->bytes + sparse_bytes <= from->most_bytes) {
            *s = d.s;
            return true;
        }
    }
    return false;
}
