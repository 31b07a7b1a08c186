"""PETSc's side of pk-bench: CG, with each rank's block preconditioned by itself, as is PETSc's default.

Rank 0 answers each count of solves with the seconds that they took.
"""

import struct
import sys
import time
from typing import Any

import numpy as np
from mpi4py import MPI
from petsc4py import PETSc

WORLD = MPI.COMM_WORLD


def read_system(path: str, n: int) -> tuple[Any, Any]:
    """This rank's rows of A and b."""
    with open(path, "rb") as file:  # noqa: PTH123
        offsets = np.fromfile(file, "int32", n + 1)
        indices = np.fromfile(file, "int32", int(offsets[-1]))
        values = np.fromfile(file, "float64", int(offsets[-1]))
        rhs = np.fromfile(file, "float64", n)
    first, last = (n * rank // WORLD.size for rank in (WORLD.rank, WORLD.rank + 1))
    mine = slice(offsets[first], offsets[last])
    size = (last - first, n)
    a = PETSc.Mat().createAIJ(
        (size, size), csr=(offsets[first : last + 1] - offsets[first], indices[mine], values[mine])
    )
    return a, PETSc.Vec().createWithArray(rhs[first:last].copy(), size)


def next_request() -> int:
    """The ranks sleep until then, and leave the cores to Polykern."""
    request = sys.stdin.buffer.read(8) if WORLD.rank == 0 else b""
    calls = np.array(struct.unpack("q", request) if request else [0])
    arrival = WORLD.Ibcast(calls)
    while not arrival.Test():
        time.sleep(0.01)
    WORLD.Barrier()
    return int(calls[0])


def serve(path: str, detail: str) -> None:
    """Answers until the input ends."""
    n, kind, tolerance, steps = detail.split()
    a, b = read_system(path, int(n))
    x = b.duplicate()
    options = {"ksp_type": "cg", "ksp_norm_type": "unpreconditioned", "ksp_rtol": tolerance, "ksp_atol": 0}
    options |= {"ksp_max_it": steps, "pc_type": "jacobi" if kind == "jacobi" else "bjacobi", "sub_pc_type": kind}
    for name, value in options.items():
        PETSc.Options()[name] = value
    solver = PETSc.KSP().create()
    solver.setOperators(a)
    solver.setFromOptions()
    while calls := next_request():
        start = time.perf_counter()
        for _ in range(calls):
            solver.solve(b, x)
        seconds = time.perf_counter() - start
        is_whole = solver.getConvergedReason() > 0 or solver.getIterationNumber() == int(steps)
        if WORLD.rank == 0:
            print(f"{seconds if is_whole else -1:31.9f}", flush=True)


serve(*sys.argv[1:])
