"""The extension module, whose sources are src/python and templates/bindings/python."""

import enum
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ._types import Shape, WideReal

version: str
has_gpu_code: bool
dtypes: tuple[DType, ...]

Backend = enum.Enum("Backend", "CPU CUDA HIP")
Trans = enum.Enum("Trans", "NO_TRANS TRANS CONJ_TRANS")
Uplo = enum.Enum("Uplo", "UPPER LOWER FULL")
Diag = enum.Enum("Diag", "NON_UNIT UNIT")
Side = enum.Enum("Side", "LEFT RIGHT")
Job = enum.Enum("Job", "VECTORS NO_VECTORS ALL_VECTORS")
Status = enum.Enum(
    "Status",
    "UNSUPPORTED BACKEND_UNAVAILABLE OUT_OF_MEMORY DEVICE_ERROR FILE_ERROR "
    "SINGULAR NOT_POSITIVE_DEFINITE NOT_CONVERGED",
)
Operation = enum.Enum(
    "Operation", "ADD SUBTRACT MULTIPLY DIVIDE NEGATE CONJUGATE SQRT ABS EQUAL LESS IS_ZERO FLAG_NONFINITE TRIL TRIU"
)

class DType:
    name: str
    prefix: str
    description: str
    itemsize: int
    eps: float
    is_complex: bool
    is_exact: bool  # its eps is then 0
    is_element: bool  # rather than an integer or a bool
    is_standard: bool  # DLPack has it
    real_prefix: str
    lower_prefix: str
    scalar_prefix: str
    has_from_wide: bool
    has_to_wide: bool
    has_digits: bool  # it can be written as text
    one_element: bytes
    zero: bytes  # a scalar
    one: bytes
    def from_wide(self, re: WideReal, im: WideReal, /) -> bytes: ...
    def to_wide(self, element: bytes, /) -> tuple[WideReal, WideReal]: ...

def load_add_on(library: Path, prefix: str, /) -> DType: ...

class View:
    dtype: DType
    device: str
    shape: Shape
    strides: Shape  # in bytes
    ndim: int
    size: int
    base: Any  # what from_dlpack was given to keep
    offset: int  # in bytes from that array's first element
    is_writable: bool
    is_packed: bool
    is_column_major: bool
    is_scattered: bool  # neither the rows of its matrices nor their columns are contiguous
    read_only: View
    transposed: View
    @staticmethod
    def from_dlpack(exporter: object, base: object, is_writable: bool, /) -> View | None: ...
    def to_dlpack(self) -> Any: ...
    def to_numpy(self) -> NDArray[Any]: ...
    def strided(
        self, shape: Sequence[int], strides: Sequence[int], offset: int = 0, dtype: DType | None = None
    ) -> View: ...
    def repacked(self, shape: Shape, dtype: DType, by_columns: bool, /) -> View: ...
    def with_axis(self, axis: int, /) -> View: ...
    def at(self, axis: int, index: int, /) -> View: ...
    def sliced(self, axis: int, start: int, stop: int, /) -> View: ...
    def may_overlap(self, other: View, /) -> bool: ...

class Sparse:
    Format = enum.Enum("Format", "CSR CSC COO ELL")
    CSR: Format
    CSC: Format
    COO: Format
    shape: tuple[int, int]
    nnz: int
    is_canonical: bool
    arrays: list[View]
    def __init__(self, format: Format, rows: int, cols: int, arrays: Sequence[View], /) -> None: ...

class Plan: ...

class SolverReport:
    reason: int
    method: int
    preconditioner: int
    iteration_type: str
    matched: int
    steps: int
    residual: float
    shifted_row: int
    shift: float

class SolverOptions:
    block_size: int
    tolerance: float
    max_steps: int
    restart: int
    has_guess: int
    report: SolverReport
    def choose(self, method: int, preconditioner: int, ordering: int, /) -> None: ...
    def set_operators(self, argument: View, result: View, *functions: Callable[[], object] | None) -> None: ...
    def set_progress(self, watches: Callable[[SolverReport], object], milliseconds: int, /) -> None: ...
    def raise_pending(self) -> None: ...

class Context:
    def __init__(self, backend: Backend, ordinal: int, /) -> None: ...
    def set_stream(self, stream: int, owner: object) -> None: ...
    def sync(self) -> None: ...
    def allocate(self, shape: Shape, dtype: DType, by_columns: bool, /) -> View: ...
    def assign(self, source: View, target: View, /) -> None: ...
    def transfer(self, source: View, target: View, /) -> None: ...
    def elementwise(self, operation: Operation, a: View, b: View, output: View, /) -> None: ...
    def determinants(self, factors: View, pivots: View, results: View, logarithms: View | None) -> None: ...
    def any_nonzero(self, view: View, /) -> bool: ...
    def solve_small_systems(self, a: View, b: View, x: View, /) -> bool: ...
    def __getattr__(self, routine: str) -> Callable[..., Any]: ...  # the generated raw layer
