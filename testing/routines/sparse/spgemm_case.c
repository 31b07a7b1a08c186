#include "routines/sparse/spgemm_case.h"

#include "peers/peers.h"
#include "reference/checks.h"

#include <stdlib.h>

/* A term of a row: the column, and the entries of A and B that make it. In a sum, one of those is -1. */
typedef struct {
    int64_t col, of_a, of_b;
} term;

static int compare_terms(const void *left, const void *right)
{
    return (((const term *)left)->col > ((const term *)right)->col) -
           (((const term *)left)->col < ((const term *)right)->col);
}

#define EACH_ENTRY(entry, m, row) for (int64_t entry = (m)->offsets[row]; entry < (m)->offsets[(row) + 1]; entry++)

/* Lists them unless `out` is NULL. */
static int64_t list_terms(const test_case *t, const combination *s, int64_t row, term *out)
{
    const host_matrix *const a = s->a.matrix;
    const host_matrix *const b = s->b.matrix;
    int64_t count = 0;
    EACH_ENTRY (i, a, row) {
        const int64_t k = a->indices[i];
        const pk_span of_b = is_sum(t) ? (pk_span){-1, 0} : (pk_span){b->offsets[k], b->offsets[k + 1]};
        for (int64_t j = of_b.begin; out && j < of_b.end; j++)
            out[count + j - of_b.begin] = (term){j < 0 ? k : b->indices[j], i, j};
        count += of_b.end - of_b.begin;
    }
    for (int64_t j = is_sum(t) ? b->offsets[row] : 0; is_sum(t) && j < b->offsets[row + 1]; j++, count++)
        if (out)
            out[count] = (term){b->indices[j], -1, j};
    return count;
}

static term *sorted_terms(const test_case *t, const combination *s, int64_t row, int64_t *count)
{
    term *const terms = allocate(list_terms(t, s, row, NULL), sizeof *terms);
    qsort(terms, *count = list_terms(t, s, row, terms), sizeof *terms, compare_terms);
    return terms;
}

static void count_rows(const test_case *t, const combination *s, pk_span rows)
{
    int64_t *const last_row = memset(allocate(s->b.view.cols, sizeof *last_row), -1, s->b.view.cols * sizeof *last_row);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        term *const terms = allocate(list_terms(t, s, row, NULL), sizeof *terms);
        s->offsets[row + 1] = 0;
        for (int64_t i = list_terms(t, s, row, terms); i-- > 0; last_row[terms[i].col] = row)
            s->offsets[row + 1] += last_row[terms[i].col] != row;
        free(terms);
    }
    free(last_row);
}

static void find_offsets(const test_case *t, combination *s, double terms)
{
    const int parts = terms > 16 * (double)s->b.view.cols ? 64 : 1;
    s->offsets = allocate(s->a.view.rows + 1, sizeof *s->offsets);
    s->offsets[0] = 0;
    PARALLEL_IF_LARGE(terms, schedule(dynamic))
    for (int part = 0; part < parts; part++)
        count_rows(t, s, pk_part_of(s->a.view.rows, part, parts));
    for (int64_t row = 0; row < s->a.view.rows; row++)
        s->offsets[row + 1] += s->offsets[row];
}

static double count_terms(const test_case *t, const combination *s)
{
    double terms = 0;
    for (int64_t row = 0; row < s->a.view.rows; row++)
        terms += (double)list_terms(t, s, row, NULL);
    return terms;
}

static host_matrix second_operand(test_case *t, const host_matrix *a)
{
    if (!named_matrix(t)) {
        const int64_t rows = is_sum(t) ? a->rows : a->cols;
        const int64_t cols = is_sum(t) || t->timing ? a->cols : resolve_size(t, OPT_K);
        const settings before = t->resolved;
        const double density = (double)entries_in(a) / fmax((double)a->rows * (double)a->cols, 1);
        const double most =
            t->timing ? (double)pk_max(entries_in(a), rows) : INFINITY; /* A may be far wider than tall */
        t->resolved.of[OPT_NNZ].number = (int64_t)fmin(fmin(density, 1) * (double)rows * (double)cols, most);
        t->resolved.of[OPT_SEED].number++;
        const host_matrix b = random_matrix(t, rows, cols, before.of[OPT_FLAGS].number, INT64_MAX);
        t->resolved = before;
        return b;
    }
    int64_t *sources = NULL;
    host_matrix b = transposed_pattern(a, &sources);
    if ((a->rows == a->cols) != is_sum(t)) {
        host_matrix transpose = b;
        free(sources);
        b = transposed_pattern(&transpose, &sources);
        free_matrix(&transpose);
    }
    free(sources);
    return b;
}

static void give_pattern(const test_case *t, const combination *s)
{
    const sparse_output *const out = &s->out;
    for (int64_t row = 0; out->view.rows > 0 && row <= out->view.rows; row++)
        set_integer(out->offsets->before, offset_bytes(out->view.index), row, s->offsets[row] + out->view.base);
    for (int64_t row = 0, entry = 0; s->has_pattern && row < out->view.rows; row++) {
        int64_t count = 0;
        term *const terms = sorted_terms(t, s, row, &count);
        for (int64_t i = 0; i < count; i++)
            if (i == 0 || terms[i].col != terms[i - 1].col)
                set_integer(out->indices->before, index_bytes(out->view.index), entry++, terms[i].col + out->view.base);
        free(terms);
    }
}

void prepare_combination(test_case *t)
{
    combination *const s = t->state;
    t->call.alpha = is_sum(t) ? resolve_scalar(t, OPT_ALPHA, "1") : t->type->scalar(pk_wide_make(1, 0), false);
    t->call.beta = is_sum(t) ? resolve_scalar(t, OPT_BETA, "1") : t->call.alpha;
    add_sparse_input(t, &s->a, CSR, INPUT);
    s->b.own = second_operand(t, s->a.matrix);
    s->b.matrix = &s->b.own;
    add_sparse_input(t, &s->b, CSR, INPUT);
    const double terms = count_terms(t, s);
    if (largest_value(s->a.matrix) > greatest_power(t->type) / 256)
        t->skipped = "the values are too large for the type";
    else if (terms > (!t->timing ? 0x1p22 : named_matrix(t) ? 0x1p34 : 0x1p27))
        t->skipped = "the result is too large";
    if (t->skipped)
        return;
    find_offsets(t, s, terms);
    const int stage = stage_of(t);
    s->has_pattern = stage == UPDATES && !t->timing;
    s->out = add_sparse_output(t, s->a.view.rows, s->b.view.cols, stage == COUNTS ? 0 : s->offsets[s->a.view.rows],
                               stage == COUNTS ? OUTPUT
                               : t->timing     ? UPDATE
                                               : INPUT,
                               s->has_pattern ? INPUT : OUTPUT);
    if (stage != COUNTS)
        give_pattern(t, s);
    t->bytes = sparse_bytes(&s->a) + sparse_bytes(&s->b) +
               (double)(s->out.offsets->bytes + s->out.indices->bytes + s->out.values->bytes);
    t->workspace_allowance += threads_of(t) * (double)s->b.view.cols * (4 + 2 * (double)t->type->scalars->bytes);
}

/* Duplicates in an operand are added up and rounded first. */
static double error_of_entry(const test_case *t, const combination *s, const term *terms, int64_t count, pk_wide found,
                             row_terms room)
{
    for (int64_t i = 0; i < count; i++) {
        room.entries[i] = terms[i].of_a < 0 ? t->call.beta.value : t->type->get(s->a.values->before, terms[i].of_a);
        room.elements[i] = terms[i].of_b < 0 ? t->call.alpha.value : t->type->get(s->b.values->before, terms[i].of_b);
    }
    const expression e = {
        .count = count, .alpha.re.hi = 1, .x = room.entries, .y = room.elements, .early_roundings = !s->a.view.flags};
    return error_ratio(t->type, &e, found);
}

static void check_row(test_case *t, const combination *s, int64_t row)
{
    int64_t count = 0;
    term *const terms = sorted_terms(t, s, row, &count);
    const row_terms room = begin_terms(count);
    for (int64_t first = 0, entry = s->offsets[row], end = 0; first < count; first = end, entry++) {
        while (end < count && terms[end].col == terms[first].col)
            end++;
        EXPECT(index_after(&s->out, entry) == terms[first].col);
        record_error_at(
            t, row, terms[first].col,
            error_of_entry(t, s, terms + first, end - first, t->type->get(s->out.values->after, entry), room));
    }
    end_terms(room);
    free(terms);
}

void check_combination(test_case *t)
{
    const combination *const s = t->state;
    const int64_t rows = s->a.view.rows;
    if (t->unspecified)
        return;
    EXPECT(s->out.view.nnz == s->offsets[rows]);
    for (int64_t row = 0; rows > 0 && row <= rows; row++)
        EXPECT(offset_after(&s->out, row) == s->offsets[row]);
    if (stage_of(t) == COUNTS)
        return;
    EXPECT(s->out.view.flags == PK_CANONICAL);
    const int64_t step = step_between_checked_rows(t, count_terms(t, s));
    for (int64_t row = 0; row < rows && case_is_alive(t); row++)
        if (row % step == 0 || row == 1 || row == rows - 1)
            check_row(t, s, row);
}

void add_combination_peers(test_case *t)
{
    const combination *const s = t->state;
    sparse_call call = {.operation = is_sum(t) ? SPGEAM : SPGEMM,
                        .a = s->a.view,
                        .b = s->b.view,
                        .out = s->out.view,
                        .trans = PK_NO_TRANS,
                        .alpha = t->call.alpha.bytes,
                        .beta = t->call.beta.bytes};
    if (stage_of(t) != FILLS || s->b.view.nnz == 0 || call.out.index != call.a.index || call.out.base != call.a.base)
        return;
    add_sparse_peer(t, t->backend == PK_BACKEND_CPU ? "MKL" : "cuSPARSE", PEER, &call);
    if (t->backend != PK_BACKEND_CPU)
        return;
    call.algorithm = 1;
    add_sparse_peer(t, "MKL, unsorted", ASIDE, &call);
    add_scipy_combination(t, &s->a, &s->b, is_sum(t));
}

void free_combination(test_case *t)
{
    combination *const s = t->state;
    free_sparse_input(&s->a);
    free_sparse_input(&s->b);
    free(s->offsets);
}

const sweep combination_sweeps[] = {
    {"--n 0:3,17,65 --flags all", 2, false},
    {"--rows 150 --cols 170 --k 130 --nnz 2500 --flags all --threads 3", 1, false},
    /* most rows of A have one entry or none, and read little of B */
    {"--rows 60 --cols 50 --k 900 --nnz 70,700 --flags all", 2, false},
    {"--matrix stencil:7 --matrix rmat:7 --flags 1", 1, false},
    /* rows that outgrow a GPU's hash table, its tile and its window of columns; and on the CPU, columns numbered anew
     */
    {"--rows 5 --cols 40 --k 3000 --nnz 60 --flags 1", 1, false},
    {"--rows 3 --cols 3000 --k 9 --nnz 5000 --flags all", 1, false},
    {"--rows 9000 --cols 20 --k 600000 --nnz 60 --lengths lone --flags 1", 1, false},
    {"--rows 2 --cols 70000 --k 3 --nnz 135000 --lengths even --flags 1", 1, false}, /* a coarse type adds in parts */
    {"--rows 37 --cols 41 --k 29 --nnz 300 --flags all --damage " OFFSET_DAMAGE "," INDEX_DAMAGE, 2, false},
    {"--matrix stencil:17 --matrix rmat:10 --flags 1", 1, true},
    {0},
};
