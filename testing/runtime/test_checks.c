/* The testers' own checks must be able to fail. Each test here spoils a right result, and expects it to be caught. */
#include "reference/checks.h"

typedef struct {
    routine_tester tester; /* comes first, since the test case points to it */
    pk_status (*run)(test_case *t);
    void (*spoil)(test_case *t);
} spoiled_tester;

static pk_status run_and_spoil(test_case *t)
{
    const spoiled_tester *const spoiled = (const spoiled_tester *)t->tester;
    const pk_status status = spoiled->run(t);
    spoiled->spoil(t);
    return status;
}

/* Runs one case of a routine with `spoil` after the real call. The failure must hold `message`. */
static void expect_caught(test_case *t, const char *routine, char *options, void (*spoil)(test_case *t),
                          const char *message)
{
    const routine_tester *const tester = find_routine(t->type, routine)->tester;
    spoiled_tester spoiled = {*tester, tester->run, spoil};
    spoiled.tester.run = run_and_spoil;
    const settings s = first_case_of(options);
    int device = 0;
    pk_context *ctx = NULL;
    pk_context_get_device(t->ctx, &device);
    EXPECT_OK(pk_context_create(&ctx, t->backend, device));
    if (!ctx)
        return;
    test_case inner = case_begin(ctx, t->type, &spoiled.tester, &s, false);
    case_run(&inner);
    t->skipped = inner.skipped;
    if (!inner.skipped && !strstr(inner.failure, message))
        case_fail(t, "a spoiled %s gave \"%s\", not \"%s\"", routine, inner.failure, message);
    case_end(&inner);
    pk_context_destroy(ctx);
}

/* Multiplies x by 1 + multiple eps. */
static pk_wide perturbed(const element_type *type, pk_wide x, double multiple)
{
    *(type->epsilon < 0x1p-120 ? &x.re.tail
      : needs_mpfr(type)       ? &x.re.lo
                               : &x.re.hi) += x.re.hi * multiple * type->epsilon;
    return x;
}

static void lose_three_digits(test_case *t)
{
    const array *const x = t->call.b.storage;
    EXPECT_OK(pk_download(t->ctx, x->after, x->data, x->bytes));
    for (int64_t at = 0; at < t->call.m * t->call.n; at++)
        t->type->set(x->after, at, perturbed(t->type, t->type->get(x->after, at), 1000));
    EXPECT_OK(pk_upload(t->ctx, x->data, x->after, x->bytes));
}

/* At this order, such an error is far within the worst-case bound. */
static void test_lost_digits(test_case *t)
{
    if (t->type->scalars != t->type)
        t->skipped = "a narrow type is held to the worst case only";
    else
        expect_caught(t, "trsm", (char[]){"--m 1000 --n 4 --ldb 1000 --layout col --side left --alpha 1"},
                      lose_three_digits, "times the bound");
}

static void take_workspace(test_case *t) { EXPECT_OK(pk_context_reserve(t->ctx, 40 << 20)); }

static void test_workspace_bound(test_case *t)
{
    expect_caught(t, "gemv", (char[]){"--n 9 --threads 1"}, take_workspace, "the workspace grew");
}

static void fail_early(test_case *t) { *t->call.info = 1; }

static void test_wrong_info(test_case *t)
{
    char path[PATH_BYTES];
    FILE *const file = temporary_file(path);
    fputs("%%MatrixMarket matrix array real symmetric\n2 2\n4\n2\n5\n", file);
    fclose(file);
    char options[PATH_BYTES + 16] = "";
    append(options, sizeof options, "--matrix %s", path);
    if (is_possible(t, t->type->has_from_wide && !strchr(path, ' ')))
        expect_caught(t, "potrf", options, fail_early, "the reference fails");
    remove(path);
}

/* Q is some columns of a scaled Hadamard matrix, which every type holds exactly. In a complex type every other column
 * is imaginary, so that Q^T Q is not the identity. `change` scales one element by 1 + change eps, and `copies` makes
 * the last column equal to the first. */
static bool passes_as_orthogonal(const test_case *t, double change, bool copies)
{
    enum { ROWS = 64, COLS = 7 };
    test_case inner = case_begin(t->ctx, t->type, NULL, &(settings){0}, false);
    const dense q = add_dense(&inner, "Q", OUTPUT, ROWS, COLS, PK_NO_TRANS, OPT_LDA);
    for (int at = 0; at < ROWS * COLS; at++) {
        const int i = at % ROWS;
        const int j = copies && at / ROWS == COLS - 1 ? 0 : at / ROWS;
        const double element = __builtin_parity(i & j) ? -0.125 : 0.125;
        const pk_wide value = t->type->is_complex && j % 2 ? pk_wide_make(0, element) : pk_wide_make(element, 0);
        t->type->set(q.storage->after, dense_offset(&q, i, at / ROWS), perturbed(t->type, value, at == 5 ? change : 0));
    }
    check_orthogonality(&inner, q);
    case_end(&inner);
    return case_is_alive(&inner);
}

static void test_orthogonality(test_case *t)
{
    EXPECT(passes_as_orthogonal(t, 0, false));
    EXPECT(passes_as_orthogonal(t, 10, false));
    EXPECT(!passes_as_orthogonal(t, 10000, false));
    EXPECT(!passes_as_orthogonal(t, 0, true) || !has_room(t));
}

RUNTIME_TEST_IF(is_floating_type, "the check of the expected error", test_lost_digits)
RUNTIME_TEST("the check of the workspace", test_workspace_bound)
RUNTIME_TEST_IF(is_floating_type, "the check of potrf's info", test_wrong_info)
RUNTIME_TEST_IF(is_floating_type, "the check of orthogonality", test_orthogonality)
