/* The tile layer inside an application that starts MPI and StarPU itself, and watches what the layer does to them.
 * It needs STARPU_COMM_STATS=1, and workers on the CPU alone. */
#include "allocation/failing_allocators.h"
#include "runtime/require.h"
#include "tile/definite.h"

#include <starpu_mpi.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { TILE = 8, TILES = 7, ORDER = TILE * TILES };

static int failures;
static const tile_type *type;
static int world_rank, world_size;

#define CHECK(condition)                                                                                               \
    ((condition) ? (void)0 : (void)(failures += printf("FAILED: line %d: %s\n", __LINE__, #condition) > 0))

static void *make_definite(int grid_rows, int grid_cols)
{
    return create_definite(type, (pk_tile_shape){ORDER, ORDER, TILE, grid_rows, .grid_cols = grid_cols});
}

/* The context frees the matrices. */
static pk_status run(tile_operation routine, int grid_rows, int grid_cols, size_t *bytes_sent)
{
    const dense_call call = plain_call(type);
    const matrices m = {make_definite(grid_rows, grid_cols), make_definite(grid_rows, grid_cols),
                        make_definite(grid_rows, grid_cols)};
    size_t *const counts = calloc(3 * (size_t)world_size, sizeof *counts);
    pk_status status = PK_SUCCESS;
    for (int stage = 0; stage < 3; stage++) { /* a call votes twice, and the wait in the middle measures one vote */
        const pk_status now = stage < 2 ? pk_tile_wait(world.ctx, NULL) : type->call(routine, &call, m, false);
        status = status ? status : now;
#if STARPU_MINOR_VERSION >= 4
        starpu_mpi_comm_stats_retrieve(counts + stage * world_size);
#else
        starpu_mpi_comm_amounts_retrieve(counts + stage * world_size);
#endif
    }
    for (int to = 0; to < world_size && bytes_sent; to++)
        *bytes_sent += counts[2 * world_size + to] - 3 * counts[world_size + to] + 2 * counts[to];
    free(counts);
    return status;
}

/* The manual's formulas. */
static void test_traffic(int p, int q)
{
    size_t expected[2] = {0, 0};
    for (int k = world.rank % q; k < TILES; k += q) {
        for (int i = world.rank / q; i < TILES; i += p) {
            expected[0] += p + q - 2;
            expected[1] += i < k ? 0 : pk_min(q - 1, i - k) + pk_min(p - 1, TILES - 1 - i);
        }
    }
    for (int factors = 0; factors < 2; factors++) {
        size_t sent = 0;
        CHECK(run(factors ? POTRF : GEMM, p, q, &sent) == PK_SUCCESS);
        CHECK(sent == expected[factors] * TILE * TILE * type->element->bytes);
    }
}

static int64_t peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * INT64_C(1024);
}

/* Rank 0 has a wrapped A and nothing to compute, and rank 1 is late. The tiles that wait for it are packed copies. */
static void test_eager_sender(void)
{
    const int64_t bytes = 128 << 20;
    const int64_t tile = 256;
    const int64_t m = 4 * tile;
    const int64_t k = bytes / m / (int64_t)type->element->bytes;
    void *const array = world_rank == 0 ? memset(malloc(bytes), 1, bytes) : NULL;
    const dense_call call = plain_call(type);
    matrices x = {0};
    require_success(type->wrap(&(pk_tile_shape){m, k, tile, 1, .grid_cols = 1}, array, m, &x.a));
    require_success(type->create(&(pk_tile_shape){k, 1, tile, 1, 2, .first_col = 1}, &x.b));
    require_success(type->create(&(pk_tile_shape){m, 1, tile, 1, 2, .first_col = 1}, &x.c));
    const int64_t before = peak_bytes();
    usleep(world_rank == 1 ? 500000 : 0);
    CHECK(type->call(GEMM, &call, x, false) == PK_SUCCESS);
    CHECK(peak_bytes() - before < bytes / 2);
    require_success(type->destroy(x.a));
    free(array);
}

static double processor_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* The application has MPI, and leaves StarPU to the layer. */
static void test_own_starpu(void)
{
    const int blas_threads = loaded_count("openblas_get_num_threads");
    const int openmp_threads = loaded_count("omp_get_max_threads");
    enter_world(pk_tile_context_create_world(&world.ctx));
    CHECK(world.ranks == world_size);
    CHECK(loaded_count("openblas_get_num_threads") == 1 && loaded_count("omp_get_max_threads") == openmp_threads);

    for (int p = 1; p <= world_size; p++)
        if (world_size % p == 0)
            test_traffic(p, world_size / p);
    if (world_size > 1)
        test_eager_sender();

    usleep(100000);
    const double before = processor_seconds();
    usleep(300000);
    CHECK(processor_seconds() - before < 0.03); /* nothing spins */
    CHECK(pk_tile_context_destroy(world.ctx) == PK_SUCCESS);
    CHECK(!starpu_is_initialized() && loaded_count("openblas_get_num_threads") == blas_threads);
}

static void test_lone_context_mistakes(void)
{
    const bool is_last = world_rank == world_size - 1;
    CHECK(pk_tile_context_create_world(is_last ? NULL : &world.ctx) == PK_INVALID_POINTER);
    CHECK(strstr(pk_tile_context_error(NULL), world_size > 1 ? "ctx is NULL (on rank" : "ctx is NULL"));

    enter_world(pk_tile_context_create_world(&world.ctx));
    for (int call = 0; call < 2 && !is_last; call++) {
        CHECK(pk_tile_wait(world.ctx, NULL) == PK_INVALID_VALUE);
        CHECK(strstr(pk_tile_context_error(world.ctx), "in pk_tile_context_destroy"));
    }
    CHECK(pk_tile_context_destroy(world.ctx) == (is_last && world_size > 1 ? PK_INVALID_VALUE : PK_SUCCESS));
    CHECK(pk_tile_wait(world.ctx, NULL) == PK_INVALID_CONTEXT);
    CHECK(pk_tile_context_destroy(world.ctx) == PK_INVALID_CONTEXT);
}

static pk_status create_and_factor(void *array)
{
    const pk_tile_shape shape = {3 * TILE, 3 * TILE, .tile = TILE};
    const dense_call call = plain_call(type);
    void *spare = NULL;
    matrices m = {0};
    PK_TRY(pk_tile_context_create_world(&world.ctx));
    PK_TRY(type->create(&shape, &spare));
    PK_TRY(type->wrap(&shape, array, shape.rows, &m.a));
    PK_TRY(type->visit(write_definite, (void *)type, m.a));
    return type->call(POTRF, &call, m, false);
}

/* Each allocation of the last rank fails in turn, those of its kernels too. */
static void test_allocation_failure(void)
{
    void *const array = calloc(ORDER * ORDER, type->element->bytes);
    int refusals = 0;
    for (int64_t level = 0, was_short = 1; was_short; level++) {
        if (world_rank == world_size - 1)
            fail_allocation_after(level);
        const pk_status status = create_and_factor(array);
        was_short = stop_failing_allocations();
        MPI_Allreduce(MPI_IN_PLACE, &was_short, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
        CHECK(ranks_agree(status) && (status == PK_SUCCESS || (was_short && status == PK_OUT_OF_MEMORY)));
        refusals += status != PK_SUCCESS;
        CHECK(!world.ctx || run(POTRF, 0, 0, NULL) == PK_SUCCESS);
        pk_tile_context_destroy(world.ctx);
        CHECK(live_allocations() == 0);
    }
    CHECK(refusals >= 10);
    free(array);
}

static void note_running(void *has_run) { *(bool *)has_run = true; }

/* The application has everything, and gives each half of its ranks a context. */
static void test_borrowed_starpu(void)
{
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &half);
    CHECK(pk_tile_context_attach(&world.ctx, MPI_Comm_c2f(half)) == PK_BACKEND_UNAVAILABLE);
    if (starpu_mpi_init_conf(NULL, NULL, 0, MPI_COMM_WORLD, NULL) != 0)
        fatal("StarPU-MPI did not start");
    CHECK(pk_tile_context_attach(&world.ctx, MPI_Comm_c2f(MPI_COMM_NULL)) == PK_INVALID_VALUE);
    for (int is_alone = 0; is_alone < 2; is_alone++) {
        enter_world(is_alone ? pk_tile_context_create(&world.ctx)
                             : pk_tile_context_attach(&world.ctx, MPI_Comm_c2f(half)));
        CHECK(world.ranks == (is_alone ? 1 : (world_size + 1 - world_rank % 2) / 2));
        test_traffic(world.ranks, 1);
        bool has_run = false;
        starpu_execute_on_each_worker(note_running, &has_run, STARPU_CPU); /* hangs if they are paused */
        CHECK(has_run);
        CHECK(pk_tile_context_destroy(world.ctx) == PK_SUCCESS && starpu_is_initialized());
    }
    starpu_mpi_shutdown();
    MPI_Comm_free(&half);
}

int main(int argc, char **argv)
{
    type = finest_type();
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    test_own_starpu();
    test_lone_context_mistakes();
    test_allocation_failure();
    test_borrowed_starpu();
    MPI_Finalize();
    return failures > 0;
}
