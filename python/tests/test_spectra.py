"""Eigenvalues, singular values and what follows from them, against NumPy and mpmath."""

import mpmath
import numpy as np
import polykern as pk
import pytest
from cases import assert_close, dtypes, generators, give, hilbert, layouts, orders, random, stacks, well_conditioned
from hypothesis import given
from hypothesis import strategies as st

flags = st.booleans()


def assert_orthonormal(q):
    assert_close(
        q.conj().mT @ q, np.broadcast_to(np.eye(q.shape[-1], dtype=q.dtype), (*q.shape[:-2], q.shape[-1], q.shape[-1]))
    )


def of_rank(rng, stack, m, n, rank, dtype):
    """Its singular values are 1 to `rank`, and zeros."""
    u, v = (np.linalg.qr(random(rng, (*stack, length, rank), dtype)).Q for length in (m, n))
    return (u * np.arange(1, rank + 1).astype(dtype)) @ v.conj().mT


@given(generators, stacks, orders, dtypes, layouts, st.sampled_from("LUlu"))
def test_eigh(kind, rng, stack, n, dtype, layout, triangle):
    a = random(rng, (*stack, n, n), dtype)
    a = a + a.conj().mT
    spoilt = np.where(np.tri(n, k=-1, dtype=bool) if triangle in "Uu" else ~np.tri(n, dtype=bool), np.nan, a)
    x = give(kind, spoilt, layout)
    found = pk.linalg.eigh(x, triangle)
    w, v = kind.take(found.eigenvalues), kind.take(found.eigenvectors)
    assert_close(w, np.linalg.eigvalsh(a))
    assert_close(kind.take(pk.linalg.eigvalsh(x, UPLO=triangle)), w)
    assert_close((v * w[..., None, :]) @ v.conj().mT, a)
    assert_orthonormal(v)
    assert np.array_equal(kind.take(x), spoilt, equal_nan=True)


@given(generators, stacks, orders, orders, dtypes, layouts, flags)
def test_svd(kind, rng, stack, m, n, dtype, layout, full):
    a = random(rng, (*stack, m, n), dtype)
    x = give(kind, a, layout)
    found, expected = pk.linalg.svd(x, full), np.linalg.svd(a, full)
    u, s, vh = map(kind.take, found)
    assert (u.shape, vh.shape) == (expected.U.shape, expected.Vh.shape)
    assert_close(s, expected.S)
    assert_close(kind.take(pk.linalg.svdvals(x)), s)
    assert_close((u[..., : min(m, n)] * s[..., None, :]) @ vh[..., : min(m, n), :], a)
    assert_orthonormal(u)
    assert_orthonormal(vh.mT)
    assert np.array_equal(kind.take(x), a)


@given(generators, stacks, orders, dtypes, layouts)
def test_a_hermitian_matrix_is_read_from_its_lower_triangle(kind, rng, stack, n, dtype, layout):
    a = random(rng, (*stack, n, n), dtype)
    found = pk.linalg.svd(give(kind, a, layout), compute_uv=False, hermitian=True)
    assert_close(kind.take(found), np.linalg.svd(a, compute_uv=False, hermitian=True))


@given(generators, stacks, orders, orders, st.integers(0, 4), dtypes, layouts)
def test_pinv_and_rank(kind, rng, stack, m, n, rank, dtype, layout):
    rank = min(m, n, rank)
    a = of_rank(rng, stack, m, n, rank, dtype)
    x = give(kind, a, layout)
    assert_close(kind.take(pk.linalg.pinv(x)), np.linalg.pinv(a, 1e-3))
    assert_close(kind.take(pk.linalg.pinv(x, rtol=np.full(stack, 0.6))), np.linalg.pinv(a, 0.6))
    assert np.array_equal(kind.take(pk.linalg.matrix_rank(x)), np.full(stack, rank))
    assert np.array_equal(kind.take(pk.linalg.matrix_rank(x, 1.5)), np.full(stack, max(rank - 1, 0)))


@given(
    generators,
    stacks,
    orders.filter(bool),
    dtypes,
    st.sampled_from([None, 2, -2, 1, -1, np.inf, -np.inf, "fro", "nuc"]),
)
def test_cond(kind, rng, stack, n, dtype, p):
    a = well_conditioned(rng, stack, n, dtype)
    assert_close(kind.take(pk.linalg.cond(kind.give(a), p)), np.linalg.cond(a, p).real, 3000)


@pytest.mark.parametrize("p", [None, 1, "fro", "nuc"])
def test_a_singular_matrix_has_an_infinite_condition(p):
    found = pk.linalg.cond(np.array([np.zeros((2, 2)), np.diag([1.0, 0]), np.eye(2)]), p)
    assert found.tolist() == [np.inf, np.inf, pytest.approx(np.linalg.cond(np.eye(2), p))]
    assert pk.linalg.cond(np.diag([1.0, 0]), p) == np.inf


def test_the_rank_of_a_vector():
    assert [pk.linalg.matrix_rank(x) for x in ([0, 0], [0, 2], 3)] == [0, 1, 1]


@pytest.mark.parametrize(
    "function", [pk.linalg.eigh, pk.linalg.eigvalsh, pk.linalg.svd, pk.linalg.pinv, pk.linalg.cond]
)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("n", [3, 40])
def test_a_matrix_that_is_not_finite_is_named(kind, function, bad, n):
    a = np.ones((2, 3, n, n))
    a[1, 2, -1, 0] = bad
    with pytest.raises(np.linalg.LinAlgError, match=r"did not converge: a\[1, 2\] holds an infinity or NaN"):
        function(kind.give(a))
    with pytest.raises(pk.linalg.NotConvergedError):
        function(kind.give(a[1, 2]))


def test_hilbert_of_order_16():
    with mpmath.workdps(60):
        exact = sorted(mpmath.eigsy(mpmath.hilbert(16), eigvals_only=True))
        for found in pk.linalg.eigvalsh(hilbert(16), dtype="dd"), pk.linalg.svdvals(hilbert(16), dtype="dd")[::-1]:
            assert max(abs(mpmath.mpf(x) - y) for x, y in zip(found.to_strings(), exact, strict=True)) < 1e-30
        assert pk.linalg.cond(hilbert(16), precision="dd") == pytest.approx(float(exact[-1] / exact[0]), rel=1e-8)
    assert (pk.linalg.matrix_rank(hilbert(16), precision="dd"), pk.linalg.matrix_rank(hilbert(16))) == (16, 12)
