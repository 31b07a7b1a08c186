"""Aliases for annotations."""

from typing import Any, TypeAlias

Shape: TypeAlias = tuple[int, ...]

WideReal: TypeAlias = tuple[float, float, float, int]
"""C's pk_wide_real: (hi + lo + tail) 2^exponent."""

ArrayLike: TypeAlias = Any
"""An array of NumPy, PyTorch, CuPy, JAX or Polykern, or a list. A result is of its operands' kind."""

DTypeLike: TypeAlias = object
"""A prefix such as "dd", a name such as "float32", a DType, or a type of NumPy, PyTorch or JAX."""
