"""QR factors and least squares."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._call import Call
from .._core import Operation, Trans, View
from .._dtypes import INT32
from .._types import ArrayLike, DTypeLike
from . import _checks, _stacks

_MODES = ("reduced", "complete", "r", "raw")


class QRResult(NamedTuple):
    """Q has orthonormal columns, and R is upper triangular."""

    Q: ArrayLike
    R: ArrayLike


def qr(a: ArrayLike, mode: str = "reduced", *, precision: DTypeLike = None, dtype: DTypeLike = None) -> Any:
    """(Q, R), as numpy.linalg.qr. The mode "complete" makes Q square, "r" gives R alone, and "raw" gives (h, tau)."""
    if mode not in _MODES:
        raise ValueError(f"mode is {mode!r}, must be one of {', '.join(_MODES)}")
    call = Call({"a": a}, precision, dtype)
    [a] = call.operands
    shape = _checks.matrix_shape("a", a, square=False)
    stack, (m, n) = shape[:-2], shape[-2:]
    k = min(m, n)
    factors, tau = call.scratch(a, a.is_column_major), call.empty((*stack, k), call.dtype)
    _stacks.run(call, "geqrf", stack, factors, tau, vector=tau)
    if mode == "raw":
        return call.result(factors.transposed), call.result(tau)
    width = m if mode == "complete" else k
    r = call.map(Operation.TRIU, factors.sliced(-2, 0, width))
    if mode == "r":
        return call.result(r)
    q = factors
    if width != n:
        q = call.empty((*stack, m, width), call.dtype, factors.is_column_major)
        call.context.assign(factors.sliced(-1, 0, k), q.sliced(-1, 0, k))
    _stacks.run(call, "ungqr", stack, q, tau, vector=tau)
    return QRResult(call.result(q), call.result(r))


def _gelsy(call: Call, a: View, sides: View, cond: float) -> int:
    rank: int = call.context.gelsy(a, sides, call.empty(a.shape[1:], INT32), cond)
    return rank


def _least_squares(call: Call, a: View, sides: View, cond: float) -> int:
    """Returns the rank. gelsy is slow on any wide matrix, but quickly shows that a tall one has full rank."""
    (m, n), by_columns = a.shape, a.is_column_major
    if 0 < m < n and sides.size:
        tall, any_column = call.copy(a.transposed, not by_columns), call.copy(a.sliced(0, 0, 1).transposed)
        if _gelsy(call, tall, any_column, cond) == m and not call.context.gels(
            Trans.NO_TRANS, call.copy(a, by_columns), sides
        ):
            return m
    return _gelsy(call, call.scratch(a, by_columns), sides, cond)


def lstsq(
    a: ArrayLike,
    b: ArrayLike,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> tuple[ArrayLike, ArrayLike, Any, None]:
    """(x, residues, rank, None), as scipy.linalg.lstsq with the driver "gelsy", which leaves the residues empty.

    x is the least of all that minimise |a @ x - b|. Directions below `cond` times a's longest column count as zero; by
    default, those within the working type's rounding errors.
    """
    if lapack_driver not in (None, "gelsy"):
        raise ValueError(f"lapack_driver is {lapack_driver!r}, must be 'gelsy'")
    if cond is not None and math.isnan(cond):
        raise ValueError("cond must not be NaN")
    call = Call({"a": a, "b": b}, precision, dtype, _checks.overwritable(a=overwrite_a, b=overwrite_b))
    a, b = call.operands
    shape = _checks.matrix_shape("a", a, square=False)
    columns, stack = _checks.right_hand_sides("a", shape, b)
    if check_finite:
        _checks.require_finite(call, a=a, b=b)
    (m, n), count = shape[-2:], columns.shape[-1]
    by_columns = a.is_column_major
    x = call.empty((*stack, n, count), call.dtype, by_columns)
    sides = call.empty((max(m, n), count), call.dtype, by_columns)
    ranks = np.zeros(stack, np.int64)
    for place in np.ndindex(stack):
        matrix = _stacks.member(a if stack == shape[:-2] else a.read_only, place)
        call.context.assign(_stacks.member(columns, place), sides.sliced(0, 0, m))
        ranks[place] = _least_squares(call, matrix, sides, -1.0 if cond is None else float(cond))
        call.context.assign(sides.sliced(0, 0, n), _stacks.member(x, place))
    residues = call.result(call.empty((*stack, 0), call.dtype))
    return call.result(x if columns is b else x.at(-1, 0)), residues, ranks if stack else int(ranks), None
