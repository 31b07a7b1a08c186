import signal
from fractions import Fraction

import numpy as np
import polykern as pk
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from cases import assert_close, dtypes, generators, orders, random
from hypothesis import given
from hypothesis import strategies as st


def sparse(rng, m, n, dtype=float):
    return scipy.sparse.csr_array(random(rng, (m, n), dtype) * (rng.random((m, n)) < 0.3))


def laplacian(n, dtype=float):
    return scipy.sparse.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(n, n)).astype(dtype).tocsr()


def residual(a, x, b):
    return np.linalg.norm(a @ np.asarray(x) - b) / np.linalg.norm(b)


@given(generators, orders, orders, orders, dtypes, dtypes)
def test_arithmetic_as_scipy(device, rng, m, k, n, first, second):
    a, b, c = sparse(rng, m, k, first), sparse(rng, k, n, second), sparse(rng, k, m, second)
    ours = [pk.sparse.csr(x, device=device) for x in (a, b, c)]
    for formula in (
        lambda a, b, _: a @ b,
        lambda a, b, _: b.T @ a.T,
        lambda a, _, c: 2 * a - c.T,
        lambda a, _, c: a.T + c,
    ):
        found, expected = formula(*ours), formula(a, b, c)
        assert found.dtype == expected.dtype
        assert_close(np.asarray(found.toarray()), expected.toarray(), 3000 if first == second else 1e9)


@given(generators, orders, orders, dtypes)
def test_diagonal_permutation_and_scaling(device, rng, m, n, dtype):
    a = sparse(rng, n, m, dtype)
    matrix, dense = pk.sparse.csr(a, device=device).T, a.toarray().T
    rows, cols, factors = rng.permutation(m), rng.permutation(n), random(rng, m, dtype)
    assert np.array_equal(np.asarray(matrix.diagonal()), dense.diagonal())
    assert np.array_equal(np.asarray(matrix.permute(rows, cols).toarray()), dense[rows][:, cols])
    assert np.array_equal(np.asarray(matrix.permute(cols=cols.tolist()).toarray()), dense[:, cols])
    assert_close(np.asarray(matrix.scale(pk.asarray(factors, device=device)).toarray()), factors[:, None] * dense)


def test_a_galerkin_product_takes_scipys_matrices():
    a, p = laplacian(8), scipy.sparse.kron(scipy.sparse.eye_array(4), np.ones((2, 1)))
    assert_close((pk.sparse.csr(p).T @ a @ p).toarray(), (p.T @ a @ p).toarray())


@given(generators, orders, dtypes, st.booleans(), st.booleans(), st.booleans(), st.sampled_from([(), (1,), (5,)]))
def test_triangular_solves(device, rng, n, dtype, lower, unit, transposed, columns):
    a = (sparse(rng, n, n, dtype) / (n + 1) + 2 * scipy.sparse.eye_array(n)).astype(dtype)
    matrix = pk.sparse.csr(a.T, device=device).T if transposed else pk.sparse.csr(a, device=device)
    triangle = np.tril(a.toarray()) if lower else np.triu(a.toarray())
    if unit:
        np.fill_diagonal(triangle, 1)
    b = random(rng, (n, *columns), dtype)
    x = pk.sparse.solve_triangular(matrix, pk.asarray(b, device=device), lower=lower, unit_diagonal=unit)
    assert_close(triangle @ np.asarray(x), b, 3000)


@pytest.mark.parametrize("method", ["auto", "cg", "bicgstab", "gmres"])
@pytest.mark.parametrize("preconditioner", ["auto", None, "jacobi", "block-jacobi", "ic0", "ilu0"])
def test_every_method_and_preconditioner(device, rng, method, preconditioner):
    a, b = laplacian(50), random(rng, 50, complex)
    matrix, there = pk.sparse.csr(a, device=device), pk.asarray(b, device=device)
    x, report = pk.sparse.solve(matrix, there, method=method, preconditioner=preconditioner, rtol=1e-10)
    assert report.converged
    assert residual(a, x, b) <= 1.001e-10
    assert report.residual == pytest.approx(residual(a, x, b), abs=1e-15)
    assert method in ("auto", report.method)
    assert preconditioner in ("auto", report.preconditioner)


def test_solutions_and_operators_are_of_bs_kind(kind, rng):
    a, b = laplacian(20), random(rng, 20, float)
    given = kind.give(b)
    matrix = pk.sparse.csr(a, device=pk.asarray(given).device)

    def multiply(v):
        kind.take(v)
        return matrix @ v

    for operand, preconditioner in ((matrix, "auto"), (multiply, None), (matrix, lambda v: v / 2.5)):
        x, _ = pk.sparse.solve(operand, given, preconditioner=preconditioner, rtol=1e-5)
        assert residual(a, kind.take(x), b) <= 2e-5


def test_scipys_operators_and_a_kept_solver(rng):
    a, b = laplacian(30, complex) * (1 + 1j), random(rng, (30, 1), float)
    solver = pk.sparse.Solver(a)
    x, report = pk.sparse.solve(scipy.sparse.linalg.aslinearoperator(a), b, preconditioner=solver.precondition)
    assert (x.shape, report.steps) == ((30, 1), 1)
    assert solver.solve(b, x)[1].steps == 0
    assert_close(solver.solve(2 * b)[0], 2 * x, 3000)
    factors = pk.sparse.ilu0(a)
    forward = pk.sparse.solve_triangular(factors, b, unit_diagonal=True)
    assert_close(pk.sparse.solve_triangular(factors, forward, lower=False), x, 3000)


def test_double_double_iterates_in_double():
    x, report = pk.sparse.solve(laplacian(2), [1, 0], rtol=1e-30, precision="dd", dtype="dd")
    assert report.iteration_type == "float64"
    assert abs(x.to_fractions()[0] - Fraction(10, 21)) < 1e-30


def test_a_failure_carries_the_best_iterate(rng):
    a, b, seen = laplacian(50), random(rng, 50, float), []
    with pytest.raises(np.linalg.LinAlgError, match="reached its limit after 3 steps") as caught:
        pk.sparse.solve(a, b, preconditioner=None, maxiter=3, callback=lambda so_far: seen.append(so_far.steps))
    assert seen == [1, 2, 3]
    assert caught.value.report.reason == "step limit"
    assert caught.value.report.residual == pytest.approx(residual(a, caught.value.x, b))
    with pytest.raises(pk.linalg.NotConvergedError, match="stopped by the caller after 2"):
        pk.sparse.solve(a, b, preconditioner=None, callback=lambda so_far: so_far.steps == 2)


@pytest.mark.parametrize("convection", [3, 10, 50])
def test_the_defaults_solve_flow_that_convection_dominates(convection):
    line = scipy.sparse.diags_array([-1.0 - convection, 2.0, -1.0 + convection], offsets=[-1, 0, 1], shape=(100, 100))
    a = scipy.sparse.kronsum(line, line, format="csr")
    b = np.ones(10_000)
    x, _ = pk.sparse.solve(a, b, rtol=1e-8)
    assert np.linalg.norm(b - a @ x) <= 1.01e-8 * np.linalg.norm(b)


@pytest.mark.parametrize("place", ["a", "preconditioner", "callback"])
def test_the_callers_exception_comes_through(place):
    def fail(_):
        raise KeyError(place)

    with pytest.raises(KeyError, match=place):
        pk.sparse.solve(**{"a": laplacian(5), "b": np.ones(5), place: fail})


def test_a_signal_ends_a_long_solve():
    n = 300_000
    a = pk.sparse.csr(scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n)))
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            pk.sparse.solve(a, np.ones(n), preconditioner=None)
    finally:
        signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"method": "lu"}, ValueError, "method is 'lu'"),
        ({"preconditioner": "amg"}, ValueError, "preconditioner is 'amg'"),
        ({"rtol": 0}, ValueError, "rtol is 0"),
        ({"maxiter": 0}, ValueError, "maxiter is 0"),
        ({"b": np.ones(4)}, ValueError, "must be square, and go with b"),
        ({"b": np.ones((3, 2))}, ValueError, "must be one vector"),
        ({"x0": np.ones(2)}, ValueError, "x0 has the shape"),
        ({"a": lambda x: x[:2]}, ValueError, "the operator's result has the shape"),
        ({"a": np.diag([1.0, 0, 1])}, pk.linalg.SingularMatrixError, "row 1"),
    ],
)
def test_mistakes(arguments, error, words):
    with pytest.raises(error, match=words):
        pk.sparse.solve(**{"a": laplacian(3), "b": np.ones(3), **arguments})


@pytest.mark.parametrize("dtype", [float, complex])
def test_dense_files_go_to_and_from_scipy(tmp_path, rng, dtype):
    a, path = random(rng, (4, 3), dtype), tmp_path / "a.mtx"
    pk.sparse.write_dense(path, a[:, ::-1])
    assert np.array_equal(scipy.io.mmread(path), a[:, ::-1])
    scipy.io.mmwrite(path, a)
    assert np.array_equal(pk.sparse.read_dense(path), a)
