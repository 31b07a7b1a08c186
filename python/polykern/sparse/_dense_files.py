"""Dense Matrix Market files, as for right-hand sides and solutions."""

import os
from pathlib import Path

from .. import _dtypes
from .._call import Call
from .._devices import device_name
from .._own import POLYKERN
from .._space import Space
from .._types import ArrayLike, DTypeLike
from ._matrix import default_library, encoded_path


def read_dense(path: str | os.PathLike[str], dtype: DTypeLike = None, *, device: object = "cpu") -> ArrayLike:
    """A regular file of either format as a matrix: in float64 or complex128, unless `dtype` is given."""
    encoded, place = encoded_path(path), device_name(device)
    Path(path).stat()  # for Python's own exception if it is missing
    rows, cols, is_complex = Space(POLYKERN, place).context.read_file_header(encoded)
    wanted = _dtypes.double_type(is_complex) if dtype is None else _dtypes.dtype(dtype)
    space = Space(library if (library := default_library(place)).holds(wanted) else POLYKERN, place)
    space.context.dense_read(encoded, matrix := space.empty((rows, cols), wanted))
    return space.library.export(matrix)


def write_dense(path: str | os.PathLike[str], a: ArrayLike) -> None:
    """Writes a matrix, or a vector as a column, so that it reads back to the same bits."""
    call = Call({"a": a}, None, None, widen=False)
    [view] = call.operands
    if view.ndim not in (1, 2):
        raise ValueError(f"a has the shape {view.shape}, must be a vector or a matrix")
    call.context.dense_write(encoded_path(path), view if view.ndim == 2 else view.with_axis(1))
