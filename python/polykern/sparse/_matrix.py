"""A sparse matrix and its products."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from .. import _dtypes
from .._call import Beside, Call
from .._core import DType, Operation, Plan, Sparse, Trans, View
from .._devices import device_name
from .._host import from_records, records
from .._libraries import NUMPY, Library
from .._own import POLYKERN
from .._space import Space
from .._types import ArrayLike, DTypeLike


class Storage:
    """A canonical matrix that never changes, with what is derived from it: other types, and plans."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix = matrix
        values = matrix.arrays[-1]
        self.dtype, self.device = values.dtype, values.device
        self._converted: dict[DType, Storage] = {}
        self._plans: dict[Trans, Plan] = {}

    def converted(self, dtype: DType) -> Storage:
        """The same matrix in another type."""
        space = Space(POLYKERN, self.device)
        *structure, values = self.matrix.arrays
        return _canonical(space, self.matrix.shape, [*structure, space.converted(values, dtype)])

    def conjugated(self) -> Storage:
        """Its complex conjugate."""
        space = Space(POLYKERN, self.device)
        *structure, values = self.matrix.arrays
        return _canonical(space, self.matrix.shape, [*structure, space.map(Operation.CONJUGATE, values)])

    def moved(self, device: str) -> Storage:
        """The same matrix on another device."""
        here, there = Space(POLYKERN, self.device), Space(POLYKERN, device)
        return _canonical(
            there, self.matrix.shape, [there.placed(here.download(x), x.dtype) for x in self.matrix.arrays]
        )

    def multiply(self, call: Call, trans: Trans, x: View, y: View) -> None:
        """y = op(A) x. Even the first product with a vector takes a plan, so that all give the same bits."""
        dtype, context = call.dtype, call.context
        if dtype is not self.dtype:
            if dtype not in self._converted:
                self._converted[dtype] = self.converted(dtype)
                Space(call.library, call.device)  # back to the call's stream
            self._converted[dtype].multiply(call, trans, x, y)
        elif x.ndim == 2:
            context.csrmm(trans, dtype.one, self.matrix, x, dtype.zero, y)
        else:
            if trans not in self._plans:
                plan = context.plan_create(trans, self.matrix)
                context.sync()
                self._plans.setdefault(trans, plan)
            context.plan_mv(dtype.one, self._plans[trans], x, dtype.zero, y)


def _canonical(space: Space, shape: tuple[int, int], arrays: list[View]) -> Storage:
    matrix = Sparse(Sparse.CSR, *shape, arrays)
    matrix.is_canonical = True
    space.context.sync()  # other threads and streams may use it
    return Storage(matrix)


class Matrix:
    """A sparse matrix that never changes. polykern.sparse.csr and polykern.sparse.read make one.

    `@` multiplies it with dense vectors and matrices, on either side. SciPy's solvers take it as a LinearOperator.
    """

    __array_ufunc__ = None  # NumPy's @ then leaves the product to ours
    ndim = 2

    def __init__(self, storage: Storage, library: Library, is_transposed: bool = False) -> None:
        self._storage = storage
        self._library = library  # of the matrix that it was made from
        self._is_transposed = is_transposed

    @property
    def shape(self) -> tuple[int, int]:
        """Its rows and columns."""
        rows, cols = self._storage.matrix.shape
        return (cols, rows) if self._is_transposed else (rows, cols)

    @property
    def nnz(self) -> int:
        """The stored entries, once duplicates are added."""
        return self._storage.matrix.nnz

    @property
    def dtype(self) -> Any:
        """NumPy's type if it has one, as SciPy expects; else Polykern's."""
        own = self._storage.dtype
        return np.dtype(own.name) if NUMPY.holds(own) else own

    @property
    def device(self) -> str:
        """Such as "cpu" or "cuda:0"."""
        return self._storage.device

    @property
    def T(self) -> Matrix:  # noqa: N802
        """Its transpose, which shares its memory and its plans."""
        return Matrix(self._storage, self._library, not self._is_transposed)

    def conj(self) -> Matrix:
        """Its complex conjugate."""
        return Matrix(self._storage.conjugated(), self._library, self._is_transposed)

    def astype(self, dtype: DTypeLike) -> Matrix:
        """With its values rounded to nearest."""
        return Matrix(self._storage.converted(_dtypes.dtype(dtype)), self._library, self._is_transposed)

    def to_device(self, device: object) -> Matrix:
        """The matrix itself if it is there already, and else a copy."""
        if (name := device_name(device)) == self.device:
            return self
        return Matrix(self._storage.moved(name), default_library(name), self._is_transposed)

    def multiply_dense(self, x: ArrayLike, on_left: bool, precision: DTypeLike, dtype: DTypeLike) -> ArrayLike:
        """What polykern.matmul does with a sparse matrix: self @ x, or x @ self if x is on the left."""
        name = "a" if on_left else "b"
        library = self._library if isinstance(x, list | tuple) else None
        beside = Beside("the sparse matrix", self.device, library, self._storage.dtype)
        call = Call({name: x}, precision, dtype, widen=dtype is not None, beside=beside)
        [x] = call.operands
        rows, cols = self.shape[::-1] if on_left else self.shape
        if x.ndim not in (1, 2) or x.shape[-1 if on_left else 0] != cols:
            raise ValueError(f"{name} has the shape {x.shape}, which does not go with the sparse matrix's {self.shape}")
        columns = x.transposed if on_left and x.ndim == 2 else x
        y = call.empty((rows, *columns.shape[1:]), call.dtype, columns.is_column_major)
        trans = Trans.NO_TRANS if on_left == self._is_transposed else Trans.TRANS
        if columns.shape[1:] == (1,):
            self._storage.multiply(call, trans, columns.at(1, 0), y.at(1, 0))
        else:
            self._storage.multiply(call, trans, columns, y)
        return call.result(y.transposed if columns is not x else y)

    def __matmul__(self, other: ArrayLike) -> ArrayLike:
        return self.multiply_dense(other, False, None, None)

    def __rmatmul__(self, other: ArrayLike) -> ArrayLike:
        return self.multiply_dense(other, True, None, None)

    matvec = matmat = __matmul__

    def rmatvec(self, x: ArrayLike) -> ArrayLike:
        """The product with its conjugate transpose, for a LinearOperator."""
        if not self._storage.dtype.is_complex:
            return self.T @ x
        return (self.T @ (x.conj() if hasattr(x, "conj") else np.conj(x).tolist())).conj()

    rmatmat = rmatvec

    def _by_rows(self, space: Space) -> Sparse:
        stored = self._storage.matrix
        if not self._is_transposed:
            return stored
        offsets, indices, values = stored.arrays
        wide = _dtypes.INT64 if stored.shape[0] >= 2**31 else None
        arrays = [
            space.empty((stored.shape[1] + 1,), wide or offsets.dtype),
            space.empty((stored.nnz,), wide or indices.dtype),
            space.empty((stored.nnz,), values.dtype),
        ]
        space.context.csr2csc(stored, Sparse(Sparse.CSC, *stored.shape, arrays))
        return Sparse(Sparse.CSR, *self.shape, arrays)

    def toarray(self) -> ArrayLike:
        """A dense copy, in the library that the matrix came from."""
        storage = self._storage
        space = Space(self._library if self._library.holds(storage.dtype) else POLYKERN, self.device)
        dense = space.empty(storage.matrix.shape, storage.dtype, self._is_transposed)
        space.context.csr2dense(storage.matrix, dense)
        space.context.sync()  # for JAX, which does not follow our stream
        return space.library.export(dense.transposed if self._is_transposed else dense)

    def to_scipy(self) -> Any:
        """A copy as a scipy.sparse.csr_array. A type that SciPy lacks becomes float64 or complex128."""
        import scipy.sparse  # noqa: PLC0415

        space = Space(POLYKERN, self.device)
        offsets, indices, values = self._by_rows(space).arrays
        if not values.dtype.is_standard or values.dtype.itemsize < 4:
            values = space.converted(values, _dtypes.double_type(values.dtype.is_complex))
        arrays = tuple(space.download(view).to_numpy() for view in (values, indices, offsets))
        return scipy.sparse.csr_array(arrays, shape=self.shape, copy=True)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes a Matrix Market file that reads back to the same bits, with gzip if the name ends in .gz."""
        space = Space(POLYKERN, self.device)
        space.context.csr_write(encoded_path(path), self._by_rows(space))

    def __reduce__(self) -> tuple[Any, ...]:
        space = Space(POLYKERN, self.device)
        stored = self._storage.matrix
        arrays = [(records(space.download(view)).copy(), view.dtype.name) for view in stored.arrays]
        return _unpickle, (stored.shape, arrays, self.device, self._is_transposed)

    def __repr__(self) -> str:
        rows, cols = self.shape
        return f"<polykern.sparse.Matrix of {rows} x {cols} with {self.nnz} entries in {self.dtype}, on {self.device}>"


def encoded_path(path: str | os.PathLike[str]) -> bytes:
    """As C takes it."""
    if b"\0" in (encoded := os.fsencode(path)):
        raise ValueError("path holds a null character")
    return encoded


def default_library(device: str) -> Library:
    """For the dense results of a matrix that came from no library on this device."""
    return NUMPY if device == "cpu" else POLYKERN


def _unpickle(shape: tuple[int, int], arrays: list[tuple[Any, str]], device: str, is_transposed: bool) -> Matrix:
    space = Space(NUMPY, "cpu")
    dtypes = {each.name: each for each in (_dtypes.INT32, _dtypes.INT64, *_dtypes.dtypes)}
    storage = _canonical(space, shape, [from_records(elements, dtypes[name]) for elements, name in arrays])
    space.context.csr_validate(storage.matrix)
    return Matrix(storage, NUMPY, is_transposed).to_device(device)
