/* Writing past the cache. An ordinary store first reads its cache line from memory, which doubles the traffic of
 * an output that is only written. */
#ifndef PK_SRC_CPU_STREAM_H
#define PK_SRC_CPU_STREAM_H

#include "cpu/isa.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A smaller output is better left in the last-level cache (measured on Zen 3, which has 32 MiB). */
enum { PK_STREAM_FROM_BYTES = 16 << 20 };

PK_INLINE void pk_move_bytes(char *to, char *from, size_t bytes, bool wipes)
{
    if (bytes == 0)
        return;
    memcpy(to, from, bytes);
    if (wipes)
        memset(from, 0, bytes);
}

/** A whole cache line: a partial one would go to memory in pieces. */
PK_INLINE void pk_stream_line(char *to, const char *from)
{
#ifdef __SSE2__
    PK_UNROLL
    for (int piece = 0; piece < PK_CACHE_LINE / 16; piece++)
        _mm_stream_si128((__m128i *)to + piece, _mm_loadu_si128((const __m128i *)from + piece));
#else
    memcpy(to, from, PK_CACHE_LINE);
#endif
}

/** Copies from a buffer in the cache. Wiping it with zero bytes costs nothing, as the loop waits for memory anyway.
 *  Call pk_stream_fence before another thread reads the result. */
PK_INLINE void pk_stream(void *dst, void *buffer, size_t bytes, bool wipes)
{
    char *to = dst;
    char *from = buffer;
    const size_t head = pk_min((int64_t)bytes, (int64_t)(-(uintptr_t)to % PK_CACHE_LINE));
    pk_move_bytes(to, from, head, wipes);
    for (to += head, from += head, bytes -= head; bytes >= PK_CACHE_LINE; bytes -= PK_CACHE_LINE) {
        pk_stream_line(to, from);
        if (wipes)
            memset(from, 0, PK_CACHE_LINE);
        to += PK_CACHE_LINE;
        from += PK_CACHE_LINE;
    }
    pk_move_bytes(to, from, bytes, wipes);
}

/** Streams one of a series of short pieces that follow each other in memory. The cache line that it leaves unfinished
 *  waits for the next piece in the PK_CACHE_LINE bytes before `buffer`; all but the last piece are at least that long.
 */
PK_INLINE void pk_stream_piece(void *dst, void *buffer, size_t bytes, bool is_first, bool is_last)
{
    const size_t held = is_first ? 0 : (uintptr_t)dst % PK_CACHE_LINE;
    const size_t kept = is_last ? 0 : ((uintptr_t)dst + bytes) % PK_CACHE_LINE;
    pk_stream((char *)dst - held, (char *)buffer - held, held + bytes - kept, false);
    if (kept)
        memcpy((char *)buffer - PK_CACHE_LINE, (char *)buffer + bytes - PK_CACHE_LINE, PK_CACHE_LINE);
}

/** Starts loading memory into the second-level cache. */
PK_INLINE void pk_prefetch(const void *first, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += PK_CACHE_LINE)
        __builtin_prefetch((const char *)first + at, 0, 2);
}

static inline void pk_stream_fence(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/** Short pieces that follow each other in memory, streamed a few lines at a time between other work, which then hides
 * the waiting. It starts as zeros.
 */
typedef struct {
    char *to, *from;
    int64_t bytes;
} pk_trickle;

PK_INLINE void pk_trickle_lines(pk_trickle *t, int64_t most)
{
    pk_trickle rest = *t;
    for (; most > 0 && rest.bytes >= PK_CACHE_LINE; most--) {
        pk_stream_line(rest.to, rest.from);
        rest = (pk_trickle){rest.to + PK_CACHE_LINE, rest.from + PK_CACHE_LINE, rest.bytes - PK_CACHE_LINE};
    }
    *t = rest;
}

/** Finishes the last piece, and takes the next from another buffer. */
PK_INLINE void pk_trickle_next(pk_trickle *t, char *dst, char *buffer, int64_t bytes)
{
    pk_trickle_lines(t, INT64_MAX);
    const int64_t head = t->to ? -t->bytes : pk_min(bytes, (int64_t)(-(uintptr_t)dst % PK_CACHE_LINE));
    if (t->to)
        memcpy(buffer - PK_CACHE_LINE, t->from + t->bytes - PK_CACHE_LINE, PK_CACHE_LINE);
    else
        memcpy(dst, buffer, head);
    *t = (pk_trickle){dst + head, buffer + head, bytes - head};
}

PK_INLINE void pk_trickle_end(pk_trickle *t)
{
    pk_stream(t->to, t->from, t->bytes, false);
    pk_stream_fence();
}

#endif
