/* Devices, contexts, and failures as Python's exceptions. */
#ifndef PK_SRC_PYTHON_CONTEXT_H
#define PK_SRC_PYTHON_CONTEXT_H

#include <nanobind/nanobind.h>
#include <polykern/context.h>

#include <string>

namespace polykern {

namespace nb = nanobind;

struct Device {
    pk_backend backend = PK_BACKEND_CPU;
    int ordinal = 0;

    bool is_host() const { return backend == PK_BACKEND_CPU; }
    bool operator==(const Device &other) const { return backend == other.backend && ordinal == other.ordinal; }

    /** As in "cpu" or "cuda:0". */
    nb::str name() const;
};

/** Raises the exception that polykern._errors has for this status. */
[[noreturn]] void raise(pk_status status, const char *message);

template <typename... Values> void require(bool condition, pk_status status, const char *format, Values... values)
{
    if (!condition)
        raise(status, nb::str(format).format(values...).c_str());
}

class Context {
public:
    const Device device;
    pk_context *handle = nullptr;
    nb::object stream_owner;

    explicit Context(Device where);
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;
    ~Context() { pk_context_destroy(handle); }

    void check(pk_status status) const
    {
        if (status != PK_SUCCESS)
            raise(status, pk_context_error(handle));
    }

    /** Calls work(ctx) without the GIL, so it must touch no Python object. */
    template <typename Work> pk_status attempt(Work work) const
    {
        PyThreadState *const thread = PyEval_SaveThread();
        const pk_status status = work(entered());
        resume(thread);
        return status;
    }

    template <typename Work> void run(Work work) const { check(attempt(work)); }

    /** The context that allocates and frees for every thread. The GIL is its lock. */
    static const Context &allocator(Device where);

private:
    /** As a routine's entry leaves it, for work that is none of the library's routines. */
    pk_context *entered() const;
    static void resume(PyThreadState *thread);
};

} // namespace polykern

#endif
