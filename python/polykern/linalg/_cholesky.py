"""Cholesky's factors, and solving with them."""

from typing import Any

import numpy as np

from .._call import Call
from .._core import Operation, Uplo, View
from .._errors import NotPositiveDefiniteError
from .._types import ArrayLike, DTypeLike
from . import _checks, _stacks


def _factor(call: Call, a: View, lower: bool) -> View:
    """With zeros in the other triangle."""
    shape = _checks.matrix_shape("a", a, square=True)
    triangle, uplo = (Operation.TRIL, Uplo.LOWER) if lower else (Operation.TRIU, Uplo.UPPER)

    def factor_into(call: Call, a: View, factor: View) -> _stacks.Failure | None:
        call.context.elementwise(triangle, a, a, factor)
        return _stacks.run(call, "potrf", a.shape[:-2], uplo, factor)

    is_in_place = a.is_writable and (a.is_packed or a.transposed.is_packed)
    factor = a if is_in_place else call.empty(shape, call.dtype, a.is_column_major)
    if failure := _stacks.in_chunks(call, factor_into, a, factor):
        raise NotPositiveDefiniteError(
            f"Matrix is not positive definite: the minor of order {failure.info} of {failure.subject('a')}"
        )
    return factor


def cholesky(
    a: ArrayLike, /, *, upper: bool = False, precision: DTypeLike = None, dtype: DTypeLike = None
) -> ArrayLike:
    """L with a = L @ L.conj().T, or its adjoint, as numpy.linalg.cholesky. Only that triangle of a is used."""
    call = Call({"a": a}, precision, dtype)
    return call.result(_factor(call, call.operands[0], not upper))


def cho_factor(
    a: ArrayLike,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> tuple[ArrayLike, bool]:
    """(c, lower) for cho_solve, as scipy.linalg.cho_factor."""
    call = Call({"a": a}, precision, dtype, _checks.overwritable(a=overwrite_a))
    [a] = call.operands
    if check_finite:
        _checks.require_finite(call, a=a)
    return call.result(_factor(call, a, lower)), bool(lower)


def cho_solve(
    c_and_lower: tuple[ArrayLike, Any],
    b: ArrayLike,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> ArrayLike:
    """Solves with the result of cho_factor, as scipy.linalg.cho_solve."""
    c, lower = c_and_lower
    if np.any(lower) and not np.all(lower):  # for a stack, SciPy's cho_factor gives one for each matrix
        raise ValueError("lower must be the same for all matrices")
    call = Call({"c": c, "b": b}, precision, dtype, _checks.overwritable(b=overwrite_b))
    c, b = call.operands
    columns, stack = _checks.right_hand_sides("c", _checks.matrix_shape("c", c, square=True), b)
    if check_finite:
        _checks.require_finite(call, c=c, b=b)
    x = call.scratch(columns, c.is_column_major, stack + columns.shape[-2:])
    _stacks.run(call, "potrs", stack, Uplo.LOWER if np.any(lower) else Uplo.UPPER, c, x)
    return call.result(x if columns is b else x.at(-1, 0))
