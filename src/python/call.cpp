#include "python/call.h"

#include <algorithm>

namespace polykern {
namespace {

pk_layout other(pk_layout layout) { return layout == PK_COL_MAJOR ? PK_ROW_MAJOR : PK_COL_MAJOR; }

void settle(const Call::Operand &x, int axis, Size size)
{
    const int64_t length = x.view.axis(axis).length;
    const int64_t expected = size.settle(length);
    require(length == expected, PK_INVALID_SIZE, "{}: axis {} has the length {}, must have {}", x.name, axis, length,
            expected);
}

bool steps_forward(View::Axis axis, const View &view)
{
    return axis.length <= 1 || (axis.stride >= 0 && axis.stride % view.dtype->itemsize == 0);
}

} // namespace

pk_layout Call::choose_layout(std::initializer_list<const View *> matrices)
{
    for (const View *view : matrices)
        if (view->ndim() >= 2 && view->fits(PK_ROW_MAJOR) != view->fits(PK_COL_MAJOR))
            return layout = view->fits(PK_ROW_MAJOR) ? PK_ROW_MAJOR : PK_COL_MAJOR;
    return layout;
}

int64_t Call::bytes_of(Contents contents) const
{
    return (int64_t)(contents == SCALARS ? type.scalar_bytes : contents == REALS ? type.real_bytes : type.bytes);
}

void Call::admit(const Operand &x, int own_axes, bool is_batched)
{
    const DType *const found = x.view.dtype;
    const bool is_right = x.contents == ELEMENTS ? found == &dtype
                          : x.contents == INT32
                              ? found == &DType::of<int32_t>()
                              : found->traits && (x.contents == ANY || found->itemsize == bytes_of(x.contents));
    require(is_right, PK_UNSUPPORTED, "{}: its type {} does not go with {}", x.name, found->name, dtype.name);
    require(x.view.device() == context.device, PK_INVALID_VALUE, "{} is on another device", x.name);
    require(x.view.is_writable || !x.is_written, PK_INVALID_VALUE, "{} is read-only", x.name);
    require(is_batched ? x.view.ndim() >= own_axes : x.view.ndim() == own_axes, PK_INVALID_SIZE,
            "{} has {} axes, must have {}", x.name, x.view.ndim(), own_axes);
    if (!is_batched)
        return;
    const int axes = x.view.ndim() - own_axes;
    if (!std::all_of(x.view.axes.begin(), x.view.axes.begin() + axes,
                     [&](View::Axis a) { return steps_forward(a, x.view); }))
        repack(x, own_axes == 2 && layout == PK_COL_MAJOR);
    stacked.push_back({&x.view, axes, x.is_written, x.stride});
}

void Call::repack(const Operand &x, bool by_columns) const
{
    require(!x.is_written, PK_INVALID_VALUE, "{}: its strides do not suit an output", x.name);
    const View packed = View::allocate(context.device, *x.view.dtype, x.view.shape(), by_columns);
    copy(context, x.view, packed);
    x.view = packed;
}

void Call::matrix(const Operand &x, Size rows, Size cols, int64_t &ld)
{
    admit(x, 2, x.stride);
    settle(x, -2, rows);
    settle(x, -1, cols);
    if (!x.view.fits(layout))
        repack(x, layout == PK_COL_MAJOR);
    const View::Axis fast = x.view.axis(layout == PK_ROW_MAJOR ? -1 : -2);
    const View::Axis slow = x.view.axis(layout == PK_ROW_MAJOR ? -2 : -1);
    ld = slow.length > 1 && x.view.size() > 0 ? slow.stride / x.view.dtype->itemsize : pk_max(fast.length, 1);
}

void Call::matrix(const Operand &x, Size rows, Size cols, int64_t &ld, pk_trans &trans, bool may_change)
{
    if (may_change && trans != PK_CONJ_TRANS && x.view.ndim() >= 2 && !x.view.fits(layout) &&
        x.view.fits(other(layout))) {
        std::swap(x.view.axes[x.view.ndim() - 2], x.view.axes.back());
        trans = trans == PK_NO_TRANS ? PK_TRANS : PK_NO_TRANS;
    }
    matrix(x, trans == PK_NO_TRANS ? rows : cols, trans == PK_NO_TRANS ? cols : rows, ld);
}

void Call::vector(const Operand &x, Size length, int64_t *inc)
{
    admit(x, 1, x.stride);
    settle(x, -1, length);
    const View::Axis axis = x.view.axis(-1);
    if (axis.length > 1 && axis.stride != x.view.dtype->itemsize &&
        !(inc && axis.stride > 0 && steps_forward(axis, x.view)))
        repack(x, false);
    if (inc)
        *inc = axis.length > 1 ? x.view.axis(-1).stride / x.view.dtype->itemsize : 1;
}

void Call::value(const Operand &x, bool is_batched) { admit(x, 0, is_batched); }

void Call::check(const char *name, const Sparse *a, Sparse::Format format) const
{
    require(a->format == format && a->dtype == &dtype && a->device == context.device, PK_INVALID_VALUE,
            "{} has the wrong format, type or device", name);
}

void Call::check(const char *name, const Plan *plan, Plan::Destroy kind) const
{
    require(plan->destroy == kind, PK_INVALID_VALUE, "{} is another kind of handle", name);
    require(plan->device == context.device, PK_INVALID_VALUE, "{} is on another device", name);
}

const void *Call::scalar(const char *name, const nb::bytes &value, Contents contents) const
{
    require((int64_t)value.size() == bytes_of(contents), PK_UNSUPPORTED, "{} must have {} bytes", name,
            bytes_of(contents));
    return value.c_str();
}

View Call::room_for(Contents contents) const { return View::allocate({}, DType::of<uint8_t>(), {bytes_of(contents)}); }

/* The stack's axes from the last to the first, joined where they continue each other in every operand. */
std::vector<Call::Loop> Call::loops() const
{
    std::vector<Loop> found;
    int axes = 0;
    for (const Stacked &x : stacked)
        axes = std::max(axes, x.axes);
    for (int from_end = 1; from_end <= axes; from_end++) {
        const auto axis_of = [&](const Stacked &x) {
            return from_end > x.axes ? View::Axis{1, 0} : x.view->axis(x.axes - from_end);
        };
        Loop loop = {1, {}};
        for (const Stacked &x : stacked)
            loop.length = axis_of(x).length == 1 ? loop.length : axis_of(x).length;
        bool continues = !found.empty();
        for (size_t i = 0; i < stacked.size(); i++) {
            const View::Axis axis = axis_of(stacked[i]);
            require(axis.length == loop.length || (axis.length == 1 && !stacked[i].is_written), PK_INVALID_SIZE,
                    "the stacks do not broadcast");
            loop.strides.at(i) = axis.length == 1 ? 0 : axis.stride;
            continues = continues && loop.strides[i] == found.back().strides[i] * found.back().length;
        }
        if (continues)
            found.back().length *= loop.length;
        else if (loop.length != 1)
            found.push_back(loop);
    }
    return found;
}

bool Call::can_be_batch(const Loop &loop) const
{
    for (size_t i = 0; i < stacked.size(); i++)
        if (!stacked[i].stride && loop.strides[i] != stacked[i].view->dtype->itemsize)
            return false;
    return true;
}

pk_status Call::repeat(const Loop *loop, const Loop *end, const std::function<pk_status()> &routine) const
{
    if (loop == end)
        return routine();
    const auto move = [&](int64_t steps) {
        for (size_t i = 0; i < stacked.size(); i++)
            stacked[i].view->data += steps * loop->strides[i];
    };
    for (int64_t step = 0; step < loop->length; step++, move(1))
        if (const pk_status status = repeat(loop + 1, end, routine))
            return status;
    move(-loop->length);
    return PK_SUCCESS;
}

void Call::run(int64_t *count, bool has_info, const std::function<pk_status(pk_context *)> &routine)
{
    std::vector<Loop> outer = loops();
    if (std::any_of(outer.begin(), outer.end(), [](const Loop &loop) { return loop.length == 0; }))
        return;
    const auto worth = [&](const Loop &loop) { return can_be_batch(loop) ? loop.length : 0; };
    const auto longest =
        std::max_element(outer.begin(), outer.end(), [&](auto &a, auto &b) { return worth(a) < worth(b); });
    Loop batch = {1, {}};
    if (longest != outer.end() && worth(*longest) > 0) {
        batch = *longest;
        outer.erase(longest);
    }
    if (count)
        *count = batch.length;
    for (size_t i = 0; i < stacked.size(); i++)
        if (stacked[i].stride)
            *stacked[i].stride = batch.strides[i] / stacked[i].view->dtype->itemsize;

    const pk_status status = context.attempt([&](pk_context *ctx) {
        return repeat(outer.data(), outer.data() + outer.size(), [&] { return routine(ctx); });
    });
    if (!has_info || (status != PK_SINGULAR && status != PK_NOT_POSITIVE_DEFINITE && status != PK_NOT_CONVERGED))
        context.check(status);
}

} // namespace polykern
