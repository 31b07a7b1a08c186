#include "python/context.h"
#include "runtime/context.h"

#include <map>
#include <unistd.h>

namespace polykern {

nb::str Device::name() const
{
    static const nb::handle cpu = nb::str("cpu").release();
    return is_host() ? nb::borrow<nb::str>(cpu)
                     : nb::str("{}:{}").format(backend == PK_BACKEND_CUDA ? "cuda" : "hip", ordinal);
}

void raise(pk_status status, const char *message)
{
    const nb::object exception =
        nb::module_::import_("polykern._errors").attr("from_status")(status, nb::bytes(message));
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
    throw nb::python_error();
}

Context::Context(Device where) : device(where)
{
    const pk_status status = pk_context_create(&handle, device.backend, device.ordinal);
    if (status != PK_SUCCESS)
        raise(status, pk_context_error(nullptr));
}

pk_context *Context::entered() const
{
    handle->routine = "polykern";
    handle->pool = PK_ANY_POOL;
    return handle;
}

/* Once the interpreter is ending, it ends a daemon thread that asks for the GIL. Unwinding through nanobind would abort
 * the process, so the thread stays here instead, as it does by itself from Python 3.14 on. */
void Context::resume(PyThreadState *thread)
{
    try {
        PyEval_RestoreThread(thread);
    } catch (...) {
        for (;;)
            pause();
    }
}

const Context &Context::allocator(Device where)
{
    /* They are never destroyed, since arrays are freed until the very end of the interpreter. */
    static auto &contexts = *new std::map<std::pair<pk_backend, int>, Context>;
    return contexts.try_emplace({where.backend, where.ordinal}, where).first->second;
}

} // namespace polykern
