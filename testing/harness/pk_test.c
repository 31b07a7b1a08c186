/* pk-test: every routine against an independent reference, and the runtime tests. */
#include "harness/driver.h"
#include "runtime/words.h"

static const char USAGE[] = "usage: pk-test [ROUTINE...] [OPTION...]\n"
                            "Tests the routines, and with the name 'runtime' contexts, streams, threads and files.\n"
                            "What the options leave open is swept, or drawn from the seed. Without sizes or a matrix,\n"
                            "bad arguments and the files in the folder $PK_TEST_MATRICES are tested too.\n";

static pk_context *ctx; /* of the back end that is being tested */

/* Workspace never shrinks, so what an earlier case has left could hide a case that exceeds its bound. The context is
 * replaced only when that is so, because a GPU's context is slow to create. */
static void limit_workspace(const options *o, const routine_tester *tester)
{
    size_t bytes = 0;
    pk_backend backend = PK_BACKEND_CPU;
    pk_context_get_workspace(ctx, &bytes);
    pk_context_get_backend(ctx, &backend);
    if ((double)bytes <= workspace_bound(tester, backend, 1))
        return;
    pk_context_destroy(ctx);
    ctx = open_backend(o, backend);
    if (!ctx)
        fatal("%s", pk_context_error(NULL));
}

static void run_sweep(const element_type *type, const routine_entry *routine, const options *given, sweep plan)
{
    char text[512] = "";
    append(text, sizeof text, "%s", plan.options);
    options o = with_defaults(given, text);
    if (given->lists[OPT_N].count == 0 && has_sizes(given)) /* the sweep's own sizes would only repeat the case */
        o.lists[OPT_N].count = 0;
    settings s;
    for (int64_t number = 0; case_number(&o, number, &s); number++) {
        const int64_t first_seed = s.of[OPT_SEED].is_set ? s.of[OPT_SEED].number : 1;
        for (int draw = 0; draw < plan.seeds; draw++) {
            s.of[OPT_SEED] = (setting){true, (int64_t)(((uint64_t)first_seed * plan.seeds + draw) & INT64_MAX), NULL};
            limit_workspace(given, routine->tester);
            test_case t = case_begin(ctx, type, routine->tester, &s, false);
            case_run(&t);
            conclude_case(&t, "pk-test", routine->name);
        }
    }
    free_options(&o, given);
}

static void run_alone(const element_type *type, const options *o, const char *routine, const char *name,
                      void (*run)(test_case *t))
{
    settings s;
    case_number(o, 0, &s);
    test_case t = case_begin(ctx, type, NULL, &s, false);
    run(&t);
    if (t.failure[0])
        append(t.failure, sizeof t.failure, " [%s]", name);
    if (t.skipped)
        printf("skipped '%s' in %s: %s\n", name, type->prefix, t.skipped);
    conclude_case(&t, "pk-test", routine);
}

static void test_without_gpu_form(test_case *t)
{
    EXPECT_STATUS(t->type->read(t->ctx, "any.mtx", &(any_csr){0}), PK_UNSUPPORTED);
    expect_message(t, t->ctx, "has no GPU form");
}

static void skip_untestable(test_case *t)
{
    if (t->type->own_epsilon == 0 && t->type->broken_law)
        case_fail(t, "the type is exact, but %s", t->type->broken_law);
    else
        t->skipped = t->type->untestable;
}

static void test_type(const type_entry *entry, const options *o, bool on_gpu)
{
    if (entry->type->untestable || (on_gpu && !entry->type->has_gpu)) {
        run_alone(entry->type, o, "runtime", "the type",
                  entry->type->untestable ? skip_untestable : test_without_gpu_form);
        return;
    }
    for (const routine_entry *routine = entry->routines; routine->name; routine++) {
        if (!routine_is_chosen(o, routine))
            continue;
        for (int i = 0; routine->tester && routine->tester->sweeps[i].options && (i == 0 || !has_sizes(o)); i++)
            if (on_gpu || !routine->tester->sweeps[i].gpu_only)
                run_sweep(entry->type, routine, o, routine->tester->sweeps[i]);
        if (!has_sizes(o))
            run_alone(entry->type, o, routine->name, "bad arguments", routine->test_arguments);
    }
    if (!is_chosen(&o->routines, "runtime") || (has_sizes(o) && o->routines.count == 0))
        return;
    for (const runtime_test *test = runtime_tests; test; test = test->next)
        if (!test->applies || test->applies(entry->type))
            run_alone(entry->type, o, "runtime", test->name, test->run);
}

static void test_on_file(const options *given, const char *path)
{
    options o = *given;
    o.lists[OPT_MATRIX] = (value_list){&(setting){true, 0, path}, 1};
    for (const type_entry *const *entry = registry; *entry; entry++)
        for (const routine_entry *routine = (*entry)->routines; routine->name; routine++)
            if (routine->tester && !routine->tester->takes_no_matrix && is_chosen(&o.types, (*entry)->type->prefix) &&
                routine_is_chosen(&o, routine))
                run_sweep((*entry)->type, routine, &o, (sweep){"", 1, false});
}

static void test_on_files(const options *o)
{
    glob_t files;
    find_real_matrices(&files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        test_on_file(o, files.gl_pathv[i]);
    globfree(&files);
}

static void test_backend(const options *o, pk_backend backend)
{
    const char *const name = pk_word(&pk_backend_words, backend);
    ctx = open_backend(o, backend);
    if (!ctx) {
        printf("%s: skipped: %s\n", name, pk_context_error(NULL));
        count_skip(pk_context_error(NULL));
        return;
    }
    const int64_t before = counts.passed;
    const double start = seconds_now();
    for (const type_entry *const *entry = registry; *entry; entry++)
        if (is_chosen(&o->types, (*entry)->type->prefix))
            test_type(*entry, o, backend != PK_BACKEND_CPU);
    if (!has_sizes(o))
        test_on_files(o);
    printf("%s: %" PRId64 " right in %.1f s\n", name, counts.passed - before, seconds_now() - start);
    fflush(stdout);
    pk_context_destroy(ctx);
}

int main(int argc, char **argv)
{
    options o = parse_options(argc - 1, argv + 1, USAGE);
    check_names(&o, "runtime");
    for (pk_backend backend = PK_BACKEND_CPU; backend <= PK_BACKEND_HIP; backend++)
        if (backend_is_chosen(&o, backend))
            test_backend(&o, backend);
    print_counts();
    return finish_run(&o, "tested");
}
