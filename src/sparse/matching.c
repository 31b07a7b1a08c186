/* An entry costs its negated logarithm. After a greedy start, each row that is left takes the cheapest augmenting path,
 * by Dijkstra's method on the costs less the dual variables, which are never negative.
 *
 * The best matching can take quadratic time. So whenever the searches have read the matrix some times over, they ignore
 * more of each cost, which shortens them. An entry on the diagonal is within that slack of its row's greatest. */
#include "sparse/matching.h"

#include "io/host_matrix.h"

#include <math.h>
#include <stdlib.h>

enum { NONE = -1, SETTLED = -2 };

typedef struct {
    double dual;
    int32_t col;
} row_state;

typedef struct {
    double dual, distance;
    int32_t row;   /* that it is matched to */
    int32_t from;  /* the row before it on the shortest path so far */
    int32_t place; /* in the heap, or NONE, or SETTLED */
} col_state;

typedef struct {
    pk_sparse a;
    row_state *rows;
    col_state *cols;
    int32_t *heap, *reached; /* of columns */
    int64_t in_heap, in_reached;
    int32_t free_col; /* the nearest so far, or NONE */
    double slack;     /* in binades */
    int64_t work;     /* entries that were read since it grew */
} search;

static double reduced_cost(const search *s, int64_t row, int64_t entry)
{
    return -((const double *)s->a.values)[entry] - s->rows[row].dual - s->cols[pk_position(&s->a, entry)].dual;
}

static void put_in_heap(const search *s, int64_t place, int32_t col)
{
    s->heap[place] = col;
    s->cols[col].place = (int32_t)place;
}

static double key_at(const search *s, int64_t place) { return s->cols[s->heap[place]].distance; }

static void sift_up(const search *s, int64_t place, int32_t col)
{
    for (; place > 0 && key_at(s, (place - 1) / 2) > s->cols[col].distance; place = (place - 1) / 2)
        put_in_heap(s, place, s->heap[(place - 1) / 2]);
    put_in_heap(s, place, col);
}

static int32_t settle_nearest(search *s)
{
    const int32_t nearest = s->heap[0];
    const int32_t last = s->heap[--s->in_heap];
    int64_t place = 0;
    for (int64_t child = 1; child < s->in_heap; place = child, child = 2 * place + 1) {
        child += child + 1 < s->in_heap && key_at(s, child + 1) < key_at(s, child);
        put_in_heap(s, place, s->heap[child]);
    }
    sift_up(s, place, last);
    s->cols[nearest].place = SETTLED;
    return nearest;
}

static double shortest_path(const search *s) { return s->free_col == NONE ? INFINITY : s->cols[s->free_col].distance; }

static void relax(search *s, int32_t row, double distance)
{
    for (pk_span entries = pk_trusted_span(&s->a, row); entries.begin < entries.end; entries.begin++) {
        const int32_t number = (int32_t)pk_position(&s->a, entries.begin);
        col_state *const col = &s->cols[number];
        const double further = distance + fmax(reduced_cost(s, row, entries.begin) - s->slack, 0);
        s->work++;
        if (col->place == SETTLED || further >= col->distance || further >= shortest_path(s))
            continue;
        if (col->distance == INFINITY)
            s->reached[s->in_reached++] = number;
        col->distance = further;
        col->from = row;
        if (col->row == NONE)
            s->free_col = number;
        else
            sift_up(s, col->place == NONE ? s->in_heap++ : col->place, number);
    }
}

/* Whether the row could be matched. */
static bool augment(search *s, int32_t start)
{
    enum { PASSES = 4, LEAST_WORK = 1 << 20, MOST_SLACK = 1 << 12 };
    if (s->work > PASSES * s->a.nnz + LEAST_WORK) {
        s->slack = fmin(fmax(2 * s->slack, 0x1p-3), MOST_SLACK);
        s->work = 0;
    }
    s->in_heap = s->in_reached = 0;
    s->free_col = NONE;
    relax(s, start, 0);
    while (s->in_heap > 0 && key_at(s, 0) < shortest_path(s)) {
        const col_state *const col = &s->cols[settle_nearest(s)];
        relax(s, col->row, col->distance);
    }
    if (s->free_col == NONE)
        return false;

    const double length = shortest_path(s);
    s->rows[start].dual += length;
    for (int64_t i = 0; i < s->in_reached; i++) {
        col_state *const col = &s->cols[s->reached[i]];
        if (col->place == SETTLED) {
            col->dual -= length - col->distance;
            s->rows[col->row].dual += length - col->distance;
        }
        col->distance = INFINITY;
        col->place = NONE;
    }
    for (int32_t col = s->free_col; col != NONE;) {
        row_state *const row = &s->rows[s->cols[col].row = s->cols[col].from];
        const int32_t given_up = row->col;
        row->col = col;
        col = given_up;
    }
    return true;
}

/* Each row's dual is its least cost, and each column's the least that is then left. */
static void start_duals(const search *s)
{
    const double *const logarithms = s->a.values;
    for (int64_t col = 0; col < s->a.lines; col++)
        s->cols[col] = (col_state){.dual = INFINITY, .distance = INFINITY, .row = NONE, .place = NONE};
    for (int64_t row = 0; row < s->a.lines; row++) {
        const pk_span entries = pk_trusted_span(&s->a, row);
        double least = INFINITY;
        for (int64_t entry = entries.begin; entry < entries.end; entry++)
            least = fmin(least, -logarithms[entry]);
        s->rows[row] = (row_state){isfinite(least) ? least : 0, NONE};
        for (int64_t entry = entries.begin; entry < entries.end; entry++) {
            col_state *const col = &s->cols[pk_position(&s->a, entry)];
            col->dual = fmin(col->dual, -logarithms[entry] - s->rows[row].dual);
        }
    }
    for (int64_t col = 0; col < s->a.lines; col++)
        s->cols[col].dual = isfinite(s->cols[col].dual) ? s->cols[col].dual : 0;
}

static void match_greedily(const search *s, bool on_diagonal)
{
    for (int32_t row = 0; row < s->a.lines; row++) {
        const pk_span entries = pk_trusted_span(&s->a, row);
        for (int64_t entry = entries.begin; entry < entries.end && s->rows[row].col == NONE; entry++) {
            const int32_t col = (int32_t)pk_position(&s->a, entry);
            if (s->cols[col].row == NONE && (col == row || !on_diagonal) && reduced_cost(s, row, entry) <= 0) {
                s->rows[row].col = col;
                s->cols[col].row = row;
            }
        }
    }
}

/* The rows' exponents are centred on 0. Returns the greatest size of those, and of the columns' about their own centre.
 */
static double write_results(const search *s, pk_matching host)
{
    double least[2] = {INFINITY, INFINITY};
    double greatest[2] = {-INFINITY, -INFINITY};
    for (int64_t i = 0; i < s->a.lines; i++) {
        const double duals[2] = {s->rows[i].dual, s->cols[i].dual};
        for (int side = 0; side < 2; side++) {
            least[side] = fmin(least[side], duals[side]);
            greatest[side] = fmax(greatest[side], duals[side]);
        }
    }
    const double centre = rint((least[0] + greatest[0]) / 2);
    const double reach = fmax(greatest[0] - least[0], greatest[1] - least[1]) / 2;
    for (int64_t i = 0; i < s->a.lines; i++) {
        host.rows[i] = s->cols[i].row;
        host.row_exponents[i] = reach < INT16_MAX ? (int32_t)lrint(s->rows[i].dual - centre) : 0;
        host.col_exponents[i] = reach < INT16_MAX ? (int32_t)lrint(s->cols[i].dual + centre) : 0;
    }
    return reach;
}

static pk_matching matching_in(int32_t *memory, int64_t n) { return (pk_matching){memory, memory + n, memory + 2 * n}; }

static pk_status match_on_host(pk_context *ctx, search *s, int most_exponent, pk_holdings *holdings, pk_matching *out)
{
    const int64_t n = s->a.lines;
    PK_REQUIRE(s->rows && s->cols && s->heap, PK_OUT_OF_MEMORY, "no host memory to match %" PRId64 " rows", n);
    s->reached = s->heap + n;
    start_duals(s);
    match_greedily(s, true);
    match_greedily(s, false);
    for (int32_t row = 0; row < n; row++)
        PK_REQUIRE(s->rows[row].col != NONE || augment(s, row), PK_SINGULAR,
                   "the matrix is singular by its pattern: no column is left to give row %" PRId32 " (from 0) a pivot. "
                   "If the system is consistent, it may be solved with no preconditioner",
                   row);
    const double reach = write_results(s, matching_in(s->heap, n));
    int32_t *memory = NULL;
    PK_TRY(pk_hold(ctx, holdings, &memory, 3 * n, sizeof *memory));
    *out = reach <= most_exponent ? matching_in(memory, n) : (pk_matching){.rows = memory};
    PK_TRY(ctx->ops->copy(ctx, memory, s->heap, 3 * n * sizeof *memory));
    return ctx->ops->sync(ctx);
}

pk_status pk_match(pk_context *ctx, const pk_sparse *logarithms, int most_exponent, pk_holdings *holdings,
                   pk_matching *out)
{
    const int64_t n = logarithms->lines;
    search s = {.a = *logarithms};
    if (ctx->backend != PK_BACKEND_CPU)
        PK_TRY(pk_copy_matrix(ctx, logarithms, pk_backend_cpu(), &s.a));
    s.rows = calloc(n, sizeof *s.rows);
    s.cols = calloc(n, sizeof *s.cols);
    s.heap = calloc(3 * n, sizeof *s.heap); /* it later holds the results */
    const pk_status status = match_on_host(ctx, &s, most_exponent, holdings, out);
    free(s.rows);
    free(s.cols);
    free(s.heap);
    if (ctx->backend != PK_BACKEND_CPU)
        pk_free_matrix(ctx, pk_backend_cpu(), &s.a);
    return status;
}
