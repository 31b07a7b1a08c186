"""SciPy's side of pk-bench: takes a matrix, then answers each count of calls with the seconds that they took."""

import importlib
import operator
import struct
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

DTYPES = {"s": "float32", "d": "float64", "c": "complex64", "z": "complex128"}


def receive(dtype: str, count: int) -> Any:
    """The next array on standard input."""
    return np.frombuffer(sys.stdin.buffer.read(count * np.dtype(dtype).itemsize), dtype).copy()


def toarray(detail: str) -> Callable[[], object]:
    """Expands into an array that is already there, as Polykern does."""
    letter, kind, order, lines, length = detail.split()
    offsets = receive("int64", int(lines) + 1)
    indices = receive("int32", int(offsets[-1]))
    values = receive(DTYPES[letter], int(offsets[-1]))
    matrix = scipy.sparse.csr_matrix((values, indices, offsets), shape=(int(lines), int(length)))
    if kind == "csc":
        matrix = matrix.T
    out = np.empty(matrix.shape, values.dtype, order="F" if order == "F" else "C")
    return lambda: matrix.toarray(out=out)


def convert(detail: str) -> Callable[[], object]:
    """One of SciPy's compiled kernels alone, into arrays that are already there."""
    letter, kernel, *sizes = detail.split()
    rows, cols, nnz = map(int, sizes)
    from_coo = kernel == "coo_tocsr"
    inputs = [receive("int32", nnz if from_coo else rows + 1), receive("int32", nnz), receive(DTYPES[letter], nnz)]
    outputs = [np.empty((rows if from_coo else cols) + 1, "int32"), np.empty(nnz, "int32"), np.empty_like(inputs[2])]
    function = getattr(importlib.import_module("scipy.sparse._sparsetools"), kernel)
    return lambda: function(rows, cols, *([nnz] if from_coo else []), *inputs, *outputs)


def combine(detail: str) -> Callable[[], object]:
    """The product or the sum of two matrices. SciPy leaves a product's rows unsorted."""
    letter, operation, *sizes = detail.split()
    matrices = []
    for rows, cols in (map(int, sizes[:2]), map(int, sizes[2:])):
        offsets = receive("int32", rows + 1)
        indices = receive("int32", int(offsets[-1]))
        values = receive(DTYPES[letter], int(offsets[-1]))
        matrices.append(scipy.sparse.csr_matrix((values, indices, offsets), shape=(rows, cols)))
    return lambda: getattr(operator, operation)(*matrices)


def mmread(path: str) -> Callable[[], object]:
    """Reads a file into CSR."""
    return lambda: scipy.sparse.csr_matrix(scipy.io.mmread(path))


def serve(job: Callable[[], object]) -> None:
    """Answers until the input ends."""
    while request := sys.stdin.buffer.read(8):
        start = time.perf_counter()
        for _ in range(struct.unpack("q", request)[0]):
            job()
        print(f"{time.perf_counter() - start:31.9f}", flush=True)


serve({"toarray": toarray, "convert": convert, "combine": combine, "mmread": mmread}[sys.argv[1]](sys.argv[2]))
