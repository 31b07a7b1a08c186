#include "python/module.h"
#include "config.h"
#include "python/view.h"

#include <polykern/version.h>

namespace polykern {
namespace {

template <typename Enum>
void define_constants(nb::module_ &module, const char *name,
                      std::initializer_list<std::pair<const char *, Enum>> values)
{
    nb::enum_<Enum> constants(module, name);
    for (const auto &[word, value] : values)
        constants.value(word, value);
}

#define CONSTANT(word)                                                                                                 \
    {                                                                                                                  \
#word, PK_##word                                                                                               \
    }

void define_enums(nb::module_ &module)
{
    define_constants<pk_backend>(module, "Backend",
                                 {{"CPU", PK_BACKEND_CPU}, {"CUDA", PK_BACKEND_CUDA}, {"HIP", PK_BACKEND_HIP}});
    define_constants<pk_trans>(module, "Trans", {CONSTANT(NO_TRANS), CONSTANT(TRANS), CONSTANT(CONJ_TRANS)});
    define_constants<pk_uplo>(module, "Uplo", {CONSTANT(UPPER), CONSTANT(LOWER), CONSTANT(FULL)});
    define_constants<pk_diag>(module, "Diag", {CONSTANT(NON_UNIT), CONSTANT(UNIT)});
    define_constants<pk_side>(module, "Side", {CONSTANT(LEFT), CONSTANT(RIGHT)});
    define_constants<pk_norm>(module, "Norm",
                              {CONSTANT(MAX_NORM), CONSTANT(ONE_NORM), CONSTANT(INF_NORM), CONSTANT(FROBENIUS_NORM)});
    define_constants<pk_job>(module, "Job", {CONSTANT(VECTORS), CONSTANT(NO_VECTORS), CONSTANT(ALL_VECTORS)});
    define_constants<pk_status>(module, "Status",
                                {CONSTANT(INVALID_CONTEXT), CONSTANT(INVALID_POINTER), CONSTANT(INVALID_SIZE),
                                 CONSTANT(INVALID_VALUE), CONSTANT(INVALID_STRUCTURE), CONSTANT(UNSUPPORTED),
                                 CONSTANT(BACKEND_UNAVAILABLE), CONSTANT(OUT_OF_MEMORY), CONSTANT(DEVICE_ERROR),
                                 CONSTANT(FILE_ERROR), CONSTANT(SINGULAR), CONSTANT(NOT_POSITIVE_DEFINITE),
                                 CONSTANT(NOT_CONVERGED)});
    define_constants<pk_operation>(module, "Operation",
                                   {CONSTANT(ADD), CONSTANT(SUBTRACT), CONSTANT(MULTIPLY), CONSTANT(DIVIDE),
                                    CONSTANT(NEGATE), CONSTANT(CONJUGATE), CONSTANT(SQRT), CONSTANT(ABS),
                                    CONSTANT(EQUAL), CONSTANT(LESS), CONSTANT(IS_ZERO), CONSTANT(FLAG_NONFINITE),
                                    CONSTANT(TRIL), CONSTANT(TRIU)});
}

/* The context holds the stream's owner, as the library orders the next stream after this one. */
void set_stream(Context &context, uintptr_t stream, const nb::object &owner)
{
    void *current = nullptr;
    void *const next = reinterpret_cast<void *>(stream); // NOLINT(performance-no-int-to-ptr)
    context.check(pk_context_get_stream(context.handle, &current));
    if (next == current)
        return;
    context.check(pk_context_set_stream(context.handle, next));
    context.stream_owner = owner;
}

void define_context(nb::module_ &module)
{
    nb::class_<Context> methods(module, "Context", "One thread's use of a device.");
    methods
        .def("__init__",
             [](Context *self, pk_backend backend, int ordinal) {
                 new (self) Context({backend, ordinal});
             })
        .def("set_stream", set_stream, "stream"_a, "owner"_a.none())
        .def("sync", [](const Context &context) { context.run(pk_sync); })
        .def("read_file_header",
             [](const Context &context, const nb::bytes &path) {
                 pk_file_header header{};
                 context.run(
                     [&, name = path.c_str()](pk_context *ctx) { return pk_read_file_header(ctx, name, &header); });
                 return nb::make_tuple(header.rows, header.cols, header.is_complex != 0);
             })
        .def("allocate", [](const Context &context, const Shape &shape, const DType &dtype, bool by_columns) {
            return View::allocate(context.device, dtype, shape, by_columns);
        });
    define_elementwise(methods);
    define_batches(methods);
    define_routines(methods);
    nb::class_<pk_solve_report>(module, "SolveReport")
        .def_ro("steps", &pk_solve_report::steps)
        .def_ro("factor_type", &pk_solve_report::factor_type)
        .def_ro("error_bound", &pk_solve_report::error_bound);
}

} // namespace
} // namespace polykern

NB_MODULE(_core, module)
{
    nanobind::set_leak_warnings(false); /* a daemon thread's arrays may outlive the interpreter */
    module.attr("version") = pk_version_string();
    module.attr("has_gpu_code") = PK_HAVE_CUDA + PK_HAVE_HIP > 0;
    polykern::define_enums(module);
    polykern::define_dtypes(module);
    polykern::define_views(module);
    polykern::define_sparse(module);
    polykern::define_solver(module);
    polykern::define_context(module);
}
