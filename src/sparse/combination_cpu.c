/* The pattern of a sparse product or sum on the host. A product joins B's rows as words of 64 bits, one for each column,
 * so that neighbouring columns cost one step together, and come out sorted. A sum merges its two rows. */
#include "sparse/combination_cpu.h"

#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/structure_cpu.h"

#include <stdlib.h>

enum { WORD_BITS = 64, FREE_COLUMNS = 1 << 16, COLUMNS_PER_ENTRY = 2 };

static int compare_wide(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static int64_t list_used_columns(const pk_sparse *b, int64_t *list)
{
    for (int64_t entry = 0; entry < b->nnz; entry++)
        list[entry] = pk_position(b, entry);
    qsort(list, b->nnz, sizeof *list, compare_wide);
    int64_t count = 0;
    for (int64_t entry = 0; entry < b->nnz; entry++)
        if (count == 0 || list[count - 1] != list[entry])
            list[count++] = list[entry];
    return count;
}

static bool is_hypersparse(const pk_sparse *b)
{
    return b->length > pk_min(FREE_COLUMNS + COLUMNS_PER_ENTRY * b->nnz, INT32_MAX);
}

static bool needs_numbers(const pk_combination *c) { return !c->is_sum && (is_hypersparse(&c->b) || c->b.indices.wide); }

int64_t pk_most_numbers(const pk_combination *c) { return c->is_sum ? 0 : is_hypersparse(&c->b) ? c->b.nnz : c->b.length; }

pk_need pk_numbering_need(const pk_combination *c)
{
    const int64_t entries = needs_numbers(c) ? c->b.nnz + 1 : 0;
    return pk_need_above(entries * (int64_t)sizeof(int32_t),
                         pk_need_bytes(is_hypersparse(&c->b) ? entries * (int64_t)sizeof(int64_t) : 0));
}

pk_status pk_number_columns(pk_context *ctx, const pk_combination *c, pk_columns *out)
{
    const pk_sparse *const b = &c->b;
    *out = (pk_columns){.of_entries = b->indices.data, .base = b->base, .count = pk_most_numbers(c)};
    if (!needs_numbers(c))
        return PK_SUCCESS;
    int32_t *numbers = NULL;
    int64_t *originals = NULL;
    PK_PUSH_WORKSPACE(PK_NO_NEED, {&numbers, b->nnz, sizeof *numbers},
                      {&originals, is_hypersparse(b) ? b->nnz + 1 : 0, sizeof *originals});
    *out = (pk_columns){.of_entries = numbers,
                        .count = originals ? list_used_columns(b, originals) : b->length,
                        .originals = originals};
    PK_REQUIRE(pk_fit_int(out->count), PK_INVALID_SIZE, "b has entries in more than 2^31 - 1 columns");
    PK_FOR_EACH(entry, b->nnz, pk_threads_for_time(ctx, (double)b->nnz), schedule(static),
                numbers[entry] = (int32_t)pk_number_of_column(out, pk_position(b, entry)));
    return PK_SUCCESS;
}

/* Each thread must first clear its columns, which is not worth it for fewer terms than those. */
pk_sharing pk_share_combination(const pk_context *ctx, const pk_combination *c, int64_t columns)
{
    enum { BANDS_PER_THREAD = 256 };
    const double terms = c->is_sum ? (double)(c->a.nnz + c->b.nnz)
                                   : (double)c->a.nnz * (1 + (double)c->b.nnz / (double)pk_max(c->b.lines, 1));
    const int most = pk_threads_for_time(ctx, terms + (double)c->a.lines);
    const int threads = terms * 4 < (double)most * (double)columns ? 1 : most;
    return (pk_sharing){threads, pk_divide_up(c->a.lines, (int64_t)threads * BANDS_PER_THREAD)};
}

/* Each row of B has its words where its entries start. */
typedef struct {
    pk_combination c;
    pk_columns columns;
    int64_t *counts; /* NULL if the indices are to be written */
    int32_t *words_in_row, *word_numbers;
    uint64_t *words;
    int64_t width; /* of a thread's bitmap, in words */
    uint64_t *bitmaps;
    int32_t *lists; /* of the words that are in use there */
} pattern;

static void pack_row(const pattern *p, int64_t row)
{
    const pk_span entries = pk_trusted_span(&p->c.b, row);
    int64_t at = entries.begin - 1;
    uint64_t word = 0;
    for (int64_t entry = entries.begin, number = -1; entry < entries.end; entry++) {
        const uint32_t column = p->columns.of_entries[entry] - p->columns.base;
        const bool is_new = column / WORD_BITS != number;
        number = column / WORD_BITS;
        at += is_new;
        word = (is_new ? 0 : word) | (uint64_t)1 << column % WORD_BITS;
        p->word_numbers[at] = (int32_t)number;
        p->words[at] = word;
    }
    p->words_in_row[row] = (int32_t)(at + 1 - entries.begin);
}

PK_INLINE int64_t mark_columns(const pattern *p, int64_t row, uint64_t *restrict bitmap, int32_t *restrict list)
{
    int64_t used = 0;
    for (pk_span segments = pk_trusted_span(&p->c.a, row); segments.begin < segments.end; segments.begin++) {
        const int64_t line = pk_position(&p->c.a, segments.begin);
        const int64_t first = pk_offset(&p->c.b, line);
        for (int64_t at = first, end = first + p->words_in_row[line]; at < end; at++) {
            const int32_t number = list[used] = p->word_numbers[at];
            used += bitmap[number] == 0;
            bitmap[number] |= p->words[at];
        }
    }
    return used;
}

/* Shell's sort, with Knuth's gaps; the list is often nearly in order. A long one is found again in the bitmap. */
PK_INLINE void sort_words(const uint64_t *bitmap, int64_t width, int32_t *list, int64_t used)
{
    enum { WORDS_PER_USED = 16, SHORT = 64 };
    if (width <= WORDS_PER_USED * used) {
        for (int32_t number = 0, found = 0; found < used; found += bitmap[number++] != 0)
            list[found] = number;
        return;
    }
    int64_t gap = 1;
    while (used > SHORT && 3 * gap + 1 < used)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (int64_t i = gap; i < used; i++) {
            const int32_t number = list[i];
            int64_t place = i;
            for (; place >= gap && list[place - gap] > number; place -= gap)
                list[place] = list[place - gap];
            list[place] = number;
        }
    }
}

/* Clears the bitmap, and returns where the row would end. Its indices are written if they fit the span. */
PK_INLINE int64_t product_row(const pattern *p, int64_t row, pk_span span, uint64_t *bitmap, int32_t *list)
{
    const int64_t used = mark_columns(p, row, bitmap, list);
    int64_t end = span.begin;
    for (int64_t i = 0; i < used; i++)
        end += __builtin_popcountll(bitmap[list[i]]);
    if (!p->counts && end == span.end) {
        sort_words(bitmap, p->width, list, used);
        for (int64_t i = 0; i < used; i++) {
            const int64_t first = (int64_t)list[i] * WORD_BITS;
            for (uint64_t word = bitmap[list[i]]; word; word &= word - 1) {
                const int64_t number = first + __builtin_ctzll(word);
                pk_set(p->c.out.indices, span.begin++,
                       (p->columns.originals ? p->columns.originals[number] : number) + p->c.out.base);
            }
        }
    }
    for (int64_t i = 0; i < used; i++)
        bitmap[list[i]] = 0;
    return end;
}

PK_INLINE int64_t sum_row(const pk_combination *c, int64_t row, pk_span span)
{
    pk_span a = pk_trusted_span(&c->a, row);
    pk_span b = pk_trusted_span(&c->b, row);
    for (; a.begin < a.end || b.begin < b.end; span.begin++) {
        const int64_t in_a = a.begin < a.end ? pk_position(&c->a, a.begin) : INT64_MAX;
        const int64_t in_b = b.begin < b.end ? pk_position(&c->b, b.begin) : INT64_MAX;
        if (span.begin < span.end)
            pk_set(c->out.indices, span.begin, pk_min(in_a, in_b) + c->out.base);
        a.begin += in_a <= in_b;
        b.begin += in_b <= in_a;
    }
    return span.begin;
}

PK_INLINE pk_fault find_rows(pattern p, pk_span rows, int thread)
{
    uint64_t *const bitmap = p.bitmaps + thread * p.width;
    int32_t *const list = p.lists + thread * p.width;
    pk_fault fault = PK_NO_FAULT;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        pk_span span = {0, 0};
        if (!p.counts)
            fault = pk_least_fault(fault, pk_output_span(&p.c.out, row, &span));
        span.begin = p.c.is_sum ? sum_row(&p.c, row, span) : product_row(&p, row, span, bitmap, list);
        if (p.counts)
            p.counts[row] = span.begin;
        else
            fault = pk_least_fault(fault, pk_check_output_span(&p.c.out, row, span));
    }
    return fault;
}

static pk_fault find_portable(const pattern *p, pk_span rows, int thread) { return find_rows(*p, rows, thread); }
PK_TARGET_AVX2 static pk_fault find_avx2(const pattern *p, pk_span rows, int thread)
{
    return find_rows(*p, rows, thread);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_combine_patterns_cpu(pk_context *ctx, const pk_combination *c, int64_t *counts)
{
    pattern p = {.c = *c, .counts = counts};
    PK_MARK_WORKSPACE();
    PK_TRY(pk_number_columns(ctx, c, &p.columns));
    const pk_sharing share = pk_share_combination(ctx, c, p.columns.count / 4);
    const int64_t lines = c->is_sum ? 0 : c->b.lines;
    const int64_t entries = c->is_sum ? 0 : c->b.nnz;
    p.width = pk_round_up(p.columns.count / WORD_BITS + 2, PK_CACHE_LINE);
    PK_PUSH_WORKSPACE(PK_NO_NEED, {&p.words_in_row, lines, sizeof *p.words_in_row},
                      {&p.word_numbers, entries, sizeof *p.word_numbers}, {&p.words, entries, sizeof *p.words},
                      {&p.bitmaps, share.threads * p.width, sizeof *p.bitmaps},
                      {&p.lists, share.threads * p.width, sizeof *p.lists});
    memset(p.bitmaps, 0, share.threads * p.width * sizeof *p.bitmaps);
    PK_FOR_EACH(line, lines, pk_threads_for_time(ctx, (double)entries), schedule(static), pack_row(&p, line));

    __typeof__(find_portable) *const find = ctx->isa >= PK_ISA_AVX2 ? find_avx2 : find_portable;
    const int64_t bands = pk_divide_up(c->a.lines, share.band);
    pk_fault fault = PK_NO_FAULT;
    PK_FOR_EACH(band, bands, share.threads, schedule(dynamic) reduction(min : fault),
                fault = pk_least_fault(fault, find(&p, pk_part_of(c->a.lines, band, bands),
                                                   share.threads > 1 ? pk_thread_index() : 0)));
    return pk_report_fault(ctx, fault);
}
