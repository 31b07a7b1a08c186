#include "io/matrix_market.h"
#include "zentry.h"

#include <math.h>

/* Whatever the type, infinity times zero is not zero. */
static bool is_finite(pk_z_t x) { return pk_z_is_zero(pk_z_mul(pk_z_widen(x), pk_z_zero())); }

static bool convert(void *element, pk_wide value)
{
    //% if "from_wide" in type.defined
    *(pk_z_t *)element = pk_z_from_wide(value);
    //% endif
    return is_finite(*(pk_z_t *)element) || !isfinite(value.re.hi) || !isfinite(value.im.hi);
}

static bool add(void *sum, const void *element)
{
    const bool were_finite = is_finite(*(pk_z_t *)sum) && is_finite(*(const pk_z_t *)element);
    pk_z_deposit(sum, *(const pk_z_t *)element);
    return is_finite(*(pk_z_t *)sum) || !were_finite;
}

static const pk_element_type element_type = {PK_Z_PREFIX, sizeof(pk_z_t), PK_Z_IS_COMPLEX, PK_Z_EPSILON, convert, add};

/**
 * Reads a Matrix Market file into a canonical matrix in the back end's memory, to be freed by pk_zcsr_free.
 *
 * The result has the base and at least the index width that *out holds on entry. Symmetric storage is expanded,
 * duplicates add, and a pattern's values are 1. Zeros stay in coordinate files, and are dropped from arrays.
 * A failure leaves *out as it was.
 *
 * @generic out
 */
PK_API pk_status pk_zcsr_read(pk_context *ctx, const char *path, pk_zcsr *out)
{
    PK_ENTER(pk_zcsr_read);
    PK_REQUIRE_POINTER(path);
    PK_REQUIRE_INDEXING(out);
    PK_REQUIRE(PK_Z_HAS_FROM_WIDE, PK_UNSUPPORTED, "type " PK_Z_PREFIX " declares no conversion from numbers");
    pk_any_csr a = {.index = out->index, .base = out->base};
    PK_TRY(pk_read_matrix_market(ctx, path, &element_type, &a));
    *out = (pk_zcsr){a.rows, a.cols, a.nnz, a.index, a.base, PK_CANONICAL, a.row_ptr, a.col_ind, a.values};
    return PK_SUCCESS;
}

/**
 * Frees the arrays of a matrix from pk_zcsr_read or pk_malloc, and leaves it empty, with its index width and base.
 *
 * @generic a
 * @untimed
 */
PK_API pk_status pk_zcsr_free(pk_context *ctx, pk_zcsr *a)
{
    PK_ENTER(pk_zcsr_free);
    PK_REQUIRE_POINTER(a);
    const pk_any_csr arrays = {.row_ptr = a->row_ptr, .col_ind = a->col_ind, .values = a->values};
    *a = (pk_zcsr){.index = a->index, .base = a->base};
    return pk_any_csr_free(ctx, &arrays);
}
