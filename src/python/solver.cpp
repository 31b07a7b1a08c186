#include "python/solver.h"
#include "python/module.h"
#include "runtime/context.h"

#include <utility>

namespace polykern {
namespace {

/* An exception must not pass through the library's frames. */
template <typename... Arguments>
bool goes_on(SolverOptions &options, const nb::object &function, Arguments... arguments)
{
    const nb::gil_scoped_acquire gil;
    try {
        return !function(arguments...).is(Py_True);
    } catch (...) {
        options.raised = std::current_exception();
        return false;
    }
}

void raise_pending(SolverOptions &options)
{
    if (options.raised)
        std::rethrow_exception(std::exchange(options.raised, nullptr));
}

template <nb::object SolverOptions::*FUNCTION> pk_status apply(pk_context *ctx, const void *x, void *y, void *user)
{
    SolverOptions &options = *static_cast<SolverOptions *>(user);
    const size_t bytes = options.argument.size() * options.argument.dtype->itemsize;
    PK_TRY(ctx->ops->copy(ctx, options.argument.data, x, bytes));
    if (!goes_on(options, options.*FUNCTION))
        return PK_INVALID_VALUE;
    return ctx->ops->copy(ctx, y, options.result.data, bytes);
}

int watch(const pk_solver_report *so_far, void *user)
{
    SolverOptions &options = *static_cast<SolverOptions *>(user);
    const auto now = std::chrono::steady_clock::now();
    if (now - options.last_watched < options.interval)
        return 0;
    options.last_watched = now;
    return !goes_on(options, options.watches, *so_far);
}

void set_operators(SolverOptions &options, const View &argument, const View &result, const nb::object &multiplies,
                   const nb::object &preconditions)
{
    options.argument = argument;
    options.result = result;
    options.multiplies = multiplies;
    options.preconditions = preconditions;
    options.multiply = multiplies.is_none() ? nullptr : apply<&SolverOptions::multiplies>;
    options.precondition = preconditions.is_none() ? nullptr : apply<&SolverOptions::preconditions>;
}

void set_progress(SolverOptions &options, const nb::object &watches, int milliseconds)
{
    options.watches = watches;
    options.interval = std::chrono::milliseconds(milliseconds);
    options.last_watched = std::chrono::steady_clock::now();
    options.progress = watch;
}

} // namespace

void define_solver(nb::module_ &module)
{
    using Report = pk_solver_report;
    nb::class_<Report>(module, "SolverReport")
        .def_prop_ro("reason", [](const Report &r) { return (int)r.reason; })
        .def_prop_ro("method", [](const Report &r) { return (int)r.method; })
        .def_prop_ro("preconditioner", [](const Report &r) { return (int)r.preconditioner; })
        .def_prop_ro("iteration_type", [](const Report &r) { return r.iteration_type ? r.iteration_type : ""; })
        .def_ro("matched", &Report::matched)
        .def_ro("steps", &Report::steps)
        .def_ro("residual", &Report::residual)
        .def_ro("shifted_row", &Report::shifted_row)
        .def_ro("shift", &Report::shift);
    nb::class_<SolverOptions>(module, "SolverOptions")
        .def(nb::init<>())
        .def("choose",
             [](SolverOptions &options, int method, int preconditioner, int ordering) {
                 options.method = (pk_method)method;
                 options.preconditioner = (pk_preconditioner)preconditioner;
                 options.ordering = (pk_ordering)ordering;
             })
        .def_rw("block_size", &SolverOptions::block_size)
        .def_rw("tolerance", &SolverOptions::tolerance)
        .def_rw("max_steps", &SolverOptions::max_steps)
        .def_rw("restart", &SolverOptions::restart)
        .def_rw("has_guess", &SolverOptions::has_guess)
        .def_ro("report", &SolverOptions::report)
        .def("set_operators", set_operators, "argument"_a, "result"_a, "multiplies"_a.none(), "preconditions"_a.none())
        .def("set_progress", set_progress)
        .def("raise_pending", raise_pending);
}

} // namespace polykern
