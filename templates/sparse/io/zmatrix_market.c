/* Matrices to and from files. */
#include "io/matrix_market.h"
#include "sparse/io/ztext.h"
#include "sparse/zsparse.h"

/**
 * Reads a Matrix Market file, plain or gzip, into a canonical matrix in the back end's memory. pk_zcsr_free frees it.
 *
 * The result has the base and at least the index width that *out holds on entry. Symmetric storage is expanded,
 * duplicates add, and a pattern's values are the type's one. The type's zeros stay in coordinate files, and are dropped
 * from arrays. A failure leaves *out as it was.
 *
 * @param[in] path path
 * @param[out] out sparse(writes=allocation)
 * @needs from_wide or from_text
 * @generic out
 */
PK_API pk_status pk_zcsr_read(pk_context *ctx, const char *path, pk_zcsr *out)
{
    PK_ENTER(pk_zcsr_read);
    PK_REQUIRE_INDEXING(out);
    pk_sparse a = {
        .offsets = pk_offsets_of(NULL, out->index), .indices = pk_indices_of(NULL, out->index), .base = out->base};
    PK_TRY(pk_read_matrix_market(ctx, path, &pk_z_text_type, false, &a));
    *out = (pk_zcsr){a.lines,        a.length,       a.nnz,   pk_index_width_of(&a), a.base, PK_CANONICAL,
                     a.offsets.data, a.indices.data, a.values};
    return PK_SUCCESS;
}

/**
 * Writes a Matrix Market file, with gzip if the name ends in .gz. A canonical matrix reads back to the same bits.
 *
 * An existing file changes only once the new contents are whole and on the disk, and keeps its owner, links and
 * permissions. A pipe, a device or an open descriptor, such as /dev/stdout, is written directly. On a GPU this waits
 * for the stream.
 *
 * @param[in] path path
 * @needs to_wide or to_text
 * @generic a
 */
PK_API pk_status pk_zcsr_write(pk_context *ctx, const char *path, const pk_zcsr *a)
{
    PK_ENTER(pk_zcsr_write);
    const pk_sparse structure = pk_zcsr_structure(a);
    return pk_write_matrix_market(ctx, path, &pk_z_text_type, &structure);
}

/**
 * Frees the arrays of a matrix from pk_zcsr_read or pk_malloc, and leaves it empty, with its index width and base.
 *
 * @param[in,out] a sparse(writes=allocation)
 * @generic a
 * @untimed
 */
PK_API pk_status pk_zcsr_free(pk_context *ctx, pk_zcsr *a)
{
    PK_ENTER(pk_zcsr_free);
    PK_REQUIRE_POINTER(a);
    pk_sparse arrays = {.offsets.data = a->row_ptr, .indices.data = a->col_ind, .values = a->values};
    *a = (pk_zcsr){.index = a->index, .base = a->base};
    return pk_free_matrix(ctx, ctx->ops, &arrays);
}
