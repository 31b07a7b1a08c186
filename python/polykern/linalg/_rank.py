"""What follows from singular values: pseudo-inverses, ranks and condition numbers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _dtypes
from .._array import Array, asarray
from .._call import Call
from .._core import Job, Operation, View
from .._errors import LinAlgError
from .._libraries import library_of
from .._matmul import multiply
from .._own import POLYKERN
from .._types import ArrayLike, DTypeLike
from . import _checks
from ._spectra import gesvd, real_result

_LEAST_ROUNDINGS = 4.5  # which in float64 is NumPy's 1e-15
_SUMS = {1: (-2, Array.max), -1: (-2, Array.min), math.inf: (-1, Array.max), -math.inf: (-1, Array.min)}


def _on_host(call: Call, view: View) -> Array:
    array: Array = POLYKERN.export(call.download(view))
    return array


def _on_device(call: Call, array: Array) -> View:
    return call.placed(POLYKERN.source("a", array, False), array.dtype)


def _threshold(name: str, given: ArrayLike) -> NDArray[np.float64]:
    """One for each matrix of a stack."""
    numbers = np.asarray(library_of(name, given).to_numpy(given), np.float64)
    if np.isnan(numbers).any():
        raise ValueError(f"{name} must not be NaN")
    return numbers[..., None]


def _above(call: Call, a: View, s: Array, rtol: ArrayLike, least_roundings: float = 0) -> NDArray[np.bool_]:
    """Which values are above this share of the greatest; by default, above the rounding errors."""
    share = max(*a.shape[-2:], least_roundings) * call.dtype.eps if rtol is None else _threshold("rtol", rtol)
    return np.asarray(s > s[..., :1] * asarray(share, s.dtype))


def _inverse(call: Call, u: View, s: Array, vh: View, is_kept: NDArray[np.bool_]) -> View:
    """V (1 / S) U^H, with zeros for the values that are not kept."""
    kept = asarray(is_kept, s.dtype)
    factors = call.converted(_on_device(call, kept / (s + (1 - kept))), call.dtype)
    scaled = call.map(Operation.MULTIPLY, u, factors.with_axis(-2))
    adjoint = call.empty((*u.shape[:-1], vh.shape[-1]), call.dtype, by_columns=True)
    multiply(call, scaled, vh, adjoint)
    return (call.map(Operation.CONJUGATE, adjoint) if call.dtype.is_complex else adjoint).transposed


def pinv(
    a: ArrayLike,
    rcond: ArrayLike = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike = None,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> ArrayLike:
    """The pseudo-inverse, as numpy.linalg.pinv.

    Singular values up to `rtol` or `rcond` times the greatest count as zero; by default, those within the working
    type's rounding errors.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("rtol and rcond cannot both be given")
    call = Call({"a": a}, precision, dtype)
    [a] = call.operands
    u, values, vh = gesvd(call, a, Job.VECTORS, bool(hermitian))
    s = _on_host(call, values)
    return call.result(_inverse(call, u, s, vh, _above(call, a, s, rtol if rcond is None else rcond, _LEAST_ROUNDINGS)))


def matrix_rank(
    A: ArrayLike,  # noqa: N803
    tol: ArrayLike = None,
    hermitian: bool = False,
    *,
    rtol: ArrayLike = None,
    precision: DTypeLike = None,
) -> ArrayLike:
    """How many singular values are above `tol`, or `rtol` times the greatest, as numpy.linalg.matrix_rank."""
    if tol is not None and rtol is not None:
        raise ValueError("tol and rtol cannot both be given")
    call = Call({"A": A}, precision, None)
    [a] = call.operands
    if a.ndim < 2:
        return int(np.any(_on_host(call, a) != 0))
    s = _on_host(call, gesvd(call, a, Job.NO_VECTORS, bool(hermitian))[1])
    counts = _above(call, a, s, rtol) if tol is None else np.asarray(s > asarray(_threshold("tol", tol), s.dtype))
    return call.result(call.integers(np.asarray(counts.sum(-1)), _dtypes.INT64), _dtypes.INT64)


def cond(x: ArrayLike, p: Any = None, *, precision: DTypeLike = None, dtype: DTypeLike = None) -> ArrayLike:
    """The norm of x times that of its inverse, as numpy.linalg.cond. It is infinite if a singular value is zero."""
    if p not in (None, 2, -2, "fro", "nuc", *_SUMS):
        raise ValueError(f"p is {p!r}, must be None, 1, -1, 2, -2, inf, -inf, 'fro' or 'nuc'")
    call = Call({"x": x}, precision, dtype)
    [a] = call.operands
    if 0 in _checks.matrix_shape("x", a, square=p not in (None, 2, -2))[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    u, values, vh = gesvd(call, a, Job.VECTORS if p in _SUMS else Job.NO_VECTORS, False)
    s = _on_host(call, values)
    relative = s / s[..., :1]  # so that no square overflows
    if p in _SUMS:
        axis, extreme = _SUMS[p]
        inverse = _inverse(call, u, s, vh, np.asarray(s > 0))
        first, second = (extreme(abs(_on_host(call, each)).sum(axis), -1) for each in (a, inverse))
        result = first * second
    elif p == "fro":
        result = ((relative**2).sum(-1) * ((s[..., -1:] / s) ** 2).sum(-1)).sqrt() / relative[..., -1]
    elif p == "nuc":
        result = relative.sum(-1) * (1 / relative).sum(-1)
    else:
        result = relative[..., -1] if p == -2 else s[..., 0] / s[..., -1]
    result = result.reshape(-1).copy()
    if np.any(is_singular := np.ravel(s[..., 0 if p == -2 else -1] == 0)):
        result[is_singular] = math.inf
    return real_result(call, _on_device(call, result.reshape(a.shape[:-2])))
