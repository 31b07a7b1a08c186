"""Values on the host that are not yet elements: lists, integers, fractions and strings."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _dtypes, _numbers
from ._core import DType, View
from ._devices import context_for

MOST_AXES = 32
_PLAIN_NUMBERS = (float, int, complex)


def records(view: View) -> NDArray[np.void]:
    """A view of the host's memory as a NumPy array, whose elements are plain bytes."""
    size = view.dtype.itemsize
    as_bytes = view.strided((*view.shape, size), (*view.strides, 1), 0, _dtypes.UINT8)
    return as_bytes.to_numpy().view(f"V{size}")[..., 0]


def from_records(values: NDArray[Any], dtype: DType) -> View:
    """A copy of an array whose elements already have this type's bytes."""
    view = context_for("cpu").allocate(values.shape, dtype, False)
    records(view)[...] = values.view(f"V{dtype.itemsize}")
    return view


def _converted(view: View, dtype: DType) -> View:
    result = context_for("cpu").allocate(view.shape, dtype, False)
    context_for("cpu").convert(*(x.repacked((1, x.size), x.dtype, False) for x in (view, result)))
    return result


def checked(view: View, dtype: DType) -> View:
    """A packed view on the host, in a user's type. A conversion cannot refuse a number, so those that do not come back
    from it go to the library's reader, which can."""
    source = view.dtype
    if dtype.has_from_wide and not dtype.has_to_wide and not dtype.is_exact:
        return _converted(view, dtype)
    if source.is_standard and source.name != "bfloat16" and dtype.has_from_wide and dtype.has_to_wide:
        result = _converted(view, dtype)
        given = view.to_numpy()
        back = _converted(result, _dtypes.double_type(dtype.is_complex)).to_numpy()
        doubtful = np.asarray(~np.isclose(back, given, rtol=dtype.eps, atol=0) | (abs(back) >= 2**53) * dtype.is_exact)
    else:
        result = context_for("cpu").allocate(view.shape, dtype, False)
        doubtful = np.ones(view.shape, bool)
    distinct, places = np.unique(records(view)[doubtful], return_inverse=True)
    elements = b"".join(_numbers.as_number(_numbers.to_exact(bytes(each), source), dtype) for each in distinct)
    records(result)[doubtful] = np.frombuffer(elements, f"V{dtype.itemsize}")[places]
    return result


@dataclass(frozen=True)
class HostValues:
    """An operand that waits until the working type is known, so that it is rounded only once."""

    name: str
    values: NDArray[Any]
    dtype: DType  # what it counts as in promotion
    device: str = "cpu"  # where it came from

    def rounded(self, dtype: DType) -> View:
        """On the host: in this type, or exactly in doubles."""
        if self.values.ndim > MOST_AXES:
            raise ValueError(f"{self.name} has {self.values.ndim} axes, may have {MOST_AXES}")
        doubles = self._as_doubles(dtype)
        try:
            if doubles is not None:
                view = from_records(doubles, _dtypes.dtype(doubles.dtype))
                return checked(view, dtype) if _dtypes.is_users(dtype) else view
            elements = b"".join([_numbers.to_element(x, dtype) for x in self.values.ravel().tolist()])
        except (TypeError, ValueError) as error:
            raise (TypeError if isinstance(error, TypeError) else ValueError)(f"{self.name}: {error}") from None
        return from_records(np.frombuffer(elements, f"V{dtype.itemsize}").reshape(self.values.shape), dtype)

    def _as_doubles(self, dtype: DType) -> NDArray[Any] | None:
        """The quick way, if it rounds no more than the slow one."""
        double = _dtypes.double_type(self.dtype.is_complex)
        is_plain = self.values.dtype.kind in "biu" or (
            self.values.dtype == object
            and all(issubclass(kind, _PLAIN_NUMBERS) for kind in set(map(type, self.values.flat)))
        )
        if is_plain and double.is_standard and double.eps == np.finfo(float).eps:
            with contextlib.suppress(OverflowError):
                doubles = self.values.astype(double.name)
                if dtype is double or not (abs(doubles) >= 2**53).any():
                    return doubles
        return None


def host_values(name: str, values: NDArray[Any], device: str = "cpu") -> HostValues:
    """They count as float64, or as complex128 if one is complex."""
    is_complex = values.dtype.kind == "c"
    if values.dtype.kind in "OUT":
        samples = {type(x): x for x in values.flat}
        texts = values.flat if any(issubclass(kind, str) for kind in samples) else ()
        is_complex = any(map(_numbers.is_complex, (*samples.values(), *texts)))
    return HostValues(name, values, _dtypes.double_type(is_complex), device)
