/* One call of the raw layer. It turns views into a routine's pointers, sizes and strides, by the shapes that the
 * routine's signature gives them. Axes before those of a matrix or a vector make a stack, and broadcast. */
#ifndef PK_SRC_PYTHON_CALL_H
#define PK_SRC_PYTHON_CALL_H

#include "python/solver.h"
#include "python/sparse.h"

#include <array>
#include <functional>

namespace polykern {

constexpr int64_t UNKNOWN = -1;
constexpr int64_t TEXT_BYTES = 4096; /* the parts of a double-double may lie 600 digits apart */

/** A size of the routine. The first array that has it sets it, and the others must agree. */
class Size {
    int64_t fixed = UNKNOWN;
    int64_t *variable = nullptr;

public:
    Size(int64_t &size) : variable(&size) {}
    Size(int64_t &&size) : fixed(size) {}

    int64_t settle(int64_t length) const
    {
        if (variable && *variable == UNKNOWN)
            *variable = length;
        return variable ? *variable : fixed;
    }
};

class Call {
public:
    enum Contents { ELEMENTS, SCALARS, REALS, INT32, ANY };

    struct Operand {
        const char *name;
        View &view;
        Contents contents;
        bool is_written;
        int64_t *stride; /* between the arrays of a batch, if the routine has one */
    };

    const pk_element_type &type;

    Call(const Context &context, const DType &dtype) : type(dtype.elements()), context(context), dtype(dtype) {}

    /** That of the first matrix which has just one. */
    pk_layout choose_layout(std::initializer_list<const View *> matrices);

    /** An input whose strides do not suit is replaced by a copy, unless the transposition can be changed instead. */
    void matrix(const Operand &x, Size rows, Size cols, int64_t &ld);
    void matrix(const Operand &x, Size rows, Size cols, int64_t &ld, pk_trans &trans, bool may_change);
    void vector(const Operand &x, Size length, int64_t *inc);

    /** One in the device's memory; in a batch, one for each matrix. */
    void value(const Operand &x, bool is_batched);

    void check(const char *name, const Sparse *a, Sparse::Format format) const;
    void check(const char *name, const Plan *plan, Plan::Destroy kind) const;
    const void *scalar(const char *name, const nb::bytes &value, Contents contents) const;
    View room_for(Contents contents) const;

    /** Calls the routine without the GIL, as often as the stack takes. `count` is the size of its batch, if it has one.
     *  A routine that `has_info` may fail on its matrix without an exception. */
    void run(int64_t *count, bool has_info, const std::function<pk_status(pk_context *)> &routine);

private:
    struct Stacked {
        View *view;
        int axes;
        bool is_written;
        int64_t *stride; /* NULL if it must be 1 */
    };

    struct Loop {
        int64_t length;
        std::array<int64_t, 5> strides;
    };

    const Context &context;
    const DType &dtype;
    pk_layout layout = PK_COL_MAJOR;
    std::vector<Stacked> stacked;

    int64_t bytes_of(Contents contents) const;
    void admit(const Operand &x, int own_axes, bool is_batched);
    void repack(const Operand &x, bool by_columns) const;
    std::vector<Loop> loops() const;
    bool can_be_batch(const Loop &loop) const;
    pk_status repeat(const Loop *loop, const Loop *end, const std::function<pk_status()> &routine) const;
};

} // namespace polykern

#endif
