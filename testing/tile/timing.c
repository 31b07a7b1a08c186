/* pk-tile-test --time. The competitors run in turn, on the same memory, and every result is checked in every element.
 */
#include "runtime/words.h"
#include "tile/competitors.h"
#include "tile/problems.h"
#include "tile/request.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { MOST_RUNS = 31, MOST_CONFIGURATIONS = 3 * MOST_CHOICES * MOST_CHOICES };

typedef struct {
    const char *name;
    double (*time_peer)(timed_run *h); /* NULL for the tile layer */
    int tile, grid_rows, grid_cols, storage;
    double seconds[MOST_RUNS], error;
    char note[1024];
} configuration;

typedef struct {
    const request *asked;
    const tile_type *type;
    tile_operation routine;
    problem p;
    configuration *competitors;
    int count, runs;
    char *arena; /* for the arrays of any competitor */
    size_t arena_bytes;
} benchmark;

bool made_dry_run;

static choices or_else(choices given, int first, int second)
{
    return given.count ? given : (choices){1, {{first, second}}};
}

/* About six tiles for each side of a rank's share, within what suits the workers. */
static int usual_tile(int64_t n)
{
    return gpu_of_workers() != PK_BACKEND_CPU ? (int)pk_clamp(pk_round_up(n / 8, 256), 256, 4096)
                                              : (int)pk_clamp(pk_round_up(n / 12, 64), 128, 768);
}

static void enter(benchmark *r, const char *name, double (*time_peer)(timed_run *h), int tile, const int grid[2],
                  int storage)
{
    if (tile > 0)
        r->competitors[r->count++] = (configuration){.name = name,
                                                     .time_peer = time_peer,
                                                     .tile = tile,
                                                     .grid_rows = grid[0],
                                                     .grid_cols = grid[1],
                                                     .storage = storage};
}

static void enter_all(benchmark *r)
{
    int rows = (int)sqrt(world.ranks);
    while (world.ranks % rows)
        rows--;
    const choices grids = or_else(r->asked->grids, rows, world.ranks / rows);
    const choices tiles = or_else(r->asked->tiles, usual_tile(r->p.n), 0);
    const choices storages = or_else(r->asked->storages, WRAPPED, 0);
    const choices blocks = or_else(r->asked->blocks, 256, 0);
    const bool has_peer = !r->asked->is_dry_run && blocks.values[0].first > 0;
    for (int g = 0; g < grids.count; g++) {
        const int grid[] = {grids.values[g].first, grids.values[g].second};
        for (int i = 0; i < tiles.count * pk_min(storages.count, 2); i++)
            enter(r, "Polykern", NULL, tiles.values[i % tiles.count].first, grid,
                  r->asked->is_dry_run ? OWN : storages.values[i / tiles.count].first);
        for (int i = 0; i < blocks.count && has_peer && world.ranks > 1; i++)
            enter(r, "ScaLAPACK", time_scalapack, blocks.values[i].first, grid, WRAPPED);
    }
    const char *const library = gpu_of_workers() == PK_BACKEND_CPU ? "BLAS" : "vendor";
    if (has_peer && world.ranks == 1)
        enter(r, library, time_library_peer, (int)pk_max(r->p.n, 1), (int[]){1, 1}, WRAPPED);
}

/* Places a competitor's arrays in the arena, if there is one yet, and returns their bytes. */
static size_t lay_out(const benchmark *r, const configuration *e, local_array arrays[3])
{
    size_t bytes = 0;
    for (int which = 0; which < 3; which++) {
        const pk_tile_shape shape = {.rows = r->p.n,
                                     .cols = which == 0 ? r->p.n : r->p.cols,
                                     .tile = e->tile,
                                     .grid_rows = e->grid_rows,
                                     .grid_cols = e->grid_cols};
        arrays[which] = (local_array){0};
        if (r->p.before[which] == ABSENT)
            continue;
        arrays[which] = lay_out_locally(shape, r->p.type->bytes, 0);
        arrays[which].values = r->arena && e->storage == WRAPPED ? r->arena + bytes : NULL;
        bytes += pk_round_up((int64_t)bytes_of(&arrays[which]), 4096);
    }
    return bytes;
}

static void note_tally(void *note, const pk_tile_tally *x)
{
    append(note, sizeof((configuration *)0)->note, "\n      %-10s %-4s %8" PRId64 " tasks %9.3f s %9.1f GFLOP/s",
           x->kernel, pk_word(&pk_backend_words, x->backend), x->tasks, x->seconds, 1e-9 * x->flops / x->seconds);
}

static double time_tiles(const benchmark *r, configuration *e, const timed_run *h, void *const m[3])
{
    require_success(pk_tile_context_set_profiling(world.ctx, r->asked->profiles));
    const double start = start_clock();
    require_success(r->type->call(r->routine, &h->call, (matrices){m[0], m[1], m[2]}, false));
    const double seconds = stop_clock(start);
    e->note[0] = 0;
    require_success(pk_tile_profile(world.ctx, note_tally, e->note));
    return seconds;
}

static double visit_operands(const benchmark *r, const configuration *e, const timed_run *h, void *const m[3],
                             bool compares)
{
    block_job s = {.p = &r->p, .roundings = 4 + log2((double)r->p.n + 1) + (double)r->p.n / e->tile};
    for (int which = 0; which < 3 && !r->asked->is_dry_run; which++) {
        s.values = compares ? r->p.after[which] : r->p.before[which];
        if (s.values != ABSENT && e->storage == WRAPPED)
            visit_local_array(&h->arrays[which], compares ? compare_block : write_block, &s);
        else if (s.values != ABSENT)
            require_success(r->type->visit(compares ? compare_block : write_block, &s, m[which]));
    }
    return max_over_ranks(s.worst);
}

static double run_once(const benchmark *r, configuration *e)
{
    const problem *const p = &r->p;
    int32_t info = 0;
    timed_run h = {.type = r->type, .routine = r->routine, .call = plain_call(r->type)};
    h.call.beta = real_scalar(r->type, 0);
    h.call.m = h.call.k = p->n;
    h.call.n = p->cols;
    h.call.info = &info;
    lay_out(r, e, h.arrays);
    void *m[3] = {NULL};
    for (int which = 0; which < 3 && !e->time_peer; which++) {
        const local_array *const x = &h.arrays[which];
        if (p->before[which] != ABSENT)
            require_success(e->storage == OWN ? r->type->create(&x->shape, &m[which])
                                              : r->type->wrap(&x->shape, x->values, x->ld, &m[which]));
    }
    visit_operands(r, e, &h, m, false);
    const double seconds = e->time_peer ? e->time_peer(&h) : time_tiles(r, e, &h, m);
    if (seconds >= 0)
        e->error = fmax(e->error, visit_operands(r, e, &h, m, true));
    if (e->time_peer)
        snprintf(e->note, sizeof e->note, "  %s", h.note);
    for (int which = 0; which < 3; which++)
        require_success(r->type->destroy(m[which]));
    return seconds;
}

static int compare_doubles(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

/* Returns the median. */
static double print_competitor(const benchmark *r, configuration *e)
{
    qsort(e->seconds, r->runs, sizeof *e->seconds, compare_doubles);
    const double median = (e->seconds[r->runs / 2] + e->seconds[(r->runs - 1) / 2]) / 2;
    if (world.rank == 0 && e->seconds[0] < 0)
        printf("  %-9s cannot do this here\n", e->name);
    else if (world.rank == 0)
        printf("  %-9s tile %-5d grid %dx%d %-4s %8.3f s (%.3f to %.3f) %9.1f GFLOP/s%s%s\n", e->name, e->tile,
               e->grid_rows, e->grid_cols, e->storage == OWN ? "own" : "wrap", median, e->seconds[0],
               e->seconds[r->runs - 1], 1e-9 * r->p.flops / median, e->error > 1 ? "  FAILED: wrong values" : "",
               e->note);
    return e->seconds[0] < 0 ? INFINITY : median;
}

static void report(const benchmark *r, size_t share)
{
    double best[2] = {INFINITY, INFINITY}; /* ours, and a peer's */
    for (configuration *e = r->competitors; e < r->competitors + r->count; e++) {
        best[e->time_peer != NULL] = fmin(best[e->time_peer != NULL], print_competitor(r, e));
        ++*(e->error > 1                                ? &counts.failed
            : e->seconds[0] < 0 || r->asked->is_dry_run ? &counts.skipped
                                                        : &counts.passed);
    }
    made_dry_run |= r->asked->is_dry_run && r->count > 0;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const double peak = max_over_ranks((double)usage.ru_maxrss / 1024);
    const double largest_share = max_over_ranks((double)share / 0x1p20);
    if (world.rank != 0)
        return;
    if (isfinite(best[0]) && isfinite(best[1]))
        printf("  the best of ours is %.2fx the peer's best\n", best[1] / best[0]);
    printf("  largest share of the operands %.0f MiB; largest peak of a rank so far %.0f MiB\n", largest_share, peak);
    fflush(stdout);
}

static void run_benchmark(benchmark *r)
{
    size_t share = 0;
    enter_all(r);
    for (const configuration *e = r->competitors; e < r->competitors + r->count; e++) {
        const size_t bytes = lay_out(r, e, (local_array[3]){0});
        share = pk_max((int64_t)share, (int64_t)bytes);
        if (e->storage == WRAPPED && bytes > r->arena_bytes)
            r->arena_bytes = bytes;
    }
    r->arena = allocate(1, r->arena_bytes + 1);
    fill_bytes(r->arena, 0, r->arena_bytes);
    pin_memory(r->arena, r->arena_bytes + 1, true);
    for (int run = 0; run < r->runs; run++)
        for (configuration *e = r->competitors; e < r->competitors + r->count; e++)
            e->seconds[run] = run_once(r, e);
    pin_memory(r->arena, r->arena_bytes + 1, false);
    free(r->arena);
    report(r, share);
}

void time_routine(const request *r, const tile_type *type, const tile_routine *routine)
{
    const element_type *const element = type->element;
    if (!element->is_floating || !element->has_from_wide || !element->has_to_wide || !type->has_cholesky) {
        count_skip("the type lacks an operation");
        return;
    }
    require_success(pk_tile_context_set_dry_run(world.ctx, r->is_dry_run));
    settings s;
    for (int64_t number = 0; case_number(&r->common, number, &s); number++) {
        const int64_t n = s.of[OPT_N].is_set ? s.of[OPT_N].number : 4000;
        const int64_t nrhs = s.of[OPT_NRHS].is_set ? s.of[OPT_NRHS].number : 1;
        if (n < 1 || nrhs < 1 || !pk_fit_int(n | nrhs))
            fatal("--time needs --n and --nrhs from 1 to %d", INT32_MAX);
        const tile_operation which = routine->routine == HERK && !element->is_complex ? SYRK : routine->routine;
        benchmark one = {.asked = r,
                         .type = type,
                         .routine = which,
                         .p = pose_problem(element, which, n, nrhs),
                         .competitors = allocate(MOST_CONFIGURATIONS, sizeof(configuration)),
                         .runs = (int)pk_min(or_else(r->runs, 3, 0).values[0].first, MOST_RUNS)};
        if (world.rank == 0)
            printf("%s in %s, n = %" PRId64 ", ranks: %d\n", routine->name, element->prefix, n, world.ranks);
        run_benchmark(&one);
        end_problem(&one.p);
        free(one.competitors);
    }
}
