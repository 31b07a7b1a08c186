"""NumPy's indexing on views. NumPy itself works out each index, so the rules are exactly its own."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ._core import View
from ._host import from_records, records
from ._space import Space


def _parts(key: Any) -> tuple[Any, ...]:
    """With an ellipsis, so that NumPy always answers with an array."""
    parts = key if isinstance(key, tuple) else (key,)
    return parts if any(part is ... for part in parts) else (*parts, ...)


def _is_basic(parts: tuple[Any, ...]) -> bool:
    return all(
        part is None or part is ... or type(part) in (slice, int) or isinstance(part, np.integer) for part in parts
    )


def _basic(view: View, parts: tuple[Any, ...]) -> View:
    whole = as_strided(np.empty(1, np.uint8), view.shape, view.strides)  # it is never read
    part = whole[parts]
    return view.strided(part.shape, part.strides, part.ctypes.data - whole.ctypes.data)


def take(space: Space, view: View, key: Any) -> View:
    """Integers and slices give a view, or a copy of one element. Arrays of indices go through the host."""
    parts = _parts(key)
    if _is_basic(parts):
        part = _basic(view, parts)
        is_one_element = not part.ndim and not any(x is ... for x in (key if isinstance(key, tuple) else (key,)))
        return space.copy(part) if is_one_element else part
    return space.placed(from_records(records(space.download(view))[parts], view.dtype), view.dtype)


def put(space: Space, view: View, key: Any, values: View) -> None:
    """The values are on the view's device, have its type, and broadcast to the part that the key selects."""
    parts = _parts(key)
    if _is_basic(parts):
        target = _basic(view, parts)
        while values.ndim > target.ndim and values.shape[0] == 1:
            values = values.at(0, 0)
        if np.broadcast_shapes(values.shape, target.shape) != target.shape:
            raise ValueError(f"value has the shape {values.shape}, which does not broadcast to {target.shape}")
        space.context.assign(space.copy(values) if values.may_overlap(target) else values, target)
        return
    on_host = space.download(view)
    records(on_host)[parts] = records(space.download(values))
    if on_host is not view:
        space.context.assign(space.upload(on_host), view)
