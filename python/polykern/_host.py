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
        if (doubles := self._as_doubles(dtype)) is not None:
            return from_records(doubles, _dtypes.dtype(doubles.dtype))
        try:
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
