/* `pk-tile-test runtime`: chains of calls, failures, dry runs and profiles. */
#include "tile/fixture.h"
#include "tile/request.h"

#include <math.h>

static void test_chain(test_case *t, fixture *f)
{
    fill(f, f->m.a, DEFINITE);
    fill(f, f->m.b, ONES);
    const tile_operation chain[] = {POTRF, TRSM, TRMM, TRMM};
    for (int i = 0; i < COUNT_OF(chain); i++)
        EXPECT_OK(submit(f, chain[i], f->m));
    EXPECT_OK(pk_tile_wait(world.ctx, NULL));
    expect_values(f, f->m.a, FACTORED);
    expect_values(f, f->m.b, COUNTING);
}

/* The second factorisation fails at once, at column 1, but was submitted later. */
static void test_first_failure(test_case *t, fixture *f)
{
    int32_t info = -1;
    fill(f, f->m.a, INDEFINITE);
    EXPECT_OK(submit(f, POSV, f->m));
    EXPECT_OK(submit(f, POTRF, (matrices){.a = f->m.c}));
    expect_failure(t, pk_tile_wait(world.ctx, &info), PK_NOT_POSITIVE_DEFINITE, "tile_posv: A is not positive");
    EXPECT(info == BAD_COLUMN);
    EXPECT_OK(pk_tile_wait(world.ctx, &info));
    EXPECT(info == 0);
    test_chain(t, f);
}

static void add_tally(void *sums, const pk_tile_tally *kernel)
{
    if (kernel->flops == 0) /* a narrow type's conversions */
        return;
    pk_tile_tally *const sum = (pk_tile_tally *)sums + (strstr(kernel->kernel, "gemm") != NULL);
    *sum = (pk_tile_tally){
        .tasks = sum->tasks + kernel->tasks, sum->flops + kernel->flops, sum->seconds + kernel->seconds};
}

static void profile_potrf(test_case *t, const fixture *f, void *a)
{
    pk_tile_tally sums[2] = {0}; /* of the other kernels, and of gemm */
    EXPECT_OK(pk_tile_context_set_profiling(world.ctx, 1));
    EXPECT_OK(submit(f, POTRF, (matrices){.a = a}));
    EXPECT_OK(pk_tile_wait(world.ctx, NULL));
    EXPECT_OK(pk_tile_context_set_profiling(world.ctx, 0));
    EXPECT_OK(pk_tile_profile(world.ctx, add_tally, sums));
    EXPECT(sum_over_ranks((double)sums[0].tasks) == TILES * TILES);
    EXPECT(6 * sum_over_ranks((double)sums[1].tasks) == TILES * (TILES - 1) * (TILES - 2));
    EXPECT(fabs(sum_over_ranks(sums[0].flops + sums[1].flops) / product_flops(t, ORDER, ORDER, ORDER) - 1.0 / 6) <
           1e-12);
    EXPECT(sum_over_ranks(sums[0].seconds) > 0);
}

static void test_dry_run(test_case *t, fixture *f)
{
    fill(f, f->m.a, DEFINITE);
    EXPECT_OK(pk_tile_context_set_dry_run(world.ctx, 1));
    void *const hollow = create(f, ORDER, ORDER, TILE);
    profile_potrf(t, f, hollow);
    profile_potrf(t, f, f->m.a);
    EXPECT_OK(pk_tile_context_set_dry_run(world.ctx, 0));
    expect_values(f, f->m.a, DEFINITE);
    expect_failure(t, submit(f, POTRF, (matrices){.a = hollow}), PK_INVALID_VALUE, "a was created in a dry run");
    f->type->destroy(hollow);
    profile_potrf(t, f, f->m.a);
    expect_values(f, f->m.a, FACTORED);
}

void test_runtime(pk_context *host, const tile_type *type)
{
    static const struct {
        tile_test *run;
        bool factors;
    } tests[] = {{test_chain, true},
                 {test_first_failure, true},
                 {test_dry_run, true},
                 {test_lone_mistakes, false},
                 {test_bad_shapes, false},
                 {test_bad_calls, false},
                 {test_different_arguments, true},
                 {test_different_calls, true},
                 {test_overlaps, true},
                 {test_unused_triangle, true},
                 {test_aliases, true}};
    for (int i = 0; i < COUNT_OF(tests); i++) {
        test_case t = case_begin(host, type->element, NULL, &(settings){0}, false);
        t.message = pk_tile_context_error(world.ctx);
        if (is_possible(&t, type->element->is_floating && (type->has_cholesky || !tests[i].factors))) {
            fixture f = {.t = &t, .type = type};
            f.m = (matrices){create(&f, ORDER, ORDER, TILE), create(&f, ORDER, ORDER, TILE),
                             create(&f, ORDER, ORDER, TILE)};
            tests[i].run(&t, &f);
            type->destroy(f.m.a);
            type->destroy(f.m.b);
            type->destroy(f.m.c);
        }
        conclude(&t, "runtime");
    }
}
