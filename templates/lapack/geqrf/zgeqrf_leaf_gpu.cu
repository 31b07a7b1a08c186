/* A leaf on a GPU. For each reflector, one reduction gives the products of its column with all the others, and so its
 * norm, its effect on the later columns, and the next column of T. Products of columns that are not yet normalised
 * could leave the range, so extreme columns are scaled, which changes nothing but R.
 *
 * A leaf that is too tall for that is compressed first. Slices of its rows are factored alone, as A_i = Q_i R_i. The
 * top rows with all R_i below them are a shorter leaf with the same R and T, and the same V but for the factors Q_i. */
//% set serves_narrow_types = false
#include "microkernels/gpu/zpanel_rows.cuh"

#include "lapack/geqrf/zgeqrf.h"
#include "lapack/geqrf/zreflector.h"

namespace {

constexpr int GROUPS = THREADS / PANEL_COLS; /* of lanes, each of which has one lane for each place */
constexpr int HEADS = mailbox::after<pk_z_scalar_t>(PANEL_COLS);
static_assert(2 * HEADS <= mailboxes::WORDS, "two rows fit a mailbox");

/* With slices, each block takes one as a leaf of its own. Their R and T lie one below another, and tau is not kept. */
struct plan {
    pk_zgeqrf_leaf_problem p;
    int64_t slices;
};

__device__ pk_z_matrix part_of(const pk_z_matrix &x, int64_t slices, int64_t index, int64_t rows_each)
{
    return slices == 0 ? pk_z_matrix_of_batch(x, index)
                       : pk_z_rows(pk_z_matrix_of_batch(x, index / slices), index % slices * rows_each, rows_each);
}

__device__ int own_place() { return (int)threadIdx.x % PANEL_COLS; }

/* Joins term(c) over a group's lanes, for each place c, and gives it to lane c. */
template <int COUNT = PANEL_COLS, int FIRST = 0, typename Term, typename Join>
__device__ __forceinline__ auto join_places(Term term, Join join)
{
    constexpr int STEP = PANEL_COLS / COUNT;
    if constexpr (COUNT == 1) {
        return term(FIRST);
    } else {
        const auto lower = join_places<COUNT / 2, FIRST>(term, join);
        const auto upper = join_places<COUNT / 2, FIRST + STEP>(term, join);
        const bool is_upper = this_lane() & STEP;
        return join(is_upper ? upper : lower, from_lane(is_upper ? lower : upper, this_lane() ^ STEP));
    }
}

__device__ __noinline__ pk_z_scalar_t scaled_back(pk_z_scalar_t x, int excess) { return pk_z_ldexp(x, excess); }

struct shared_state {
    shared_row heads;   /* the row of the diagonal */
    shared_row factors; /* of the update */
    pk_z_scalar_t inverse;
    pk_z_scalar_t t[PANEL_COLS + 1][PANEL_COLS + 1]; /* R's transpose lies below it, a row further down */
    pk_z_scalar_t products[2][PANEL_COLS];           /* V^H v, of this step and the last */
    int excess[PANEL_COLS];                          /* by column */
    int more_excess[PANEL_COLS];                     /* by place */
    bool x_is_zero, is_unsafe;
};

class factoring {
    shared_state &s;
    mailbox &mail;
    const int first_row;
    const bool has_top; /* this block has the first rows */

    __device__ int row_of(int r) const { return first_row + r * (int)blockDim.x; }

    /* The first warp gets the join of term(c) over all rows, in lane c; and all threads the heads. */
    template <typename T, typename Term, typename Join> __device__ T join_rows(int j, T nothing, Term term, Join join)
    {
        __shared__ T parts[2][GROUPS][PANEL_COLS];
        const int group = (int)threadIdx.x / PANEL_COLS;
        const int c = own_place();
        const auto total = [&](int stage) {
            T some[GROUPS];
#pragma unroll
            for (int g = 0; g < GROUPS; g++)
                some[g] = g * PANEL_COLS < (int)blockDim.x ? parts[stage][g][c] : nothing;
#pragma unroll
            for (int g = GROUPS - 1; g > 0; g--)
                some[g - (g & -g)] = join(some[g - (g & -g)], some[g]);
            return some[0];
        };
        if (first_row == j)
            rows.publish(0, s.heads);
        parts[0][group][c] = join_places(term, join);
        __syncthreads();
        if (!mail.is_open())
            return this_warp() == 0 ? total(0) : nothing;
        mail.begin_round();
        if (group == 0)
            mail.post(mailbox::after<T>(c), total(0));
        if (group == GROUPS - 1 && has_top)
            mail.post(HEADS + mailbox::after<pk_z_scalar_t>(c), s.heads.at[c]);
        sync_lanes();
        T sum = nothing;
        for (int block = group; block < (int)gridDim.x; block += 2 * GROUPS) {
            const int second = block + GROUPS < (int)gridDim.x ? block + GROUPS : block;
            T theirs[2];
            while (!((int)mail.poll(block, mailbox::after<T>(c), theirs[0]) &
                     (int)mail.poll(second, mailbox::after<T>(c), theirs[1]))) {
            }
            sum = join(sum, second == block ? theirs[0] : join(theirs[0], theirs[1]));
        }
        parts[1][group][c] = sum;
        if (pk_z_scalar_t head; group == GROUPS - 1 && !has_top) {
            while (!mail.poll(0, HEADS + mailbox::after<pk_z_scalar_t>(c), head)) {
            }
            s.heads.at[c] = head;
        }
        __syncthreads();
        return this_warp() == 0 ? total(1) : nothing;
    }

public:
    panel_rows rows;

    __device__ factoring(shared_state &s, mailbox &mail)
        : s(s), mail(mail), first_row((int)threadIdx.x + (mail.is_open() ? (int)blockIdx.x * BLOCK_ROWS : 0)),
          has_top(first_row < BLOCK_ROWS)
    {
    }

    __device__ void load(const pk_z_matrix &a) { rows.load(a, first_row); }

    __device__ void store_v(const pk_z_matrix &a) const
    {
#pragma unroll
        for (int r = 0; r < THREAD_ROWS; r++)
            rows.store_as(a, r, row_of(r));
    }

    /* Scales what is left of the extreme columns. */
    __device__ void scale(int j)
    {
        const auto greater = [](pk_z_size a, pk_z_size b) { return a > b ? a : b; };
        const auto largest = join_rows<pk_z_size>(
            j, 0,
            [&](int c) {
                pk_z_size mine = 0;
#pragma unroll
                for (int r = 0; r < THREAD_ROWS; r++) {
                    const pk_z_size size = row_of(r) > j ? pk_z_magnitude(rows.values[r][c]) : 0;
                    mine = greater(mine, size >= 0 ? size : (pk_z_size)INFINITY);
                }
                return mine;
            },
            greater);
        int excess = 0;
        if (const int c = (int)threadIdx.x; c < PANEL_COLS) {
            excess = c + j < PANEL_COLS ? pk_z_excess_of_column(s.heads.at[c], largest) : 0;
            s.more_excess[c] = excess;
            s.excess[(c + j) % PANEL_COLS] = excess + (j > 0 ? s.excess[(c + j) % PANEL_COLS] : 0);
            if (c == 0)
                s.x_is_zero = largest == 0;
        }
        if (!__syncthreads_or(excess != 0))
            return;
#pragma unroll 1
        for (int c = 0; c < PANEL_COLS; c++) {
            const pk_z_power down = pk_z_two_to(-s.more_excess[c]);
#pragma unroll
            for (int r = 0; r < THREAD_ROWS; r++)
                rows.rotate(r, row_of(r) >= j ? pk_z_by_power(rows.values[r][0], down) : rows.values[r][0]);
        }
    }

    /* T(:j, j) = -tau T(:j, :j) V^H v, by the last threads. */
    __device__ void extend_t(int j) const
    {
        const int i = (int)(blockDim.x - 1 - threadIdx.x);
        if (!has_top || i >= j)
            return;
        pk_z_scalar_t sums[4] = {pk_z_zero(), pk_z_zero(), pk_z_zero(), pk_z_zero()};
#pragma unroll
        for (int k = 0; k < PANEL_COLS; k++) /* without a branch, so that it ends before the reflector does */
            sums[k % 4] =
                pk_z_multiply_add(sums[k % 4], k >= i && k < j ? s.t[i][k] : pk_z_zero(), s.products[j % 2][k]);
        s.t[i][j] = pk_z_mul(pk_z_neg(s.t[j][j]), pk_z_add(pk_z_add(sums[0], sums[1]), pk_z_add(sums[2], sums[3])));
    }

    /* By the first warp, from the products of the column below the diagonal with each place. */
    __device__ void make_reflector(int j, bool is_scaled, pk_z_scalar_t product) const
    {
        const int c = own_place();
        const int col = (c + j) % PANEL_COLS;
        const pk_z_scalar_t squares = from_lane(product, 0);
        const pk_z_reflector h = pk_z_reflector_of(s.heads.at[0], squares, is_scaled && s.x_is_zero);
        const pk_z_scalar_t with_v = pk_z_multiply_add(s.heads.at[c], pk_z_conj(h.inverse), product);
        const pk_z_scalar_t factor = col > j ? pk_z_mul(pk_z_conj(h.tau), with_v) : pk_z_zero();
        const pk_z_scalar_t of_r = col > j ? pk_z_sub(s.heads.at[c], factor) : h.beta;
        s.factors.at[c] = factor; /* lanes that share a place write the same values */
        s.products[j % 2][col] = col < j ? pk_z_conj(with_v) : pk_z_zero();
        s.is_unsafe = !((int)is_scaled | (int)pk_z_are_safe_squares(s.heads.at[0], squares, true));
        s.inverse = h.inverse;
        s.t[j][j] = h.tau;
        if (col >= j)
            s.t[col + 1][j] = s.excess[col] == 0 ? of_r : scaled_back(of_r, s.excess[col]);
    }

    /* Returns false, with the rows as they were, if the column must be scaled first. */
    __device__ bool reflect(int j, bool is_scaled)
    {
        pk_z_scalar_t x[THREAD_ROWS];
#pragma unroll
        for (int e = 0; e < THREAD_ROWS; e++)
            x[e] = row_of(e) > j ? rows.values[e][0] : pk_z_zero();
        const auto product = join_rows<pk_z_scalar_t>(
            j, pk_z_zero(),
            [&](int c) {
                pk_z_scalar_t sum = pk_z_mul(pk_z_conj(x[0]), rows.values[0][c]);
#pragma unroll
                for (int e = 1; e < THREAD_ROWS; e++)
                    sum = pk_z_multiply_add(sum, pk_z_conj(x[e]), rows.values[e][c]);
                return sum;
            },
            [](pk_z_scalar_t a, pk_z_scalar_t b) { return pk_z_add(a, b); });
        if (this_warp() == 0)
            make_reflector(j, is_scaled, product);
        if (this_warp() == (int)blockDim.x / LANES - 1)
            extend_t(j - 1);
        __syncthreads();
        if (s.is_unsafe)
            return false;
#pragma unroll
        for (int e = 0; e < THREAD_ROWS; e++)
            x[e] = row_of(e) == j ? pk_z_one() : pk_z_mul(x[e], s.inverse);
        rows.update_and_rotate(x, s.factors, x);
        return true;
    }
};

__device__ void move_above(const pk_z_matrix &above, const pk_z_matrix &r)
{
    for (int e = (int)threadIdx.x; e < (int)(above.rows * above.cols); e += (int)blockDim.x) {
        pk_z_t *const element = pk_z_element(&above, e % (int)above.rows, e / (int)above.rows);
        *pk_z_element(&r, e % (int)above.rows, e / (int)above.rows) = *element;
        *element = pk_z_narrow(pk_z_zero());
    }
}

__global__ void PK_LAUNCH_BOUNDS(1) factor(const PK_GRID_CONSTANT plan job, mailboxes *all)
{
    __shared__ shared_state s;
    const pk_zgeqrf_leaf_problem &p = job.p;
    const int n = (int)p.a.cols;
    const int64_t index = all ? 0 : blockIdx.x;
    mailbox mail(all);
    factoring f(s, mail);
    f.load(part_of(p.a, job.slices, index, BLOCK_ROWS));
    if (p.above.rows > 0 && (!all || blockIdx.x == gridDim.x - 1))
        move_above(pk_z_matrix_of_batch(p.above, index), pk_z_matrix_of_batch(p.r, index));

    bool scales = true;
#pragma unroll 1
    for (int j = 0; j < n; j += !scales) {
        if (scales)
            f.scale(j);
        scales = !f.reflect(j, scales);
    }
    f.extend_t(n - 1);
    f.store_v(part_of(p.a, job.slices, index, BLOCK_ROWS));
    mail.close();
    __syncthreads();
    const pk_z_matrix t = part_of(p.t, job.slices, index, n);
    const pk_z_matrix r = pk_z_rows(part_of(p.r, job.slices, index, n), p.above.rows, n);
    const int i = own_place();
    if (i >= n || (all && blockIdx.x > 0))
        return;
    for (int j = (int)threadIdx.x / PANEL_COLS; j < n; j += (int)blockDim.x / PANEL_COLS) {
        *pk_z_element(&t, i, j) = pk_z_narrow(i <= j ? s.t[i][j] : pk_z_zero());
        *pk_z_element(&r, i, j) = pk_z_narrow(i <= j ? s.t[j + 1][i] : pk_z_zero());
    }
    if (threadIdx.x < PANEL_COLS && job.slices == 0)
        pk_z_data_of(&p.tau, index)[i * p.tau.row_stride] = pk_z_narrow(s.t[i][i]);
}

/* Squares of a leaf's order. A thread has row own_place() of a few columns. */
constexpr int SHARE = (PANEL_COLS + GROUPS - 1) / GROUPS;
using square = shared_row[PANEL_COLS]; /* by columns */

__device__ int own_col(int e) { return ((int)threadIdx.x / PANEL_COLS + e * GROUPS) % PANEL_COLS; }

__device__ void fetch_square(const pk_z_matrix &x, pk_z_scalar_t (&share)[SHARE])
{
#pragma unroll
    for (int e = 0; e < SHARE; e++)
        share[e] = own_place() < x.rows && own_col(e) < x.cols ? pk_z_widen(*pk_z_element(&x, own_place(), own_col(e)))
                                                               : pk_z_zero();
}

__device__ void publish_square(const pk_z_scalar_t (&share)[SHARE], square &to)
{
    __syncthreads();
#pragma unroll
    for (int e = 0; e < SHARE; e++)
        to[own_col(e)].at[own_place()] = share[e];
    __syncthreads();
}

/* right = left right, or with `conjugates` conj(left) right. */
__device__ void multiply_squares(bool conjugates, const square &left, square &right)
{
    pk_z_scalar_t sums[SHARE];
#pragma unroll
    for (pk_z_scalar_t &sum : sums)
        sum = pk_z_zero();
#pragma unroll 8
    for (int k = 0; k < PANEL_COLS; k++) {
        const pk_z_scalar_t factor = conjugates ? pk_z_conj(left[k].at[own_place()]) : left[k].at[own_place()];
#pragma unroll
        for (int e = 0; e < SHARE; e++)
            sums[e] = pk_z_multiply_add(sums[e], factor, right[own_col(e)].at[k]);
    }
    publish_square(sums, right);
}

/* Row `at` of V becomes minus itself times M. */
__device__ void multiply_row(const pk_z_matrix &v, int at, const square &m)
{
    constexpr int TOGETHER = 4;
    pk_z_scalar_t row[PANEL_COLS];
    load_row(v, at, row);
    pk_z_t *element = pk_z_element(&v, at, 0);
#pragma unroll 1
    for (int j = 0; j < (int)v.cols; j += TOGETHER) {
        pk_z_scalar_t sums[TOGETHER] = {pk_z_zero(), pk_z_zero(), pk_z_zero(), pk_z_zero()};
#pragma unroll
        for (int term = 0; term < PANEL_COLS * TOGETHER; term++)
            sums[term % TOGETHER] = pk_z_multiply_add(sums[term % TOGETHER], pk_z_neg(row[term / TOGETHER]),
                                                      m[j + term % TOGETHER].at[term / TOGETHER]);
#pragma unroll
        for (int e = 0; e < TOGETHER; e++, element += v.col_stride)
            if (j + e < (int)v.cols)
                *element = pk_z_narrow(sums[e]);
    }
}

/* A slice holds its own V, and its place in `r` the C that the shorter leaf left there. It becomes Q [C; 0], which is
 * [C; 0] - V (T V^H C). */
__global__ void PK_LAUNCH_BOUNDS(THREAD_ROWS) expand(const PK_GRID_CONSTANT plan job)
{
    __shared__ square left;
    __shared__ square right;
    const int n = (int)job.p.a.cols;
    const pk_z_matrix v = part_of(job.p.a, job.slices, blockIdx.x, BLOCK_ROWS);
    pk_z_scalar_t of_v[SHARE];
    pk_z_scalar_t of_t[SHARE];
    pk_z_scalar_t of_c[SHARE];
    fetch_square(pk_z_transposed(pk_z_rows(v, 0, n)), of_v);
    fetch_square(part_of(job.p.t, job.slices, blockIdx.x, n), of_t);
    fetch_square(part_of(job.p.r, job.slices, blockIdx.x, n), of_c);
    publish_square(of_c, right);
    publish_square(of_v, left);
    multiply_squares(true, left, right);
    publish_square(of_t, left);
    multiply_squares(false, left, right);
#pragma unroll 1
    for (int at = (int)threadIdx.x; at < v.rows; at += THREADS)
        multiply_row(v, at, right);
    __syncthreads();
#pragma unroll
    for (int e = 0; e < SHARE; e++) {
        pk_z_t *const element = pk_z_element(&v, own_place(), own_col(e));
        if (own_place() < pk_min(n, v.rows) && (int)threadIdx.x / PANEL_COLS + e * GROUPS < n)
            *element = pk_z_narrow(pk_z_add(pk_z_widen(*element), of_c[e]));
    }
}

/* Each block reads every other's products, so a few dozen are enough. */
int64_t most_rows(const pk_context *ctx, int64_t count)
{
    return BLOCK_ROWS * (count > 1 ? 1 : pk_min(most_blocks_together(ctx), 32));
}

int64_t shorter_rows(int64_t rows, int64_t cols) { return (1 + pk_divide_up(rows - cols, BLOCK_ROWS)) * cols; }

pk_status compress_and_factor(pk_context *ctx, const pk_zgeqrf_leaf_problem &p)
{
    const int64_t n = p.a.cols;
    const int64_t rows = shorter_rows(p.a.rows, n);
    const int64_t count = p.a.count;
    pk_z_t *memory = nullptr;
    PK_TAKE_WORKSPACE({&memory, 2 * rows * n * count, sizeof *memory});
    pk_zgeqrf_leaf_problem shorter = p;
    shorter.a = pk_z_packed(memory, rows, n, count);
    const pk_z_matrix none = pk_z_rows(p.above, 0, 0);
    const plan slices = {{pk_z_rows(p.a, n, p.a.rows), none, pk_z_rows(shorter.a, n, rows),
                          pk_z_packed(memory + rows * n * count, rows, n, count), none},
                         rows / n - 1};
    const launch_shape shape = {slices.slices * count, THREADS, 0};
    PK_TRY(pk_z_lacpy(ctx, pk_z_rows(p.a, 0, n), pk_z_rows(shorter.a, 0, n)));
    PK_TRY(launch(ctx, factor, shape, slices, nullptr));
    PK_TRY(pk_zgeqrf_leaf_gpu(ctx, &shorter));
    PK_TRY(launch(ctx, expand, shape, slices));
    return pk_z_lacpy(ctx, pk_z_rows(shorter.a, 0, n), pk_z_rows(p.a, 0, n));
}

} // namespace

int64_t pk_zgeqrf_leaf_cols_gpu(void) { return PANEL_COLS; }

pk_need pk_zgeqrf_leaf_need_gpu(const pk_context *ctx, int64_t rows, int64_t count)
{
    if (rows <= most_rows(ctx, count))
        return PK_NO_NEED;
    const int64_t shorter = shorter_rows(rows + PANEL_COLS, PANEL_COLS); /* a narrower leaf may have one more slice */
    return pk_need_above(2 * shorter * PANEL_COLS * count * (int64_t)sizeof(pk_z_t),
                         pk_zgeqrf_leaf_need_gpu(ctx, shorter, count));
}

pk_status pk_zgeqrf_leaf_gpu(pk_context *ctx, const pk_zgeqrf_leaf_problem *p)
{
    const pk_z_matrix a = p->a;
    if (a.rows > most_rows(ctx, a.count))
        return compress_and_factor(ctx, *p);
    if (a.rows > BLOCK_ROWS)
        return launch_together(ctx, factor, pk_divide_up(a.rows, BLOCK_ROWS), plan{*p, 0});
    return launch(ctx, factor, launch_shape{a.count, threads_for_rows(a.rows), 0}, plan{*p, 0}, nullptr);
}
