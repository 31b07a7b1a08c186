#include "harness/driver.h"

#include "harness/device.h"
#include "matrices/sparse.h"
#include "runtime/words.h"

#include <stdlib.h>

case_counts counts;

const device_tools *tools_of(pk_backend backend) { return OF_BACKEND(backend, tools(), NULL); }

bool backend_is_chosen(const options *o, pk_backend backend)
{
    const value_list *const list = &o->lists[OPT_BACKEND];
    for (int i = 0; i < list->count; i++)
        if (list->values[i].number == backend)
            return true;
    return list->count == 0;
}

pk_context *open_backend(const options *o, pk_backend backend)
{
    const value_list *const devices = &o->lists[OPT_DEVICE];
    if (devices->count > 1)
        fatal("--device takes one number");
    const int device =
        devices->count && backend != PK_BACKEND_CPU ? (int)pk_min(devices->values[0].number, INT32_MAX) : 0;
    pk_context *ctx = NULL;
    const pk_status status = pk_context_create(&ctx, backend, device);
    if (status != PK_SUCCESS && status != PK_BACKEND_UNAVAILABLE)
        fatal("%s", pk_context_error(NULL));
    if (ctx && tools_of(backend))
        tools_of(backend)->set_device(device);
    return ctx;
}

bool has_sizes(const options *o)
{
    static const option sizes[] = {OPT_M, OPT_N, OPT_K, OPT_ROWS, OPT_COLS, OPT_NNZ, OPT_MATRIX};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (o->lists[sizes[i]].count > 0)
            return true;
    return false;
}

void find_real_matrices(glob_t *files)
{
    *files = (glob_t){0};
    const char *const folder = getenv("PK_TEST_MATRICES");
    char pattern[PATH_BYTES] = "";
    if (!folder || !*folder)
        return;
    append(pattern, sizeof pattern, "%s/*.mtx", folder);
    if (glob(pattern, 0, NULL, files) != 0)
        fatal("PK_TEST_MATRICES=%s holds no .mtx file", folder);
}

static void print_failure(const test_case *t, const char *program, const char *routine)
{
    char command[2 * PATH_BYTES] = "";
    if (t->tester)
        append_settings(command, sizeof command, &t->resolved);
    printf("FAILED: %s\n    %s %s --type %s --backend %s%s\n", t->failure, program, routine, t->type->prefix,
           pk_word(&pk_backend_words, t->backend), command);
    fflush(stdout);
}

void count_skip(const char *reason)
{
    counts.skipped++;
    snprintf(counts.last_skip, sizeof counts.last_skip, "%s", reason);
}

void conclude_case(test_case *t, const char *program, const char *routine)
{
    enum { MOST_PRINTED = 40 };
    if (t->failure[0] && program && counts.failed < MOST_PRINTED)
        print_failure(t, program, routine);
    if (t->skipped && !t->failure[0])
        count_skip(t->skipped);
    else
        ++*(t->failure[0] ? &counts.failed : &counts.passed);
    case_end(t);
}

void print_counts(void)
{
    printf("%" PRId64 " passed, %" PRId64 " failed, %" PRId64 " skipped\n", counts.passed, counts.failed,
           counts.skipped);
}

int finish_run(options *o, const char *done)
{
    forget_named_matrix();
    free_options(o, NULL);
    if (counts.passed + counts.failed == 0)
        fatal("nothing was %s: %s%s", done, counts.skipped ? "every case was skipped: " : "these options leave no case",
              counts.last_skip);
    return counts.failed > 0;
}
