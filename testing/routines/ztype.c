/* The element type, for the parts of the testers that have none. */
#include "routines/ztester.h"

static pk_wide get(const void *elements, int64_t i) { return pk_z_to_wide(pk_z_widen(((const pk_z_t *)elements)[i])); }

static void set(void *elements, int64_t i, pk_wide value) { ((pk_z_t *)elements)[i] = pk_z_from_wide(value); }

static any_csr untyped(const pk_zcsr *a)
{
    return (any_csr){a->rows, a->cols, a->nnz, a->index, a->base, a->flags, a->row_ptr, a->col_ind, a->values};
}

static pk_status read_matrix(pk_context *ctx, const char *path, any_csr *out)
{
    pk_zcsr a = pk_zcsr_of(out);
    const pk_status status = pk_zcsr_read(ctx, path, &a);
    *out = untyped(&a);
    return status;
}

static pk_status free_read_matrix(pk_context *ctx, any_csr *matrix)
{
    pk_zcsr a = pk_zcsr_of(matrix);
    const pk_status status = pk_zcsr_free(ctx, &a);
    *matrix = untyped(&a);
    return status;
}

const element_type pk_z_type = {
    PK_Z_PREFIX, sizeof(pk_z_t), _Alignof(pk_z_t), PK_Z_IS_COMPLEX, PK_Z_EPSILON, PK_Z_GPU_BLAS, get,
    set,         read_matrix,    free_read_matrix,
};
