"""Exact exchange of single elements, as their bytes, with Python's numbers and strings."""

import contextlib
import math
import numbers
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from . import _dtypes
from ._core import DType, Operation
from ._devices import context_for
from ._types import WideReal

_LENGTHS = (6, 15, 17, 31, 33, 0)  # 0 asks the library for enough digits in any case
_ZERO: WideReal = (0.0, 0.0, 0.0, 0)
_EPS_OF_WIDE = 2.0**-150  # three doubles do not hold a finer type
_MOST_DIGITS = 4000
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
    """The nearest element to a number, or to a string such as "0.1", "1/3" or "1.5-2j".

    A user's type raises ValueError for a number that it would take for another.
    """
    if isinstance(x, bytes) and len(x) == dtype.itemsize and not dtype.has_digits:
        return x
    if isinstance(x, np.bool_):
        x = bool(x)
    if isinstance(x, Decimal):  # its exponent may be too large to multiply out
        x = _digits(x, dtype) if dtype.is_exact and abs(x.adjusted()) < _MOST_DIGITS else str(x)
    if isinstance(x, str):
        text = x.strip("() \t\r\n")
        if "\0" in text:
            raise ValueError(f"{x!r} is no number")
        return to_element(_quotient(text), dtype) if "/" in text else _parsed(text, dtype)
    if is_complex(x) and not dtype.is_complex:
        raise TypeError(f"{x} is complex, and {dtype} is not")
    if not is_complex(x) and not isinstance(x, numbers.Integral) and not hasattr(x, "as_integer_ratio"):
        raise TypeError(f"{x!r} is no number")
    if dtype.is_exact and isinstance(x, Fraction) and x.denominator != 1:
        return _exact_quotient(x, dtype)
    if _dtypes.is_users(dtype):
        return as_number(x, dtype)
    return dtype.from_wide(*((_to_wide(x.real), _to_wide(x.imag)) if is_complex(x) else (_to_wide(x), _ZERO)))


def as_number(x: Any, dtype: DType) -> bytes:
    """By way of its digits, so that the library's reader judges it. One half is then no inverse of two."""
    if not is_complex(x):
        return _parsed(_digits(x, dtype), dtype)
    im = _digits(x.imag, dtype)
    return _parsed(f"{_digits(x.real, dtype)}{'' if im.startswith('-') else '+'}{im}i", dtype)


def _parsed(text: str, dtype: DType) -> bytes:
    element: bytes = context_for("cpu").from_string(dtype, f"{text[:-1]}i" if text.endswith("j") else text)
    return element


def _digits(x: Any, dtype: DType) -> str:
    """All of an integer's or a float's. Any other number gets more than the type can tell from it."""
    try:
        numerator, denominator = (int(x), 1) if isinstance(x, numbers.Integral) else x.as_integer_ratio()
    except (OverflowError, ValueError):  # an infinity or NaN
        return str(float(x))
    if numerator == 0 and not dtype.is_exact:
        return format(float(x), ".0f")  # with its sign
    if denominator == 1 and (dtype.is_exact or numerator.bit_length() < 1024):
        return str(Decimal(numerator))
    digits = 800 if dtype.is_exact or isinstance(x, float) else 40 - round(math.log10(dtype.eps))
    return str(Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(Decimal(numerator), Decimal(denominator)))


def _operate(operation: Operation, a: bytes, b: bytes, dtype: DType) -> bytes:
    context = context_for("cpu")
    views = [context.allocate((1,), dtype, False) for _ in range(3)]
    memory = [view.strided((dtype.itemsize,), (1,), 0, _dtypes.UINT8).to_numpy() for view in views]
    memory[0][:], memory[1][:] = np.frombuffer(a, np.uint8), np.frombuffer(b, np.uint8)
    context.elementwise(operation, *views)
    return memory[2].tobytes()


def _exact_quotient(x: Fraction, dtype: DType) -> bytes:
    """A fraction that has no digits in the type may still be a quotient there, as any is modulo a prime."""
    with contextlib.suppress(ValueError):
        if Fraction(text := _digits(x, dtype)) == x:
            return _parsed(text, dtype)
    numerator, denominator = (as_number(each, dtype) for each in x.as_integer_ratio())
    quotient = _operate(Operation.DIVIDE, numerator, denominator, dtype)
    product = _operate(Operation.MULTIPLY, quotient, denominator, dtype)
    if to_literal(product, dtype) != to_literal(numerator, dtype):
        raise ValueError(f"type {dtype} has no element {x}")
    return quotient


def _quotient(text: str) -> Fraction:
    try:
        return Fraction(text)
    except ZeroDivisionError:
        raise ValueError(f"{text!r} divides by zero") from None


def _from_wide(hi: float, lo: float, tail: float, exponent: int) -> Fraction | float:
    return (Fraction(hi) + Fraction(lo) + Fraction(tail)) * Fraction(2) ** exponent if math.isfinite(hi) else hi


def to_exact(element: bytes, dtype: DType) -> Fraction | float | ExactComplex:
    """An element's exact value. An infinity or NaN is a float."""
    if dtype.is_exact and not dtype.is_complex:
        with contextlib.suppress(ValueError):  # it may have more digits than a pk_wide, or be no number
            return Fraction(to_string(element, dtype))
    re, im = (_from_wide(*part) for part in dtype.to_wide(element))
    if 0 < dtype.eps < _EPS_OF_WIDE and (re or im) and isinstance(re + im, Fraction):
        rest = to_exact(_operate(Operation.SUBTRACT, element, dtype.from_wide(*dtype.to_wide(element)), dtype), dtype)
        re, im = re + rest.real, im + rest.imag
    return ExactComplex(re, im) if dtype.is_complex else re


def to_string(element: bytes, dtype: DType, digits: int = 0) -> str:
    """With no digits, the first of a few lengths that gives the same element back."""
    for length in (digits,) if digits or dtype.is_exact else _LENGTHS:
        text: str = context_for("cpu").to_string(dtype, element, length)
        with contextlib.suppress(ValueError):  # rounding may take the greatest element out of range
            if digits or dtype.is_exact or to_element(text, dtype) == element:
                break
    return f"{text[:-1]}j" if dtype.is_complex else text


def to_literal(element: bytes, dtype: DType) -> str | bytes:
    """What to_element turns back into the same element: a string, or in a type that has no digits its bytes."""
    return to_string(element, dtype) if dtype.has_digits else element
