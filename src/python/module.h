/* The parts of the extension module polykern._core. */
#ifndef PK_SRC_PYTHON_MODULE_H
#define PK_SRC_PYTHON_MODULE_H

#include "python/context.h"
#include "python/element_type.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

namespace polykern {

using namespace nb::literals;

void define_dtypes(nb::module_ &module);
void define_views(nb::module_ &module);
void define_sparse(nb::module_ &module);
void define_solver(nb::module_ &module);
void define_elementwise(nb::class_<Context> &methods);
void define_batches(nb::class_<Context> &methods);

/* The generator writes these. */
std::vector<const pk_element_type *> element_types();
void define_routines(nb::class_<Context> &methods);

} // namespace polykern

#endif
