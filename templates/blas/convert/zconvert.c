#include "blas/convert/zconvert.h"
#include "blas/convert/zcast.h"
#include "blas/convert/zconvert_direct.h"
#include "blas/geam/zgeam.h"
#include "core/zentry.h"

static pk_status convert(pk_context *ctx, const pk_staging *piece, bool inward)
{
    return PK_Z_ON_BACKEND(pk_zconvert)(ctx, &(pk_zconvert_problem){*piece, inward});
}

static pk_status stage(pk_context *ctx, const pk_staging *piece) { return convert(ctx, piece, false); }
static pk_status unstage(pk_context *ctx, const pk_staging *piece) { return convert(ctx, piece, true); }

static pk_status cast(pk_context *ctx, bool widens, const pk_staging *whole, int64_t ld_scalars)
{
    return pk_z_cast(ctx, widens, false, pk_z_zero(),
                     pk_z_view(PK_COL_MAJOR, whole->m, whole->n, whole->elements, whole->ld),
                     pk_z_scalar_view(PK_COL_MAJOR, whole->m, whole->n, whole->staged, ld_scalars));
}

const pk_convertible pk_z_convertible = {
    .prefix = PK_Z_PREFIX,
    .bytes = sizeof(pk_z_t),
    .is_complex = PK_Z_IS_COMPLEX,
    .has_gpu = PK_Z_HAS_GPU,
    .format = PK_Z_FORMAT,
    .form = !PK_Z_FITS_DOUBLE ? PK_STAGED_WIDE
            : PK_Z_IS_COMPLEX ? PK_STAGED_COMPLEX
                              : PK_STAGED_REAL,
    .stage = PK_Z_HAS_TO_WIDE ? stage : NULL,
    .unstage = PK_Z_HAS_FROM_WIDE ? unstage : NULL,
    .scalar_type = PK_Z_SCALAR_TYPE,
    .cast = cast,
};

/**
 * B = A rounded to nearest, where both are m x n, and A's type has the prefix `from`, as PK_TYPE_OF(a) gives it.
 *
 * A vector is a column, or with a stride a row whose leading dimension is that stride. The arrays must not overlap.
 * Complex to real is unsupported, as is a type that declares no conversion.
 *
 * @param[in] from prefix
 * @param[in] a matrix(m, n, lda)
 * @param[out] b matrix(m, n, ldb)
 * @generic b
 */
PK_API pk_status pk_zconvert(pk_context *ctx, pk_layout layout, int64_t m, int64_t n, const char *from, const void *a,
                             int64_t lda, pk_z_t *b, int64_t ldb)
{
    PK_ENTER(pk_zconvert);
    const pk_convertible *source = NULL;
    PK_TRY(pk_find_source(ctx, from, &pk_z_convertible, &source));
    PK_REQUIRE_LD(lda, a, source->bytes, m, n, layout == PK_COL_MAJOR);
    if (m == 0 || n == 0)
        return PK_SUCCESS;
    PK_REQUIRE_POINTER(a);
    PK_REQUIRE_POINTER(b);
    PK_REQUIRE_SAME_OR_APART("b", PK_MATRIX(b, layout == PK_COL_MAJOR, m, n, ldb), "a",
                             pk_matrix_operand(a, source->bytes, layout == PK_COL_MAJOR, m, n, lda));

    int64_t run = layout == PK_COL_MAJOR ? m : n;
    int64_t count = layout == PK_COL_MAJOR ? n : m;
    if (source == &pk_z_convertible)
        return pk_z_lascl(ctx, pk_z_one(), pk_z_view(PK_COL_MAJOR, run, count, a, lda),
                          pk_z_view(PK_COL_MAJOR, run, count, b, ldb));
    if (lda == run && ldb == run) {
        run *= count;
        count = 1;
    }
    if (PK_Z_CONVERTS_DIRECTLY && source->format != PK_OTHER_FORMAT)
        return PK_Z_ON_BACKEND(pk_zconvert_direct)(
            ctx, &(pk_zconvert_direct_problem){
                     .m = run, .n = count, .format = source->format, .a = a, .lda = lda, .b = b, .ldb = ldb});
    if (pk_computes_in(source, &pk_z_convertible))
        return source->cast(ctx, true,
                            &(pk_staging){.m = run, .n = count, .elements = (void *)a, .ld = lda, .staged = b}, ldb);
    if (pk_computes_in(&pk_z_convertible, source))
        return cast(ctx, false, &(pk_staging){.m = run, .n = count, .elements = b, .ld = ldb, .staged = (void *)a},
                    lda);
    return pk_convert_staged(ctx, run, count, source, a, lda, &pk_z_convertible, b, ldb);
}
