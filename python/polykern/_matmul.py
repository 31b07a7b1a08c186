"""Products of matrices, vectors and stacks."""

import numpy as np

from . import _dtypes
from ._call import Beside, Call, broadcast
from ._core import Trans, View
from ._libraries import NUMPY, library_of
from ._own import LISTS
from ._types import ArrayLike, DTypeLike

_PLAIN = Trans.NO_TRANS
_LEAST_THREADED_TERMS = 64**3


def matmul(
    a: ArrayLike, b: ArrayLike, /, out: ArrayLike = None, *, precision: DTypeLike = None, dtype: DTypeLike = None
) -> ArrayLike:
    """a @ b, as numpy.matmul. Either may be a matrix of polykern.sparse.

    With float16 or bfloat16 operands and dtype="float32", the sums are not rounded to the narrow type.
    """
    if hasattr(a, "multiply_dense") or hasattr(b, "multiply_dense"):
        return _sparse_product(a, b, out, precision, dtype)
    if out is not None:
        return _into(out, a, b, precision, dtype)
    call = Call({"a": a, "b": b}, precision, dtype, widen=False)
    return call.result(_product(call, None))


def _sparse_product(a: ArrayLike, b: ArrayLike, out: ArrayLike, precision: DTypeLike, dtype: DTypeLike) -> ArrayLike:
    if out is not None:
        raise TypeError("out: a sparse product cannot take one")
    if hasattr(a, "multiply_dense"):
        return a.multiply_dense(b, False, precision, dtype)
    return b.multiply_dense(a, True, precision, dtype)


def _repeats(view: View) -> bool:
    return view.size > 0 and any(n > 1 and stride == 0 for n, stride in zip(view.shape, view.strides, strict=True))


def _into(out: ArrayLike, a: ArrayLike, b: ArrayLike, precision: DTypeLike, dtype: DTypeLike) -> ArrayLike:
    library = library_of("out", out)
    target = library.source("out", out, True)
    is_array = isinstance(out, np.ndarray) or library not in (NUMPY, LISTS)
    if not (is_array and isinstance(target, View) and target.is_writable and not _repeats(target)):
        raise ValueError(
            "out must be a writable array of floating-point numbers, aligned and in the machine's byte order"
        )
    call = Call(
        {"a": a, "b": b}, precision, dtype or target.dtype, widen=False, beside=Beside("out", target.device, library)
    )
    product = _product(call, target)
    if product is not target:
        call.context.assign(call.converted(product, target.dtype), target)
    if call.waits:
        call.context.sync()
    return out


def _product(call: Call, target: View | None) -> View:
    """It goes into `target` if that suits."""
    a, b = call.operands
    a_shape, b_shape = a.shape, b.shape
    if not a_shape or not b_shape:
        raise ValueError(f"{'b' if a_shape else 'a'} must have at least one axis")
    if a_shape[-1] != b_shape[-2 if len(b_shape) > 1 else 0]:
        raise ValueError(f"a has the shape {a_shape}, which does not go with b's {b_shape}")
    if len(a_shape) == len(b_shape) == 2 and target is None and call.result_dtype is call.dtype:  # the usual call
        multiply(call, a, b, target := call.empty((a_shape[0], b_shape[1]), call.dtype))
        return target
    stack = broadcast(a_shape[:-2], b_shape[:-2], "the stacks of a and b")
    shape = stack + a_shape[-2:-1] + (b_shape[-1:] if len(b_shape) > 1 else ())
    if target is not None and target.shape != shape:
        raise ValueError(f"out has the shape {target.shape}, must have {shape}")

    dtype = call.dtype
    is_mixed = call.result_dtype is not dtype and _dtypes.scalar_type(dtype) is not dtype
    c_dtype = _dtypes.scalar_type(dtype) if is_mixed else dtype
    if (
        target is None
        or target.dtype is not c_dtype
        or not target.is_packed
        or target.may_overlap(a)
        or target.may_overlap(b)
    ):
        target = call.empty(shape, c_dtype)

    c = target
    if len(b_shape) == 1:
        b, c = b.with_axis(-1), c.with_axis(-1)
    if len(a_shape) == 1:
        a, c = a.with_axis(-2), c.with_axis(-2)
    if stack and b.ndim == 2 and a.is_packed and a.size:  # the stack is one tall matrix
        rows = a.size // a_shape[-1]
        a, c = a.repacked((rows, a_shape[-1]), dtype, False), c.repacked((rows, b.shape[-1]), c_dtype, False)
    multiply(call, a, b, c)
    return target


def _multiply_in_numpy(a: View, b: View, c: View) -> None:
    """The work would go to a BLAS anyway. NumPy's knows the newest processors, and has the threads that are awake."""
    with np.errstate(all="ignore"):
        np.matmul(a.to_numpy(), b.to_numpy(), out=c.to_numpy())


def multiply(call: Call, a: View, b: View, c: View) -> None:
    """c = a @ b, for matrices or stacks in the call's type."""
    context, one, zero = call.context, call.dtype.one, call.dtype.zero
    is_mixed = c.dtype is not call.dtype
    if (
        c.ndim == 2
        and call.library is NUMPY
        and c.size * a.shape[1] >= _LEAST_THREADED_TERMS
        and call.dtype in _dtypes.BLAS_TYPES
    ):
        _multiply_in_numpy(a, b, c)
    elif c.ndim > 2:
        (context.gemm_mixed_batch_strided if is_mixed else context.gemm_batch_strided)(
            _PLAIN, _PLAIN, one, a, b, zero, c
        )
    elif is_mixed or 1 not in c.shape:
        (context.gemm_mixed if is_mixed else context.gemm)(_PLAIN, _PLAIN, one, a, b, zero, c)
    elif c.size == 1 and call.dtype.scalar_prefix == call.dtype.prefix:
        context.dotu_device(a.at(0, 0), b.at(1, 0), c.at(0, 0).at(0, 0))
    elif c.shape[1] == 1:
        context.gemv(_PLAIN, one, a, b.at(1, 0), zero, c.at(1, 0))
    else:
        context.gemv(_PLAIN, one, b.transposed, a.at(0, 0), zero, c.at(0, 0))
