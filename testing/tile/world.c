#include "config.h"

#include "harness/host.h"
#include "tile/world.h"

#include <dlfcn.h>
#if PK_HAVE_MPI
#include <mpi.h>
#endif

rank_group world;

void enter_world(pk_status created)
{
    if (created != PK_SUCCESS)
        fatal("%s", pk_tile_context_error(NULL));
    pk_tile_context_get_rank(world.ctx, &world.rank, &world.ranks);
}

void start_world(void)
{
    enter_world((PK_HAVE_MPI ? pk_tile_context_create_world : pk_tile_context_create)(&world.ctx));
}

int loaded_count(const char *getter)
{
    int (*const get)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, getter);
    return get ? get() : 1;
}

static double reduce(double x, bool adds)
{
    (void)adds;
#if PK_HAVE_MPI
    MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, adds ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
#endif
    return x;
}

double max_over_ranks(double x) { return reduce(x, false); }
double sum_over_ranks(double x) { return reduce(x, true); }

void require_success(pk_status status)
{
    if (status != PK_SUCCESS)
        fatal("%s", pk_tile_context_error(world.ctx));
}
