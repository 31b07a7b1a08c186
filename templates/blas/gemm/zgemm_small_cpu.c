/* Small products in a built-in type. A batch goes in rounds of as many matrices as fit the first-level cache.
 * Meanwhile, each tile prefetches its share of the next round. */
#include "blas/gemm/zgemm_cpu.h"
#include "microkernels/cpu/zsmall_gemm.h"
#include "microkernels/cpu/zwiden.h"

//% if type.builtin
#if PK_Z_IS_BUILTIN
/* Measured on Zen 3 and Zen 5. */
enum {
    MOST_ITEMS = 64, /* of a round */
    ROUND_BYTES = 6 << 10,
    PREFETCH_BYTES = 700, /* less than this is not worth prefetching */
    STREAMS_UP_TO = 192,  /* k times the bytes of a scalar and its parts; longer sums hide the reading of C */
};

/* `count` things in the fewest pieces of at most `most`; the last `longer` of them have one more than `each`. */
typedef struct {
    uint32_t pieces, each, longer;
} division;

static division divide(uint32_t count, uint32_t most)
{
    if (count <= most)
        return (division){1, count, 0};
    const uint32_t pieces = (count + most - 1) / most;
    return (division){pieces, count / pieces, count % pieces};
}

typedef struct {
    kernels_by_shape *kernels;
    int64_t height, width; /* of a column and of a vector, in bytes */
    division vectors, columns;
} tiling;

PK_INLINE tiling tile(pk_isa isa, int64_t m, int64_t n)
{
    const int widest = isa == PK_ISA_AVX512 ? 6 : isa == PK_ISA_AVX2 ? 5 : 4;
    const uint64_t height = m * sizeof(scalar);
    const bool is_masked = isa == PK_ISA_AVX512 && (height & (height - 1)) != 0;
    const int width = is_masked ? widest : (int)pk_min(widest, 63 - __builtin_clzll(height));
    const bool has_many_registers = width == 6;
    const uint32_t vectors = (uint32_t)((m * sizeof(scalar) - 1) >> width) + 1;
    tiling t = {&pk_z_small_gemm_kernels[has_many_registers ? PK_ISA_AVX512 : pk_min(isa, PK_ISA_AVX2)][width - 2],
                m * (int64_t)sizeof(scalar),
                (int64_t)1 << width,
                divide(vectors, has_many_registers ? 4 : 3),
                {0, 0, 0}};
    const uint32_t sums = (has_many_registers ? PK_REGISTERS_AVX512 : PK_REGISTERS_AVX2) * 3 / 4 / PARTS;
    t.columns = divide((uint32_t)n, (uint32_t)pk_min(MOST_COLUMNS, sums / (t.vectors.each + (t.vectors.longer > 0))));
    return t;
}

PK_INLINE void multiply_round(const tiling *t, round_of_items *r)
{
    const division columns = t->columns;
    const int64_t narrow = columns.pieces - columns.longer;
    const int64_t column = narrow * columns.each;
    int64_t row = 0;
    for (uint32_t piece = 0; piece < t->vectors.pieces; piece++) {
        const int64_t vectors = t->vectors.each + (piece + t->vectors.longer >= t->vectors.pieces);
        micro_kernel *const *const by_columns = (*t->kernels)[vectors - 1];
        const int64_t last_vector = pk_min((vectors - 1) * t->width, t->height - row - t->width);
        const int64_t earlier = (int64_t)piece * columns.pieces;
        by_columns[columns.each - 1](
            r,
            &(row_panel){{row, 0, row}, last_vector, narrow, earlier, columns.pieces == 1 && t->vectors.pieces == 1});
        if (columns.longer > 0)
            by_columns[columns.each](r, &(row_panel){{row, column * r->b_col_stride, row + column * r->ldc},
                                                     last_vector,
                                                     columns.longer,
                                                     earlier + narrow,
                                                     false});
        row += vectors * t->width;
    }
}

/* An operand that the kernels cannot take as it lies goes through the scratch, as whole columns of scalars. */
typedef struct {
    const pk_z_matrix *x;
    int64_t rows, cols;
    bool is_staged;
} operand;

typedef struct {
    operand of[OPERANDS];
    int items; /* of a round */
    bool streams;
} staging;

static int64_t size_of(const operand *o) { return o->rows * o->cols; }

PK_INLINE staging stage(const pk_zgemm_problem *p)
{
    const int64_t bytes = (p->m * p->k + p->k * p->n + p->m * p->n) * (int64_t)sizeof(scalar);
    staging s = {{{&p->a, p->m, p->k, PK_Z_IS_NARROW || (p->a.row_stride != 1 && p->m > 1) || p->a.conjugate},
                  {&p->b, p->k, p->n, PK_Z_IS_NARROW},
                  {&p->c, p->m, p->n, PK_Z_IS_NARROW && !p->c.holds_scalars}},
                 1,
                 false};
    if (p->count == 1)
        return s;
    s.items = (int)pk_clamp(ROUND_BYTES / bytes, 1, MOST_ITEMS);
    s.items = s.items > 8 ? s.items / 8 * 8 : s.items; /* whole prefetches */
    const int64_t c_bytes = p->m * p->n * (int64_t)sizeof(pk_z_t);
    s.streams = !PK_Z_IS_NARROW && pk_z_is_zero(p->beta) && p->k * PARTS * SCALAR_BYTES <= STREAMS_UP_TO &&
                !p->c.pointers && p->c.col_stride == p->m && p->c.batch_stride == p->m * p->n &&
                p->count * c_bytes >= PK_STREAM_FROM_BYTES && s.items * c_bytes >= PK_CACHE_LINE;
    s.of[C].is_staged |= s.streams;
    return s;
}

/* Each starts with the line that streaming keeps between its pieces. */
static int64_t staged_bytes(const staging *s, int x)
{
    const int64_t bytes = s->items * size_of(&s->of[x]) * (int64_t)sizeof(scalar);
    return s->of[x].is_staged ? PK_CACHE_LINE + pk_round_up(bytes, PK_CACHE_LINE) : 0;
}

size_t pk_z_small_scratch(const pk_zgemm_problem *p)
{
    const staging s = stage(p);
    return staged_bytes(&s, A) + staged_bytes(&s, B) + (1 + s.streams) * staged_bytes(&s, C);
}

typedef void copier(const operand *o, char *const *matrices, int items, scalar *scratch, bool inward);

//% call each(avx2=instruction_sets_to_avx2)
PK_TARGET_AVX2 static void copy_avx2(const operand *o, char *const *matrices, int items, scalar *restrict scratch,
                                     bool inward)
{
    const pk_z_matrix x = *o->x;
    const bool is_one_run = x.row_stride == 1 && x.col_stride == o->rows;
    const int64_t rows = is_one_run ? size_of(o) : o->rows;
    const int64_t cols = is_one_run ? 1 : o->cols;
    for (int item = 0; item < items; item++) {
        for (int64_t j = 0; j < cols; j++, scratch += rows) {
            pk_z_t *const column = (pk_z_t *)matrices[item] + j * x.col_stride;
            if (PK_Z_IS_NARROW && !inward)
                pk_z_narrow_run_avx2(scratch, column, rows);
            else if (PK_Z_IS_NARROW && x.row_stride == 1 && !(PK_Z_IS_COMPLEX && x.conjugate))
                pk_z_widen_run_avx2(column, scratch, rows);
            else
                for (int64_t i = 0; i < rows; i++)
                    scratch[i] = x.conjugate ? pk_z_conj(pk_z_widen(column[i * x.row_stride]))
                                             : pk_z_widen(column[i * x.row_stride]);
        }
    }
}

//% endcall
static copier *const copiers[] = {
    //% call each(avx2=instruction_sets_to_avx2)
    [PK_ISA_AVX2] = copy_avx2,
    //% endcall
};

typedef char *list_of_matrices[MOST_ITEMS];

/* Past the end, the list repeats the last matrix. */
PK_INLINE void list_matrices(const pk_z_matrix *given, int64_t first, int items, int64_t end, char **restrict list)
{
    const pk_z_matrix x = *given;
    if (first + items > end) {
        for (int i = 0; i < items; i++)
            list[i] = (char *)pk_z_data_of(&x, pk_min(first + i, end - 1));
    } else if (x.pointers) {
        memcpy(list, x.pointers + first, items * sizeof *list);
    } else {
        char *matrix = (char *)pk_z_data_of(&x, first);
        for (int i = 0; i < items; i++, matrix += x.batch_stride * pk_z_element_bytes(x.holds_scalars))
            list[i] = matrix;
    }
}

/* A streamed C has two places in the scratch, by turns. */
enum { OTHER_C = OPERANDS, PLACES };

static void list_places(const staging *s, char *scratch, list_of_matrices *places)
{
    for (int place = A; place < (s->streams ? PLACES : OTHER_C); place++) {
        const int x = place == OTHER_C ? C : place;
        if (!s->of[x].is_staged)
            continue;
        for (int i = 0; i < s->items; i++)
            places[place][i] = scratch + PK_CACHE_LINE + i * size_of(&s->of[x]) * SCALAR_BYTES;
        scratch += staged_bytes(s, x);
    }
}

/* Of a matrix that is mostly padding, only the start is prefetched. */
static int64_t bytes_to_prefetch(const operand *o, int64_t items)
{
    const int64_t extent =
        (o->rows - 1) * o->x->row_stride + (o->cols - 1) * o->x->col_stride + 1 + (items - 1) * o->x->batch_stride;
    return extent > 2 * items * size_of(o) ? 0 : pk_max(extent, 0) * (int64_t)sizeof(pk_z_t);
}

/* Spreads the lines of a matrix, or of several tiny ones, over the tiles. */
static void plan_prefetch(const staging *s, const tiling *t, round_of_items *r)
{
    const int64_t each = (size_of(&s->of[A]) + size_of(&s->of[B]) + size_of(&s->of[C])) * (int64_t)sizeof(pk_z_t);
    while (!s->of[C].x->pointers && r->prefetch_items * each < PREFETCH_BYTES && 2 * r->prefetch_items <= s->items)
        r->prefetch_items *= 2;
    int64_t most = 0;
    for (int x = A; x < OPERANDS; x++)
        most = pk_max(most, bytes_to_prefetch(&s->of[x], r->prefetch_items));
    const int64_t tiles = (int64_t)t->vectors.pieces * t->columns.pieces;
    r->lines = 2 * r->prefetch_items * each < PREFETCH_BYTES ? 0 : pk_divide_up(most, tiles * PK_CACHE_LINE);
    for (int x = A; x < OPERANDS && r->lines > 0; x++)
        r->prefetch_step[x] =
            x == C && s->streams ? 0 : bytes_to_prefetch(&s->of[x], r->prefetch_items) / (tiles * r->lines);
}

/* Field by field: clearing all of it would take longer than a tiny product. */
PK_INLINE void describe(const pk_zgemm_problem *p, const staging *s, const tiling *t, round_of_items *r)
{
    r->k = p->k;
    r->lda = SCALAR_BYTES * (s->of[A].is_staged ? p->m : p->a.col_stride);
    r->b_row_stride = SCALAR_BYTES * (s->of[B].is_staged ? 1 : p->b.row_stride);
    r->b_col_stride = SCALAR_BYTES * (s->of[B].is_staged ? p->k : p->b.col_stride);
    r->ldc = SCALAR_BYTES * (s->of[C].is_staged ? p->m : p->c.col_stride);
    r->alpha = p->alpha;
    r->beta = p->beta;
    r->mask = pk_mask_of(t->height);
    r->is_plain = pk_z_is_one(p->alpha) && pk_z_is_zero(p->beta);
    r->b_sign = p->b.conjugate && !s->of[B].is_staged ? -1 : 1; /* staging conjugates */
    r->lines = 0;
    r->prefetch_items = 1;
}

/* False, with nothing done, if an operand must be staged. */
PK_INLINE bool multiply_lone(const pk_context *ctx, const pk_zgemm_problem *p)
{
    const staging s = stage(p);
    if (s.of[A].is_staged)
        return false;
    const tiling t = tile(ctx->isa, p->m, p->n);
    char *const matrices[] = {(char *)pk_z_data_of(&p->a, 0), (char *)pk_z_data_of(&p->b, 0),
                              (char *)pk_z_data_of(&p->c, 0)};
    round_of_items r;
    describe(p, &s, &t, &r);
    r.items = 1;
    for (int x = A; x < OPERANDS; x++)
        r.matrices[x] = &matrices[x];
    multiply_round(&t, &r);
    return true;
}

static void multiply_rounds(const pk_context *ctx, const pk_zgemm_problem *p, pk_span items, void *scratch)
{
    const staging s = stage(p);
    const tiling t = tile(ctx->isa, p->m, p->n);
    copier *const copy = copiers[pk_min(ctx->isa, PK_ISA_AVX2)];
    round_of_items r = {0};
    describe(p, &s, &t, &r);
    if (items.end - items.begin > s.items)
        plan_prefetch(&s, &t, &r);

    list_of_matrices lists[2][OPERANDS]; /* of this round and the next, by turns */
    list_of_matrices staged[PLACES];
    list_places(&s, scratch, staged);
    for (int x = A; x < OPERANDS; x++)
        list_matrices(s.of[x].x, items.begin, s.items, items.end, lists[0][x]);
    for (int64_t first = items.begin, side = 0; first < items.end; first += s.items, side ^= 1) {
        const bool is_last = first + s.items >= items.end;
        r.items = pk_min(s.items, items.end - first);
        r.lines = is_last ? 0 : r.lines;
        for (int x = A; x < OPERANDS; x++) {
            r.matrices[x] = s.of[x].is_staged ? staged[x] : lists[side][x];
            r.next[x] = lists[side ^ 1][x];
            if (!is_last)
                list_matrices(s.of[x].x, first + s.items, s.items, items.end, lists[side ^ 1][x]);
            if (s.of[x].is_staged && (x != C || !pk_z_is_zero(p->beta)))
                /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
                copy(&s.of[x], lists[side][x], (int)r.items, (scalar *)staged[x][0], true);
        }
        if (s.streams)
            r.matrices[C] = r.next[C] = staged[side ? OTHER_C : C];
        multiply_round(&t, &r);
        if (s.streams)
            pk_trickle_next(&r.earlier_c, lists[side][C][0], r.matrices[C][0], r.items * p->m * p->n * SCALAR_BYTES);
        else if (s.of[C].is_staged)
            copy(&s.of[C], lists[side][C], (int)r.items, (scalar *)staged[C][0], false);
    }
    if (s.streams)
        pk_trickle_end(&r.earlier_c);
}

void pk_z_multiply_small(const pk_context *ctx, const pk_zgemm_problem *p, pk_span items, void *scratch)
{
    if (p->count > 1 || !multiply_lone(ctx, p))
        multiply_rounds(ctx, p, items, scratch);
}

pk_status pk_z_multiply_one_small(pk_context *ctx, const pk_zgemm_problem *p)
{
    if (multiply_lone(ctx, p))
        return PK_SUCCESS;
    char *scratch = NULL;
    PK_TAKE_WORKSPACE({&scratch, 1, pk_z_small_scratch(p)});
    multiply_rounds(ctx, p, (pk_span){0, 1}, scratch);
    return PK_SUCCESS;
}
#endif
//% endif
