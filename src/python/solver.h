/* The options of a sparse solver, with Python's functions as its callbacks. */
#ifndef PK_SRC_PYTHON_SOLVER_H
#define PK_SRC_PYTHON_SOLVER_H

#include "python/view.h"

#include <chrono>
#include <exception>

namespace polykern {

/** An operator is called without arguments, with its vector in `argument`, and leaves its result in `result`. A
 *  callback stops the solver by returning True, or by an exception, which is kept. */
struct SolverOptions : pk_solver_options {
    pk_solver_report report{}; /* of the latest solve, even if that raised */
    std::exception_ptr raised;
    View argument, result;
    nb::object multiplies, preconditions, watches;
    std::chrono::nanoseconds interval{}; /* at least, between two calls of the last */
    std::chrono::steady_clock::time_point last_watched;

    SolverOptions() : pk_solver_options{} { user = this; }
    SolverOptions(const SolverOptions &) = delete;
    SolverOptions &operator=(const SolverOptions &) = delete;
    ~SolverOptions() = default;
};

} // namespace polykern

#endif
