"""The element types of this build: their names, their relatives, and the type in which a call works."""

import functools
from collections.abc import Iterable

import numpy as np

from . import _core
from ._core import DType
from ._types import DTypeLike

_BUILT_IN = tuple(each for each in _core.dtypes if each.is_element)
dtypes = list(_BUILT_IN)
_ELEMENTS = {key: each for each in dtypes for key in (each.prefix, each.name)}
BLAS_TYPES = frozenset(each for each in dtypes if each.is_standard and each.scalar_prefix == each.prefix)
INT32, INT64, UINT8, BOOL = (each for each in _core.dtypes if not each.is_element)


def register(added: DType) -> None:
    """Makes an add-on's type known by its name."""
    dtypes.append(added)
    _ELEMENTS[added.name] = added


def dtype(spec: DTypeLike, argument: str = "dtype") -> DType:
    """The element type with this name. A string is Polykern's name or prefix, so "b" is bfloat16."""
    if isinstance(spec, DType | str) or type(spec).__module__ == "torch":
        name = str(spec).removeprefix("torch.")
    else:
        try:
            name = np.dtype(spec).name  # type: ignore[call-overload]
        except (TypeError, ValueError):
            name = repr(spec)
    if name not in _ELEMENTS:
        raise TypeError(f"{argument}: this build has no type {name}; it has {', '.join(map(str, dtypes))}")
    return _ELEMENTS[name]


def is_users(element_type: DType) -> bool:
    """Whether it comes from a user's file, whose conversions may saturate or wrap around."""
    return len(element_type.prefix) > 2


def real_type(whole: DType) -> DType:
    """The type of a real part."""
    return dtype(whole.real_prefix or f"for the real parts of {whole}") if whole.is_complex else whole


def complex_type(part: DType) -> DType:
    """The complex type whose parts have this type, or its scalar type."""
    for each in dtypes:
        if each is part or not each.is_complex:
            continue
        if each.real_prefix in (part.prefix, part.scalar_prefix):
            return each
    if not part.is_complex:
        raise TypeError(f"an operand is complex, and this build has no complex type to go with {part}")
    return part


def scalar_type(narrow: DType) -> DType:
    """The type in which it computes: float32 for float16, and for most types themselves."""
    return _ELEMENTS.get(narrow.scalar_prefix, narrow)


def double_type(is_complex: bool) -> DType:
    """What Python's own numbers become: float64 or complex128, or in a build without those its finest type."""
    name = "complex128" if is_complex else "float64"
    suitable = [each for each in _BUILT_IN if each.is_complex == is_complex]
    return dtype(name) if name in _ELEMENTS or not suitable else min(suitable, key=lambda each: each.eps)


def promoted(operands: Iterable[DType]) -> DType:
    """As in NumPy, except that a type which NumPy lacks goes before all that it has."""
    every = set(operands)
    ranked = [each for each in every if not each.is_standard] or every
    finest = min(ranked, key=lambda each: (each.eps, not each.is_complex, each.name))
    for each in every:
        is_rival = each.eps == finest.eps or finest.is_exact
        if not each.is_standard and each is not finest and is_rival and finest.real_prefix != each.prefix:
            raise TypeError(f"the types {each} and {finest} do not mix; convert one of them with astype")
    if len(every) > 1 and all(each.is_standard and scalar_type(each) is not each for each in every):
        finest = scalar_type(finest)  # float16 and bfloat16 each have values that the other lacks
    return complex_type(finest) if any(each.is_complex for each in every) else finest


@functools.lru_cache(maxsize=1024)
def resolve(operands: tuple[DType, ...], precision: DTypeLike, result: DTypeLike, widen: bool) -> tuple[DType, DType]:
    """The type that a call works in, and that of its result. To `widen` is to work in a narrow type's scalar type."""
    is_complex = any(each.is_complex for each in operands)
    returned = promoted(operands) if result is None else dtype(result)
    if is_complex and not returned.is_complex:
        raise TypeError(f"dtype: {returned} would lose the imaginary parts")
    if precision is not None:
        working = dtype(precision, "precision")
        working = complex_type(working) if is_complex else real_type(working)
    elif widen or returned is not scalar_type(promoted(operands)):
        working = promoted((*operands, returned))
    else:
        working = promoted(operands)
    return scalar_type(working) if widen else working, returned
