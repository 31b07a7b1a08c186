/* What stacks of matrices need beside the library's routines. */
#include "python/module.h"
#include "python/search.h"
#include "python/view.h"
#include "runtime/context.h"

#include <algorithm>

namespace polykern {
namespace {

void determinants(const Context &context, const View &factors, const View &pivots, const View &results,
                  const View *logarithms)
{
    const pk_element_type &type = factors.dtype->elements();
    const int64_t n = factors.ndim() > 0 ? factors.axis(-1).length : 0;
    const int64_t count = results.size();
    const auto check = [&](const View &view, const DType *dtype, int64_t size) {
        require(view.device() == context.device && view.is_writable && view.dtype == dtype && view.is_packed() &&
                    view.size() == size,
                PK_INVALID_VALUE, "the arrays of the determinants do not go together");
    };
    check(factors, factors.dtype, count * n * n);
    check(pivots, &DType::of<int32_t>(), count * n);
    check(results, factors.dtype, count);
    check(logarithms ? *logarithms : results, factors.dtype, count);
    const pk_determinants problem = {n,
                                     count,
                                     factors.data,
                                     reinterpret_cast<const int32_t *>(pivots.data),
                                     results.data,
                                     logarithms ? logarithms->data : nullptr};
    context.run([&](pk_context *ctx) { return type.determinants(ctx, &problem); });
}

/* Starts a kernel that may set a flag in a GPU's memory, and waits for the flag. */
template <typename Start> bool is_flagged(const Context &context, Start start)
{
    int32_t flag = 0;
    context.run([&](pk_context *ctx) {
        void *staged = &flag;
        PK_MARK_WORKSPACE();
        PK_TRY(pk_stage_result(ctx, true, &staged, sizeof flag));
        PK_TRY(ctx->ops->clear(ctx, staged, sizeof flag));
        PK_TRY(start(ctx, static_cast<int32_t *>(staged)));
        return pk_fetch_result(ctx, &flag, staged, sizeof flag);
    });
    return flag != 0;
}

bool any_nonzero(const Context &context, const View &view)
{
    require(view.is_packed() && view.device() == context.device, PK_INVALID_VALUE,
            "the array must be packed, and here");
    const int64_t size = view.size() * view.dtype->itemsize;
    if (context.device.is_host())
        return size > 0 && (view.data[0] != 0 || memcmp(view.data, view.data + 1, size - 1) != 0);
    return is_flagged(context, [&](pk_context *ctx, int32_t *flag) {
        return PK_ON_GPU(pk_find_nonzero, ctx, view.data, size, flag);
    });
}

/* False if the arrays do not suit the kernel, or a matrix is singular. */
bool solve_small_systems(const Context &context, const View &a, const View &b, const View &x)
{
    const auto kernel = a.dtype->elements().small_systems;
    if (!kernel || context.device.is_host() || a.ndim() != 3)
        return false;
    const int64_t count = a.axis(0).length;
    const int64_t n = a.axis(1).length;
    const int64_t item = a.dtype->itemsize;
    const auto suits = [&](const View &vectors) {
        return vectors.dtype == a.dtype && vectors.device() == context.device && vectors.is_packed() &&
               vectors.shape() == Shape{count, n, 1};
    };
    if (n > PK_LARGEST_SMALL_SYSTEM || a.axis(2).length != n || !(a.device() == context.device) || !suits(b) ||
        !suits(x) || !x.is_writable ||
        std::any_of(a.axes.begin(), a.axes.end(), [&](View::Axis axis) { return axis.stride % item != 0; }))
        return false;
    pk_small_systems p = {
        (int)n, count,  a.axis(0).stride / item, a.axis(1).stride / item, a.axis(2).stride / item, a.data, b.data,
        x.data, nullptr};
    return !is_flagged(context, [&](pk_context *ctx, int32_t *flag) {
        p.is_singular = flag;
        return kernel(ctx, &p);
    });
}

} // namespace

void define_batches(nb::class_<Context> &methods)
{
    methods.def("determinants", determinants, "factors"_a, "pivots"_a, "results"_a, "logarithms"_a.none())
        .def("any_nonzero", any_nonzero)
        .def("solve_small_systems", solve_small_systems);
}

} // namespace polykern
