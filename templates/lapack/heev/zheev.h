/* The eigenvalues and eigenvectors of Hermitian matrices. */
#ifndef PK_Z_HEEV_H
#define PK_Z_HEEV_H

#include "lapack/heev/zspectrum.h"

enum {
    /* The largest order of Jacobi's kernels: on a GPU, a matrix must fit the shared memory. */
    PK_Z_JACOBI_ORDER = sizeof(pk_z_scalar_t) <= 32    ? 32
                        : sizeof(pk_z_scalar_t) <= 128 ? 16
                                                       : 8,
    /* The largest that a GPU leaves to a single block. */
    PK_Z_LARGEST_OF_BLOCK = sizeof(pk_z_scalar_t) <= 32 ? 512 : 64,
};

typedef enum { PK_Z_ANY_METHOD, PK_Z_WITHOUT_LOWER_TYPE, PK_Z_ALL_AT_ONCE, PK_Z_JACOBI_ALONE } pk_z_allowed_methods;

/** A is a triangle. `vectors` is empty, or any view, also of A's memory. */
typedef struct {
    pk_z_matrix a, vectors;
    pk_z_sorted_values values;
    bool descends;
    pk_z_allowed_methods allowed;
} pk_zheev_problem;

PK_KERNEL(pk_zheev_of_scalars, pk_zheev_problem); /* order 1 */

/** What a method gets. H is whole, packed and scaled. It is overwritten, with `has_vectors` by those. */
typedef struct {
    pk_z_matrix h;
    bool has_vectors;
    pk_z_spectrum found;
} pk_zeigenproblem;

PK_KERNEL(pk_zheevj, pk_zeigenproblem);

/** The vendor's routine; on a GPU for one matrix alone. */
PK_KERNEL(pk_zheevd, pk_zeigenproblem);
PK_PER_BACKEND(pk_zheevd_is_faster, bool, pk_context *ctx, int64_t n);

/** The reduction to tridiagonal form, and the QL iteration. Each matrix has n of `tau` and of `off_diagonal`, and
 * pk_z_ql_scratch elements. */
typedef struct {
    pk_zeigenproblem given;
    pk_z_t *tau, *scratch;
    pk_z_real_t *off_diagonal;
} pk_ztridiagonal_problem;

PK_KERNEL(pk_zhetd2, pk_ztridiagonal_problem);
PK_KERNEL(pk_zsteqr, pk_ztridiagonal_problem);

/** The most sweeps of the QL iteration that go through the vectors together. */
enum { PK_Z_MOST_FUSED_SWEEPS = 8 };

PK_INLINE int64_t pk_z_ql_scratch(int64_t n)
{
    return n + 2 * PK_Z_MOST_FUSED_SWEEPS * (n + 3 * PK_Z_MOST_FUSED_SWEEPS);
}

/** The elements of an item for those kernels: a GPU's team is a block, with a thread for each row. */
PK_INLINE int64_t pk_z_ql_work(int64_t n, bool on_cpu) { return on_cpu ? n * n * (n + 32) : pk_max(n, 64); }

PK_BEGIN_C

/** It is not empty. */
pk_status pk_z_heev(pk_context *ctx, pk_zheev_problem p);

/** For one matrix, whose `info` is on the host. */
pk_status pk_z_heev_and_wait(pk_context *ctx, pk_zheev_problem p);

/** For one matrix. It waits. */
pk_status pk_z_heev_by_blocks(pk_context *ctx, const pk_zeigenproblem *p);

/** Whether a batch is better off with all of the back end on one matrix at a time, which waits. */
bool pk_z_goes_one_by_one(const pk_context *ctx, int64_t n, int64_t count);

/** Overwrites the upper triangle of a packed matrix by its eigenvectors; for a caller in another type. */
pk_status pk_z_eigenvectors_of_copy(pk_context *ctx, void *copy, int64_t n, bool descends, bool may_refine);

PK_END_C

#endif
