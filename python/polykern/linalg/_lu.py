"""What comes from LU factors: solutions, inverses and determinants."""

import math
import warnings
from typing import NamedTuple

import numpy as np

from .. import _dtypes
from .._call import Call
from .._core import Trans, View
from .._dtypes import INT32
from .._errors import LinAlgWarning, SingularMatrixError
from .._libraries import NUMPY, library_of
from .._types import ArrayLike, DTypeLike, Shape
from . import _checks, _stacks
from ._stacks import Failure

_LARGEST_SMALL_ORDER = 16
_ORDERS_FOR_NUMPY = range(128, 4000)
_LEAST_TRANSPOSED_SIZE = 256**2
_LEAST_REFINED_ORDER = 128
_ORDER_PER_REFINED_COLUMN = 32
_WIDEST_REFINED_SPREAD = 1e-200  # far smaller parts of a solution underflow in its corrections


class SlogdetResult(NamedTuple):
    """The determinant is sign * exp(logabsdet)."""

    sign: ArrayLike
    logabsdet: ArrayLike


def _require_nonsingular(failure: Failure | None) -> None:
    if failure:
        raise SingularMatrixError(
            f"Singular matrix: {failure.subject('a')} has a zero pivot in column {failure.info - 1}"
        )


def _by_columns(call: Call, a: View) -> bool:
    """The layout of its factors. On an H100, a large LU takes up to a fifth less time by columns."""
    return a.is_column_major or (
        call.device != "cpu" and not a.is_writable and a.ndim == 2 and a.size >= _LEAST_TRANSPOSED_SIZE
    )


def _factor(call: Call, a: View, *, square: bool) -> tuple[View, View, Failure | None]:
    *stack, rows, cols = _checks.matrix_shape("a", a, square=square)
    factors = call.scratch(a, _by_columns(call, a))
    pivots = call.empty((*stack, min(rows, cols)), INT32)
    return factors, pivots, _stacks.run(call, "getrf", tuple(stack), factors, pivots, vector=pivots)


def _refined(call: Call, a: View, b: View) -> View | None:
    """A type such as dd factors far faster in its lower one. None if it has none, or if refinement finds no digit."""
    if call.dtype.is_standard or not call.dtype.lower_prefix:
        return None
    order, columns = b.shape
    if order < max(_LEAST_REFINED_ORDER, columns * _ORDER_PER_REFINED_COLUMN):
        return None
    x = call.empty(b.shape, call.dtype, a.is_column_major)
    try:
        call.context.gesv_refined(a, b, x)
    except (SingularMatrixError, TypeError):
        return None
    sizes = abs(call.download(call.converted(x, _dtypes.double_type(x.dtype.is_complex))).to_numpy())
    return x if np.all(sizes > _WIDEST_REFINED_SPREAD * sizes.max(0)) else None


def _in_numpy(call: Call, a: View, b: View) -> View | None:
    """After a call, NumPy's threads spin for a tenth of a second. Beside them, a solve on our own threads loses
    far more than it gains without them, unless it is tiny or outlasts them. None if it is, or if a is singular."""
    if (
        call.library is not NUMPY
        or a.shape[0] not in _ORDERS_FOR_NUMPY
        or call.dtype.name not in ("float64", "complex128")
    ):
        return None
    try:
        return View.from_dlpack(np.linalg.solve(a.to_numpy(), b.to_numpy()), None, True)
    except np.linalg.LinAlgError:
        return None


def _small_on_cpu(call: Call, a: View, b: View) -> View | None:
    """One system, whose time is mostly Python's. None if it is not that, or is singular."""
    shape, sides = a.shape, b.shape
    if not (len(shape) == 2 and 0 < len(sides) < 3 and shape[0] == shape[1] == sides[0] <= _LARGEST_SMALL_ORDER):
        return None
    context, dtype = call.context, call.dtype
    factors, x = context.allocate(shape, dtype, False), context.allocate(sides, dtype, False)
    context.assign(a, factors)
    context.assign(b, x)
    pivots = context.allocate(shape[:1], INT32, False)
    return None if context.gesv(factors, pivots, x if len(sides) == 2 else x.with_axis(1)) else x


def _small_on_gpu(call: Call, a: View, b: View, stack: Shape) -> View | None:
    """A kernel for small systems with one right-hand side. None if it does not suit, or if a matrix is singular."""
    *own, order, columns = a.shape[:-1] + b.shape[-1:]
    if call.device == "cpu" or columns != 1 or order > _LARGEST_SMALL_ORDER or tuple(own) != stack:
        return None
    shape, count = (*stack, order, 1), math.prod(stack)
    if len(stack) > 1:
        a = call.packed(a).repacked((count, order, order), a.dtype, False)
    b = b if b.shape == shape and b.is_packed else call.copy(b, False, shape)
    x = call.empty(shape, call.dtype)
    vectors = [view.repacked((count, order, 1), a.dtype, False) for view in (b, x)]
    return x if call.context.solve_small_systems(a, *vectors) else None


def _solve_in_place(call: Call, a: View, x: View) -> Failure | None:
    shape = a.shape
    pivots = call.empty(shape[:-1], INT32)
    return _stacks.run(call, "gesv", shape[:-2], call.scratch(a, _by_columns(call, a)), pivots, x, vector=pivots)


def solve(a: ArrayLike, b: ArrayLike, *, precision: DTypeLike = None, dtype: DTypeLike = None) -> ArrayLike:
    """x with a @ x = b, as numpy.linalg.solve. b is a vector only if it has one axis."""
    call = Call({"a": a, "b": b}, precision, dtype)
    a, b = call.operands
    if call.device == "cpu" and (x := _small_on_cpu(call, a, b)):
        return call.result(x)
    shape = _checks.matrix_shape("a", a, square=True)
    columns, stack = _checks.right_hand_sides("a", shape, b)
    x = _small_on_gpu(call, a, columns, stack) if stack else _in_numpy(call, a, columns) or _refined(call, a, columns)
    if x is None:
        x = call.scratch(columns, _by_columns(call, a), stack + columns.shape[-2:])
        if stack == shape[:-2] and x.size:
            _require_nonsingular(_stacks.in_chunks(call, _solve_in_place, a, x))
        else:
            factors, pivots, failure = _factor(call, a, square=True)
            _require_nonsingular(failure)
            _stacks.run(call, "getrs", stack, Trans.NO_TRANS, factors, pivots, x, vector=pivots)
    return call.result(x if columns is b else x.at(-1, 0))


def _invert_batch(call: Call, a: View, inverse: View) -> Failure | None:
    info = call.empty(a.shape[:-2], INT32)
    call.context.assign(a, inverse)
    call.context.geinv_batch_strided(inverse, info)
    return _stacks.failure_in(call, info)


def inv(a: ArrayLike, *, precision: DTypeLike = None, dtype: DTypeLike = None) -> ArrayLike:
    """The inverse, as numpy.linalg.inv."""
    call = Call({"a": a}, precision, dtype)
    [a] = call.operands
    shape = _checks.matrix_shape("a", a, square=True)
    stack = shape[:-2]
    if _stacks.is_batch(call, stack, shape[-1]):
        inverse = call.empty(shape, call.dtype, a.is_column_major)
        _require_nonsingular(_stacks.in_chunks(call, _invert_batch, a, inverse))
    else:
        inverse, pivots, failure = _factor(call, a, square=True)
        _require_nonsingular(failure)
        _stacks.run(call, "getri", stack, inverse, pivots, vector=pivots)
    return call.result(inverse)


def _determinants(call: Call, logarithms: View | None) -> View:
    factors, pivots, _ = _factor(call, call.operands[0], square=True)
    results = call.empty(factors.shape[:-2], call.dtype)
    call.context.determinants(factors if factors.is_packed else factors.transposed, pivots, results, logarithms)
    return results


def det(a: ArrayLike, *, precision: DTypeLike = None, dtype: DTypeLike = None) -> ArrayLike:
    """The determinant, as numpy.linalg.det. No partial product overflows."""
    call = Call({"a": a}, precision, dtype)
    return call.result(_determinants(call, None))


def slogdet(a: ArrayLike, *, precision: DTypeLike = None, dtype: DTypeLike = None) -> SlogdetResult:
    """The determinant's sign and the logarithm of its modulus, as numpy.linalg.slogdet."""
    call = Call({"a": a}, precision, dtype)
    logarithms = call.empty(call.operands[0].shape[:-2], call.dtype)
    signs = _determinants(call, logarithms)
    real_parts = logarithms.strided(logarithms.shape, logarithms.strides, 0, _dtypes.real_type(call.dtype))
    return SlogdetResult(call.result(signs), call.result(call.packed(real_parts), _dtypes.real_type(call.result_dtype)))


def lu_factor(
    a: ArrayLike,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> tuple[ArrayLike, ArrayLike]:
    """(lu, piv), as scipy.linalg.lu_factor: pivots count from 0, and a zero pivot gives a LinAlgWarning."""
    call = Call({"a": a}, precision, dtype, _checks.overwritable(a=overwrite_a))
    [a] = call.operands
    if check_finite:
        _checks.require_finite(call, a=a)
    factors, pivots, failure = _factor(call, a, square=False)
    if failure:
        message = f"Diagonal number {failure.info} of {failure.subject('a')} is exactly zero. Singular matrix."
        warnings.warn(message, LinAlgWarning, stacklevel=2)
    return call.result(factors), call.result(call.integers(call.download(pivots).to_numpy() - 1, INT32), INT32)


def lu_solve(
    lu_and_piv: tuple[ArrayLike, ArrayLike],
    b: ArrayLike,
    trans: int | str = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> ArrayLike:
    """Solves with the result of lu_factor, as scipy.linalg.lu_solve. `trans` 1 transposes, and 2 also conjugates."""
    lu, piv = lu_and_piv
    call = Call({"lu": lu, "b": b}, precision, dtype, _checks.overwritable(b=overwrite_b))
    lu, b = call.operands
    shape = _checks.matrix_shape("lu", lu, square=True)
    columns, stack = _checks.right_hand_sides("lu", shape, b)
    rows = library_of("piv", piv).to_numpy(piv)
    if rows.shape != shape[:-1] or (
        rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= shape[-1])
    ):
        raise ValueError(f"piv must have the shape {shape[:-1]}, and hold integers from 0 to {shape[-1] - 1}")
    operation = _checks.transposition(trans)
    if check_finite:
        _checks.require_finite(call, b=b)
    pivots = call.integers(rows.astype(np.int32) + 1, INT32)
    x = call.scratch(columns, lu.is_column_major, stack + columns.shape[-2:])
    _stacks.run(call, "getrs", stack, operation, lu, pivots, x, vector=pivots)
    return call.result(x if columns is b else x.at(-1, 0))
