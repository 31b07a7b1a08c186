#include "python/sparse.h"
#include "python/module.h"

namespace polykern {

Sparse::Sparse(Format format, int64_t rows, int64_t cols, const std::vector<View> &arrays)
    : SparseFields{}, format(format), arrays(arrays)
{
    require(arrays.size() == (format == ELL ? 2 : 3) && rows >= 0 && cols >= 0, PK_INVALID_SIZE,
            "the arrays do not make a sparse matrix");
    const View &values = arrays.back();
    const View &indices = arrays[arrays.size() - 2];
    const View &first = arrays.front();
    dtype = values.dtype;
    device = values.device();
    for (size_t i = 0; i < arrays.size(); i++) {
        require(arrays[i].ndim() == 1 && arrays[i].is_packed() && arrays[i].device() == device && arrays[i].is_writable,
                PK_INVALID_VALUE, "a sparse matrix's arrays must be vectors on one device");
        pointers[i] = arrays[i].data;
    }

    const DType *const narrow = &DType::of<int32_t>();
    const DType *const wide = &DType::of<int64_t>();
    const bool is_compressed = format == CSR || format == CSC;
    require((indices.dtype == narrow || indices.dtype == wide) &&
                (first.dtype == indices.dtype || (is_compressed && first.dtype == wide)),
            PK_UNSUPPORTED, "a sparse matrix cannot have {} and {} indices", first.dtype->name, indices.dtype->name);
    index = first.dtype == narrow ? PK_INDEX_32 : indices.dtype == narrow ? PK_INDEX_64_32 : PK_INDEX_64;

    const int64_t lines = format == CSR ? rows : cols;
    require(indices.size() == values.size() &&
                (is_compressed ? first.size() - 1 == lines : first.size() == values.size()),
            PK_INVALID_SIZE, "arrays of {}, {} and {} elements do not make a sparse {} x {} matrix", first.size(),
            indices.size(), values.size(), rows, cols);
    this->rows = rows;
    this->cols = cols;
    nnz = format == ELL ? values.size() / pk_max(rows, 1) : values.size();
}

void Sparse::adopt_arrays()
{
    const auto integers = [](bool is_wide) {
        return is_wide ? DType::of(nb::dtype<int64_t>()) : &DType::of<int32_t>();
    };
    arrays = {View::adopt(device, *integers(index != PK_INDEX_32), pointers[0], rows + 1),
              View::adopt(device, *integers(index == PK_INDEX_64), pointers[1], nnz),
              View::adopt(device, *dtype, pointers[2], nnz)};
}

Plan::Plan(const Sparse &a, pk_trans trans, Destroy destroy)
    : dtype(a.dtype), device(a.device), rows(trans == PK_NO_TRANS ? a.rows : a.cols),
      cols(trans == PK_NO_TRANS ? a.cols : a.rows), nnz(a.nnz), destroy(destroy)
{
    Context::allocator(device); /* the destructor could not raise its failure */
}

Plan::~Plan() { destroy(Context::allocator(device).handle, handle); }

/* Summing duplicates leaves the ends of the arrays unused. */
static std::vector<View> used_arrays(const Sparse &a)
{
    std::vector<View> used = a.arrays;
    for (size_t i = 1; i < used.size() && a.format != Sparse::ELL; i++)
        used[i].axes[0].length = pk_min(used[i].size(), a.nnz);
    return used;
}

void define_sparse(nb::module_ &module)
{
    nb::class_<Sparse> sparse(module, "Sparse");
    nb::enum_<Sparse::Format>(sparse, "Format")
        .value("CSR", Sparse::CSR)
        .value("CSC", Sparse::CSC)
        .value("COO", Sparse::COO)
        .value("ELL", Sparse::ELL)
        .export_values();
    sparse.def(nb::init<Sparse::Format, int64_t, int64_t, const std::vector<View> &>())
        .def_prop_ro("shape", [](const Sparse &a) { return nb::make_tuple(a.rows, a.cols); })
        .def_prop_ro("nnz", [](const Sparse &a) { return a.nnz; })
        .def_prop_rw(
            "is_canonical", [](const Sparse &a) { return a.flags == PK_CANONICAL; },
            [](Sparse &a, bool is) { a.flags = is ? PK_CANONICAL : 0; })
        .def_prop_ro("arrays", used_arrays);
    nb::class_<Plan>(module, "Plan"); // NOLINT(bugprone-unused-raii)
}

} // namespace polykern
