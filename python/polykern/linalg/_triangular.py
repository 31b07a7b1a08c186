"""Triangular systems."""

from .._call import Call
from .._core import Diag, Operation, Side, Uplo, View
from .._errors import SingularMatrixError
from .._types import ArrayLike, DTypeLike
from . import _checks, _stacks


def _require_nonzero_diagonal(call: Call, a: View) -> None:
    diagonals = a.strided(a.shape[:-1], (*a.strides[:-2], sum(a.strides[-2:])))
    if failure := _stacks.failure_in(call, call.map(Operation.IS_ZERO, diagonals)):
        *place, column = failure.place
        subject = _stacks.Failure(tuple(place), 0).subject("a")
        raise SingularMatrixError(f"singular matrix: {subject} has a zero on its diagonal, in column {column}")


def solve_triangular(
    a: ArrayLike,
    b: ArrayLike,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> ArrayLike:
    """x with a @ x = b, from one triangle of a, as scipy.linalg.solve_triangular."""
    call = Call({"a": a, "b": b}, precision, dtype, _checks.overwritable(b=overwrite_b))
    a, b = call.operands
    columns, stack = _checks.right_hand_sides("a", _checks.matrix_shape("a", a, square=True), b)
    how = (
        Side.LEFT,
        Uplo.LOWER if lower else Uplo.UPPER,
        _checks.transposition(trans),
        Diag.UNIT if unit_diagonal else Diag.NON_UNIT,
    )
    if check_finite:
        _checks.require_finite(call, a=a, b=b)
    if not unit_diagonal:
        _require_nonzero_diagonal(call, a)
    x = call.scratch(columns, a.is_column_major, stack + columns.shape[-2:])
    _stacks.run(call, "trsm", stack, *how, call.dtype.one, a, x)
    return call.result(x if columns is b else x.at(-1, 0))
