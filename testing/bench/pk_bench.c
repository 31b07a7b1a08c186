/* pk-bench: checks a result, then times the routine beside its peer and the machine's ceiling. */
#include "bench/report.h"
#include "bench/survey.h"
#include "harness/driver.h"

static const char USAGE[] = "usage: pk-bench ROUTINE... [OPTION...] [--csv]\n"
                            "Checks each case, then times it beside its peer and the machine's ceiling.\n"
                            "Without sizes or a matrix, a routine runs on its standard workloads.\n"
                            "With the name 'survey', it draws --cases N of the routines that follow, or of all,\n"
                            "from --seed, each with operands of at most --memory MIB, and sums up their ratios.\n"
                            "The name 'crossovers' measures where the small products give way to the vendor's.\n";

static void bench_case(pk_context *ctx, const element_type *type, const routine_entry *routine, const settings *s,
                       bool csv)
{
    test_case t = case_begin(ctx, type, routine->tester, s, true);
    case_run(&t);
    if (case_is_alive(&t) && t.unspecified)
        t.skipped = "the call fails";
    const timings times = case_is_alive(&t) ? time_case(&t, routine->name) : (timings){0};
    if (case_is_alive(&t))
        print_row(&t, routine->name, &times, csv);
    else if (!t.failure[0])
        fprintf(stderr, "skipped %s in %s: %s\n", routine->name, type->prefix, t.skipped);
    fflush(stdout);
    conclude_case(&t, "pk-bench", routine->name);
}

static void bench_routine(pk_context *ctx, const options *given, const char *name, bool on_gpu)
{
    if (strcmp(name, "crossovers") == 0) {
        measure_crossovers(ctx, given, on_gpu);
        counts.passed++;
        return;
    }
    const routine_tester *const any = find_routine(registry[0]->type, name)->tester;
    if (!any)
        fatal("%s has no benchmark of its own", name);
    char workload[256] = "";
    if (!has_sizes(given))
        append(workload, sizeof workload, "%s", on_gpu && any->gpu_workload ? any->gpu_workload : any->workload);
    options o = with_defaults(given, workload);

    settings s;
    for (int64_t number = 0; case_number(&o, number, &s); number++)
        for (const type_entry *const *entry = registry; *entry; entry++)
            if (is_chosen(&o.types, (*entry)->type->prefix))
                bench_case(ctx, (*entry)->type, find_routine((*entry)->type, name), &s, o.csv);
    free_options(&o, given);
}

int main(int argc, char **argv)
{
    options o = parse_options(argc - 1, argv + 1, USAGE);
    const bool surveys = o.routines.count > 0 && strcmp(o.routines.values[0].text, "survey") == 0;
    if (surveys)
        memmove(o.routines.values, o.routines.values + 1, --o.routines.count * sizeof *o.routines.values);
    check_names(&o, surveys ? NULL : "crossovers");
    if (o.routines.count == 0 && !surveys)
        fatal("name a routine, as in 'pk-bench gemm --n 1024'; see --help");

    if (surveys ? o.csv : o.routines.count > 1 || strcmp(o.routines.values[0].text, "crossovers") != 0)
        print_header(o.csv);
    for (pk_backend backend = PK_BACKEND_CPU; backend <= PK_BACKEND_HIP; backend++) {
        pk_context *const ctx = backend_is_chosen(&o, backend) ? open_backend(&o, backend) : NULL;
        if (!ctx && o.lists[OPT_BACKEND].count > 0 && backend_is_chosen(&o, backend))
            fatal("%s", pk_context_error(NULL));
        if (ctx && surveys)
            survey(ctx, &o);
        for (int i = 0; ctx && !surveys && i < o.routines.count; i++)
            bench_routine(ctx, &o, o.routines.values[i].text, backend != PK_BACKEND_CPU);
        end_timing(ctx);
        pk_context_destroy(ctx);
    }
    return finish_run(&o, "timed");
}
