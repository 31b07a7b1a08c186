#include "python/view.h"

#include <algorithm>

namespace polykern {

Memory::~Memory()
{
    if (!imported.is_valid() && begin)
        pk_free(Context::allocator(device).handle, begin);
}

View View::adopt(Device device, const DType &dtype, void *data, int64_t length)
{
    const auto memory = std::make_shared<Memory>();
    memory->device = device;
    memory->origin = memory->begin = static_cast<char *>(data);
    memory->end = memory->begin + length * dtype.itemsize;
    return {memory, &dtype, memory->begin, {{length, dtype.itemsize}}};
}

View View::allocate(Device device, const DType &dtype, const Shape &shape, bool by_columns)
{
    const std::vector<Axis> axes = packed_axes(dtype, shape, by_columns);
    const int64_t size = View{nullptr, &dtype, nullptr, axes}.size();
    const Context &allocator = Context::allocator(device);
    void *data = nullptr;
    allocator.check(pk_malloc(allocator.handle, &data, pk_max(size, 1) * dtype.itemsize));
    View view = adopt(device, dtype, data, size);
    view.axes = axes;
    return view;
}

std::vector<View::Axis> View::packed_axes(const DType &dtype, const Shape &shape, bool by_columns)
{
    const int ndim = (int)shape.size();
    require(ndim <= PK_MOST_AXES, PK_INVALID_SIZE, "an array may have {} axes, not {}", (int)PK_MOST_AXES, ndim);
    std::vector<Axis> axes(ndim);
    int64_t stride = dtype.itemsize;
    for (int step = ndim - 1; step >= 0; step--) {
        const int a = by_columns && ndim >= 2 && step >= ndim - 2 ? 2 * ndim - 3 - step : step;
        axes[a] = {shape[a], stride};
        require(shape[a] >= 0, PK_INVALID_SIZE, "an axis cannot have the length {}", shape[a]);
        if (__builtin_mul_overflow(stride, pk_max(shape[a], 1), &stride))
            require(false, PK_OUT_OF_MEMORY, "an array of shape {} is too large", as_tuple(shape));
    }
    return axes;
}

Shape View::shape() const
{
    Shape lengths(axes.size());
    std::transform(axes.begin(), axes.end(), lengths.begin(), [](Axis a) { return a.length; });
    return lengths;
}

int64_t View::size() const
{
    uint64_t product = 1;
    for (const Axis &a : axes)
        product *= a.length;
    return (int64_t)product;
}

bool View::fits(pk_layout layout) const
{
    const Axis fast = axis(layout == PK_ROW_MAJOR ? -1 : -2);
    const Axis slow = axis(layout == PK_ROW_MAJOR ? -2 : -1);
    const int64_t item = dtype->itemsize;
    return size() == 0 || ((fast.length == 1 || fast.stride == item) &&
                           (slow.length == 1 || (slow.stride % item == 0 && slow.stride / item >= fast.length)));
}

bool View::is_packed() const
{
    int64_t stride = dtype->itemsize;
    for (auto a = axes.rbegin(); a != axes.rend(); stride *= a++->length)
        if (a->length > 1 && a->stride != stride)
            return size() == 0;
    return true;
}

nb::tuple as_tuple(const Shape &shape)
{
    auto lengths = nb::steal<nb::tuple>(PyTuple_New((Py_ssize_t)shape.size()));
    for (size_t a = 0; a < shape.size(); a++)
        PyTuple_SET_ITEM(lengths.ptr(), a, nb::int_(shape[a]).release().ptr());
    return lengths;
}

nb::bytes packed(const View &element) { return nb::bytes(element.data, element.size() * element.dtype->itemsize); }

View unpacked(const DType &dtype, const nb::bytes &element)
{
    require((int64_t)element.size() == dtype.itemsize, PK_INVALID_SIZE, "an element has {} bytes", dtype.itemsize);
    View view = View::allocate({}, dtype, {});
    memcpy(view.data, element.c_str(), element.size());
    return view;
}

} // namespace polykern
