/* A strided array in the memory of a device. No view reaches outside its memory. */
#ifndef PK_SRC_PYTHON_VIEW_H
#define PK_SRC_PYTHON_VIEW_H

#include "python/dtype.h"

#include <memory>
#include <vector>

namespace polykern {

/** Another library's array, or else an allocation of our own. */
struct Memory {
    Device device;
    char *begin = nullptr, *end = nullptr;
    char *origin = nullptr; /* the first element of `base` */
    nb::ndarray<nb::ro> imported;
    nb::object base;

    Memory() = default;
    Memory(const Memory &) = delete;
    Memory &operator=(const Memory &) = delete;
    ~Memory();
};

using Shape = std::vector<int64_t>;

struct View {
    struct Axis {
        int64_t length, stride; /* in bytes */
    };

    std::shared_ptr<const Memory> memory;
    const DType *dtype = nullptr;
    char *data = nullptr;
    std::vector<Axis> axes;
    bool is_writable = true;

    /** Packed in C's order, except that the matrices in its last two axes may be column-major. */
    static View allocate(Device device, const DType &dtype, const Shape &shape, bool by_columns = false);
    static std::vector<Axis> packed_axes(const DType &dtype, const Shape &shape, bool by_columns);

    /** Takes over what pk_malloc gave, as a vector. */
    static View adopt(Device device, const DType &dtype, void *data, int64_t length);

    /** A negative number counts from the end. */
    const Axis &axis(int number) const { return axes[number < 0 ? axes.size() + number : number]; }

    int ndim() const { return (int)axes.size(); }
    Device device() const { return memory->device; }
    Shape shape() const;
    int64_t size() const;

    /** Whether a routine can take its last two axes as a matrix in this layout. */
    bool fits(pk_layout layout) const;

    /** Whether its elements follow each other in C's order. */
    bool is_packed() const;
};

nb::tuple as_tuple(const Shape &shape);

/** Between one element on the host and its bytes. */
nb::bytes packed(const View &element);
View unpacked(const DType &dtype, const nb::bytes &element);

/** The source broadcasts to the target's shape. They must not overlap. */
void copy(const Context &context, const View &source, const View &target);

} // namespace polykern

#endif
