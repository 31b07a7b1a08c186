"""Checks of the operands that several functions share."""

import numpy as np

from .. import _dtypes
from .._call import Call, broadcast
from .._core import Operation, Trans, View
from .._errors import LinAlgError
from .._types import Shape

_TRANSPOSITIONS: dict[object, Trans] = {
    **dict.fromkeys((0, "N"), Trans.NO_TRANS),
    **dict.fromkeys((1, "T"), Trans.TRANS),
    **dict.fromkeys((2, "C"), Trans.CONJ_TRANS),
}


def overwritable(**allowed: bool) -> list[str]:
    """The names of the operands that the caller has given up."""
    return [name for name, is_allowed in allowed.items() if is_allowed]


def transposition(trans: object) -> Trans:
    """From SciPy's number or letter."""
    if not isinstance(trans, int | np.integer | str) or trans not in _TRANSPOSITIONS:
        raise ValueError(f"trans is {trans!r}, must be 0, 1, 2, 'N', 'T' or 'C'")
    return _TRANSPOSITIONS[trans]


def matrix_shape(name: str, view: View, *, square: bool) -> Shape:
    """Its shape, if it is a matrix or a stack of them."""
    shape = view.shape
    if len(shape) < 2 or (square and shape[-1] != shape[-2]):
        raise LinAlgError(f"{name} has the shape {shape}, must be a {'square ' * square}matrix or a stack of them")
    return shape


def right_hand_sides(name: str, shape: Shape, b: View) -> tuple[View, Shape]:
    """b as matrices, and the stack that it makes with the matrices of this name and shape."""
    columns = b.with_axis(-1) if b.ndim == 1 else b
    own = columns.shape
    if len(own) < 2 or own[-2] != shape[-2]:
        raise ValueError(f"b has the shape {b.shape}, which does not go with {name}'s {shape}")
    return columns, broadcast(shape[:-2], own[:-2], f"the stacks of {name} and b")


def require_finite(call: Call, **operands: View) -> None:
    """SciPy's check_finite."""
    for name, view in operands.items():
        flag = call.integers(np.zeros(()), _dtypes.BOOL)
        everywhere = flag.strided(view.shape, (0,) * view.ndim)
        call.context.elementwise(Operation.FLAG_NONFINITE, view, view, everywhere)
        if call.download(flag).to_numpy():
            raise ValueError(f"{name} must not contain infs or NaNs")
