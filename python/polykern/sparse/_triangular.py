"""Sparse triangular solves, and the incomplete factors that they serve."""

from typing import Any

from .._call import Call
from .._core import Diag, Uplo
from .._types import ArrayLike, DTypeLike
from ._formats import as_matrix
from ._matrix import Matrix
from ._storage import empty_like


def solve_triangular(
    a: Any,
    b: ArrayLike,
    lower: bool = True,
    unit_diagonal: bool = False,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> ArrayLike:
    """x with a @ x = b, from one triangle of a sparse matrix. A Matrix keeps the plan for its later solves."""
    matrix = as_matrix(a)
    call = Call({"b": b}, precision, dtype, beside=matrix.beside(b))
    [b] = call.operands
    if b.ndim not in (1, 2) or matrix.shape != 2 * b.shape[:1]:
        raise ValueError(f"a has the shape {matrix.shape}, but must be square, and go with b's {b.shape}")
    plan = matrix.triangle(call, Uplo.LOWER if lower else Uplo.UPPER, Diag.UNIT if unit_diagonal else Diag.NON_UNIT)
    x = call.copy(b, b.is_column_major)
    call.context.sptrsv_solve(plan, x if x.ndim == 2 else x.with_axis(1))
    return call.result(x)


def ilu0(a: Any) -> Matrix:
    """The incomplete factors of a on its own pattern, in one matrix: U, and L without its unit diagonal."""
    matrix = as_matrix(a)
    call = matrix.call()
    given = matrix.by_rows(call)
    call.context.csr_ilu0(given, factors := empty_like(call, given))
    return matrix.like(call, factors)
