/* The CPU's work on sparse matrices of any type. structure.h says what each operation does. */
#ifndef PK_SRC_SPARSE_STRUCTURE_CPU_H
#define PK_SRC_SPARSE_STRUCTURE_CPU_H

#include "sparse/structure.h"

/* validate_cpu.c */
pk_status pk_longest_line_cpu(pk_context *ctx, const pk_sparse *a, int64_t *result);
pk_status pk_inspect_cpu(pk_context *ctx, const pk_sparse *a, int64_t *disorder);

/** Fails if the matrix has offsets, and they are broken. */
pk_status pk_check_offsets_cpu(pk_context *ctx, const pk_sparse *a);

/** The first of these lines that has an index outside the matrix. */
pk_fault pk_check_indices(pk_sparse a, pk_span lines);

/* transpose_cpu.c */
pk_status pk_transpose_cpu(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);

/* sort_cpu.c */
pk_status pk_sort_cpu(pk_context *ctx, const pk_sparse *a);

/** Replaces a run of duplicates' values by their sum. False if finite values overflow. */
typedef bool pk_summation(void *sum, const void *values, int64_t count);

/** Adds up the duplicates in sorted lines, and sets a->nnz. Returns the first entry whose sum overflowed, or -1. */
int64_t pk_merge_lines(pk_sparse *a, pk_summation *add);

/* ell2csr_cpu.c */
pk_status pk_ell2csr_count_cpu(pk_context *ctx, const pk_sparse *a, int64_t *counts);
pk_status pk_ell2csr_cpu(pk_context *ctx, const pk_sparse *a, const pk_sparse *out);

/* column_ranking_cpu.c */
pk_status pk_rank_positions_cpu(pk_context *ctx, const pk_sparse *a, pk_ranking *out);

/* spgemm_pattern_cpu.c */
pk_status pk_spgemm_pattern_cpu(pk_context *ctx, const pk_combination *c, int64_t *counts);

/* spgeam_count_cpu.c */
pk_status pk_spgeam_count_cpu(pk_context *ctx, const pk_combination *c, int64_t *counts);

/* csr2sell_cpu.c */
pk_status pk_measure_slices_cpu(pk_context *ctx, const pk_sparse *a, const pk_slices *out);
pk_status pk_slice_indices_cpu(pk_context *ctx, const pk_sparse *a, const pk_slices *out);
pk_status pk_place_values_cpu(pk_context *ctx, const pk_sparse *a, pk_integers order, const pk_slices *slices,
                              void *out);

#endif
