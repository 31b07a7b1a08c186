/* A GPU's work on sparse matrices of any type. structure.h says what each operation does. */
#ifndef PK_SRC_SPARSE_STRUCTURE_GPU_CUH
#define PK_SRC_SPARSE_STRUCTURE_GPU_CUH

#include "gpu/lanes.cuh"
#include "gpu/packet.cuh"
#include "gpu/scan.cuh"
#include "sparse/structure.h"

namespace pk_gpu {

/** A line's entries; none past the last line, or if its offsets are broken, which is reported. */
__device__ inline pk_span entries_of(const pk_sparse &a, int64_t line, const fault_log &log)
{
    pk_span entries = {0, 0};
    if (line < a.lines && !pk_line_span(&a, line, &entries))
        log.report(pk_fault_at(&a, PK_FAULT_OFFSETS, line));
    return entries;
}

/** How many of these sorted numbers are below the value. */
template <typename Number> __device__ inline unsigned count_below(const Number *numbers, unsigned count, Number value)
{
    const Number *first = numbers;
    for (; count > 0; count /= 2)
        first += first[count / 2] < value ? count - count / 2 : 0;
    return (unsigned)(first - numbers);
}

/** The first place in a sorted span whose number is at least the value, or else its end. */
__device__ inline int64_t first_from(pk_integers numbers, pk_span span, int64_t value)
{
    const int64_t count = span.end - span.begin;
    if (numbers.wide || !pk_fit_int(count) || value != (int32_t)value)
        return span.begin + pk_count_below({pk_integer_address(numbers, span.begin), numbers.wide}, count, value);
    return span.begin + count_below(static_cast<const int32_t *>(numbers.data) + span.begin, count, (int32_t)value);
}

/** As pk_first_from, in fewer instructions. */
__device__ inline int64_t first_from(const pk_sparse &a, pk_span entries, int64_t position)
{
    return first_from(a.indices, entries, (int64_t)((uint64_t)position + a.base));
}

/** Every thread of a kernel may ask; the first reports a fault. */
__device__ inline bool has_right_ends(const pk_sparse &a, const fault_log &log)
{
    const pk_fault fault = pk_check_ends(&a);
    if (this_thread() == 0)
        log.report(fault);
    return fault == PK_NO_FAULT;
}

/** Leaves the greatest of the threads' numbers in *result. */
__device__ inline void keep_greatest(int64_t number, unsigned long long *result)
{
    number = join_threads(number, [](int64_t a, int64_t b) { return pk_max(a, b); });
    if (threadIdx.x == 0 && number > 0 && result)
        atomicMax(result, (unsigned long long)number);
}

/* structure_gpu.cu */
pk_status check_offsets(pk_context *ctx, const pk_sparse *a);
pk_status list_lines(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);
/** If the matrix that the caller gave has broken ends, that is reported, and every tile is empty. */
pk_status cut(pk_context *ctx, const pk_sparse *a, const pk_sparse &given, int64_t steps, pk_cut *cuts);

/* transpose_gpu.cu */
pk_status transpose(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);

/* sort_gpu.cu */
pk_status sort(pk_context *ctx, const pk_sparse *a);

/* column_ranking_gpu.cu */
pk_status rank_positions(pk_context *ctx, const pk_sparse *a, pk_ranking *out);

/* levels_gpu.cu */
pk_status label_rows(pk_context *ctx, const pk_dependencies *d, int32_t *labels, int64_t *count);

/* spgemm_pattern_gpu.cu */
pk_status spgemm_pattern(pk_context *ctx, const pk_combination *c, int64_t *counts);

/* spgeam_count_gpu.cu */
pk_status spgeam_count(pk_context *ctx, const pk_combination *c, int64_t *counts);

/* csr2sell_gpu.cu */
pk_status measure_slices(pk_context *ctx, const pk_sparse *a, const pk_slices *out);
pk_status slice_indices(pk_context *ctx, const pk_sparse *a, const pk_slices *out);
pk_status place_values(pk_context *ctx, const pk_sparse *a, pk_integers order, const pk_slices *slices, void *out);

/** The values of two arrays, as the widest words that their size and both addresses allow. */
struct value_mover {
    const void *from;
    void *to;
    int word_bytes, words;

    value_mover() = default;

    value_mover(const void *from, void *to, size_t bytes) : from(from), to(to)
    {
        word_bytes = (int)access_bytes(reinterpret_cast<uintptr_t>(from) | reinterpret_cast<uintptr_t>(to) | bytes);
        words = (int)bytes / word_bytes;
    }

    /** Calls use(from, to) with the arrays as words. */
    template <typename Use> __device__ void as_words(Use use) const
    {
        const auto use_as = [&](auto model) {
            use(static_cast<const decltype(model) *>(from), static_cast<decltype(model) *>(to));
        };
        if (word_bytes == 16)
            use_as(word<16>::type{});
        else if (word_bytes == 8)
            use_as(word<8>::type{});
        else if (word_bytes == 4)
            use_as(word<4>::type{});
        else if (word_bytes == 2)
            use_as(word<2>::type{});
        else
            use_as(word<1>::type{});
    }

    __device__ void move(int64_t source, int64_t target) const
    {
        as_words([&](const auto *in, auto *out) {
            for (int w = 0; w < words; w++)
                out[target * words + w] = in[source * words + w];
        });
    }
};

} // namespace pk_gpu

#endif
