"""Eigenvalues and singular values."""

from typing import Any, NamedTuple

from .. import _dtypes
from .._call import Call
from .._core import Job, Operation, Uplo, View
from .._errors import NotConvergedError
from .._types import ArrayLike, DTypeLike
from . import _checks, _stacks

_NOT_FINITE = 1


class EighResult(NamedTuple):
    """The eigenvalues ascend, and each column is the eigenvector of one."""

    eigenvalues: ArrayLike
    eigenvectors: ArrayLike


class SVDResult(NamedTuple):
    """a = (U * S) @ Vh, and S descends."""

    U: ArrayLike
    S: ArrayLike
    Vh: ArrayLike


def _run(call: Call, routine: str, a: View, *arguments: Any) -> None:
    """The batched routines choose their own methods, so every stack goes to them."""
    stack = a.shape[:-2]
    if stack:
        getattr(call.context, f"{routine}_batch_strided")(*arguments, infos := call.empty(stack, _dtypes.INT32))
        failure = _stacks.failure_in(call, infos)
    else:
        failure = _stacks.run(call, routine, stack, *arguments)
    if failure:
        cause = "holds an infinity or NaN" if failure.info == _NOT_FINITE else "has stalled the iteration"
        what = "SVD" if routine == "gesvd" else "Eigenvalues"
        raise NotConvergedError(f"{what} did not converge: {failure.subject('a')} {cause}")


def real_result(call: Call, values: View) -> ArrayLike:
    """In the real type that goes with the call's result."""
    return call.result(values, _dtypes.real_type(call.result_dtype))


def _empty_values(call: Call, a: View) -> View:
    return call.empty((*a.shape[:-2], min(a.shape[-2:])), _dtypes.real_type(call.dtype))


def _from_lower_triangle(call: Call, a: View) -> View:
    """The Hermitian matrix, whose diagonal is real."""
    lower = call.map(Operation.TRIL, a)
    whole = call.map(Operation.ADD, lower, call.map(Operation.CONJUGATE, lower).transposed)
    given, doubled = (
        x.strided(x.shape[:-1], (*x.strides[:-2], sum(x.strides[-2:])), 0, _dtypes.real_type(x.dtype))
        for x in (lower, whole)
    )
    call.context.assign(given, doubled)
    return whole


def heev(call: Call, a: View, triangle: str, job: Job) -> tuple[View, View]:
    """The values, and the vectors if they are wanted."""
    if not isinstance(triangle, str) or triangle.upper() not in ("L", "U"):
        raise ValueError(f"UPLO is {triangle!r}, must be 'L' or 'U'")
    _checks.matrix_shape("a", a, square=True)
    vectors, values = call.scratch(a, a.is_column_major), _empty_values(call, a)
    _run(call, "heev", a, job, Uplo.LOWER if triangle.upper() == "L" else Uplo.UPPER, vectors, values)
    return values, vectors


def gesvd(call: Call, a: View, job: Job, hermitian: bool) -> tuple[View, View, View]:
    """U, S and Vh. A Hermitian matrix is read from its lower triangle."""
    *stack, m, n = _checks.matrix_shape("a", a, square=hermitian)
    if hermitian:
        a = _from_lower_triangle(call, a)
    k = min(m, n)
    shapes = {Job.NO_VECTORS: [(0, 0)] * 2, Job.VECTORS: [(m, k), (k, n)], Job.ALL_VECTORS: [(m, m), (n, n)]}[job]
    u, vh = (call.empty((*stack, *shape), call.dtype, a.is_column_major) for shape in shapes)
    values = _empty_values(call, a)
    _run(call, "gesvd", a, job, job, a, values, u, vh)
    return u, values, vh


def eigh(a: ArrayLike, UPLO: str = "L", *, precision: DTypeLike = None, dtype: DTypeLike = None) -> EighResult:  # noqa: N803
    """The eigenvalues and eigenvectors of a Hermitian matrix, from one triangle, as numpy.linalg.eigh."""
    call = Call({"a": a}, precision, dtype)
    values, vectors = heev(call, call.operands[0], UPLO, Job.VECTORS)
    return EighResult(real_result(call, values), call.result(vectors))


def eigvalsh(a: ArrayLike, UPLO: str = "L", *, precision: DTypeLike = None, dtype: DTypeLike = None) -> ArrayLike:  # noqa: N803
    """The eigenvalues alone, in ascending order, as numpy.linalg.eigvalsh."""
    call = Call({"a": a}, precision, dtype)
    return real_result(call, heev(call, call.operands[0], UPLO, Job.NO_VECTORS)[0])


def svd(
    a: ArrayLike,
    full_matrices: bool = True,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """(U, S, Vh), or S alone, as numpy.linalg.svd."""
    call = Call({"a": a}, precision, dtype)
    job = Job.NO_VECTORS if not compute_uv else Job.ALL_VECTORS if full_matrices else Job.VECTORS
    u, values, vh = gesvd(call, call.operands[0], job, bool(hermitian))
    s = real_result(call, values)
    return SVDResult(call.result(u), s, call.result(vh)) if compute_uv else s


def svdvals(x: ArrayLike, /, *, precision: DTypeLike = None, dtype: DTypeLike = None) -> ArrayLike:
    """The singular values, in descending order, as numpy.linalg.svdvals."""
    return svd(x, compute_uv=False, precision=precision, dtype=dtype)
