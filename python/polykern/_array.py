"""An array of any element type of the build."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import NDArray

from . import _dtypes, _indexing, _numbers, _numpy_functions
from ._call import Call, broadcast
from ._core import DType, Operation, View
from ._devices import device_name
from ._host import HostValues, from_records, host_values, records
from ._libraries import library_of
from ._matmul import matmul
from ._own import LISTS, POLYKERN, Holder
from ._space import Space
from ._types import ArrayLike, DTypeLike, Shape


def asarray(x: ArrayLike, dtype: DTypeLike = None, *, device: object = None) -> Array:
    """A polykern.Array with these values, each rounded once. It is a copy, unless x already is that array.

    x may hold floats, integers, Fractions, Decimals and strings such as "0.1", "1/3" or "1-2j". A NumPy array of
    records with the type's size gives its bytes as they are. `device` is "cpu", "cuda:N" or "hip:N"; by default, x's.
    """
    wanted = None if dtype is None else _dtypes.dtype(dtype)
    library = library_of("x", x)
    source = _unusual_source(x, wanted) or library.source("x", x, isinstance(x, Array))
    wanted = wanted or source.dtype
    if source.dtype.is_complex and not wanted.is_complex:
        raise TypeError(f"dtype: {wanted} would lose the imaginary parts")
    if library is LISTS and isinstance(source, View) and _dtypes.is_users(wanted):
        source = host_values("x", source.to_numpy())  # which are checked
    device = source.device if device is None else device_name(device)
    if isinstance(x, Array) and (x.dtype, x.device) == (wanted, device):
        return x
    origin = Space(library, source.device)
    if isinstance(source, View) and source.device != device:
        source = origin.download(source)
    space = Space(POLYKERN, device)
    view = space.placed(source, wanted)
    if view is source:
        view = space.copy(view, view.is_column_major)
    if library is not POLYKERN:
        space.context.sync()  # the library may now reuse its memory
    return _wrap(view)


def _unusual_source(x: object, dtype: DType | None) -> View | HostValues | None:
    """NumPy's records and long doubles, which no other function takes."""
    if not isinstance(x, np.ndarray | np.generic) or dtype is None:
        return None
    if issubclass(x.dtype.type, np.void):
        if x.dtype.itemsize != dtype.itemsize or x.dtype.hasobject:
            raise TypeError(f"x: a record must be the {dtype.itemsize} bytes of {dtype}")
        return from_records(np.asarray(x), dtype)
    return host_values("x", np.asarray(x)) if x.dtype.char in "gG" else None


def _wrap(view: View) -> Array:
    array: Array = POLYKERN.export(view)
    return array


def _operator(operation: Operation, reflected: bool = False) -> Callable[[Array, Any], Any]:
    def apply(self: Array, other: Any) -> Any:
        if not _is_operand(other):
            return NotImplemented
        if isinstance(other, np.inexact):
            other = asarray(other, device=self.device)
        elif isinstance(other, np.generic) or not (hasattr(other, "__array__") or isinstance(other, list | tuple)):
            dtype = _dtypes.complex_type(self.dtype) if _numbers.is_complex(other) else self.dtype
            other = asarray(other, dtype, device=self.device)  # as in NumPy, a plain number keeps the array's type
        call = Call({"self": self, "other": other}, None, None, widen=False)
        a, b = reversed(call.operands) if reflected else call.operands
        if (
            operation is Operation.DIVIDE
            and b.dtype.is_exact
            and call.context.any_nonzero(call.packed(call.map(Operation.IS_ZERO, b)))
        ):
            raise ZeroDivisionError(f"division by zero in type {b.dtype}")
        result = call.map(operation, a, b, broadcast(a.shape, b.shape, "the operands"))
        return call.result(result, result.dtype)

    return apply


def _is_operand(x: object) -> bool:
    return not hasattr(x, "nnz") and (hasattr(x, "__array__") or library_of("other", x) is LISTS)


def _in_place(function: Callable[[Any, Any], Any]) -> Callable[[Array, Any], Array]:
    def apply(self: Array, other: Any) -> Array:
        self[...] = function(self, other)
        return self

    return apply


class Array(Holder):
    """An array in any type of the build, on the CPU or a GPU. polykern.asarray makes one.

    It indexes, broadcasts and computes as a NumPy array does. Comparisons give NumPy arrays of bools.
    numpy.asarray rounds it to float64 or complex128, and to_fractions and to_strings lose nothing.
    """

    __slots__ = ()
    __array_ufunc__ = None  # NumPy's operators then leave the work to ours, rather than round the array
    __hash__ = None  # type: ignore[assignment]

    def __init__(self) -> None:
        raise TypeError("polykern.asarray makes an Array")

    @property
    def _space(self) -> Space:
        return Space(POLYKERN, self.device)

    @property
    def dtype(self) -> DType:
        """The type of its elements."""
        return self._view.dtype

    @property
    def device(self) -> str:
        """Such as "cpu" or "cuda:0"."""
        return self._view.device

    @property
    def shape(self) -> Shape:
        """The length of each axis."""
        return self._view.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return self._view.ndim

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._view.size

    # Other views

    @property
    def T(self) -> Array:  # noqa: N802
        """A view with its axes reversed."""
        return _wrap(self._view.strided(self.shape[::-1], self._view.strides[::-1]))

    @property
    def mT(self) -> Array:  # noqa: N802
        """A view with each matrix transposed."""
        return _wrap(self._view.transposed)

    @property
    def real(self) -> Array:
        """A view of the real parts."""
        return _wrap(self._view.strided(self.shape, self._view.strides, 0, _dtypes.real_type(self.dtype)))

    @property
    def imag(self) -> Array:
        """A view of the imaginary parts; in a real type, zeros."""
        part = _dtypes.real_type(self.dtype)
        if part is self.dtype:
            return asarray(np.zeros(self.shape, bool), part, device=self.device)
        return _wrap(self._view.strided(self.shape, self._view.strides, part.itemsize, part))

    def diagonal(self) -> Array:
        """A view of the diagonal of each matrix."""
        *stack, rows, cols = self._view.transposed.shape
        *strides, first, second = self._view.strides
        return _wrap(self._view.strided((*stack, min(rows, cols)), (*strides, first + second)))

    def reshape(self, *shape: Any) -> Array:
        """A view if the array is packed in C's order, and else a copy."""
        lengths = np.broadcast_to(False, self.size).reshape(*shape).shape
        return _wrap(self._space.packed(self._view).repacked(lengths, self.dtype, False))

    def __getitem__(self, key: Any) -> Array:
        return _wrap(_indexing.take(self._space, self._view, key))

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        values = asarray(value, self.dtype, device=self.device)
        _indexing.put(self._space, self._view, key, values._view)

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array without axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    def __contains__(self, value: ArrayLike) -> bool:
        return bool(np.any(self == value))

    # Arithmetic

    __add__, __radd__ = _operator(Operation.ADD), _operator(Operation.ADD, True)
    __sub__, __rsub__ = _operator(Operation.SUBTRACT), _operator(Operation.SUBTRACT, True)
    __mul__, __rmul__ = _operator(Operation.MULTIPLY), _operator(Operation.MULTIPLY, True)
    __truediv__, __rtruediv__ = _operator(Operation.DIVIDE), _operator(Operation.DIVIDE, True)
    __iadd__, __isub__ = _in_place(operator.add), _in_place(operator.sub)
    __imul__, __itruediv__ = _in_place(operator.mul), _in_place(operator.truediv)
    __imatmul__, __ipow__ = _in_place(operator.matmul), _in_place(operator.pow)
    __eq__ = _operator(Operation.EQUAL)
    __lt__, __gt__ = _operator(Operation.LESS), _operator(Operation.LESS, True)

    def __ne__(self, other: object) -> Any:
        return np.logical_not(self == other)

    def __le__(self, other: ArrayLike) -> Any:
        return (self < other) | (self == other)

    def __ge__(self, other: ArrayLike) -> Any:
        return (self > other) | (self == other)

    def __matmul__(self, other: ArrayLike) -> Any:
        return matmul(self, other)

    def __rmatmul__(self, other: ArrayLike) -> Any:
        return matmul(other, self)

    def _ones(self, shape: Shape) -> Array:
        """In a semiring, one need not be the number 1."""
        one = np.frombuffer(self.dtype.one_element, f"V{self.dtype.itemsize}")[0]
        return asarray(np.broadcast_to(one, shape), self.dtype, device=self.device)

    def __pow__(self, exponent: int) -> Array:
        count = operator.index(exponent)
        if count < 0:
            return (1 / self) ** -count  # type: ignore[no-any-return]
        power = self._ones(self.shape)
        for bit in bin(count)[2:]:
            power = power * power * self if bit == "1" else power * power
        return power

    def __pos__(self) -> Array:
        return self.copy()

    def __neg__(self) -> Array:
        return _wrap(self._space.map(Operation.NEGATE, self._view))

    def __abs__(self) -> Array:
        return _wrap(self._space.map(Operation.ABS, self._view)).real

    def conj(self) -> Array:
        """The complex conjugates."""
        return _wrap(self._space.map(Operation.CONJUGATE, self._view))

    def sqrt(self) -> Array:
        """The square roots, in a real type."""
        return _wrap(self._space.map(Operation.SQRT, self._view))

    def _lines(self, axis: int | None) -> Array:
        """With that axis first; or all elements in one line."""
        if axis is None:
            return self.reshape(-1)
        first = normalize_axis_index(axis, self.ndim)
        order = sorted(range(self.ndim), key=lambda a: a != first)
        return _wrap(self._view.strided([self.shape[a] for a in order], [self._view.strides[a] for a in order]))

    def _reduced(self, join: Callable[[Array, Array], Array], axis: int | None) -> Array:
        lines = self._lines(axis).copy()
        if not len(lines):
            raise ValueError("an empty array has no greatest or least element")
        while (half := len(lines) // 2) > 0:
            lines[:half] = join(lines[:half], lines[-half:])
            lines = lines[:-half]
        return lines[0, ...].copy()

    def _replaced(self, other: Array, where: Any) -> Array:
        chosen = where | (other != other)  # noqa: PLR0124 - a NaN wins
        self[chosen] = other[chosen]
        return self

    def max(self, axis: int | None = None) -> Array:
        """Along one axis, or of all elements."""
        return self._reduced(lambda a, b: a._replaced(b, b > a), axis)

    def min(self, axis: int | None = None) -> Array:
        """Along one axis, or of all elements."""
        return self._reduced(lambda a, b: a._replaced(b, b < a), axis)

    def sum(self, axis: int | None = None) -> Array:
        """Along one axis, or of all elements."""
        lines = self._lines(axis)
        total: Array = self._ones((len(lines),)) @ lines.reshape(len(lines), math.prod(lines.shape[1:]))
        return total.reshape(lines.shape[1:])

    # Copies and conversions

    def copy(self) -> Array:
        """A copy in C's order."""
        return _wrap(self._space.copy(self._view))

    def astype(self, dtype: DTypeLike) -> Array:
        """A copy, rounded to nearest."""
        converted = asarray(self, _dtypes.dtype(dtype))
        return self.copy() if converted is self else converted

    def to_device(self, device: object) -> Array:
        """The array itself if it is there already, and else a copy."""
        return asarray(self, device=device)

    def to_records(self) -> NDArray[np.void]:
        """A copy of its bytes, with one record for each element. This is the way into a struct of your own."""
        return records(self._space.download(self._view)).copy()

    def _each(self, spell: Callable[[bytes], object]) -> Any:
        return np.vectorize(lambda element: spell(bytes(element)), otypes=[object])(self.to_records()).tolist()

    def to_fractions(self) -> Any:
        """Nested lists of the exact values. Infinities and NaN stay floats."""
        if self.dtype.is_complex:
            raise TypeError("a Fraction is real; take .real and .imag")
        return self._each(lambda element: _numbers.to_exact(element, self.dtype))

    def to_strings(self, digits: int | None = None) -> Any:
        """Nested lists of decimal numbers: with up to 34 digits, or as many as give the same values back."""
        return self._each(lambda element: _numbers.to_string(element, self.dtype, digits or 0))

    def _only(self) -> Array:
        if self.size != 1:
            raise (TypeError if self.size else ValueError)(f"an array of shape {self.shape} is no single number")
        return self.reshape(())

    def as_integer_ratio(self) -> tuple[int, int]:
        """The exact value of its only element."""
        exact: Fraction | float = self._only().to_fractions()
        return exact.as_integer_ratio()

    def __float__(self) -> float:
        if self.dtype.is_complex:
            raise TypeError("a float is real; take .real or abs")
        return float(np.asarray(self._only()))

    def __complex__(self) -> complex:
        return complex(np.asarray(self._only()))

    def __int__(self) -> int:
        return math.trunc(self._only().to_fractions())  # type: ignore[no-any-return]

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("NumPy can only have a copy of a polykern.Array")
        if dtype == np.longdouble and not self.dtype.is_standard:
            leading = np.asarray(self)
            return leading + np.nan_to_num(np.asarray(self - asarray(leading, device=self.device))).astype(dtype)  # type: ignore[no-any-return]
        is_held = self.dtype.is_standard and self.dtype.name != "bfloat16"
        rounded = self._space.converted(
            self._view, self.dtype if is_held else _dtypes.double_type(self.dtype.is_complex)
        )
        return np.array(self._space.download(rounded).to_numpy(), dtype)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        return _numpy_functions.apply(function, arguments, keywords)

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> Any:
        if copy:
            return self.copy().__dlpack__(**options)
        if not self.dtype.is_standard or any(stride < 0 for stride in self._view.strides):
            raise BufferError("DLPack needs a standard type and no negative stride; take .astype('float64')")
        self._space.context.sync()
        return self._view.to_dlpack().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._view.strided((0,), (1,), 0, _dtypes.UINT8).to_dlpack().__dlpack_device__()  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_records(), self.dtype, self.device)

    def _text(self, prefix: str) -> str:
        def spell(element: Any) -> str:
            return repr(_numbers.to_literal(bytes(element), self.dtype))

        elements = records(self._space.download(self._view))
        return np.array2string(elements, separator=", ", prefix=prefix, formatter={"all": spell})

    def __str__(self) -> str:
        return self._text("").replace("'", "") if self.dtype.has_digits else self._text("")

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        exact = self._only().to_fractions()
        if self.dtype.is_exact and isinstance(exact, Fraction):
            whole = exact.numerator if exact.denominator == 1 and "." not in spec else None
            return format(Context(1000).divide(*exact.as_integer_ratio()) if whole is None else whole, spec)
        if isinstance(exact, float) or not exact or "." not in spec:
            return format(float(self), spec)
        halvings = exact.denominator.bit_length() - 1
        return format(Decimal(exact.numerator * 5**halvings).scaleb(-halvings, Context(MAX_PREC)), spec)

    def __repr__(self) -> str:
        device = "" if self.device == "cpu" else f", device={self.device!r}"
        return f"pk.asarray({self._text('pk.asarray(')}, dtype={self.dtype.name!r}{device})"


def _unpickle(elements: NDArray[np.void], dtype: DType, device: str) -> Array:
    return asarray(elements, dtype, device=device)


POLYKERN.array_type = Array
