/* The pattern of a sparse product on the host. Each of A's entries selects a segment, which is a row of B. Segments are
 * joined as words of 64 bits, one for each column, so that neighbouring columns cost one step together, and come out
 * sorted. A row with one segment is copied. */
#include "sparse/spgemm_cpu.h"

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

static bool needs_numbers(const pk_combination *c) { return is_hypersparse(&c->b) || c->b.indices.wide; }

int64_t pk_most_numbers(const pk_combination *c) { return is_hypersparse(&c->b) ? c->b.nnz : c->b.length; }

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
pk_sharing pk_share_product(const pk_context *ctx, const pk_combination *c, int64_t columns)
{
    enum { BANDS_PER_THREAD = 256 };
    const double terms = (double)c->a.nnz * (1 + (double)c->b.nnz / (double)pk_max(c->b.lines, 1));
    const int most = pk_threads_for_time(ctx, terms + (double)c->a.lines);
    const int threads = terms * 4 < (double)most * (double)columns ? 1 : most;
    return (pk_sharing){threads, pk_divide_up(c->a.lines, threads == 1 ? 1 : (int64_t)threads * BANDS_PER_THREAD)};
}

pk_fault pk_find_missing_entry(const pk_combination *c)
{
    for (int64_t row = 0; row < c->out.lines; row++)
        for (pk_span a = pk_trusted_span(&c->a, row); a.begin < a.end; a.begin++)
            for (pk_span b = pk_trusted_span(&c->b, pk_position(&c->a, a.begin)); b.begin < b.end; b.begin++)
                if (pk_find_entry(&c->out, pk_trusted_span(&c->out, row), pk_position(&c->b, b.begin)) < 0)
                    return pk_fault_at(&c->out, PK_FAULT_PATTERN, row);
    return PK_NO_FAULT;
}

typedef struct {
    uint64_t bits;
    int32_t number;
    bool is_last; /* of its row */
} word;

/* Each thread packs the words of some of B's rows, from where their entries start. */
typedef struct {
    pk_combination c;
    const pk_sparse *a; /* c's, at an address that a copy of this struct does not share */
    pk_columns columns;
    int64_t *counts; /* NULL if the indices are to be written */
    word *words;
    const word **first_words; /* of each row; NULL if it is empty */
    int64_t width;            /* of a thread's bitmap, in words */
    uint64_t *bitmaps;
    int32_t *lists; /* of the words that are in use there */
} pattern;

static word *pack_row(const pattern *p, int64_t row, word *out)
{
    const pk_span entries = pk_trusted_span(&p->c.b, row);
    const int32_t *const numbers = p->columns.of_entries;
    const int base = p->columns.base;
    p->first_words[row] = entries.begin < entries.end ? out : NULL;
    for (int64_t entry = entries.begin; entry < entries.end;) {
        word next = {.number = (int32_t)((uint32_t)(numbers[entry] - base) / WORD_BITS)};
        const uint32_t first = (uint32_t)next.number * WORD_BITS + base;
        for (; entry < entries.end && numbers[entry] - first < WORD_BITS; entry++)
            next.bits |= (uint64_t)1 << (numbers[entry] - first);
        next.is_last = entry == entries.end;
        *out++ = next;
    }
    return out;
}

static void pack_rows(const pattern *p, pk_span rows)
{
    word *out = rows.begin < rows.end && p->words ? p->words + pk_offset(&p->c.b, rows.begin) : NULL;
    for (int64_t row = rows.begin; row < rows.end; row++)
        out = pack_row(p, row, out);
}

/* Of a matrix's entries, those that are not alone in their rows; or more, if those are surely many. */
static int64_t count_joined(const pk_sparse *a)
{
    int64_t count = a->nnz;
    for (int64_t row = 0; a->nnz < 2 * a->lines && row < a->lines; row++)
        count -= pk_offset(a, row + 1) - pk_offset(a, row) == 1;
    return count;
}

/* For a product that reads less of B than all of it. */
static void pack_rows_in_use(const pattern *p)
{
    for (int64_t row = 0; row < p->c.a.lines; row++) {
        const pk_span segments = pk_trusted_span(&p->c.a, row);
        for (int64_t segment = segments.begin; segments.end - segments.begin > 1 && segment < segments.end; segment++)
            pack_rows(p, (pk_span){pk_position(&p->c.a, segment), pk_position(&p->c.a, segment) + 1});
    }
}

/* Out of line, it has the registers to itself. */
__attribute__((noinline)) static int64_t mark_columns(const word *const *first_words, const pk_sparse *a, int64_t row,
                                                      uint64_t *restrict bitmap, int32_t *restrict list)
{
    int64_t used = 0;
    for (pk_span segments = pk_trusted_span(a, row); segments.begin < segments.end; segments.begin++) {
        const word *next = first_words[pk_position(a, segments.begin)];
        if (!next)
            continue;
        do {
            const uint64_t before = bitmap[next->number];
            bitmap[next->number] = before | next->bits;
            if (before == 0)
                list[used++] = next->number;
        } while (!next++->is_last);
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

PK_INLINE int64_t copy_row(const pk_combination *c, int64_t line, pk_span span)
{
    const pk_span entries = pk_trusted_span(&c->b, line);
    for (int64_t i = 0; i < pk_min(entries.end - entries.begin, span.end - span.begin); i++)
        pk_set(c->out.indices, span.begin + i, pk_position(&c->b, entries.begin + i) + c->out.base);
    return span.begin + entries.end - entries.begin;
}

/* Clears the bitmap, and returns where the row would end. Its indices are written if they fit the span. */
PK_INLINE int64_t product_row(const pattern *p, int64_t row, pk_span span, uint64_t *bitmap, int32_t *list)
{
    const pk_span segments = pk_trusted_span(&p->c.a, row);
    if (segments.end - segments.begin <= 1)
        return segments.begin == segments.end ? span.begin
                                              : copy_row(&p->c, pk_position(&p->c.a, segments.begin), span);
    const int64_t used = mark_columns(p->first_words, p->a, row, bitmap, list);
    int64_t end = span.begin;
    for (int64_t i = 0; i < used; i++)
        end += __builtin_popcountll(bitmap[list[i]]);
    if (!p->counts && end == span.end) {
        sort_words(bitmap, p->width, list, used);
        for (int64_t i = 0; i < used; i++) {
            const int64_t first = (int64_t)list[i] * WORD_BITS;
            for (uint64_t bits = bitmap[list[i]]; bits; bits &= bits - 1) {
                const int64_t number = first + __builtin_ctzll(bits);
                pk_set(p->c.out.indices, span.begin++,
                       (p->columns.originals ? p->columns.originals[number] : number) + p->c.out.base);
            }
        }
    }
    for (int64_t i = 0; i < used; i++)
        bitmap[list[i]] = 0;
    return end;
}

PK_INLINE pk_fault find_rows(pattern p, pk_span rows, int thread, bool is_plain)
{
    if (is_plain)
        pk_assume_plain(&p.c, &p.columns);
    uint64_t *const bitmap = p.bitmaps + thread * p.width;
    int32_t *const list = p.lists + thread * p.width;
    pk_fault fault = PK_NO_FAULT;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        pk_span span = {0, 0};
        if (!p.counts)
            fault = pk_least_fault(fault, pk_output_span(&p.c.out, row, &span));
        span.begin = product_row(&p, row, span, bitmap, list);
        if (p.counts)
            p.counts[row] = span.begin;
        else
            fault = pk_least_fault(fault, pk_check_output_span(&p.c.out, row, span));
    }
    return fault;
}

static pk_fault find_portable(const pattern *p, pk_span rows, int thread) { return find_rows(*p, rows, thread, false); }
PK_TARGET_AVX2 static pk_fault find_avx2(const pattern *p, pk_span rows, int thread)
{
    return pk_is_plain(&p->c, &p->columns) ? find_rows(*p, rows, thread, true) : find_rows(*p, rows, thread, false);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct */
pk_status pk_spgemm_pattern_cpu(pk_context *ctx, const pk_combination *c, int64_t *counts)
{
    pattern p = {.c = *c, .a = &c->a, .counts = counts};
    PK_MARK_WORKSPACE();
    PK_TRY(pk_number_columns(ctx, c, &p.columns));
    const pk_sharing share = pk_share_product(ctx, c, p.columns.count / 4);
    const int64_t lines = c->b.lines;
    const int64_t entries = c->b.nnz;
    p.width = pk_round_up(p.columns.count / WORD_BITS + 2, PK_CACHE_LINE);
    PK_PUSH_WORKSPACE(PK_NO_NEED, {(void *)&p.first_words, lines, sizeof(const word *)},
                      {&p.words, entries, sizeof *p.words}, {&p.bitmaps, share.threads * p.width, sizeof *p.bitmaps},
                      {&p.lists, share.threads * p.width, sizeof *p.lists});
    memset(p.bitmaps, 0, share.threads * p.width * sizeof *p.bitmaps);
    const int parts = pk_threads_for_time(ctx, (double)entries);
    if (entries > 0 && 2 * parts * count_joined(&c->a) < lines)
        pack_rows_in_use(&p);
    else
        PK_EACH_PART(ctx, parts, pack_rows(&p, pk_part_of(lines, part, parts)));

    __typeof__(find_portable) *const find = ctx->isa >= PK_ISA_AVX2 ? find_avx2 : find_portable;
    const int64_t bands = pk_divide_up(c->a.lines, share.band);
    pk_fault fault = PK_NO_FAULT;
    PK_FOR_EACH(band, bands, share.threads,
                schedule(dynamic) reduction(min
                                            : fault),
                fault = pk_least_fault(
                    fault, find(&p, pk_part_of(c->a.lines, band, bands), share.threads > 1 ? pk_thread_index() : 0)));
    return pk_report_fault(ctx, fault);
}
