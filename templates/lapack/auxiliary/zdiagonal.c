#include "lapack/auxiliary/zdiagonal.h"

pk_status pk_z_require_nonzero_diagonal(pk_context *ctx, pk_z_matrix a, int32_t *info)
{
    void *staged = info;
    PK_MARK_WORKSPACE();
    PK_TRY(pk_stage_result(ctx, true, &staged, sizeof *info));
    PK_TRY(PK_Z_ON_BACKEND(pk_zfind_zero)(ctx, &(pk_zfind_zero_problem){a, staged}));
    PK_TRY(pk_fetch_result(ctx, info, staged, sizeof *info));
    PK_REQUIRE(*info == 0, PK_SINGULAR, "A is singular: the pivot of column %" PRId32 " (from 1) is zero", *info);
    return PK_SUCCESS;
}
