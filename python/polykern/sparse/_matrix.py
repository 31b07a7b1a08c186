"""A sparse matrix and its products."""

from __future__ import annotations

import functools
import numbers
import operator
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _dtypes
from .._call import Beside, Call
from .._core import Diag, DType, Plan, Sparse, Trans, Uplo, View
from .._devices import device_name
from .._host import from_records, records
from .._libraries import NUMPY, Library
from .._own import POLYKERN
from .._space import Space
from .._types import ArrayLike, DTypeLike
from ._storage import Storage, canonical, combined, empty_like


class Matrix:
    """A sparse matrix that never changes. polykern.sparse.csr and polykern.sparse.read make one.

    `@` multiplies it with dense or sparse operands, on either side; `+` and `-` take sparse ones, and `*` a number.
    SciPy's solvers take it as a LinearOperator.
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

    def beside(self, x: ArrayLike) -> Beside:
        """Its say in a call with this dense operand, which has none in the result's kind if it is a list."""
        library = self._library if x is None or isinstance(x, list | tuple) else None
        return Beside("the sparse matrix", self.device, library, self._storage.dtype)

    def call(
        self, others: dict[str, ArrayLike] | None = None, precision: DTypeLike = None, dtype: DTypeLike = None
    ) -> Call:
        """A call whose result is sparse."""
        beside = Beside("the sparse matrix", self.device, POLYKERN, self._storage.dtype)
        return Call(others or {}, precision, dtype, widen=False, beside=beside)

    def like(self, call: Call, result: Sparse) -> Matrix:
        """The canonical result of a call, as a matrix of the same library."""
        *structure, values = result.arrays
        storage = canonical(call, result.shape, [*structure, call.converted(values, call.result_dtype)])
        return Matrix(storage, self._library)

    def by_rows(self, call: Call) -> Sparse:
        """In CSR and in the working type."""
        return Matrix(self._storage.in_type_of(call), self._library, self._is_transposed)._by_rows(call)

    def triangle(self, call: Call, uplo: Uplo, diag: Diag) -> Plan:
        """The plan for solves with one of its triangles."""
        if not self._is_transposed:
            return self._storage.plan(call, "sptrsv_create", uplo, Trans.NO_TRANS, diag)
        stored = Uplo.UPPER if uplo == Uplo.LOWER else Uplo.LOWER
        return self._storage.plan(call, "sptrsv_create", stored, Trans.TRANS, diag)

    def _combine(self, other: Matrix, is_sum: bool, precision: DTypeLike = None, dtype: DTypeLike = None) -> Matrix:
        if not (self.shape == other.shape if is_sum else self.shape[1] == other.shape[0]):
            raise ValueError(f"the sparse matrices' shapes {self.shape} and {other.shape} do not go together")
        call = self.call(
            {"the other": POLYKERN.export(other._storage.matrix.arrays[-1].sliced(0, 0, 0))}, precision, dtype
        )
        return self.like(call, combined(call, self.by_rows(call), other.by_rows(call), is_sum))

    def __add__(self, other: Any) -> Matrix:
        return (
            self._combine(_adopted(other), True)
            if isinstance(other, Matrix) or is_foreign_sparse(other)
            else NotImplemented
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Matrix:
        return self + -_adopted(other) if isinstance(other, Matrix) or is_foreign_sparse(other) else NotImplemented

    def _with_values(self, change: Callable[[Any], Any]) -> Matrix:
        *structure, values = self._storage.matrix.arrays
        arrays = [*structure, change(POLYKERN.export(values.read_only))._view]
        storage = canonical(Space(POLYKERN, self.device), self._storage.matrix.shape, arrays)
        return Matrix(storage, self._library, self._is_transposed)

    def __neg__(self) -> Matrix:
        return self._with_values(operator.neg)

    def __mul__(self, factor: Any) -> Matrix:
        is_number = isinstance(factor, numbers.Number) or getattr(factor, "shape", None) == ()
        return self._with_values(lambda values: values * factor) if is_number else NotImplemented

    __rmul__ = __mul__

    def diagonal(self) -> ArrayLike:
        """As a dense vector, in the library that the matrix came from."""
        call = Call({}, None, None, widen=False, beside=self.beside(None))
        call.context.csr_diagonal(self._storage.matrix, d := call.empty((min(self.shape),), call.dtype))
        return call.result(d)

    def scale(self, rows: ArrayLike = None, cols: ArrayLike = None) -> Matrix:
        """diag(rows) @ self @ diag(cols), where None stands for ones."""
        given = zip(("rows", "cols"), (rows, cols), self.shape, strict=True)
        ones = functools.partial(_ones, Space(POLYKERN, self.device), self._storage.dtype)
        call = self.call({name: ones(length) if x is None else x for name, x, length in given})
        *structure, values = self.by_rows(call).arrays
        call.context.csr_scale(
            *call.operands, result := Sparse(Sparse.CSR, *self.shape, [*structure, call.copy(values)])
        )
        return self.like(call, result)

    def permute(self, rows: ArrayLike = None, cols: ArrayLike = None) -> Matrix:
        """The matrix whose (i, j) is self's (rows[i], cols[j]), where None stands for the order as it is."""
        call = self.call()
        orders = [_order(call, *each) for each in zip(("rows", "cols"), (rows, cols), self.shape, strict=True)]
        given = self.by_rows(call)
        call.context.csr_permute(given, *orders, result := empty_like(call, given))
        return self.like(call, result)

    def multiply_dense(self, x: ArrayLike, on_left: bool, precision: DTypeLike, dtype: DTypeLike) -> ArrayLike:
        """What polykern.matmul does with a sparse matrix: self @ x, or x @ self if x is on the left."""
        if isinstance(x, Matrix) or is_foreign_sparse(x):
            other = _adopted(x)
            return (other if on_left else self)._combine(self if on_left else other, False, precision, dtype)
        name = "a" if on_left else "b"
        call = Call({name: x}, precision, dtype, widen=dtype is not None, beside=self.beside(x))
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
        transpose = Sparse(Sparse.CSR, *self.shape, arrays)
        transpose.is_canonical = True
        return transpose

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


def is_foreign_sparse(x: object) -> bool:
    """Whether it is a sparse matrix of SciPy, CuPy or PyTorch."""
    return hasattr(x, "tocsr") or str(getattr(x, "layout", "")).startswith("torch.sparse")


def _adopted(x: object) -> Matrix:
    from ._formats import as_matrix  # noqa: PLC0415

    return as_matrix(x)


def _ones(space: Space, dtype: DType, length: int) -> ArrayLike:
    ones = space.empty((length, 1), dtype)
    space.context.laset(Uplo.FULL, dtype.one, dtype.one, ones)
    return POLYKERN.export(ones.at(1, 0))


def _order(space: Space, name: str, order: ArrayLike, length: int) -> View:
    indices = (
        np.arange(length)
        if order is None
        else np.asarray(order.tolist() if hasattr(order, "__cuda_array_interface__") else order)
    )
    if (
        indices.shape != (length,)
        or (length and indices.dtype.kind not in "iu")
        or not np.array_equal(np.sort(indices), np.arange(length))
    ):
        raise ValueError(f"{name} must be a permutation of range({length})")
    return space.integers(indices, _dtypes.INT32)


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
    storage = canonical(space, shape, [from_records(elements, dtypes[name]) for elements, name in arrays])
    space.context.csr_validate(storage.matrix)
    return Matrix(storage, NUMPY, is_transposed).to_device(device)
