/* What arrays need beside the library's routines: copies and elementwise arithmetic. */
#include "config.h"
#include "python/module.h"
#include "python/view.h"
#include "runtime/context.h"

#include <algorithm>
#include <array>

namespace polykern {
namespace {

using Arrays = std::array<const View *, PK_STRIDED_ARRAYS>;

int64_t broadcast_stride(const View &view, int axis, int64_t length)
{
    const View::Axis own = -axis > view.ndim() ? View::Axis{1, 0} : view.axis(axis);
    require(own.length == length || own.length == 1, PK_INVALID_SIZE, "the shapes do not broadcast");
    return own.length == 1 ? 0 : own.stride;
}

/* The output's axes from the last to the first. */
pk_strided walk(const Context &context, const Arrays &arrays)
{
    const View &output = *arrays[PK_OUTPUT];
    require(output.is_writable, PK_INVALID_VALUE, "the output is read-only");
    pk_strided p;
    p.axes = output.ndim();
    p.size = output.size();
    for (int i = 0; i < PK_STRIDED_ARRAYS; i++) {
        require(arrays[i]->device() == context.device, PK_INVALID_VALUE, "an array is on another device");
        require(arrays[i]->ndim() <= p.axes, PK_INVALID_SIZE, "the shapes do not broadcast");
        p.data[i] = arrays[i]->data;
        for (int a = 0; a < p.axes; a++) {
            p.axis[a].length = output.axis(-1 - a).length;
            p.axis[a].stride[i] = broadcast_stride(*arrays[i], -1 - a, p.axis[a].length);
        }
    }
    return p;
}

/* Past the first `fixed` axes, follows the output's memory, and joins axes that continue each other. */
void simplify(pk_strided &p, int fixed)
{
    const auto key = [](const auto &a) {
        return std::pair(std::abs(a.stride[PK_OUTPUT]), std::abs(a.stride[PK_FIRST_INPUT]));
    };
    std::sort(p.axis + fixed, p.axis + p.axes, [&](const auto &a, const auto &b) { return key(a) < key(b); });
    int kept = fixed;
    for (int a = fixed; a < p.axes; a++) {
        bool continues = kept > fixed;
        for (int i = 0; continues && i < PK_STRIDED_ARRAYS; i++)
            continues = p.axis[a].stride[i] == p.axis[kept - 1].stride[i] * p.axis[kept - 1].length;
        if (continues)
            p.axis[kept - 1].length *= p.axis[a].length;
        else if (p.axis[a].length > 1)
            p.axis[kept++] = p.axis[a];
    }
    for (p.axes = kept; p.axes < PK_LEAST_AXES; p.axes++)
        p.axis[p.axes] = {1, {}};
}

/* Turns a walk over elements into one over the largest words that are aligned. */
int split_into_words(pk_strided &p, int64_t itemsize)
{
    p.axis[p.axes++] = {itemsize, {1, 1, 1}};
    simplify(p, 0);
    const bool has_runs = p.axis[0].stride[PK_OUTPUT] == 1 && p.axis[0].stride[PK_FIRST_INPUT] == 1;
    uintptr_t bits = 16 | (has_runs ? p.axis[0].length : 1);
    for (int i = 0; i < PK_STRIDED_ARRAYS; i++) {
        bits |= reinterpret_cast<uintptr_t>(p.data[i]);
        for (int a = 1; a < p.axes; a++)
            bits |= p.axis[a].stride[i];
    }
    const int word = (int)(bits & -bits);
    p.size = p.size * itemsize / word;
    p.axis[0].length /= word;
    for (int64_t &stride : p.axis[0].stride)
        stride *= word;
    simplify(p, 0);
    return word;
}

void elementwise(const Context &context, pk_operation operation, const View &a, const View &b, const View &output)
{
    const bool is_test = operation >= PK_EQUAL && operation <= PK_FLAG_NONFINITE;
    const bool is_triangle = operation == PK_TRIL || operation == PK_TRIU;
    require(a.dtype == b.dtype && output.dtype == (is_test ? &DType::of<bool>() : a.dtype), PK_UNSUPPORTED,
            "the types do not go together");
    require(!is_triangle || output.ndim() >= 2, PK_INVALID_SIZE, "a triangle needs two axes");
    pk_strided p = walk(context, {&output, &a, &b});
    if (is_triangle && p.axis[1].stride[PK_OUTPUT] < p.axis[0].stride[PK_OUTPUT]) {
        std::swap(p.axis[0], p.axis[1]);
        operation = operation == PK_TRIL ? PK_TRIU : PK_TRIL;
    }
    simplify(p, is_triangle ? 2 : 0);
    const pk_element_type &type = a.dtype->elements();
    if (p.size > 0)
        context.run([&](pk_context *ctx) { return type.elementwise(ctx, operation, &p); });
}

/* Between the host and the context's device. It waits. */
void transfer(const Context &context, const View &source, const View &target)
{
    const bool is_upload = source.device().is_host();
    require(source.is_packed() && target.is_packed() && source.dtype == target.dtype &&
                source.size() == target.size() && target.is_writable &&
                (is_upload ? target : source).device() == context.device && (is_upload || target.device().is_host()),
            PK_INVALID_VALUE, "the arrays of a transfer do not go together");
    const size_t bytes = source.size() * source.dtype->itemsize;
    context.run(
        [&](pk_context *ctx) { return (is_upload ? pk_upload : pk_download)(ctx, target.data, source.data, bytes); });
}

} // namespace

void copy(const Context &context, const View &source, const View &target)
{
    require(source.dtype == target.dtype, PK_UNSUPPORTED, "a copy cannot change the type");
    pk_strided p = walk(context, {&target, &source, &source});
    if (p.size == 0)
        return;
    const int word = split_into_words(p, source.dtype->itemsize);
    context.run([&](pk_context *ctx) {
        return context.device.is_host() ? pk_copy_words_cpu(ctx, &p, word) : PK_ON_GPU(pk_copy_words, ctx, &p, word);
    });
}

void define_elementwise(nb::class_<Context> &methods)
{
    methods.def("assign", copy).def("transfer", transfer).def("elementwise", elementwise);
}

} // namespace polykern
