#include "bench/survey.h"

#include "bench/report.h"
#include "bench/twin.h"
#include "harness/driver.h"
#include "harness/random.h"
#include "harness/signatures.h"
#include "runtime/words.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_CASES = 1000, CPU_MIB = 256, GPU_MIB = 1024, WORST_SHOWN = 20, MOST_TYPES = 64, MOST_MISSES = 1000 };

/* A case that seems to lose is timed again for longer, and the second figure stands. */
static const double FIRST_SECONDS = 0.02;
static const double SECOND_SECONDS = 0.2;
static const double SEEMS_TO_LOSE = 0.9;

/* A routine, with the types in which it has a peer here. */
typedef struct {
    const char *name;
    const element_type *types[MOST_TYPES];
    int type_count;
} candidate;

typedef struct {
    double ratio;         /* the peer's time over Polykern's */
    double allowed_ratio; /* the same, after the allowance has been added to the peer's time */
    char *command;
} finding;

static double allowance(pk_backend backend) { return backend == PK_BACKEND_CPU ? 50e-9 : 2e-6; }

/* Whether it has passed, and a peer has been found. */
static bool begin_beside_peers(test_case *t, const char *routine)
{
    case_run(t);
    if (case_is_alive(t) && !t->unspecified)
        add_peers_in_any_layout(t, routine);
    return case_is_alive(t) && has_peer(t);
}

static bool has_peer_in(pk_context *ctx, const element_type *type, const routine_entry *routine)
{
    char text[] = "--m 16 --n 16 --k 16 --rows 16 --cols 16 --count 2";
    const settings s = first_case_of(text);
    test_case t = case_begin(ctx, type, routine->tester, &s, true);
    const bool found = begin_beside_peers(&t, routine->name) && time_beside_peers(&t, 0).peer_seconds > 0;
    case_end(&t);
    return found;
}

static int find_candidates(pk_context *ctx, const options *o, candidate *candidates)
{
    int count = 0;
    for (const signature *named = signatures; named->name; named++) {
        candidate found = {.name = named->name};
        for (const type_entry *const *entry = registry; *entry && found.type_count < MOST_TYPES; entry++) {
            const element_type *const type = (*entry)->type;
            const routine_entry *const routine = find_routine(type, named->name);
            if (named->dense_elements && is_chosen(&o->types, type->prefix) && routine_is_chosen(o, routine) &&
                has_peer_in(ctx, type, routine))
                found.types[found.type_count++] = type;
        }
        if (found.type_count > 0)
            candidates[count++] = found;
    }
    return count;
}

/* False if the case has no figure: it has no peer after all, or has failed. */
static bool measure(pk_context *ctx, const population *from, const candidate *routine, uint64_t seed, finding *result)
{
    const element_type *const type = routine->types[random_below(seed, 0, routine->type_count)];
    settings s;
    if (!draw_case(from, type, routine->name, random_bits(seed, 1), &s))
        return false;
    test_case t = case_begin(ctx, type, find_routine(type, routine->name)->tester, &s, true);
    timings times = begin_beside_peers(&t, routine->name) ? time_beside_peers(&t, FIRST_SECONDS) : (timings){0};
    if (times.peer_seconds > 0 && times.peer_seconds + allowance(t.backend) < SEEMS_TO_LOSE * times.seconds)
        times = time_beside_peers(&t, SECOND_SECONDS);
    const bool has_figure = case_is_alive(&t) && times.peer_seconds > 0;
    if (has_figure) {
        char command[2 * PATH_BYTES] = "";
        append(command, sizeof command, "pk-bench %s --type %s --backend %s", routine->name, type->prefix,
               pk_word(&pk_backend_words, t.backend));
        append_settings(command, sizeof command, &s);
        *result = (finding){times.peer_seconds / times.seconds,
                            (times.peer_seconds + allowance(t.backend)) / times.seconds, strdup(command)};
    } else if (!t.failure[0] && !t.skipped) {
        t.skipped = "it has no peer";
    }
    if (has_figure && from->given->csv)
        print_row(&t, routine->name, &times, true);
    fflush(stdout);
    conclude_case(&t, "pk-bench", routine->name);
    return has_figure;
}

static int by_ratio(const void *left, const void *right)
{
    const double a = ((const finding *)left)->ratio;
    const double b = ((const finding *)right)->ratio;
    return (a > b) - (a < b);
}

static int by_allowed_ratio(const void *left, const void *right)
{
    return by_ratio(&(finding){.ratio = ((const finding *)left)->allowed_ratio},
                    &(finding){.ratio = ((const finding *)right)->allowed_ratio});
}

static void sum_up(FILE *out, pk_backend backend, finding *findings, int64_t count)
{
    double logarithms = 0;
    int64_t losses = 0;
    for (int64_t i = 0; i < count; i++) {
        logarithms += log(findings[i].ratio);
        losses += findings[i].allowed_ratio < SEEMS_TO_LOSE;
    }
    qsort(findings, count, sizeof *findings, by_ratio);
    fprintf(out, "%s: %" PRId64 " cases; geometric mean %.2fx, fifth percentile %.2fx\n",
            pk_word(&pk_backend_words, backend), count, exp(logarithms / (double)count), findings[count / 20].ratio);
    qsort(findings, count, sizeof *findings, by_allowed_ratio);
    fprintf(out, "Allowing %g ns, %" PRId64 " are below %gx. The worst:\n", 1e9 * allowance(backend), losses,
            SEEMS_TO_LOSE);
    for (int64_t i = 0; i < pk_min(count, WORST_SHOWN); i++)
        fprintf(out, "%6.2fx  %s\n", findings[i].allowed_ratio, findings[i].command);
}

static int64_t single_value(const options *o, option which, const char *name, int64_t usual)
{
    if (o->lists[which].count > 1)
        fatal("a survey takes one --%s", name);
    return o->lists[which].count > 0 ? o->lists[which].values[0].number : usual;
}

void survey(pk_context *ctx, const options *o)
{
    population from = {.given = o};
    pk_context_get_backend(ctx, &from.backend);
    from.most_bytes =
        0x1p20 * (double)single_value(o, OPT_MEMORY, "memory", from.backend == PK_BACKEND_CPU ? CPU_MIB : GPU_MIB);
    const int64_t wanted = single_value(o, OPT_CASES, "cases", USUAL_CASES);
    const uint64_t seed = single_value(o, OPT_SEED, "seed", 1);
    find_real_matrices(&from.files);

    int routines = 0;
    while (signatures[routines].name)
        routines++;
    candidate *const candidates = allocate(routines, sizeof *candidates);
    routines = find_candidates(ctx, o, candidates);
    finding *const findings = allocate(wanted, sizeof *findings);
    int64_t count = 0;
    for (int64_t draw = 0, misses = 0; routines > 0 && count < wanted && misses < MOST_MISSES; draw++) {
        const uint64_t bits = random_bits(random_bits(seed, 0), draw);
        const bool has_figure =
            measure(ctx, &from, &candidates[random_below(bits, 2, routines)], bits, &findings[count]);
        count += has_figure;
        misses = has_figure ? 0 : misses + 1;
    }
    if (count > 0)
        sum_up(o->csv ? stderr : stdout, from.backend, findings, count);
    while (count > 0)
        free(findings[--count].command);
    free(findings);
    free(candidates);
    globfree(&from.files);
}
