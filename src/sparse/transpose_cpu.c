/* Transposition on the CPU: a stable counting sort by position.
 *
 * Each thread counts its part of the entries by bucket, and then moves them. Where neighbouring entries share few
 * positions, a bucket is one position, and that is all. Elsewhere every move would miss the cache, so a bucket takes
 * many positions; its entries wait in the workspace as records, and are sorted from there within the cache. */
#include "cpu/isa.h"
#include "cpu/threads.h"
#include "sparse/entry_chunks_cpu.h"
#include "sparse/structure_cpu.h"

/* Measured on Zen 3. */
enum {
    BUCKET_BYTES = 192 << 10, /* half of a second-level cache, with the bucket's output */
    MOST_BUCKETS = 1024,
    AHEAD = 8,               /* where neighbouring entries share positions, those a little further on come next */
    CACHED_POSITIONS = 2048, /* whose places in the output stay in that cache */
};

typedef struct {
    pk_sparse a, out;
    int parts;
    int shift; /* a bucket has 2^shift positions */
    int64_t buckets;
    int64_t *cursors; /* for each part and bucket: its count, then where its next entry goes */
    char *records;    /* 64 bits of line and position within the bucket, then the value */
    int64_t *inner;   /* for each thread and position within a bucket */
} sorting;

/* Samples a few windows of entries, and counts the positions in each that an earlier entry of it does not share. */
static bool is_scattered(const pk_sparse *a)
{
    enum { SAMPLES = 8, WINDOW = 2 * CACHED_POSITIONS, TABLE_BITS = 15 };
    if (a->length <= CACHED_POSITIONS || (double)a->nnz * (double)(8 + a->value_bytes) < 16 * BUCKET_BYTES)
        return false;
    int64_t fresh = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        uint64_t seen[(1 << TABLE_BITS) / 64] = {0};
        const int64_t first = (a->nnz - WINDOW) / SAMPLES * sample + (a->nnz - WINDOW) / SAMPLES / 2;
        for (int64_t entry = first; entry < first + WINDOW; entry++) {
            const uint64_t hash = (uint64_t)pk_position(a, entry) * 0x9E3779B97F4A7C15U >> (64 - TABLE_BITS);
            fresh += !(seen[hash / 64] >> hash % 64 & 1);
            seen[hash / 64] |= UINT64_C(1) << hash % 64;
        }
    }
    return fresh > SAMPLES * CACHED_POSITIONS;
}

static int choose_shift(const pk_sparse *a)
{
    /* A counter for each position of a nearly empty matrix would outweigh the matrix. */
    const bool nearly_empty = a->length / 8 > a->nnz + CACHED_POSITIONS;
    if (!nearly_empty && (a->nnz < 4 * CACHED_POSITIONS || !is_scattered(a)))
        return 0;
    const int64_t buckets =
        nearly_empty ? MOST_BUCKETS : pk_clamp(a->nnz * (int64_t)(8 + a->value_bytes) / BUCKET_BYTES, 16, MOST_BUCKETS);
    return (int)pk_min(pk_log2_up(pk_divide_up(a->length, buckets)), 63 - pk_log2_up(a->lines));
}

static pk_fault count_part(const sorting *s, int part)
{
    int64_t *restrict const counts = memset(s->cursors + part * s->buckets, 0, s->buckets * sizeof *counts);
    const pk_sparse a = s->a;
    const int shift = s->shift;
    const pk_span entries = pk_part_of(a.nnz, part, s->parts);
    pk_fault fault = PK_NO_FAULT;
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const int64_t position = pk_position(&a, entry);
        if (__builtin_expect(pk_position_is_valid(&a, position), true))
            counts[position >> shift]++;
        else
            fault = pk_least_fault(fault, pk_check_position(&s->a, entry, position));
    }
    return fault;
}

static void count_to_cursors(const sorting *s, pk_span buckets, int64_t first_entry)
{
    for (int64_t bucket = buckets.begin; bucket < buckets.end; bucket++) {
        pk_set(s->out.offsets, bucket << s->shift, first_entry + s->out.base);
        for (int part = 0; part < s->parts; part++) {
            int64_t *const cursor = &s->cursors[part * s->buckets + bucket];
            first_entry += *cursor;
            *cursor = first_entry - *cursor;
        }
    }
    if (buckets.end == s->buckets)
        pk_set(s->out.offsets, s->out.lines, first_entry + s->out.base);
}

static int64_t count_in(const sorting *s, pk_span buckets)
{
    int64_t sum = 0;
    for (int part = 0; part < s->parts; part++)
        for (int64_t bucket = buckets.begin; bucket < buckets.end; bucket++)
            sum += s->cursors[part * s->buckets + bucket];
    return sum;
}

/* Also writes each bucket's first offset. */
static void find_cursors(pk_context *ctx, const sorting *s)
{
    enum { MOST_STRETCHES = 64 };
    const int stretches = (int)pk_min(pk_threads_for_bytes(ctx, 32.0 * s->parts * (double)s->buckets), MOST_STRETCHES);
    int64_t starts[MOST_STRETCHES] = {0};
    PK_FOR_EACH(stretch, stretches - 1, pk_threads_for_parts(ctx, stretches), schedule(static),
                starts[stretch + 1] = count_in(s, pk_part_of(s->buckets, stretch, stretches)));
    for (int stretch = 1; stretch < stretches; stretch++)
        starts[stretch] += starts[stretch - 1];
    PK_EACH_PART(ctx, stretches, count_to_cursors(s, pk_part_of(s->buckets, part, stretches), starts[part]));
}

PK_INLINE void move_to_output(sorting s, const pk_entry_chunk *restrict chunk, int64_t *restrict cursors, size_t bytes)
{
    const char *const values = pk_value_address(&s.a, chunk->first);
    const bool is_cached = s.a.nnz * (int64_t)(8 + bytes) <= 4 * (int64_t)BUCKET_BYTES;
    const int64_t ahead = is_cached ? 0 : AHEAD * pk_divide_up(s.a.nnz, s.a.length);
    for (int64_t i = 0, count = chunk->count; i < count; i++) {
        if (chunk->positions[i] < 0) /* padding */
            continue;
        const int64_t to = cursors[chunk->positions[i]]++;
        pk_set(s.out.indices, to, (int64_t)((uint64_t)chunk->lines[i] + s.out.base));
        memcpy((char *)s.out.values + to * bytes, values + i * bytes, bytes);
        if (is_cached)
            continue;
        __builtin_prefetch(pk_integer_address(s.out.indices, to + ahead), 1);
        __builtin_prefetch((char *)s.out.values + (to + ahead) * bytes, 1);
    }
}

PK_INLINE void move_to_records(sorting s, const pk_entry_chunk *restrict chunk, int64_t *restrict cursors, size_t bytes)
{
    const char *const values = pk_value_address(&s.a, chunk->first);
    for (int64_t i = 0, count = chunk->count; i < count; i++) {
        const int64_t position = chunk->positions[i];
        if (position < 0)
            continue;
        char *const record = s.records + cursors[position >> s.shift]++ * (8 + bytes);
        const uint64_t key = (uint64_t)chunk->lines[i] << s.shift | (position & ((INT64_C(1) << s.shift) - 1));
        memcpy(record, &key, 8);
        memcpy(record + 8, values + i * bytes, bytes);
        __builtin_prefetch(record + PK_CACHE_LINE, 1, 2);
    }
}

PK_INLINE uint64_t key_of(const char *record)
{
    uint64_t key;
    memcpy(&key, record, sizeof key);
    return key;
}

PK_INLINE void move_records(sorting s, pk_span entries, int64_t *restrict cursors, size_t bytes)
{
    const uint64_t mask = (UINT64_C(1) << s.shift) - 1;
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const char *const record = s.records + entry * (8 + bytes);
        const uint64_t key = key_of(record);
        const int64_t to = cursors[key & mask]++;
        pk_set(s.out.indices, to, (int64_t)(key >> s.shift) + s.out.base);
        memcpy((char *)s.out.values + to * bytes, record + 8, bytes);
    }
}

/* The same call for each usual size, which the compiler then knows. */
#define FOR_SIZE(bytes, function, ...)                                                                                 \
    ((bytes) == 4    ? function(__VA_ARGS__, 4)                                                                        \
     : (bytes) == 8  ? function(__VA_ARGS__, 8)                                                                        \
     : (bytes) == 16 ? function(__VA_ARGS__, 16)                                                                       \
                     : function(__VA_ARGS__, bytes))

static pk_fault move_part(const sorting *s, int part)
{
    pk_fault fault = PK_NO_FAULT;
    pk_entry_chunk chunk;
    for (pk_begin_chunks(&chunk, &s->a, pk_part_of(s->a.nnz, part, s->parts)); pk_next_chunk(&chunk, &s->a);) {
        if (s->a.format == PK_COORDINATES) /* only their lines are yet unchecked */
            fault = pk_least_fault(fault, pk_check_chunk(&s->a, &chunk));
        if (s->shift == 0)
            FOR_SIZE(s->a.value_bytes, move_to_output, *s, &chunk, s->cursors + part * s->buckets);
        else
            FOR_SIZE(s->a.value_bytes, move_to_records, *s, &chunk, s->cursors + part * s->buckets);
    }
    return fault;
}

static void sort_bucket(const sorting *s, int64_t bucket, int64_t *restrict cursors)
{
    const int64_t *const ends = s->cursors + (s->parts - 1) * s->buckets;
    const pk_span entries = {bucket > 0 ? ends[bucket - 1] : 0, ends[bucket]};
    const int64_t first_line = bucket << s->shift;
    const int64_t lines = pk_min(INT64_C(1) << s->shift, s->out.lines - first_line);
    const uint64_t mask = (UINT64_C(1) << s->shift) - 1;
    const size_t bytes = s->a.value_bytes;
    memset(cursors, 0, lines * sizeof *cursors);
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        cursors[key_of(s->records + entry * (8 + bytes)) & mask]++;
        if (entry % 4 == 0) { /* in order now, rather than at random later */
            __builtin_prefetch(pk_value_address(&s->out, entry), 1, 2);
            __builtin_prefetch(pk_integer_address(s->out.indices, entry), 1, 2);
        }
    }
    for (int64_t line = 0, start = entries.begin; line < lines; line++) {
        pk_set(s->out.offsets, first_line + line, start + s->out.base);
        start += cursors[line];
        cursors[line] = start - cursors[line];
    }
    FOR_SIZE(bytes, move_records, *s, entries, cursors);
}

pk_status pk_transpose_cpu(pk_context *ctx, const pk_sparse *a, const pk_sparse *out)
{
    PK_TRY(pk_check_offsets_cpu(ctx, a));
    sorting s = {.a = *a, .out = *out, .shift = choose_shift(a)};
    s.buckets = pk_divide_up(a->length, INT64_C(1) << s.shift);
    /* The parts' counters together stay within the entries' number. */
    s.parts = (int)pk_clamp(a->nnz / (s.buckets + 1), 1, pk_threads_for_time(ctx, (double)a->nnz / 4));
    PK_TAKE_WORKSPACE({&s.cursors, s.buckets + 1, s.parts * sizeof *s.cursors},
                      {&s.records, s.shift ? a->nnz : 0, 8 + a->value_bytes},
                      {&s.inner, s.shift ? INT64_C(1) << s.shift : 0, s.parts * sizeof *s.inner});

    pk_fault fault = PK_NO_FAULT;
    PK_FOR_EACH(part, s.parts, s.parts, reduction(min : fault), fault = pk_least_fault(fault, count_part(&s, part)));
    PK_TRY(pk_report_fault(ctx, fault));
    find_cursors(ctx, &s);
    PK_FOR_EACH(part, s.parts, s.parts, reduction(min : fault), fault = pk_least_fault(fault, move_part(&s, part)));
    if (s.shift > 0) {
        PK_PARALLEL_FOR(s.parts, schedule(dynamic))
        for (int64_t bucket = 0; bucket < s.buckets; bucket++)
            sort_bucket(&s, bucket, s.inner + ((int64_t)pk_thread_index() << s.shift));
    }
    return pk_report_fault(ctx, fault);
}
