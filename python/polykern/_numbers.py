"""Exact exchange of single elements, as their bytes, with Python's numbers and strings."""

import contextlib
import math
import numbers
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ._core import DType
from ._devices import context_for
from ._types import WideReal

_LENGTHS = (6, 15, 17, 31, 33, 0)  # 0 asks the library for enough digits in any case
_ZERO: WideReal = (0.0, 0.0, 0.0, 0)
_ORDINARY = (Fraction(1, 2**860), Fraction(2**1024 - 2**970))  # where three doubles neither lose bits nor overflow


@numbers.Complex.register
@dataclass(frozen=True)
class ExactComplex:
    """A complex number whose parts are fractions."""

    real: Fraction | float
    imag: Fraction | float


def _to_wide(x: Any) -> WideReal:
    if isinstance(x, float):
        return (x, 0.0, 0.0, 0)
    try:
        rest = Fraction(int(x)) if isinstance(x, numbers.Integral) else Fraction(*x.as_integer_ratio())
    except (OverflowError, ValueError):  # an infinity or NaN
        return (float(x), 0.0, 0.0, 0)
    if rest == 0:
        return (float(x), 0.0, 0.0, 0)
    is_ordinary = _ORDINARY[0] < abs(rest) < _ORDINARY[1]
    exponent = 0 if is_ordinary else rest.numerator.bit_length() - rest.denominator.bit_length()
    rest /= Fraction(2) ** exponent
    hi = float(rest)
    lo = float(rest - Fraction(hi))
    return (hi, lo, float(rest - Fraction(hi) - Fraction(lo)), exponent)


def is_complex(x: object) -> bool:
    """Whether this number or string needs a complex type."""
    if isinstance(x, str):
        return x.rstrip(") ").endswith(("i", "j"))
    return isinstance(x, numbers.Complex) and not isinstance(x, numbers.Real)


def to_element(x: Any, dtype: DType) -> bytes:
    """The nearest element to a number, or to a string such as "0.1", "1/3" or "1.5-2j"."""
    if isinstance(x, bytes) and len(x) == dtype.itemsize and not dtype.has_to_wide:
        return x
    if isinstance(x, np.bool_):
        x = bool(x)
    if isinstance(x, Decimal):
        x = str(x)  # its exponent may be too large to multiply out
    if isinstance(x, str):
        text = x.strip("() \t\r\n")
        if "/" in text:
            return to_element(_quotient(text), dtype)
        if "\0" in text:
            raise ValueError(f"{x!r} is no number")
        element: bytes = context_for("cpu").from_string(dtype, f"{text[:-1]}i" if text.endswith("j") else text)
        return element
    if is_complex(x):
        if not dtype.is_complex:
            raise TypeError(f"{x} is complex, and {dtype} is not")
        return dtype.from_wide(_to_wide(x.real), _to_wide(x.imag))
    if not isinstance(x, numbers.Integral) and not hasattr(x, "as_integer_ratio"):
        raise TypeError(f"{x!r} is no number")
    return dtype.from_wide(_to_wide(x), _ZERO)


def _quotient(text: str) -> Fraction:
    try:
        return Fraction(text)
    except ZeroDivisionError:
        raise ValueError(f"{text!r} divides by zero") from None


def _from_wide(hi: float, lo: float, tail: float, exponent: int) -> Fraction | float:
    return (Fraction(hi) + Fraction(lo) + Fraction(tail)) * Fraction(2) ** exponent if math.isfinite(hi) else hi


def to_exact(element: bytes, dtype: DType) -> Fraction | float | ExactComplex:
    """An element's exact value. An infinity or NaN is a float."""
    re, im = dtype.to_wide(element)
    return ExactComplex(_from_wide(*re), _from_wide(*im)) if dtype.is_complex else _from_wide(*re)


def to_string(element: bytes, dtype: DType, digits: int = 0) -> str:
    """With no digits, the first of a few lengths that gives the same element back."""
    for length in (digits,) if digits else _LENGTHS:
        text: str = context_for("cpu").to_string(dtype, element, length)
        with contextlib.suppress(ValueError):  # rounding may take the greatest element out of range
            if digits or to_element(text, dtype) == element:
                break
    return f"{text[:-1]}j" if dtype.is_complex else text


def to_literal(element: bytes, dtype: DType) -> str | bytes:
    """What to_element turns back into the same element: a string, or in a type that has no digits its bytes."""
    return to_string(element, dtype) if dtype.has_to_wide else element
