"""Working in dd and zz, against exact answers."""

from fractions import Fraction

import mpmath
import numpy as np
import polykern as pk
import pytest
from cases import assert_close, definite, exact_solution, hilbert, random, relative_error, well_conditioned


def test_hilbert_of_order_13(kind):
    a, b = np.array(hilbert(13), float), np.ones(13)
    exact = exact_solution(a.tolist(), b.tolist())
    found = kind.take(pk.linalg.solve(kind.give(a), kind.give(b), precision="dd"))
    assert found.dtype == np.float64
    assert relative_error(found, exact) < 1e-13
    assert relative_error(np.linalg.solve(a, b), exact) > 1e-3


def test_fractions_go_in_without_passing_through_doubles():
    assert (
        relative_error(pk.linalg.solve(hilbert(13), [1] * 13, precision="dd"), exact_solution(hilbert(13), [1] * 13))
        < 1e-13
    )


def test_a_result_in_dd_is_an_array(kind):
    x = pk.linalg.solve(kind.give(np.array([[3.0]])), [1], dtype="dd")
    assert isinstance(x, pk.Array)
    assert x.device == ("cuda:0" if kind.name.endswith("gpu") else "cpu")
    assert relative_error(x.to_fractions(), [Fraction(1, 3)]) < 1e-31


@pytest.mark.parametrize(("dtype", "wide"), [(float, "dd"), (complex, "zz")])
@pytest.mark.parametrize(("stack", "n"), [((), 7), ((9,), 7), ((), 300)])
def test_every_function_keeps_30_digits(device, rng, dtype, wide, stack, n):
    a, spd, b = (
        pk.asarray(x, wide, device=device)
        for x in (
            well_conditioned(rng, stack, n, dtype),
            definite(rng, stack, n, dtype),
            random(rng, (*stack, n, 2), dtype),
        )
    )
    spd = spd + spd.conj().mT
    lower, (q, r) = pk.linalg.cholesky(spd), pk.linalg.qr(a)
    for found, expected in [
        (a @ pk.linalg.solve(a, b), b),
        (a @ pk.linalg.inv(a) @ b, b),
        (a @ pk.linalg.lstsq(a, b)[0], b),
        (a @ pk.linalg.lu_solve(pk.linalg.lu_factor(a), b), b),
        (spd @ pk.linalg.cho_solve(pk.linalg.cho_factor(spd), b), b),
        (r @ pk.linalg.solve_triangular(r, b), b),
        (lower @ lower.conj().mT, spd),
        (q @ r, a),
    ]:
        assert (found.dtype, found.device) == (wide, device)
        assert np.asarray(abs(found - expected)).max() < 1e-29 * np.asarray(abs(expected)).max()


def test_a_solve_that_refinement_gives_up_on_still_follows_numpy():
    a = np.eye(200)
    a[0, 0] = np.nan
    assert np.isnan(pk.linalg.solve(a, np.ones(200), precision="dd")[0])
    with pytest.raises(np.linalg.LinAlgError):
        pk.linalg.solve(np.ones((200, 200)), np.ones(200), precision="dd")


def test_the_smallest_parts_of_a_solution_keep_their_digits():
    b = 10.0 ** np.linspace(170, -170, 200)
    assert np.array_equal(pk.linalg.solve(3 * np.eye(200), b, precision="dd"), b / 3)


@pytest.mark.parametrize("scale", [1.0, 1e200, 1e-200])
def test_determinants_in_dd(device, rng, scale):
    a = well_conditioned(rng, (), 6, float) * scale
    sign, logarithm = pk.linalg.slogdet(pk.asarray(a, "dd", device=device))
    with mpmath.workdps(60):
        exact = mpmath.det(mpmath.matrix(a.tolist()))
        assert int(sign) == mpmath.sign(exact)
        assert abs(mpmath.mpf(logarithm.to_strings(34)) / mpmath.log(abs(exact)) - 1) < 1e-30


def test_an_ill_conditioned_fit():
    x = np.arange(1, 13, 0.25)
    design = np.vander(x, 11)
    coefficients = np.resize([1.0, -1.0], 11)
    y = pk.matmul(design, coefficients, dtype="dd")
    assert_close(np.asarray(pk.linalg.lstsq(design, y)[0]), coefficients, 8)
    assert abs(np.linalg.lstsq(design, np.asarray(y))[0] - coefficients).max() > 1e-9


def test_a_lower_precision_is_used_too():
    x = pk.linalg.solve([[3.0]], [1.0], precision="float32")
    assert x.dtype == np.float64
    assert x[0] == float(np.float32(1 / 3))
