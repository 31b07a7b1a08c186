"""Sparse matrices from other libraries' formats, from dense arrays and from files."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import _dtypes
from .._array import asarray
from .._core import DType, Sparse, View
from .._devices import device_name
from .._dtypes import INT32, INT64
from .._libraries import library_of
from .._own import LISTS, POLYKERN
from .._space import Space
from .._types import DTypeLike
from ._matrix import Matrix, default_library, encoded_path
from ._storage import Storage


@dataclass(frozen=True)
class _Parts:
    """Another library's arrays, in the order of the library's views."""

    format: Sparse.Format
    first: Any
    indices: Any
    values: Any


def _validate_blocks(a: Any) -> None:
    """A blocked format goes through its own library's conversion, which trusts its structure."""
    if hasattr(a, "blocksize"):
        (height, width), form, arrays = a.blocksize, Sparse.CSR, (a.indptr, a.indices)
    elif str(a.layout).endswith("bsr"):
        (height, width), form, arrays = a.values().shape[1:], Sparse.CSR, (a.crow_indices(), a.col_indices())
    else:
        (height, width), form, arrays = a.values().shape[1:], Sparse.CSC, (a.ccol_indices(), a.row_indices())
    space = Space(POLYKERN, "cpu")
    blocks = len(a.data if hasattr(a, "blocksize") else a.values())
    _validated(
        space,
        (a.shape[0] // height, a.shape[1] // width),
        _Parts(form, arrays[0], arrays[1], None),
        space.empty((blocks,), _dtypes.dtypes[0]),
    )


def _parts_of_tensor(a: Any) -> _Parts:
    layout = str(a.layout).removeprefix("torch.sparse_")
    if a.dense_dim():
        raise ValueError("a must have no dense axis")
    if layout == "csr":
        return _Parts(Sparse.CSR, a.crow_indices(), a.col_indices(), a.values())
    if layout == "csc":
        return _Parts(Sparse.CSC, a.ccol_indices(), a.row_indices(), a.values())
    if layout != "coo":
        _validate_blocks(a)
    a = a.to_sparse_coo().coalesce() if a.requires_grad else a.to_sparse_coo()
    rows, cols = a._indices()
    return _Parts(Sparse.COO, rows, cols, a.values() if a.is_coalesced() else a._values())


def _parts(a: Any) -> _Parts | None:
    """None if it is dense."""
    if hasattr(a, "tocsr"):
        if a.format == "coo":
            return _Parts(Sparse.COO, a.row, a.col, a.data)
        if a.format == "bsr":
            _validate_blocks(a)
        a = a if a.format in ("csr", "csc") else a.tocsr()
        used = slice(max(int(a.indptr[-1]), 0) if len(a.indptr) else 0)  # the arrays may have room for more
        return _Parts(Sparse.CSR if a.format == "csr" else Sparse.CSC, a.indptr, a.indices[used], a.data[used])
    return _parts_of_tensor(a) if str(getattr(a, "layout", "")).startswith("torch.sparse") else None


def _integers(space: Space, array: Any, dtype: DType) -> View:
    """Our own copy, which nobody can break once it is validated."""
    library = library_of("a", array)
    view = library.view("a", array, False)
    if view is not None and (view.dtype, view.device) == (dtype, space.device):
        return space.copy(view)
    values = library.to_numpy(array)
    if values.dtype.kind not in "iu":
        raise TypeError(f"a has indices of the type {values.dtype}")
    return space.integers(values, dtype)


def _empty(space: Space, shape: tuple[int, int], nnz: int, dtype: DType) -> Sparse:
    index = INT32 if max(*shape, nnz) < 2**31 else INT64
    arrays = [space.empty((shape[0] + 1,), index), space.empty((nnz,), index), space.empty((nnz,), dtype)]
    return Sparse(Sparse.CSR, *shape, arrays)


def _validated(space: Space, shape: tuple[int, int], parts: _Parts, values: View) -> Sparse:
    index = (
        INT32
        if all(str(x.dtype).endswith(".int32") or x.dtype == np.int32 for x in (parts.first, parts.indices))
        else INT64
    )
    given = Sparse(
        parts.format, *shape, [_integers(space, parts.first, index), _integers(space, parts.indices, index), values]
    )
    getattr(space.context, f"{parts.format.name.lower()}_validate")(given)
    return given


def _canonical(space: Space, shape: tuple[int, int], parts: _Parts, values: View) -> Sparse:
    context, given = space.context, _validated(space, shape, parts, values)
    matrix = given
    if parts.format != Sparse.CSR:
        matrix = _empty(space, shape, given.nnz, values.dtype)
        (context.csc2csr if parts.format == Sparse.CSC else context.coo2csr)(given, matrix)
    context.csr_sum_duplicates(matrix)
    return matrix


def _compressed(space: Space, dense: View) -> Sparse:
    rows, cols = dense.shape
    index = INT32 if dense.size < 2**31 and max(rows, cols) < 2**31 else INT64
    offsets = space.empty((rows + 1,), index)
    counted = Sparse(Sparse.CSR, rows, cols, [offsets, space.empty((0,), index), space.empty((0,), dense.dtype)])
    space.context.dense2csr_count(dense, counted)
    matrix = Sparse(Sparse.CSR, rows, cols, [offsets, *(space.empty((counted.nnz,), x) for x in (index, dense.dtype))])
    space.context.dense2csr(dense, matrix)
    return matrix


def csr(a: Any, dtype: DTypeLike = None, *, device: object = None) -> Matrix:
    """A validated copy of a sparse matrix of SciPy, CuPy or PyTorch, in any format, or of a dense one.

    Duplicates add. Its type and device are a's, unless `dtype` and `device` are given; integers become float64.
    """
    if isinstance(a, Matrix):
        return a.astype(dtype or a.dtype).to_device(device or a.device)
    if len(shape := tuple(map(int, np.shape(a) if isinstance(a, list | tuple) else getattr(a, "shape", ())))) != 2:
        raise ValueError(f"a has the shape {shape}, must be a matrix")
    parts = _parts(a)
    given = parts.values if parts else a
    library = library_of("a", given)
    origin = library.source("a", given[:0], False).device
    values = asarray(given, dtype, device=device)._view
    space = Space(POLYKERN, values.device)
    try:
        matrix = _canonical(space, (shape[0], shape[1]), parts, values) if parts else _compressed(space, values)
    except ValueError as error:
        raise ValueError(f"a is broken: {error}") from None
    space.context.sync()
    is_at_home = library is not LISTS and origin == space.device
    return Matrix(Storage(matrix), library if is_at_home else default_library(space.device))


def as_matrix(a: Any) -> Matrix:
    """The matrix itself, with its plans, or else csr(a)."""
    return a if isinstance(a, Matrix) else csr(a)


def read(path: str | os.PathLike[str], dtype: DTypeLike = None, *, device: object = "cpu") -> Matrix:
    """Reads a Matrix Market file, rounding each value once: to float64 or complex128, unless `dtype` is given."""
    encoded = encoded_path(path)
    Path(path).stat()  # for Python's own exception if it is missing
    space = Space(POLYKERN, device_name(device))
    wanted = _dtypes.double_type(False) if dtype is None else _dtypes.dtype(dtype)
    matrix = _empty(space, (0, 0), 0, wanted)
    try:
        space.context.csr_read(encoded, matrix)
    except ValueError as error:
        if dtype is not None or "the data is complex" not in str(error) or not Path(path).is_file():
            raise
        return read(path, _dtypes.double_type(True), device=device)
    return Matrix(Storage(matrix), default_library(space.device))
