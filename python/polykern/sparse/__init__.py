"""Sparse matrices, from those of SciPy, CuPy and PyTorch, or from Matrix Market files."""

from .._errors import FileError
from ._formats import csr, read
from ._matrix import Matrix

__all__ = ["FileError", "Matrix", "csr", "read"]
