#include "blas/convert/zconvert_direct.h"
#include "cpu/halves.h"
#include "cpu/stream.h"
#include "cpu/threads.h"

/* Measured on Zen 5. */
enum {
    PIECE = 1 << 16,       /* of a column; threads take whole pieces */
    BURST = 64,            /* elements that are converted together; they fill whole cache lines */
    LEAST_IN_BURSTS = 16,  /* elements of a column */
    LEAST_STREAMED = 1024, /* likewise */
    BYTES_AHEAD = 8192,    /* of the source */
};

PK_INLINE void convert_burst(pk_half_instructions halves, pk_format format, const void *a, pk_z_t *b)
{
    float floats[BURST];
    if (halves.widen && format == PK_HALF) {
        halves.widen(a, floats, BURST);
        a = floats;
        format = PK_FLOAT;
    }
    if (halves.narrow && PK_Z_FORMAT == PK_HALF) {
        for (int i = 0; i < BURST && format != PK_FLOAT; i++)
            floats[i] = pk_float_at(format, a, i);
        halves.narrow(format == PK_FLOAT ? a : floats, (uint16_t *)b, BURST);
        return;
    }
    PK_VECTORIZE
    for (int i = 0; i < BURST; i++)
        b[i] = pk_z_converted(format, a, i);
}

/* Streaming starts at a cache line, after a short burst. A short burst goes through buffers on both sides. */
PK_INLINE void convert_piece(pk_half_instructions halves, pk_format format, const char *a, pk_z_t *b, int64_t count,
                             bool streams)
{
    const int64_t bytes = PK_FORMAT_BYTES(format);
    _Alignas(PK_CACHE_LINE) union {
        uint16_t shorts[BURST];
        float floats[BURST];
        double doubles[BURST];
    } in;
    _Alignas(PK_CACHE_LINE) pk_z_t out[BURST];
    const int64_t head = streams ? (int64_t)(-(uintptr_t)b % PK_CACHE_LINE / sizeof *b) : 0;
    for (int64_t length = head > 0 ? head : BURST; count > 0;
         count -= length, a += length * bytes, b += length, length = BURST) {
        length = pk_min(length, count);
        if (length < BURST)
            memcpy(memset(&in, 0, BURST * bytes), a, length * bytes);
        convert_burst(halves, format, length < BURST ? (const char *)&in : a, length < BURST || streams ? out : b);
        if (length < BURST) {
            memcpy(b, out, length * sizeof *b);
        } else if (streams) {
            pk_prefetch(a + BYTES_AHEAD, BURST * bytes);
            for (size_t at = 0; at < sizeof out; at += PK_CACHE_LINE)
                pk_stream_line((char *)b + at, (const char *)out + at);
        }
    }
}

PK_INLINE void convert_part(pk_half_instructions halves, pk_format format, pk_zconvert_direct_problem p, int part,
                            int parts)
{
    if (!PK_Z_CONVERTS_DIRECTLY || format != p.format)
        return;
    const bool streams = p.m * p.n * (int64_t)sizeof *p.b >= PK_STREAM_FROM_BYTES && p.m >= LEAST_STREAMED &&
                         PK_CACHE_LINE % sizeof *p.b == 0 && (uintptr_t)p.b % sizeof *p.b == 0;
    const int64_t in_column = pk_divide_up(p.m, PIECE);
    const pk_span pieces = pk_part_of(in_column * p.n, part, parts);
    int64_t i = pieces.begin % in_column * PIECE;
    int64_t j = pieces.begin / in_column;
    for (int64_t piece = pieces.begin; piece < pieces.end; piece++) {
        convert_piece(halves, format, (const char *)p.a + (i + j * p.lda) * PK_FORMAT_BYTES(format),
                      p.b + i + j * p.ldb, pk_min(PIECE, p.m - i), streams);
        j += i + PIECE >= p.m;
        i = i + PIECE >= p.m ? 0 : i + PIECE;
    }
    if (streams)
        pk_stream_fence();
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void convert_avx2(const pk_zconvert_direct_problem *p, int part, int parts)
{
    convert_part(PK_HALVES_AVX2, PK_BFLOAT16, *p, part, parts);
    convert_part(PK_HALVES_AVX2, PK_HALF, *p, part, parts);
    convert_part(PK_HALVES_AVX2, PK_FLOAT, *p, part, parts);
    convert_part(PK_HALVES_AVX2, PK_DOUBLE, *p, part, parts);
}

//% endcall
static __typeof__(convert_avx2) *const convert_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = convert_avx2,
    //% endcall
};

static void convert_short_columns(const pk_zconvert_direct_problem *problem, int part, int parts)
{
    const pk_zconvert_direct_problem p = *problem;
    const pk_span cols = pk_part_of(p.n, part, parts);
    for (int64_t j = cols.begin; j < cols.end && PK_Z_CONVERTS_DIRECTLY; j++)
        for (int64_t i = 0; i < p.m; i++)
            p.b[i + j * p.ldb] = pk_z_converted(p.format, p.a, i + j * p.lda);
}

pk_status pk_zconvert_direct_cpu(pk_context *ctx, const pk_zconvert_direct_problem *p)
{
    const double bytes = (double)p->m * (double)p->n * (double)(PK_FORMAT_BYTES(p->format) + sizeof *p->b);
    const int threads = pk_threads_for_bytes(ctx, bytes);
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the generator fills the rest of the table */
    PK_EACH_PART(ctx, threads,
                 (p->m < LEAST_IN_BURSTS ? convert_short_columns : convert_for[ctx->isa])(p, part, threads));
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    return PK_SUCCESS;
}
