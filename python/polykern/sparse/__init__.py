"""Sparse matrices, from those of SciPy, CuPy and PyTorch or from Matrix Market files, and their solvers."""

from .._errors import FileError
from ._dense_files import read_dense, write_dense
from ._formats import csr, read
from ._matrix import Matrix
from ._solvers import Report, Solver, solve
from ._triangular import ilu0, solve_triangular

__all__ = [
    "FileError",
    "Matrix",
    "Report",
    "Solver",
    "csr",
    "ilu0",
    "read",
    "read_dense",
    "solve",
    "solve_triangular",
    "write_dense",
]
