"""Linear algebra on NumPy, PyTorch, CuPy and JAX arrays, in any precision, on the CPU and on GPUs."""

from . import _core, _dtypes, linalg, sparse
from ._add_ons import load_type
from ._array import Array, asarray
from ._core import DType
from ._dtypes import dtype
from ._matmul import matmul

__all__ = ["Array", "DType", "asarray", "dtype", "dtypes", "linalg", "load_type", "matmul", "sparse"]
__version__ = _core.version

dtypes: tuple[DType, ...]
"""The element types so far: those of the build, and then those that load_type has added."""


def __getattr__(name: str) -> tuple[DType, ...]:
    if name != "dtypes":
        raise AttributeError(f"module 'polykern' has no attribute {name!r}")
    return tuple(_dtypes.dtypes)
