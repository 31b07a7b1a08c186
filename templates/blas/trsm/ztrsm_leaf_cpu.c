/* Substitution with one triangle, mostly in the product's micro-kernel. A sliver of B's vectors is packed as the rows
 * of a tile. Each panel of the triangle multiplies the part of the sliver that is finished, and then finishes some
 * more. */
#include "blas/trsm/ztrsm_cpu.h"
#include "cpu/thread_pools.h"
#include "microkernels/cpu/zpacked_gemm.h"

/* One thread's. */
typedef struct {
    scalar_part *panels; /* in the order of their use: [step][part][row], each as far as its own corner */
    scalar_part *sliver; /* [step][part][vector] */
    sum_part *sums;      /* [row][part][vector] */
} buffers;

typedef struct {
    pk_span rows;
    pk_span finished; /* the steps on one side of its corner */
    pk_span steps;    /* those, and the corner's */
} panel;

static panel panel_at(const pk_ztrsm_problem *s, int64_t done, int width)
{
    const int64_t count = pk_min(width, s->a.rows - done);
    const int64_t end = s->a.rows - done;
    return s->a.uplo == PK_LOWER ? (panel){{done, done + count}, {0, done}, {0, done + count}}
                                 : (panel){{end - count, end}, {end, s->a.rows}, {end - count, s->a.rows}};
}

/* Leaves the inverse of each diagonal element in its place, if all have safe ones. */
PK_INLINE bool pack_triangle(const pk_ztrsm_problem *s, int width, scalar_part *out)
{
    const int64_t step_parts = (int64_t)width * SCALAR_PARTS;
    const pk_z_matrix plain = pk_z_part(s->a, PK_FULL);
    const bool inverts = !s->a.unit && pk_z_have_safe_inverses(s->a.data, s->a.row_stride + s->a.col_stride, s->a.rows);

    for (int64_t done = 0; done < s->a.rows; done += width) {
        const panel at = panel_at(s, done, width);
        scalar_part *const corner = out + (at.rows.begin - at.steps.begin) * step_parts;
        if (done > 0)
            pack(plain, at.rows, at.finished, width, out + (at.finished.begin - at.steps.begin) * step_parts);
        pack_ragged(&s->a, at.rows.begin, at.rows.end, at.rows, width, corner);
        for (int64_t r = 0; inverts && r < at.rows.end - at.rows.begin; r++) {
            scalar_part *const diagonal = corner + r * step_parts + r;
            put_scalar(diagonal, width, pk_z_quotient(pk_z_one(), scalar_at(diagonal, width)));
        }
        out += (at.steps.end - at.steps.begin) * step_parts;
    }
    return inverts;
}

/* Finishes `count` steps of the sliver, given the sums of their products with the steps outside the corner. */
PK_INLINE void solve_corner(const pk_ztrsm_problem *s, const scalar_part *corner, bool inverts, int64_t count,
                            scalar_part *sliver, sum_part *sums, int height, int width)
{
    const bool lower = s->a.uplo == PK_LOWER;
    const pk_z_scalar_t alpha = s->alpha;
    for (int64_t done = 0; done < count; done++) {
        const int64_t l = lower ? done : count - 1 - done;
        const scalar_part *const column = corner + l * width * SCALAR_PARTS;
        const sum_part *const sum = sums + l * height * SUM_PARTS;
        const pk_z_scalar_t diagonal = scalar_at(column + l, width);
        scalar_part *const x = sliver + l * height * SCALAR_PARTS;
        if (!pk_z_is_one(alpha))
            EACH_ROW(x, pk_z_mul(alpha, scalar_at(x + i, height)));
        EACH_ROW(x, pk_z_add(scalar_at(x + i, height), pk_z_neg(pk_z_finish(sum_at(sum + i, height)))));
        if (inverts)
            EACH_ROW(x, pk_z_mul(scalar_at(x + i, height), diagonal));
        else if (!s->a.unit)
            EACH_ROW(x, pk_z_quotient(scalar_at(x + i, height), diagonal));
        for (int64_t r = lower ? l + 1 : 0; r < (lower ? count : l); r++)
            accumulate_step(sums + r * height * SUM_PARTS, x, scalar_at(column + r, width), height);
    }
}

PK_INLINE void prefetch(pk_z_matrix b, pk_span steps, pk_span vectors)
{
    const bool by_steps = b.col_stride == 1;
    const pk_span runs = by_steps ? steps : vectors;
    const pk_span run = by_steps ? vectors : steps;
    for (int64_t i = runs.begin; i < runs.end; i++)
        pk_prefetch(b.data + i * (by_steps ? b.row_stride : b.col_stride) + run.begin,
                    (run.end - run.begin) * sizeof *b.data);
}

/* The `next` vectors are prefetched meanwhile. */
PK_INLINE void solve_sliver(const pk_ztrsm_problem *s, buffers scratch, bool inverts, pk_span next, int height,
                            int width, micro_kernel *kernel)
{
    const scalar_part *packed = scratch.panels;
    for (int64_t done = 0; done < s->a.rows; done += width) {
        const panel at = panel_at(s, done, width);
        prefetch(s->b, at.rows, next);
        clear_sums(scratch.sums, width, height);
        for (int64_t l = at.finished.begin; l < at.finished.end; l += SLICE)
            kernel(pk_min(SLICE, at.finished.end - l), scratch.sliver + l * height * SCALAR_PARTS,
                   packed + (l - at.steps.begin) * width * SCALAR_PARTS, scratch.sums);
        solve_corner(s, packed + (at.rows.begin - at.steps.begin) * width * SCALAR_PARTS, inverts,
                     at.rows.end - at.rows.begin, scratch.sliver + at.rows.begin * height * SCALAR_PARTS, scratch.sums,
                     height, width);
        packed += (at.steps.end - at.steps.begin) * width * SCALAR_PARTS;
    }
}

PK_INLINE void move_element(pk_z_direction direction, pk_z_t *element, scalar_part *planes, int height)
{
    if (direction == PK_Z_GATHER)
        put_scalar(planes, height, pk_z_widen(*element));
    else
        *element = pk_z_narrow(scalar_at(planes, height));
}

/* Moves `count` vectors, in the order of their memory. */
PK_INLINE void move_sliver(pk_z_direction direction, pk_z_matrix b, int64_t order, int64_t count, scalar_part *sliver,
                           int height)
{
    const int64_t step_parts = (int64_t)height * SCALAR_PARTS;
    if (b.col_stride == 1 && count == height) {
        for (int64_t l = 0; l < order; l++) {
            PK_VECTORIZE
            for (int i = 0; i < height; i++)
                move_element(direction, b.data + l * b.row_stride + i, sliver + l * step_parts + i, height);
        }
        return;
    }
    for (int64_t l = 0; direction == PK_Z_GATHER && count < height && l < order; l++)
        EACH_ROW(sliver + l * step_parts, pk_z_zero());
    const int64_t turned =
        count == height ? transpose_squares(direction, b.data, b.col_stride, order, height, sliver) : 0;
    for (int64_t i = 0; i < count; i++)
        for (int64_t l = turned; l < order; l++)
            move_element(direction, b.data + l * b.row_stride + i * b.col_stride, sliver + l * step_parts + i, height);
}

typedef struct {
    int height, width; /* of a tile */
    void (*solve)(const pk_ztrsm_problem *s, pk_span vectors, buffers scratch);
} sliver_kernel;

static const sliver_kernel kernel_portable, kernel_avx2, kernel_avx512;

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void solve_vectors_avx2(const pk_ztrsm_problem *s, pk_span vectors, buffers scratch)
{
    const bool inverts = pack_triangle(s, WIDTH_AVX2, scratch.panels);
    for (int64_t first = vectors.begin; first < vectors.end; first += HEIGHT_AVX2) {
        const pk_z_matrix b = pk_z_cols(s->b, first, HEIGHT_AVX2);
        const int64_t count = pk_min(HEIGHT_AVX2, vectors.end - first);
        move_sliver(PK_Z_GATHER, b, s->a.rows, count, scratch.sliver, HEIGHT_AVX2);
        const pk_span next = {first + count, pk_min(first + count + HEIGHT_AVX2, vectors.end)};
        solve_sliver(s, scratch, inverts, next, HEIGHT_AVX2, WIDTH_AVX2, micro_kernel_avx2);
        move_sliver(PK_Z_SCATTER, b, s->a.rows, count, scratch.sliver, HEIGHT_AVX2);
    }
}

__attribute__((unused)) static const sliver_kernel kernel_avx2 = {HEIGHT_AVX2, WIDTH_AVX2, solve_vectors_avx2};

//% endcall
/* The bytes of a thread's buffers, which grow with the order. */
typedef struct {
    int64_t panels, sliver, all;
} footprint;

static footprint footprint_of(sliver_kernel kernel, int64_t order)
{
    const int64_t rows = pk_round_up(order, kernel.width);
    const int64_t panels =
        pk_round_up(rows * (rows + kernel.width) / 2 * (int64_t)sizeof(pk_z_scalar_t), PK_CACHE_LINE);
    const int64_t sliver = pk_round_up(order * kernel.height * (int64_t)sizeof(pk_z_scalar_t), PK_CACHE_LINE);
    const int64_t sums = pk_round_up((int64_t)sizeof(pk_z_acc_t) * kernel.height * kernel.width, PK_CACHE_LINE);
    return (footprint){panels, sliver, panels + sliver + sums};
}

static buffers buffers_of(char *workspace, footprint need, int part)
{
    char *const mine = workspace + part * need.all;
    return (buffers){(void *)mine, (void *)(mine + need.panels), (void *)(mine + need.panels + need.sliver)};
}

pk_need pk_ztrsm_leaf_need(const pk_context *ctx, int64_t order)
{
    return pk_need_bytes(pk_most_threads(ctx) * footprint_of(PK_FOR_ISA(ctx, kernel), order).all);
}

typedef struct {
    const pk_ztrsm_problem *p;
    sliver_kernel kernel;
    footprint need;
    char *workspace;
} team;

static void solve_part(const void *job, int part, int parts)
{
    const team *const t = job;
    t->kernel.solve(t->p, piece(t->p->b.cols, t->kernel.height, parts, part), buffers_of(t->workspace, t->need, part));
}

pk_status pk_ztrsm_leaf_cpu(pk_context *ctx, const pk_ztrsm_problem *p)
{
    team t = {.p = p, .kernel = PK_FOR_ISA(ctx, kernel)};
    t.need = footprint_of(t.kernel, p->a.rows);
    const double nanoseconds = pk_z_product_nanoseconds((double)p->a.rows, (double)p->a.rows, (double)p->b.cols);
    const int threads = (int)pk_min(pk_threads_for_time(ctx, nanoseconds), pk_divide_up(p->b.cols, t.kernel.height));
    PK_TAKE_WORKSPACE({&t.workspace, threads, t.need.all});
    if (threads > 1)
        pk_run_team(ctx, PK_Z_HAS_CBLAS, PK_LONG_PARTS, threads, solve_part, &t);
    else if (threads == 1) /* a large team may leave a thread no columns */
        solve_part(&t, 0, 1);
    return PK_SUCCESS;
}
