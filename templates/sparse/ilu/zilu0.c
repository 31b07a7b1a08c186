#include "blas/convert/zcast.h"
#include "sparse/reorder/zreorder.h"
#include "sparse/zsparse.h"

//% call in_type(type.scalar_type or type.prefix)
#include "sparse/ilu/zilu0.h"

#define PUSH_FACTORS pk_z_push_ilu0
//% endcall

/**
 * The incomplete factorisation A = L U on A's own pattern, without pivoting. out gets U, and L without its unit
 * diagonal.
 *
 * out is sized as for pk_zcsr2csc. It becomes canonical, so its nnz falls if A has duplicates. A pivot that is zero or
 * missing is PK_SINGULAR, and out is then left as it was. On a GPU this waits for the stream.
 *
 * @param[out] out sparse
 * @needs neg div scalar_type
 * @generic a
 */
PK_API pk_status pk_zcsr_ilu0(pk_context *ctx, const pk_zcsr *a, pk_zcsr *out)
{
    PK_ENTER(pk_zcsr_ilu0);
    PK_REQUIRE_OUTPUT(CSR, out, a, cols);
    PK_REQUIRE_SQUARE(a);
    pk_sparse factors = pk_zcsr_structure(a);
    const pk_sparse target = pk_zcsr_structure(out);
    PK_TRY(pk_check_output_view(ctx, &target, PK_WRITES_ALL, &factors, NULL));
    PK_MARK_WORKSPACE();
    PK_TRY(pk_z_widen_values(ctx, &factors));
    PK_TRY(PUSH_FACTORS(ctx, &factors));
    if (PK_Z_IS_NARROW) {
        const int64_t nnz = factors.nnz;
        PK_TRY(pk_z_round_matrix(ctx, pk_z_scalar_view(PK_COL_MAJOR, nnz, 1, factors.values, nnz),
                                 pk_z_view(PK_COL_MAJOR, nnz, 1, out->values, nnz)));
        factors.value_bytes = 0;
    }
    PK_TRY(pk_z_deliver(ctx, &factors, &target));
    out->nnz = factors.nnz;
    out->flags = PK_CANONICAL;
    return PK_SUCCESS;
}
