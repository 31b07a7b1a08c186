#include "gpu/blas.cuh"

/* HIP on an NVIDIA GPU uses cuBLAS too. */
#if defined(__HIP_PLATFORM_AMD__) || defined(PK_FORCE_ROCBLAS)
#include "gpu/rocblas.cuh"
#else
#include "gpu/cublas.cuh"
#endif

#include <initializer_list>

namespace pk_gpu::blas {
namespace {

constexpr size_t FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS;

struct loaded_vendor : vendor {
    bool present;
    gemm_function *gemm[FORMAT_COUNT] = {};
    trmm_function *trmm[FORMAT_COUNT] = {};
    syrk_function *syrk[FORMAT_COUNT] = {};
    syrk_function *herk[FORMAT_COUNT] = {};
    strided_function *strided[FORMAT_COUNT] = {};
    listed_function *listed[FORMAT_COUNT] = {};

    loaded_vendor() : vendor(), present(load())
    {
        for (size_t f = 0; present && f < FORMAT_COUNT; f++) {
            if (FORMATS[f].storage) /* the routine of that name would add in the narrow type */
                continue;
            find(FORMATS[f].letter, GEMM, gemm[f]);
            find(FORMATS[f].letter, TRMM, trmm[f]);
            find(FORMATS[f].letter, SYRK, syrk[f]);
            find(FORMATS[f].letter, HERK, herk[f]);
            find(FORMATS[f].letter, STRIDED, strided[f]);
            find(FORMATS[f].letter, LISTED, listed[f]);
        }
    }
};

const loaded_vendor &api()
{
    static const loaded_vendor once;
    return once;
}

blas_state &current(const pk_context *ctx) { return state_of(ctx).blas[state_of(ctx).track]; }
vendor::handle handle_of(const pk_context *ctx) { return static_cast<vendor::handle>(current(ctx).handle); }

pk_status checked(pk_context *ctx, vendor::result result)
{
    if (result == 0)
        return PK_SUCCESS;
    return pk_fail(ctx, result == vendor::NO_MEMORY ? PK_OUT_OF_MEMORY : PK_DEVICE_ERROR, "%s: %s", vendor::NAME,
                   api().describe(result));
}

pk_status create_handle(pk_context *ctx, const loaded_vendor &loaded)
{
    if (vendor::WORKSPACE_BYTES > 0 && !current(ctx).workspace)
        PK_TRY(ctx->ops->allocate(ctx, &current(ctx).workspace, vendor::WORKSPACE_BYTES));
    vendor::handle handle = nullptr;
    PK_TRY(checked(ctx, loaded.create(&handle)));
    current(ctx).handle = handle;
    return PK_SUCCESS;
}

/* NULL unless the vendor takes this call. */
const format *accepted(const pk_context *ctx, char letter, int64_t sizes, std::initializer_list<matrix> matrices)
{
    uintptr_t addresses = 0;
    for (const matrix &x : matrices) {
        sizes |= x.ld;
        addresses |= reinterpret_cast<uintptr_t>(x.data);
    }
    for (const format &f : FORMATS)
        if (f.letter == letter && ctx->vendor && pk_fit_int(sizes) && addresses % f.alignment == 0 && api().present)
            return &f;
    return nullptr;
}

} // namespace

pk_status open(pk_context *ctx)
{
    blas_state &mine = current(ctx);
    if (!ctx->vendor)
        return PK_SUCCESS;
    const loaded_vendor &loaded = api();
    if (!loaded.present || (mine.configured && mine.stream == ctx->stream))
        return PK_SUCCESS;
    PK_ON_DEVICE();
    if (!mine.handle)
        PK_TRY(create_handle(ctx, loaded));
    mine.configured = false;
    PK_TRY(checked(ctx, loaded.configure(handle_of(ctx), stream_of(ctx), mine.workspace)));
    mine.stream = ctx->stream;
    mine.configured = true;
    return PK_SUCCESS;
}

pk_status open_both(pk_context *ctx)
{
    PK_TRY(open(ctx));
    return on_side_track(ctx, [&] { return open(ctx); });
}

void close(pk_context *ctx)
{
    for (const blas_state &each : state_of(ctx).blas) {
        if (each.handle)
            api().destroy(static_cast<vendor::handle>(each.handle));
        ctx->ops->release(ctx, each.workspace);
    }
}

int64_t trmm_wins_from(char letter)
{
    for (const format &f : FORMATS)
        if (f.letter == letter)
            return f.trmm_wins_from;
    return INT64_MAX;
}

pk_status gemm(pk_context *ctx, char letter, pk_trans transa, pk_trans transb, int64_t m, int64_t n, int64_t k,
               const scalar &alpha, matrix a, matrix b, const scalar &beta, matrix c)
{
    const format *const f = accepted(ctx, letter, m | n | k, {a, b, c});
    vendor::gemm_function *const function = f ? api().gemm[f - FORMATS] : nullptr;
    if (!f || (!function && !f->storage))
        return DECLINED;
    PK_TRY(open(ctx));
    PK_ON_DEVICE();
    if (!function)
        return checked(ctx, api().gemm_in_float(handle_of(ctx), f->storage, transa, transb, (int)m, (int)n, (int)k,
                                                &alpha, a, b, &beta, c));
    return checked(ctx, function(handle_of(ctx), vendor::constant(transa), vendor::constant(transb), (int)m, (int)n,
                                 (int)k, &alpha, a.data, (int)a.ld, b.data, (int)b.ld, &beta, c.data, (int)c.ld));
}

pk_status gemm_batch(pk_context *ctx, char letter, pk_trans transa, pk_trans transb, int64_t m, int64_t n, int64_t k,
                     const scalar &alpha, matrices a, matrices b, const scalar &beta, matrices c, int64_t count)
{
    const format *const f = accepted(ctx, letter, m | n | k | count, {a, b, c});
    if (!f)
        return DECLINED;
    vendor::strided_function *const strided = api().strided[f - FORMATS];
    vendor::listed_function *const listed = api().listed[f - FORMATS];
    /* The host cannot see whether listed matrices have more than their C type's alignment, which only real ones need
     * not. */
    if (c.pointers ? !listed || (letter != 's' && letter != 'd') : !strided && !f->storage)
        return DECLINED;
    PK_TRY(open(ctx));
    PK_ON_DEVICE();
    const auto opa = vendor::constant(transa);
    const auto opb = vendor::constant(transb);
    if (c.pointers)
        return checked(ctx, listed(handle_of(ctx), opa, opb, (int)m, (int)n, (int)k, &alpha, a.pointers, (int)a.ld,
                                   b.pointers, (int)b.ld, &beta, c.pointers, (int)c.ld, (int)count));
    if (!strided)
        return checked(ctx, api().strided_in_float(handle_of(ctx), f->storage, transa, transb, (int)m, (int)n, (int)k,
                                                   &alpha, a, b, &beta, c, (int)count));
    return checked(ctx, strided(handle_of(ctx), opa, opb, (int)m, (int)n, (int)k, &alpha, a.data, (int)a.ld, a.stride,
                                b.data, (int)b.ld, b.stride, &beta, c.data, (int)c.ld, c.stride, (int)count));
}

pk_status trmm(pk_context *ctx, char letter, pk_side side, pk_uplo uplo, pk_trans trans, pk_diag diag, int64_t m,
               int64_t n, const scalar &alpha, matrix a, matrix b, matrix c)
{
    const format *const f = accepted(ctx, letter, m | n, {a, b, c});
    vendor::trmm_function *const function = f ? api().trmm[f - FORMATS] : nullptr;
    if (!function)
        return DECLINED;
    PK_TRY(open(ctx));
    PK_ON_DEVICE();
    return checked(ctx, function(handle_of(ctx), vendor::constant(side), vendor::constant(uplo),
                                 vendor::constant(trans), vendor::constant(diag), (int)m, (int)n, &alpha, a.data,
                                 (int)a.ld, b.data, (int)b.ld, c.data, (int)c.ld));
}

pk_status rank_update(pk_context *ctx, char letter, bool hermitian, pk_uplo uplo, pk_trans trans, int64_t n, int64_t k,
                      const scalar &alpha, matrix a, const scalar &beta, matrix c)
{
    const format *const f = accepted(ctx, letter, n | k, {a, c});
    vendor::syrk_function *const function = f ? (hermitian ? api().herk : api().syrk)[f - FORMATS] : nullptr;
    if (!function)
        return DECLINED;
    PK_TRY(open(ctx));
    PK_ON_DEVICE();
    return checked(ctx, function(handle_of(ctx), vendor::constant(uplo), vendor::constant(trans), (int)n, (int)k,
                                 &alpha, a.data, (int)a.ld, &beta, c.data, (int)c.ld));
}

} // namespace pk_gpu::blas
