/* The types of a view's elements. */
#ifndef PK_SRC_PYTHON_DTYPE_H
#define PK_SRC_PYTHON_DTYPE_H

#include "python/context.h"
#include "python/element_type.h"

#include <nanobind/ndarray.h>

namespace polykern {

/** There is one object for each type, so their addresses can be compared. */
struct DType {
    const char *name;
    int64_t itemsize, alignment;
    nb::dlpack::dtype format;                /* of no bits, if DLPack has no name for it */
    const pk_element_type *traits = nullptr; /* NULL for integers and bools */
    Py_hash_t hash = 0;                      /* that of its name, which it equals */

    /** The traits, or a TypeError. */
    const pk_element_type &elements() const
    {
        require(traits, PK_UNSUPPORTED, "{} is no element type", name);
        return *traits;
    }

    /** NULL if this build has no such type. */
    static const DType *of(nb::dlpack::dtype format);

    template <typename Integer> static const DType &of() { return *of(nb::dtype<Integer>()); }
};

} // namespace polykern

#endif
