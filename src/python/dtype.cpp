#include "python/module.h"
#include "python/view.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <dlfcn.h>

namespace polykern {
namespace {

using nb::dlpack::dtype_code;

struct Format {
    const char *prefix, *name;
    dtype_code code;
};

constexpr Format FORMATS[] = {{"b", "bfloat16", dtype_code::Bfloat},   {"h", "float16", dtype_code::Float},
                              {"s", "float32", dtype_code::Float},     {"d", "float64", dtype_code::Float},
                              {"c", "complex64", dtype_code::Complex}, {"z", "complex128", dtype_code::Complex}};

template <typename Integer> DType integers(const char *name)
{
    return {name, sizeof(Integer), alignof(Integer), nb::dtype<Integer>()};
}

/* A user's type keeps its own name, even if it has the vendors' format. */
DType described(const pk_element_type *traits)
{
    DType dtype = {traits->prefix, (int64_t)traits->bytes, (int64_t)traits->alignment, {}, traits};
    for (const Format &format : FORMATS)
        if (strcmp(traits->prefix, format.prefix) == 0) {
            dtype.name = format.name;
            dtype.format = {(uint8_t)format.code, (uint8_t)(8 * traits->bytes), 1};
        }
    return dtype;
}

const std::vector<DType> &all_dtypes()
{
    static const auto &dtypes = *[] {
        auto *const all = new std::vector{integers<int32_t>("int32"), integers<int64_t>("int64"),
                                          integers<uint8_t>("uint8"), integers<bool>("bool")};
        for (const pk_element_type *traits : element_types())
            all->push_back(described(traits));
        for (DType &dtype : *all)
            dtype.hash = nb::hash(nb::str(dtype.name));
        return all;
    }();
    return dtypes;
}

/* Neither the library nor its type is ever freed. */
const DType *load_add_on(const std::filesystem::path &path, const std::string &prefix)
{
    void *const library = dlopen(path.c_str(), RTLD_NOW);
    const void *const traits = library ? dlsym(library, ("pk_" + prefix + "_element_type").c_str()) : nullptr;
    if (!traits)
        throw std::runtime_error(dlerror());
    auto *const dtype = new DType(described(static_cast<const pk_element_type *>(traits)));
    dtype->hash = nb::hash(nb::str(dtype->name));
    return dtype;
}

nb::bytes constant(const DType &dtype, bool one)
{
    const size_t bytes = dtype.elements().scalar_bytes;
    std::vector<char> both(2 * bytes);
    dtype.elements().zero_and_one(both.data());
    return nb::bytes(both.data() + one * bytes, bytes);
}

nb::bytes one_element(const DType &dtype)
{
    const View element = View::allocate({}, dtype, {});
    dtype.elements().set_one(element.data);
    return packed(element);
}

using WideReal = std::tuple<double, double, double, int>;

nb::bytes from_wide(const DType &dtype, const WideReal &re, const WideReal &im)
{
    require(dtype.elements().from_wide, PK_UNSUPPORTED, "the file of type {} lacks from_wide", dtype.name);
    const auto part = [](double hi, double lo, double tail, int power) { return pk_wide_real{hi, lo, tail, power}; };
    const pk_wide wide = {std::apply(part, re), std::apply(part, im)};
    const View element = View::allocate({}, dtype, {});
    dtype.elements().from_wide(&wide, element.data);
    return packed(element);
}

std::tuple<WideReal, WideReal> to_wide(const DType &dtype, const nb::bytes &element)
{
    require(dtype.elements().to_wide, PK_UNSUPPORTED, "the file of type {} lacks to_wide", dtype.name);
    pk_wide wide;
    dtype.elements().to_wide(unpacked(dtype, element).data, &wide);
    const auto part = [](pk_wide_real x) { return WideReal(x.hi, x.lo, x.tail, x.exponent); };
    return {part(wide.re), part(wide.im)};
}

/* Another DType, its name, or NumPy's dtype or scalar type. */
bool is_named_by(const DType &dtype, nb::handle other)
{
    if (nb::isinstance<DType>(other))
        return &dtype == nb::cast<const DType *>(other);
    return nb::str(nb::getattr(other, "__name__", other)).equal(nb::str(dtype.name));
}

template <typename Field> auto trait(Field pk_element_type::*field)
{
    return [field](const DType &dtype) { return dtype.elements().*field; };
}

} // namespace

const DType *DType::of(nb::dlpack::dtype format)
{
    const auto &all = all_dtypes();
    const auto found = std::find_if(all.begin(), all.end(), [&](const DType &dtype) { return dtype.format == format; });
    return found == all.end() ? nullptr : &*found;
}

void define_dtypes(nb::module_ &module)
{
    nb::class_<DType>(module, "DType", "An element type of this build, or one that load_type has added.")
        .def_ro("name", &DType::name)
        .def_ro("itemsize", &DType::itemsize)
        .def_prop_ro("is_element", [](const DType &dtype) { return dtype.traits != nullptr; })
        .def_prop_ro("is_standard", [](const DType &dtype) { return dtype.format.bits != 0; })
        .def_prop_ro("prefix", trait(&pk_element_type::prefix))
        .def_prop_ro("description", trait(&pk_element_type::description))
        .def_prop_ro("eps", trait(&pk_element_type::epsilon))
        .def_prop_ro("is_complex", trait(&pk_element_type::is_complex))
        .def_prop_ro("is_exact", [](const DType &dtype) { return dtype.traits && dtype.traits->is_exact; })
        .def_prop_ro("real_prefix", trait(&pk_element_type::real))
        .def_prop_ro("lower_prefix", trait(&pk_element_type::lower))
        .def_prop_ro("scalar_prefix", trait(&pk_element_type::scalar_type))
        .def_prop_ro("has_to_wide", [](const DType &dtype) { return dtype.elements().to_wide != nullptr; })
        .def_prop_ro("has_from_wide", [](const DType &dtype) { return dtype.elements().from_wide != nullptr; })
        .def_prop_ro("has_digits",
                     [](const DType &dtype) { return dtype.elements().to_wide || dtype.elements().has_to_text; })
        .def_prop_ro("one_element", one_element)
        .def_prop_ro("zero", [](const DType &dtype) { return constant(dtype, false); })
        .def_prop_ro("one", [](const DType &dtype) { return constant(dtype, true); })
        .def("from_wide", from_wide)
        .def("to_wide", to_wide)
        .def("__repr__", [](const DType &dtype) { return dtype.name; })
        .def("__hash__", [](const DType &dtype) { return dtype.hash; })
        .def("__eq__", is_named_by, "other"_a.none())
        .def("__reduce__", [](const DType &dtype) {
            return nb::make_tuple(nb::module_::import_("polykern").attr("dtype"), nb::make_tuple(dtype.name));
        });
    nb::list dtypes;
    for (const DType &dtype : all_dtypes())
        dtypes.append(nb::cast(&dtype, nb::rv_policy::reference));
    module.attr("dtypes") = nb::tuple(dtypes);
    module.def("load_add_on", load_add_on, nb::rv_policy::reference);
}

} // namespace polykern
