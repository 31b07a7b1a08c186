/* Multiplying by a small Q and forming it, in one kernel. A team of lanes keeps a column of C in its registers, and
 * applies one reflector after another. */
//% set serves_narrow_types = false
#include "gpu/lanes.cuh"
#include "gpu/launch.cuh"

#include "lapack/geqrf/zgeqrf.h"

using namespace pk_gpu;

namespace {

constexpr int ROWS = sizeof(pk_z_scalar_t) <= 16 ? 8 : 4; /* of a lane */
constexpr int LARGEST_TEAM = 32;

struct plan {
    pk_zunm2r_problem p;
    int team;
    int64_t teams_each; /* of a matrix. To form Q they are a whole block, as they overwrite what the others read. */
};

__device__ void reflect(const plan &s, int64_t item, int step, pk_z_scalar_t (&x)[ROWS])
{
    const pk_z_matrix &v = s.p.v;
    const pk_z_t *const column = pk_z_element(&v, 0, step) + item * v.batch_stride;
    const pk_z_scalar_t tau =
        pk_z_entry_of(pk_z_element(&s.p.tau, step, 0)[item * s.p.tau.batch_stride], s.p.tau.conjugate != s.p.adjoint);
    const auto row = [&](int r) { return r * s.team + ((int)threadIdx.x & (s.team - 1)); };
    const auto takes_part = [&](int r) { return row(r) >= step && row(r) < v.rows; };
    pk_z_scalar_t own[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        own[r] =
            takes_part(r) && row(r) > step ? pk_z_entry_of(column[row(r) * v.row_stride], v.conjugate) : pk_z_one();
    pk_z_scalar_t sum = pk_z_zero();
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (takes_part(r))
            sum = pk_z_multiply_add(sum, pk_z_conj(own[r]), x[r]);
    sum = join_lanes(sum, s.team, [](pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); });
    const pk_z_scalar_t factor = pk_z_neg(pk_z_mul(tau, sum));
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (takes_part(r))
            x[r] = pk_z_multiply_add(x[r], own[r], factor);
}

__global__ void PK_LAUNCH_BOUNDS(2) apply(const PK_GRID_CONSTANT plan s, int64_t first_block)
{
    const pk_z_matrix &c = s.p.c;
    const int rank = (int)threadIdx.x & (s.team - 1);
    const int64_t index = (first_block + blockIdx.x) * (THREADS / s.team) + threadIdx.x / s.team;
    const int64_t item = pk_min(index / s.teams_each, c.count - 1);
    const int64_t j = index - item * s.teams_each;
    const auto exists = [&](int r) { return j < c.cols && r * s.team + rank < c.rows; };
    const auto element = [&](int r) { return pk_z_element(&c, r * s.team + rank, j) + item * c.batch_stride; };
    pk_z_scalar_t x[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        x[r] = exists(r) && !s.p.forms_q ? pk_z_widen(*element(r)) : r * s.team + rank == j ? pk_z_one() : pk_z_zero();
    const int k = (int)s.p.tau.rows;
#pragma unroll 1
    for (int done = 0; done < k; done++)
        reflect(s, item, s.p.adjoint ? done : k - 1 - done, x);
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        if (exists(r))
            *element(r) = pk_z_narrow(x[r]);
}

int team_for(int64_t rows) { return 1 << pk_log2_up(pk_divide_up(rows, ROWS)); }

} // namespace

/* Estimated for an H100, where blocks take a dozen launches. */
bool pk_zunm2r_is_faster_gpu(const pk_zunm2r_problem *p)
{
    constexpr int64_t SHORT = 32; /* rows, for which blocks are never faster */
    constexpr int64_t MOST_REFLECTORS = 64;
    constexpr double MOST_TERMS = 0x1p28 / sizeof(pk_z_t);
    const pk_z_matrix &c = p->c;
    if (c.rows > ROWS * LARGEST_TEAM || (p->forms_q && c.cols * team_for(c.rows) > THREADS))
        return false;
    const double terms = (double)(c.rows * p->tau.rows) * (double)c.cols * (double)c.count;
    return c.rows <= SHORT || (p->tau.rows <= MOST_REFLECTORS && terms <= MOST_TERMS);
}

pk_status pk_zunm2r_gpu(pk_context *ctx, const pk_zunm2r_problem *p)
{
    const int team = team_for(p->c.rows);
    const plan s = {*p, team, p->forms_q ? THREADS / team : p->c.cols};
    return launch_each(ctx, apply, {blocks_for(s.teams_each * p->c.count * team), THREADS, 0}, s);
}
