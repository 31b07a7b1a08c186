/* `pk-bench crossovers`: the rows of src/vendor/crossovers.h, measured again. */
#include "bench/timing.h"

typedef struct {
    const char *kind, *routine;
    bool on_gpu;
    int last_order, step;
} measurement;

static const measurement measurements[] = {
    {.kind = "PK_CPU_SINGLE", .routine = "gemm", .last_order = 64, .step = 4},
    {.kind = "PK_CPU_BATCH", .routine = "gemm_batch_strided", .last_order = 128, .step = 16},
    {.kind = "PK_GPU_BATCH", .routine = "gemm_batch_strided", .on_gpu = true, .last_order = 64, .step = 1},
};

/* The linked BLAS's or the GPU vendor's time over that of the small kernels; 0 if either is missing. */
static double ratio_at(pk_context *ctx, const type_entry *entry, const char *name, settings s, int order)
{
    s.of[OPT_N] = (setting){true, order, NULL};
    s.of[OPT_VENDOR] = (setting){true, 0, NULL};
    test_case t = case_begin(ctx, entry->type, find_routine(entry->type, name)->tester, &s, true);
    case_run(&t);
    const timings times = case_is_alive(&t) ? time_case(&t, name) : (timings){0};
    if (t.failure[0])
        fatal("%s at n = %d: %s", name, order, t.failure);
    double ratio = 0;
    for (int i = t.competitor_count - 1; i >= 0; i--)
        if (strstr(t.competitors[i].name, "BLAS") && times.others[i] > 0)
            ratio = times.others[i] / times.seconds;
    case_end(&t);
    return ratio;
}

static void print_row(pk_context *ctx, const type_entry *entry, const measurement *how, const settings *s)
{
    const double MARGIN = 1.02; /* by which the other must win, as less is noise */
    char orders[512] = "";
    bool small_wins = true;
    for (int order = how->on_gpu ? 8 : how->step; order <= how->last_order; order += how->step) {
        const double ratio = ratio_at(ctx, entry, how->routine, *s, order);
        if (ratio == 0)
            return;
        if (small_wins ? ratio * MARGIN < 1 : ratio > MARGIN) {
            append(orders, sizeof orders, "%s%d", orders[0] ? ", " : "", order - how->step + 1);
            small_wins = !small_wins;
        }
    }
    if (small_wins)
        append(orders, sizeof orders, "%s%d", orders[0] ? ", " : "", how->last_order + 1);
    printf("    {%s, '%c', {%s}},\n", how->kind, entry->type->blas_letter, orders);
    fflush(stdout);
}

static bool has_vendor(const element_type *type, bool on_gpu)
{
    return type->blas_letter && (on_gpu || strchr("sdcz", type->blas_letter));
}

void measure_crossovers(pk_context *ctx, const options *o, bool on_gpu)
{
    settings s;
    case_number(o, 0, &s);
    for (const measurement *how = measurements; how < measurements + COUNT_OF(measurements); how++)
        for (const type_entry *const *entry = registry; *entry && how->on_gpu == on_gpu; entry++)
            if (is_chosen(&o->types, (*entry)->type->prefix) && has_vendor((*entry)->type, on_gpu))
                print_row(ctx, *entry, how, &s);
}
