/* Products with a plan's slices on the CPU. The lines of a slice advance together, each with its own sum. */
#include "cpu/stream.h"
#include "cpu/threads.h"
#include "sparse/spmv/zspmv.h"

/* Measured on Zen 3, and the last on Zen 5. */
enum { HEIGHT = PK_SLICE_HEIGHT_CPU, BAND = 256 /* slices */, AHEAD_SLICES = 3, AHEAD_BYTES = 4096 };

PK_INLINE uint32_t distance_at(const pk_slices *s, int64_t slot)
{
    return s->narrow ? ((const uint16_t *)s->distances)[slot] : ((const uint32_t *)s->distances)[slot];
}

/* Line i's value in the slot that starts at `at`. */
PK_INLINE pk_z_t value_at(const pk_zsparse_product *p, int64_t at, int i)
{
    return pk_z_values(&p->a)[pk_place_on_cpu(&p->slices, at, i)];
}

PK_INLINE void fetch_values(const pk_zsparse_product *p, int64_t at)
{
    const int64_t later = pk_min(at + AHEAD_BYTES / (int64_t)sizeof(pk_z_t), p->slices.slots);
    PK_UNROLL
    for (int i = 0; i < HEIGHT; i += HEIGHT / PK_SLICE_STREAMS)
        __builtin_prefetch(pk_z_values(&p->a) + pk_place_on_cpu(&p->slices, later, i));
}

PK_INLINE void add_diagonals(const pk_zsparse_product *p, pk_slice slice, pk_z_acc_t *restrict sums)
{
    for (int64_t slot = 0, at = slice.start; slot < slice.width; slot++, at += HEIGHT) {
        const pk_z_t *const x = p->x + slice.origin + distance_at(&p->slices, slice.first_distance + slot);
        __builtin_prefetch(x + AHEAD_SLICES * HEIGHT);
        fetch_values(p, at);
        PK_UNROLL
        for (int i = 0; i < HEIGHT; i++)
            sums[i] = pk_z_add_term(sums[i], value_at(p, at, i), p->conjugate, x[i]);
    }
}

PK_INLINE void add_slots(const pk_zsparse_product *p, pk_slice slice, pk_z_acc_t *restrict sums)
{
    const pk_z_t *const x = p->x + slice.origin;
    const uint32_t padding = p->slices.narrow ? UINT16_MAX : UINT32_MAX;
    for (int64_t slot = 0, at = slice.start; slot < slice.width; slot++, at += HEIGHT) {
        const int64_t first = slice.first_distance + slot * HEIGHT;
        fetch_values(p, at);
        PK_UNROLL
        for (int i = 0; i < HEIGHT; i++)
            if (slot < slice.full || distance_at(&p->slices, first + i) != padding)
                sums[i] =
                    pk_z_add_term(sums[i], value_at(p, at, i), p->conjugate, x[distance_at(&p->slices, first + i)]);
    }
}

PK_INLINE void fetch_distances(const pk_slices *s, int64_t index)
{
    const size_t size = s->narrow ? sizeof(uint16_t) : sizeof(uint32_t);
    const pk_slice *const slice = &s->slices[pk_min(index, s->count - 1)];
    pk_prefetch((const char *)s->distances + slice->first_distance * size,
                (size_t)slice->width * (slice->is_diagonal ? 1 : HEIGHT) * size + PK_CACHE_LINE - 1);
}

PK_INLINE void multiply_slice(const pk_zsparse_product *p, int64_t index)
{
    const pk_slice slice = p->slices.slices[index];
    pk_z_acc_t sums[HEIGHT];
    PK_UNROLL
    for (int i = 0; i < HEIGHT; i++)
        sums[i] = pk_z_acc_zero();
    fetch_distances(&p->slices, index + AHEAD_SLICES);
    if (slice.is_diagonal)
        add_diagonals(p, slice, sums);
    else
        add_slots(p, slice, sums);
    PK_UNROLL
    for (int i = 0; i < HEIGHT; i++)
        if (index * HEIGHT + i < p->a.lines)
            pk_z_conclude(p, p->y + index * HEIGHT + i, pk_z_finish(sums[i]));
}

PK_INLINE void multiply_band(pk_zsparse_product p, pk_span band, bool narrow, bool conjugate)
{
    p.slices.narrow = narrow;
    p.conjugate = conjugate;
    for (int64_t index = band.begin; index < band.end; index++)
        multiply_slice(&p, index);
}

//% call each(avx2=instruction_sets)
PK_TARGET_AVX2 static void multiply_avx2(const pk_zsparse_product *p, pk_span band)
{
    if (PK_Z_IS_COMPLEX && p->conjugate)
        multiply_band(*p, band, p->slices.narrow, true);
    else if (p->slices.narrow)
        multiply_band(*p, band, true, false);
    else
        multiply_band(*p, band, false, false);
}

//% endcall
static __typeof__(multiply_avx2) *const multiply_for[] = {
    //% call each(avx2=instruction_sets)
    [PK_ISA_AVX2] = multiply_avx2,
    //% endcall
};

pk_status pk_zspmv_sell_cpu(pk_context *ctx, const pk_zsparse_product *p)
{
    const int threads = pk_threads_for_time(ctx, (double)p->a.nnz / 2);
    const int64_t count = p->slices.count;
    if (pk_z_stays_in_caches(p, threads)) {
        PK_EACH_PART(ctx, threads, multiply_for[ctx->isa](p, pk_part_of(count, part, threads)));
        return PK_SUCCESS;
    }
    const int64_t bands = pk_divide_up(count, pk_clamp(count / threads / 8, 1, BAND));
    PK_FOR_EACH(band, bands, threads, schedule(dynamic), multiply_for[ctx->isa](p, pk_part_of(count, band, bands)));
    return PK_SUCCESS;
}
