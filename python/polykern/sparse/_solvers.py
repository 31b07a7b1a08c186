"""Krylov methods, on a sparse matrix or on the caller's operator."""

from __future__ import annotations

import operator
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .. import _dtypes
from .._call import Beside, Call
from .._core import DType, Plan, SolverOptions, SolverReport, View
from .._errors import NotConvergedError
from .._libraries import library_of
from .._own import POLYKERN
from .._space import Space
from .._types import ArrayLike, DTypeLike
from ._formats import as_matrix
from ._matrix import Matrix

# In the order of C's constants.
_METHODS = ("auto", "cg", "bicgstab", "gmres")
_PRECONDITIONERS = ("auto", None, "jacobi", "block-jacobi", "ic0", "ilu0")
_ORDERINGS = ("natural", "multicolour")
_REASONS = ("converged", "step limit", "stagnation", "breakdown", "indefinite", "not finite", "stopped")
_SIGNAL_MILLISECONDS = 100


@dataclass(frozen=True)
class Report:
    """How a solve fared. `residual` is the norm of b - a @ x over that of b, in the working type."""

    reason: str
    method: str
    preconditioner: str | None
    iteration_type: str
    matched: bool
    steps: int
    residual: float
    shifted_row: int | None
    shift: float

    @property
    def converged(self) -> bool:
        """Whether the true residual meets the tolerance."""
        return self.reason == _REASONS[0]


def _report(raw: SolverReport, reason: str | None = None) -> Report:
    names = {each.prefix: each.name for each in _dtypes.dtypes}
    return Report(
        reason=reason or _REASONS[raw.reason],
        method=_METHODS[raw.method],
        preconditioner=_PRECONDITIONERS[raw.preconditioner],
        iteration_type=names.get(raw.iteration_type, raw.iteration_type),
        matched=bool(raw.matched),
        steps=raw.steps,
        residual=raw.residual,
        shifted_row=None if raw.shifted_row < 0 else raw.shifted_row,
        shift=raw.shift,
    )


def _constant(name: str, value: object, choices: Sequence[str | None]) -> int:
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise ValueError(f"{name} is {value!r}, must be one of {', '.join(map(repr, choices))}")
    return choices.index(value)


def _count(name: str, value: int | None, most: int) -> int:
    if value is not None and not 1 <= operator.index(value) <= most:
        raise ValueError(f"{name} is {value}, must be from 1 to {most}")
    return int(value or 0)


def _choices(method: str | None, preconditioner: str | None, ordering: str, block_size: int | None) -> SolverOptions:
    options = SolverOptions()
    options.choose(
        _constant("method", method or "auto", _METHODS),
        _constant("preconditioner", preconditioner, _PRECONDITIONERS),
        _constant("ordering", ordering, _ORDERINGS),
    )
    options.block_size = _count("block_size", block_size, 32)
    return options


def _function_of(x: Any) -> Callable[[Any], Any] | None:
    function = getattr(x, "matvec", x)
    return function if callable(function) else None


class _Solve:
    """One call: its vectors, its limits, and the caller's functions."""

    def __init__(
        self, beside: Beside | None, b: ArrayLike, x0: ArrayLike, precision: DTypeLike, dtype: DTypeLike
    ) -> None:
        self.call = call = Call({"b": b} if x0 is None else {"b": b, "x0": x0}, precision, dtype, beside=beside)
        self._shape = call.operands[0].shape
        self.b, *guess = (self._vector(name, x) for name, x in zip(("b", "x0"), call.operands, strict=False))
        self.x = call.copy(guess[0]) if guess else call.empty(self.b.shape, call.dtype)
        self._has_guess = bool(guess)

    def _vector(self, name: str, x: View) -> View:
        if x.shape not in (self._shape[:1], (*self._shape[:1], 1)) or x.ndim == 0:
            raise ValueError(
                f"{name} has the shape {x.shape}, must be one vector{'' if name == 'b' else ' as long as b'}"
            )
        return self.call.packed(x.at(1, 0) if x.ndim == 2 else x)

    def require_order(self, shape: tuple[int, ...]) -> None:
        if shape != 2 * self.b.shape:
            raise ValueError(f"a has the shape {shape}, but must be square, and go with b's {self._shape}")

    def _as_callback(self, function: Callable[..., object]) -> Callable[..., object]:
        def callback(*arguments: object) -> object:
            result = function(*arguments)
            Space(self.call.library, self.call.device)  # back to the call's stream
            return result

        return callback

    def give_operators(self, options: SolverOptions, *functions: Callable[[Any], Any] | None) -> None:
        """They get arrays of b's library, if that has the working type."""
        call = self.call
        library = call.library if call.library.holds(call.dtype) else POLYKERN
        argument, result = (call.empty(self.b.shape, call.dtype) for _ in range(2))

        def apply(function: Callable[[Any], Any]) -> None:
            space = Space(library, call.device)
            x = space.copy(argument)
            call.context.sync()
            y = function(library.export(x))
            space = Space(source := library_of("the operator's result", y), call.device)
            view = space.placed(source.source("the operator's result", y, False), call.dtype)
            call.context.assign(self._vector("the operator's result", view), result)
            call.context.sync()

        bound = [None if f is None else self._as_callback(lambda f=f: apply(f)) for f in functions]
        options.set_operators(argument, result, *bound)

    def run(
        self,
        routine: Callable[[], object],
        options: SolverOptions,
        limits: tuple[float | None, int | None, int | None],
        callback: Callable[[Report], object] | None,
    ) -> tuple[ArrayLike, Report]:
        rtol, maxiter, restart = limits
        if rtol is not None and not 0 < rtol < float("inf"):
            raise ValueError(f"rtol is {rtol}, must be positive")
        options.tolerance = float(rtol or 0)
        options.max_steps = _count("maxiter", maxiter, 2**62)
        options.restart = _count("restart", restart, 2**31 - 1)
        options.has_guess = self._has_guess
        if callback:
            options.set_progress(self._as_callback(lambda raw: bool(callback(_report(raw, "running")))), 0)
        elif self.call.device == "cpu":  # Python then handles Ctrl-C
            options.set_progress(lambda _: False, _SIGNAL_MILLISECONDS)
        try:
            routine()
        except ValueError as error:
            options.raise_pending()
            if isinstance(error, NotConvergedError):
                error.x, error.report = self.result(), _report(options.report)
            raise
        options.raise_pending()
        return self.result(), _report(options.report)

    def result(self) -> ArrayLike:
        return self.call.result(self.x if len(self._shape) == 1 else self.x.with_axis(1))


def solve(
    a: Any,
    b: ArrayLike,
    x0: ArrayLike = None,
    *,
    method: str | None = "auto",
    preconditioner: Any = "auto",
    rtol: float | None = None,
    maxiter: int | None = None,
    restart: int | None = None,
    ordering: str = "natural",
    block_size: int | None = None,
    callback: Callable[[Report], object] | None = None,
    precision: DTypeLike = None,
    dtype: DTypeLike = None,
) -> tuple[ArrayLike, Report]:
    """x with a @ x = b, and a report. a is a sparse matrix, or a function or LinearOperator that multiplies by one.

    method is "cg", "bicgstab" or "gmres". preconditioner is None, "jacobi", "block-jacobi", "ic0", "ilu0", or a
    function or LinearOperator. callback gets a Report after each step, and stops the solver by returning True. Unless
    the true residual meets rtol, this raises NotConvergedError, whose `x` is the best iterate and `report` says why.
    """
    multiply = None if isinstance(a, Matrix) else _function_of(a)
    precondition = _function_of(preconditioner)
    options = _choices(method, None if precondition else preconditioner, ordering, block_size)
    matrix = None if multiply else as_matrix(a)
    work = _Solve(matrix.beside(b) if matrix else _beside_operator(a, b), b, x0, precision, dtype)
    work.require_order(matrix.shape if matrix else tuple(getattr(a, "shape", 2 * work.b.shape)))
    if multiply or precondition:
        work.give_operators(options, multiply, precondition)
    context, arguments = work.call.context, (work.b, work.x, options)

    def routine() -> object:
        return (
            context.csr_solve(matrix.by_rows(work.call), *arguments) if matrix else context.operator_solve(*arguments)
        )

    return work.run(routine, options, (rtol, maxiter, restart), callback)


def _beside_operator(a: Any, b: ArrayLike) -> Beside | None:
    """A complex operator makes the solve complex."""
    if getattr(getattr(a, "dtype", None), "kind", "") != "c":
        return None
    return Beside("a", library_of("b", b).source("b", b, False).device, None, _dtypes.dtype(a.dtype))


class Solver:
    """A sparse matrix with its preconditioner, for many right-hand sides. The arguments are those of `solve`."""

    def __init__(
        self,
        a: Any,
        *,
        method: str | None = "auto",
        preconditioner: str | None = "auto",
        ordering: str = "natural",
        block_size: int | None = None,
        precision: DTypeLike = None,
    ) -> None:
        self._matrix, self._precision = as_matrix(a), precision
        self._options = _choices(method, preconditioner, ordering, block_size)
        self._handles: dict[DType, Plan] = {}
        self._lock = threading.RLock()
        self._handle(Call({}, precision, None, beside=self._matrix.beside(None)))

    def _handle(self, call: Call) -> Plan:
        if call.dtype not in self._handles:
            self._handles[call.dtype] = call.context.solver_create(self._matrix.by_rows(call), self._options)
        return self._handles[call.dtype]

    def _begin(self, b: ArrayLike, x0: ArrayLike, dtype: DTypeLike) -> _Solve:
        work = _Solve(self._matrix.beside(b), b, x0, self._precision, dtype)
        work.require_order(self._matrix.shape)
        return work

    def solve(
        self,
        b: ArrayLike,
        x0: ArrayLike = None,
        *,
        rtol: float | None = None,
        maxiter: int | None = None,
        restart: int | None = None,
        callback: Callable[[Report], object] | None = None,
        dtype: DTypeLike = None,
    ) -> tuple[ArrayLike, Report]:
        """As polykern.sparse.solve."""
        work, options = self._begin(b, x0, dtype), SolverOptions()
        with self._lock:
            arguments = (self._handle(work.call), work.b, work.x, options)
            return work.run(
                lambda: work.call.context.solver_solve(*arguments), options, (rtol, maxiter, restart), callback
            )

    def precondition(self, b: ArrayLike) -> ArrayLike:
        """The preconditioner's inverse times b."""
        work = self._begin(b, None, None)
        with self._lock:
            work.call.context.solver_precondition(self._handle(work.call), work.b, work.x)
            work.call.context.sync()
        return work.result()
