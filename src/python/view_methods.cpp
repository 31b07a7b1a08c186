/* Views as Python sees them: their exchange by DLPack, and other views of the same memory. */
#include "python/module.h"
#include "python/view.h"

#include <nanobind/stl/optional.h>

#include <algorithm>

namespace polykern {
namespace {

/* The bytes from its lowest element to its highest. */
std::pair<char *, char *> extent(const View &view)
{
    if (view.size() == 0)
        return {view.data, view.data};
    std::pair ends(view.data, view.data + view.dtype->itemsize);
    for (const View::Axis &a : view.axes)
        (a.stride < 0 ? ends.first : ends.second) += (a.length - 1) * a.stride;
    return ends;
}

bool is_aligned(const View &view)
{
    auto bits = reinterpret_cast<uintptr_t>(view.data);
    for (const View::Axis &a : view.axes)
        bits |= a.length > 1 ? a.stride : 0;
    return bits % view.dtype->alignment == 0 || view.size() == 0;
}

std::optional<Device> device_of(const nb::ndarray<nb::ro> &array)
{
    switch (array.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
    case nb::device::rocm_host::value:
        return Device{};
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
        return Device{PK_BACKEND_CUDA, array.device_id()};
    case nb::device::rocm::value:
        return Device{PK_BACKEND_HIP, array.device_id()};
    default:
        return {};
    }
}

/* None if its type, device, strides or alignment do not allow one. */
std::optional<View> from_dlpack(nb::handle exporter, const nb::object &base, bool is_writable)
{
    const auto memory = std::make_shared<Memory>();
    const nb::ndarray<nb::ro> &array = memory->imported;
    if (!nb::try_cast(exporter, memory->imported, false) || array.ndim() > PK_MOST_AXES - 2)
        return {};
    View view = {
        memory, DType::of(array.dtype()), static_cast<char *>(const_cast<void *>(array.data())), {}, is_writable};
    const std::optional<Device> device = device_of(array);
    if (!view.dtype || !device)
        return {};
    view.axes.resize(array.ndim());
    for (size_t a = 0; a < array.ndim(); a++)
        view.axes[a] = {(int64_t)array.shape(a), array.stride(a) * view.dtype->itemsize};
    memory->device = *device;
    memory->origin = view.data;
    memory->base = base;
    std::tie(memory->begin, memory->end) = extent(view);
    return is_aligned(view) && (view.data || view.size() == 0) ? std::optional(view) : std::nullopt;
}

template <typename Framework> nb::ndarray<Framework> exported(const View &view)
{
    require(view.dtype->format.bits != 0, PK_UNSUPPORTED, "DLPack has no type {}", view.dtype->name);
    size_t shape[PK_MOST_AXES];
    int64_t strides[PK_MOST_AXES];
    for (int a = 0; a < view.ndim(); a++) {
        shape[a] = view.axis(a).length;
        strides[a] = view.axis(a).stride / view.dtype->itemsize;
    }
    const Device device = view.device();
    const int kind = device.is_host()                    ? nb::device::cpu::value
                     : device.backend == PK_BACKEND_CUDA ? nb::device::cuda::value
                                                         : nb::device::rocm::value;
    return {view.data, view.axes.size(), shape, nb::find(view), strides, view.dtype->format, kind, device.ordinal};
}

View checked(View view)
{
    const auto [begin, end] = extent(view);
    require(view.ndim() <= PK_MOST_AXES, PK_INVALID_SIZE, "an array may have {} axes", (int)PK_MOST_AXES);
    require(is_aligned(view) && (begin == end || (begin >= view.memory->begin && end <= view.memory->end)),
            PK_INVALID_SIZE, "the view does not fit its memory");
    return view;
}

View strided(const View &view, const Shape &shape, const Shape &strides, int64_t offset, const DType *dtype)
{
    require(shape.size() == strides.size(), PK_INVALID_SIZE, "each axis needs a stride");
    View result = {view.memory, dtype ? dtype : view.dtype, view.data + offset, {}, view.is_writable};
    result.axes = View::packed_axes(*result.dtype, shape, false);
    for (size_t a = 0; a < shape.size(); a++)
        result.axes[a].stride = strides[a];
    return checked(result);
}

View repacked(const View &view, const Shape &shape, const DType &dtype, bool by_columns)
{
    return checked({view.memory, &dtype, view.data, View::packed_axes(dtype, shape, by_columns), view.is_writable});
}

int axis_number(int axis, int ndim)
{
    require(axis >= -ndim && axis < ndim, PK_INVALID_SIZE, "there is no axis {}", axis);
    return axis < 0 ? axis + ndim : axis;
}

View with_axis(View view, int axis)
{
    view.axes.insert(view.axes.begin() + axis_number(axis, view.ndim() + 1), {1, view.dtype->itemsize});
    return checked(view);
}

View at(View view, int axis, int64_t index)
{
    const auto chosen = view.axes.begin() + axis_number(axis, view.ndim());
    require(index >= 0 && index < chosen->length, PK_INVALID_SIZE, "there is no index {}", index);
    view.data += index * chosen->stride;
    view.axes.erase(chosen);
    return view;
}

View sliced(View view, int axis, int64_t start, int64_t stop)
{
    View::Axis &chosen = view.axes[axis_number(axis, view.ndim())];
    require(start >= 0 && start <= stop && stop <= chosen.length, PK_INVALID_SIZE, "there is no such slice");
    view.data += start * chosen.stride;
    chosen.length = stop - start;
    return view;
}

View transposed(View view)
{
    std::swap(view.axes[axis_number(-2, view.ndim())], view.axes.back());
    return view;
}

View read_only(View view)
{
    view.is_writable = false;
    return view;
}

bool may_overlap(const View &a, const View &b)
{
    return a.device() == b.device() && extent(a).first < extent(b).second && extent(b).first < extent(a).second;
}

nb::tuple strides_of(const View &view)
{
    Shape strides(view.axes.size());
    std::transform(view.axes.begin(), view.axes.end(), strides.begin(), [](View::Axis a) { return a.stride; });
    return as_tuple(strides);
}

} // namespace

void define_views(nb::module_ &module)
{
    nb::class_<View>(module, "View")
        .def_static("from_dlpack", from_dlpack, "exporter"_a.none(), "base"_a.none(), "is_writable"_a)
        .def("to_dlpack", exported<nb::array_api>, nb::rv_policy::reference)
        .def("to_numpy", exported<nb::numpy>, nb::rv_policy::reference)
        .def_prop_ro(
            "dtype", [](const View &view) { return view.dtype; }, nb::rv_policy::reference)
        .def_prop_ro("device", [](const View &view) { return view.device().name(); })
        .def_prop_ro("shape", [](const View &view) { return as_tuple(view.shape()); })
        .def_prop_ro("strides", strides_of)
        .def_prop_ro("ndim", &View::ndim)
        .def_prop_ro("size", &View::size)
        .def_prop_ro("base", [](const View &view) { return view.memory->base ? view.memory->base : nb::none(); })
        .def_prop_ro("offset", [](const View &view) { return view.data - view.memory->origin; })
        .def_ro("is_writable", &View::is_writable)
        .def_prop_ro("read_only", read_only)
        .def_prop_ro("is_packed", &View::is_packed)
        .def_prop_ro(
            "is_column_major",
            [](const View &view) { return view.ndim() >= 2 && !view.fits(PK_ROW_MAJOR) && view.fits(PK_COL_MAJOR); })
        .def_prop_ro(
            "is_scattered",
            [](const View &view) { return view.ndim() >= 2 && !view.fits(PK_ROW_MAJOR) && !view.fits(PK_COL_MAJOR); })
        .def_prop_ro("transposed", transposed)
        .def("strided", strided, "shape"_a, "strides"_a, "offset"_a = 0, "dtype"_a.none() = nb::none())
        .def("repacked", repacked)
        .def("with_axis", with_axis)
        .def("at", at)
        .def("sliced", sliced)
        .def("may_overlap", may_overlap);
}

} // namespace polykern
