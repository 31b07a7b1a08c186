/* Sparse matrices and plans that keep their memory alive. */
#ifndef PK_SRC_PYTHON_SPARSE_H
#define PK_SRC_PYTHON_SPARSE_H

#include "python/view.h"

namespace polykern {

/** What the library's four views have in common. */
struct SparseFields {
    int64_t rows, cols, nnz; /* the third is an ELL matrix's width */
    pk_index_width index;
    int base;
    unsigned flags;
    void *pointers[3];
};

struct Sparse : SparseFields {
    enum Format { CSR, CSC, COO, ELL };

    Format format;
    const DType *dtype;
    Device device;
    std::vector<View> arrays; /* in the order of the view's fields */

    /** It checks the arrays' types and lengths, but not what they hold. */
    Sparse(Format format, int64_t rows, int64_t cols, const std::vector<View> &arrays);

    /** Takes over the arrays that csr_read has allocated. */
    void adopt_arrays();
};

/** A handle of any kind, which is known by the routine that ends it. */
struct Plan {
    using Destroy = pk_status (*)(pk_context *, void *);

    const DType *dtype;
    Device device;
    int64_t rows, cols, nnz;
    Destroy destroy;
    void *handle = nullptr;

    Plan(const Sparse &a, pk_trans trans, Destroy destroy);
    Plan(const Plan &) = delete;
    Plan &operator=(const Plan &) = delete;
    ~Plan();
};

} // namespace polykern

#endif
