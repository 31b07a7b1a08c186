"""What NumPy's functions do with a polykern.Array. None may round it in silence."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ._call import Call
from ._host import from_records, records

_METHODS = {np.sum: "sum", np.max: "max", np.min: "min"}
_ATTRIBUTES = {np.shape: "shape", np.ndim: "ndim", np.size: "size", np.real: "real", np.imag: "imag"}
_JOINING = (np.concatenate, np.stack, np.hstack, np.vstack, np.column_stack)
_REARRANGING = (
    np.broadcast_to,
    np.copy,
    np.diagonal,
    np.expand_dims,
    np.flip,
    np.moveaxis,
    np.ravel,
    np.repeat,
    np.reshape,
    np.roll,
    np.squeeze,
    np.swapaxes,
    np.take,
    np.tile,
    np.transpose,
)


def apply(function: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    """Those that only move elements do so with their bytes, on the host, and give a copy."""
    first, *rest = arguments or [None]
    if function in _METHODS:
        return getattr(first, _METHODS[function])(*rest, **keywords)
    if function in _ATTRIBUTES and not rest and not keywords:
        return getattr(first, _ATTRIBUTES[function])
    if function is np.array_equal and not keywords:
        a, b = (x.to_device("cpu") if hasattr(x, "to_records") else x for x in arguments)
        return np.shape(a) == np.shape(b) and bool(np.all(a == b))
    if function not in _JOINING + _REARRANGING or not {"out", "dtype"}.isdisjoint(keywords):
        raise TypeError(
            f"numpy.{function.__name__} cannot keep a polykern.Array's digits; to round it, pass np.asarray(x)"
        )
    operands = first if function in _JOINING else [first]
    call = Call({f"array {i}": x for i, x in enumerate(operands)}, None, None, widen=False)
    elements = [records(call.download(view)) for view in call.operands]
    moved = function(elements if function in _JOINING else elements[0], *rest, **keywords)
    return call.result(call.placed(from_records(np.asarray(moved), call.dtype), call.dtype))
