/* Work on the structure of sparse matrices, which is the same for every element type. */
#ifndef PK_SRC_SPARSE_STRUCTURE_H
#define PK_SRC_SPARSE_STRUCTURE_H

#include "runtime/context.h"
#include "sparse/combination.h"
#include "sparse/levels.h"
#include "sparse/spmv_formats.h"

PK_BEGIN_C

/* A back end's operations, which move values without reading them. Input may be broken, unless
 * it is said to be valid: a fault is reported, and nothing outside the arrays is touched. */
typedef struct {
    /* These wait, and return faults at once. */
    pk_status (*longest_line)(pk_context *ctx, const pk_sparse *a, int64_t *longest); /* checks the offsets */
    /* Checks everything, and finds the first entry that is out of canonical order, or -1. */
    pk_status (*inspect)(pk_context *ctx, const pk_sparse *a, int64_t *disorder);
    /* Turns counts into the sums of those before them, and puts the total after them and in *total. */
    pk_status (*sum_counts)(pk_context *ctx, int64_t *counts, int64_t lines, int64_t *total);

    pk_status (*check_ends)(pk_context *ctx, const pk_sparse *a); /* by pk_check_ends; a GPU queues it */

    /* Each fills the arrays of `out` that it names, in out's widths and base. */
    pk_status (*copy_offsets)(pk_context *ctx, const pk_sparse *valid, const pk_sparse *out);
    pk_status (*copy_entries)(pk_context *ctx, const pk_sparse *a, const pk_sparse *out); /* indices and values */
    pk_status (*list_lines)(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);   /* line indices */
    pk_status (*find_offsets)(pk_context *ctx, const pk_sparse *sorted_coordinates, const pk_sparse *out);
    /* All of them. The entries at a position become a line, in their stored order; padding is dropped. */
    pk_status (*transpose)(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);
    /* Sorts each line in place; duplicates keep their order. */
    pk_status (*sort)(pk_context *ctx, const pk_sparse *valid);

    /* ELL's entries in each line; then the entries themselves, by out's offsets. */
    pk_status (*ell2csr_count)(pk_context *ctx, const pk_sparse *a, int64_t *counts);
    pk_status (*ell2csr)(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);

    /* For plans, whose matrices are valid. */
    pk_status (*cut)(pk_context *ctx, const pk_sparse *a, int64_t steps, pk_cut *cuts); /* one more than the tiles */
    pk_status (*measure_slices)(pk_context *ctx, const pk_sparse *a, const pk_slices *out); /* all but their starts */
    pk_status (*slice_indices)(pk_context *ctx, const pk_sparse *a, const pk_slices *out);
    /* Renames 32-bit positions by their ranks, in place, if that pays, and allocates the ranking. Waits.
     */
    pk_status (*rank_positions)(pk_context *ctx, const pk_sparse *a, pk_ranking *out);
    pk_status (*number)(pk_context *ctx, pk_integers out, int64_t count); /* 0, 1, 2, ... */
    /* Entry e of `a` takes its value from a->values[order[e]], or [e] without an order. Without slices it goes to [e].
     */
    pk_status (*place_values)(pk_context *ctx, const pk_sparse *a, pk_integers order, const pk_slices *slices,
                              void *out);

    /* Gives each row its level or its colour, and says how many there are. Waits. */
    pk_status (*label_rows)(pk_context *ctx, const pk_dependencies *d, int32_t *labels, int64_t *count);

    /* For these two, the result has rows, and on the CPU the operands are valid. The first finds the entries in each
     * row of a product; or without `counts` its indices, by its offsets. */
    pk_status (*spgemm_pattern)(pk_context *ctx, const pk_combination *c, int64_t *counts);
    pk_status (*spgeam_count)(pk_context *ctx, const pk_combination *c, int64_t *counts);
} pk_structure_ops;

extern const pk_structure_ops pk_structure_cpu;
const pk_structure_ops *pk_structure_cuda(void);
const pk_structure_ops *pk_structure_hip(void);

static inline const pk_structure_ops *pk_sparse_ops(const pk_context *ctx)
{
    return PK_HAVE_CUDA && ctx->backend == PK_BACKEND_CUDA ? pk_structure_cuda()
           : PK_HAVE_HIP && ctx->backend == PK_BACKEND_HIP ? pk_structure_hip()
                                                           : &pk_structure_cpu;
}

/** Checks the offsets, the indices, and the mark PK_CANONICAL. Waits. */
pk_status pk_validate(pk_context *ctx, const pk_sparse *a);

/** Validates and sorts in place, and says whether the result is free of duplicates. Waits. */
pk_status pk_sort_lines(pk_context *ctx, const pk_sparse *a, bool *canonical);

/** The compressed form of coordinates, with the same lines. */
pk_status pk_coo2csr_structure(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);

/** Describes a compressed matrix for a's transpose, as narrow as it can be, and without its arrays. */
pk_sparse pk_transposed_shape(const pk_sparse *a);

/** Likewise for a itself. */
pk_sparse pk_narrowest_shape(const pk_sparse *a);

/** Pushes a compressed matrix's arrays onto the workspace. */
pk_status pk_push_arrays(pk_context *ctx, pk_sparse *a);

/** Turns the counts of each line's entries into out's offsets and *nnz, if their total fits those. It waits. */
pk_status pk_counts_to_offsets(pk_context *ctx, int64_t *counts, const pk_sparse *out, int64_t *nnz);

PK_END_C

#endif
