"""Linear algebra on NumPy, PyTorch, CuPy and JAX arrays, in any precision, on the CPU and on GPUs."""

from . import _core, linalg, sparse
from ._array import Array, asarray
from ._core import DType
from ._dtypes import dtype, dtypes
from ._matmul import matmul

__all__ = ["Array", "DType", "asarray", "dtype", "dtypes", "linalg", "matmul", "sparse"]
__version__ = _core.version
