/* What emulated products promise beyond their bound, which gemm's tester checks. */
#include "routines/ztester.h"

enum { ORDER = 300, DEPTH = 2000, ROW = 170 }; /* three rows of tiles at least, of which ROW is in one */

static pk_status multiply(test_case *t, pk_z_t *a, pk_z_t *b, pk_z_t *c)
{
    return pk_zgemm(t->ctx, PK_COL_MAJOR, PK_NO_TRANS, PK_NO_TRANS, ORDER, ORDER, DEPTH, pk_z_one(), a, ORDER, b, DEPTH,
                    pk_z_zero(), c, ORDER);
}

/* A special value sends its own row of tiles to the native kernel, and no other. */
static void test_special_values(test_case *t, pk_z_t *a, pk_z_t *b, pk_z_t *c)
{
    const double values[] = {INFINITY, -INFINITY, NAN};
    for (const double *value = values; value < values + COUNT_OF(values); value++) {
        pk_z_put(t, a + ROW + (int64_t)7 * ORDER, *value, 0);
        const block_counts before = count_blocks(t);
        EXPECT_OK(multiply(t, a, b, c));
        const block_counts counts = blocks_since(t, before);
        EXPECT(counts.fallen_back > 1 &&
               counts.fallen_back * counts.fallen_back == counts.emulated + counts.fallen_back);
        const double found = pk_z_get(t, c + ROW + (int64_t)(ORDER - 1) * ORDER).re.hi;
        EXPECT(isnan(*value) ? isnan(found) : found == *value);
        EXPECT(pk_z_holds(t, c + ROW - 1, 6 * DEPTH, 0) && pk_z_holds(t, c + ORDER - 1, 6 * DEPTH, 0));
    }
}

/* Under a limit, a new context's workspace grows no further, but for the scales of the rows and columns. */
static void test_limit(test_case *t, pk_z_t *a, pk_z_t *b, pk_z_t *c)
{
    const size_t limit = 6 << 20;
    size_t bytes = 0;
    EXPECT_OK(pk_context_get_workspace_limit(t->ctx, &bytes));
    EXPECT(bytes == (size_t)4 << 30);
    EXPECT_OK(pk_context_set_workspace_limit(t->ctx, limit));
    EXPECT_OK(multiply(t, a, b, c));
    EXPECT(pk_z_holds(t, c + ROW, 6 * DEPTH, 0) && count_blocks(t).emulated > 0);
    EXPECT(pk_context_get_workspace(t->ctx, &bytes) == PK_SUCCESS && bytes > 0 && bytes <= limit + (2 << 20));
}

/* Unless it is asked for, only a type that the hardware lacks is emulated. */
static void test_choice(test_case *t, pk_z_t *a, pk_z_t *b, pk_z_t *c)
{
    for (int emulation = PK_EMULATE_NEVER; emulation <= PK_EMULATE_WIDE_TYPES; emulation++) {
        const block_counts before = count_blocks(t);
        EXPECT_OK(pk_context_set_emulation(t->ctx, (pk_emulation)emulation));
        EXPECT_OK(multiply(t, a, b, c));
        EXPECT((blocks_since(t, before).emulated > 0) == (emulation != PK_EMULATE_NEVER && !PK_Z_IS_BUILTIN));
    }
}

static void test_emulation(test_case *t)
{
    if (t->backend == PK_BACKEND_CPU || !PK_Z_CAN_BE_EMULATED) {
        t->skipped = "only a GPU emulates, and only a type with the trait 'doubles'";
        return;
    }
    pk_context *const shared = t->ctx;
    pk_z_t *const a = add_elements(t, "A", OUTPUT, (int64_t)ORDER * DEPTH)->data;
    pk_z_t *const b = add_elements(t, "B", OUTPUT, (int64_t)ORDER * DEPTH)->data;
    pk_z_t *const c = add_elements(t, "C", OUTPUT, (int64_t)ORDER * ORDER)->data;
    pk_context *own = NULL;
    EXPECT_OK(create_with("PK_EMULATE", "always", t->backend, &own));
    if (!case_is_alive(t))
        return;
    t->ctx = own;
    EXPECT_OK(pk_context_set_vendor(own, 1));
    pk_z_set_matrix(t, a, ORDER, DEPTH, 2, 2);
    pk_z_set_matrix(t, b, DEPTH, ORDER, 3, 3);
    test_limit(t, a, b, c);
    test_special_values(t, a, b, c);
    test_choice(t, a, b, c);
    t->ctx = shared;
    EXPECT_OK(pk_context_destroy(own));
}

PK_Z_FLOATING_TEST("emulated products", test_emulation)
