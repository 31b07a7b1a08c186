import numpy as np
import polykern as pk
import pytest
import scipy.linalg
from cases import (
    assert_close,
    definite,
    dtypes,
    generators,
    give,
    layouts,
    orders,
    random,
    stack_pairs,
    stacks,
    well_conditioned,
)
from hypothesis import given
from hypothesis import strategies as st

counts = st.one_of(st.none(), st.integers(0, 5))
flags = st.booleans()
transpositions = st.sampled_from([0, 1, 2])


def sides(rng, stack, n, count, dtype):
    return random(rng, (n,) if count is None else (*stack, n, count), dtype)


def op(a, trans):
    return (a, a.mT, a.conj().mT)[trans]


@given(generators, stack_pairs, orders, counts, dtypes, dtypes, layouts, layouts)
def test_solve(kind, rng, stacks, n, count, a_type, b_type, a_layout, b_layout):
    a, b = well_conditioned(rng, stacks[0], n, a_type), sides(rng, stacks[1], n, count, b_type)
    x, y = give(kind, a, a_layout), give(kind, b, b_layout)
    found = kind.take(pk.linalg.solve(x, y))
    assert_close(found, np.linalg.solve(a, b))
    assert np.array_equal(kind.take(x), a)
    assert np.array_equal(kind.take(y), b)


@given(generators, stacks, orders, dtypes, layouts)
def test_inv_and_determinants(kind, rng, stack, n, dtype, layout):
    a = well_conditioned(rng, stack, n, dtype) / dtype(3 * n**0.5 + 3)
    x = give(kind, a, layout)
    assert_close(kind.take(pk.linalg.inv(x)), np.linalg.inv(a))
    assert_close(kind.take(pk.linalg.det(x)), np.linalg.det(a))
    found, expected = pk.linalg.slogdet(x), np.linalg.slogdet(a)
    assert_close(kind.take(found.sign), expected.sign)
    assert_close(np.exp(kind.take(found.logabsdet)), np.exp(expected.logabsdet))
    assert np.array_equal(kind.take(x), a)


@given(generators, stacks, orders, dtypes, layouts, flags)
def test_cholesky(kind, rng, stack, n, dtype, layout, upper):
    a = definite(rng, stack, n, dtype)
    spoilt = np.where(np.tri(n, k=-1, dtype=bool) if upper else ~np.tri(n, dtype=bool), np.nan, a)
    x = give(kind, spoilt, layout)
    assert_close(kind.take(pk.linalg.cholesky(x, upper=upper)), np.linalg.cholesky(a, upper=upper))
    assert np.array_equal(kind.take(x), spoilt, equal_nan=True)


@given(generators, stacks, orders, orders, dtypes, layouts, st.sampled_from(["reduced", "complete", "r", "raw"]))
def test_qr(kind, rng, stack, m, n, dtype, layout, mode):
    a = random(rng, (*stack, m, n), dtype) + 30 * np.eye(m, n, dtype=dtype)
    found, expected = pk.linalg.qr(give(kind, a, layout), mode), np.linalg.qr(a, mode)
    for x, y in [(found, expected)] if mode == "r" else zip(found, expected, strict=True):
        assert_close(kind.take(x), y)


@given(generators, stack_pairs, orders, counts, dtypes, layouts, layouts, transpositions, flags, flags)
def test_solve_triangular(kind, rng, stacks, n, count, dtype, a_layout, b_layout, trans, lower, unit):
    a = random(rng, (*stacks[0], n, n), dtype) / (n + 4) + 2 * np.eye(n, dtype=dtype)
    b = sides(rng, stacks[1], n, count, dtype)
    triangle = np.where(np.eye(n, dtype=bool) & unit, 1, np.tril(a) if lower else np.triu(a))
    found = pk.linalg.solve_triangular(give(kind, a, a_layout), give(kind, b, b_layout), trans, lower, unit)
    assert_close(kind.take(found), np.linalg.solve(op(triangle, trans), b))


@given(generators, stack_pairs, orders, counts, dtypes, layouts, layouts, transpositions, flags)
def test_lu_factor_and_solve(kind, rng, stacks, n, count, dtype, a_layout, b_layout, trans, overwrite):
    a, b = well_conditioned(rng, stacks[0], n, dtype), sides(rng, stacks[1], n, count, dtype)
    factors = pk.linalg.lu_factor(give(kind, a.copy(), a_layout), overwrite)
    if a.size:
        lu, piv = scipy.linalg.lu_factor(a)
        assert_close(kind.take(factors[0]), lu)
        assert np.array_equal(kind.take(factors[1]), piv)
    found = pk.linalg.lu_solve(factors, give(kind, b.copy(), b_layout), trans, overwrite)
    assert_close(kind.take(found), np.linalg.solve(op(a, trans), b))


@given(generators, stack_pairs, orders, counts, dtypes, layouts, layouts, flags, flags)
def test_cho_factor_and_solve(kind, rng, stacks, n, count, dtype, a_layout, b_layout, lower, overwrite):
    a, b = definite(rng, stacks[0], n, dtype), sides(rng, stacks[1], n, count, dtype)
    factor = pk.linalg.cho_factor(give(kind, a.copy(), a_layout), lower, overwrite)
    assert factor[1] is lower
    found = pk.linalg.cho_solve(factor, give(kind, b.copy(), b_layout), overwrite)
    assert_close(kind.take(found), np.linalg.solve(a, b))


@given(generators, stacks, orders, orders, orders, counts, dtypes, layouts, layouts, flags)
def test_lstsq(kind, rng, stack, m, n, rank, count, dtype, a_layout, b_layout, overwrite):
    rank = min(m, n, rank)
    left, right = (np.linalg.qr(random(rng, (*stack, rows, rank), dtype)).Q for rows in (m, n))
    a, b = left @ right.conj().mT, sides(rng, stack, m, count, dtype)
    given = give(kind, a.copy(), a_layout), give(kind, b.copy(), b_layout)
    x, residues, found_rank, values = pk.linalg.lstsq(*given, 1e-3, overwrite, overwrite)
    expected = a.conj().mT @ b
    assert (kind.take(x).shape, kind.take(x).dtype) == (expected.shape, expected.dtype)
    assert np.all(abs(kind.take(x) - expected) < 1000 * np.finfo(dtype).eps)
    assert np.all(found_rank == rank)
    assert kind.take(residues).size == 0
    assert values is None


def test_factors_pass_between_scipy_and_polykern(rng):
    a, b = definite(rng, (3,), 6, float), random(rng, (3, 6, 2), float)
    for ours, theirs in ((pk.linalg, scipy.linalg), (scipy.linalg, pk.linalg)):
        assert_close(ours.lu_solve(theirs.lu_factor(a), b), np.linalg.solve(a, b))
        assert_close(ours.cho_solve(theirs.cho_factor(a), b), np.linalg.solve(a, b))


def test_lstsq_finds_the_rank_by_default(rng):
    a = rng.integers(-9, 9, (60, 6))
    a[:, 5] = a[:, :5].sum(1)
    b = rng.standard_normal(60)
    x, _, rank, _ = pk.linalg.lstsq(a, b)
    assert rank == 5
    assert_close(x, np.linalg.lstsq(a, b)[0])
    for wide in (a.T, a.T[:5]):
        x, _, rank, _ = pk.linalg.lstsq(wide, b[: len(wide)])
        assert rank == 5
        assert_close(x, np.linalg.lstsq(wide, b[: len(wide)])[0])


def test_lstsq_takes_a_row_of_rounding_errors_for_zero():
    a = [[1, 2, 3], [0.1 + 0.2 - 0.3, 0, 0]]
    x, _, rank, _ = pk.linalg.lstsq(a, [1, 1])
    assert rank == 1
    assert_close(x, np.array([1, 2, 3]) / 14)


def test_overwriting_uses_the_memory(rng):
    a = well_conditioned(rng, (), 5, float)
    for x in (a.copy(), a.copy("F")):
        assert np.shares_memory(pk.linalg.lu_factor(x, overwrite_a=True)[0], x)
    a.flags.writeable = False
    assert not np.shares_memory(pk.linalg.lu_factor(a, overwrite_a=True)[0], a)


def test_determinants_pass_the_ends_of_the_range(kind):
    a = kind.give(np.diag([1e300, -1e300, 1e-300, 2e-300]))
    assert_close(kind.take(pk.linalg.det(a)), -2.0, 4)
    sign, logarithm = pk.linalg.slogdet(kind.give(np.diag([1e300, -1e300, 1e300])))
    assert kind.take(sign) == -1
    assert_close(kind.take(logarithm), 900 * np.log(10), 4)
    sign, logarithm = pk.linalg.slogdet(kind.give(np.ones((5, 3, 3))))
    assert np.all(kind.take(sign) == 0)
    assert np.all(kind.take(logarithm) == -np.inf)
    assert kind.take(pk.linalg.det(kind.give(np.diag([1e300, 1e300, 1e300, 0])))) == 0


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_narrow_types_are_solved_in_float32(device, rng, dtype):
    a, b = (pk.asarray(x, dtype, device=device) for x in (well_conditioned(rng, (9,), 5, float), random(rng, 5, float)))
    single = pk.linalg.solve(a, b, dtype="float32")
    assert_close(np.asarray(single), np.linalg.solve(np.asarray(a, np.float32), np.asarray(b, np.float32)), 20)
    assert np.all(pk.linalg.solve(a, b) == single.astype(dtype))


@given(generators, st.sampled_from([(1,), (37,), (3, 4)]), st.integers(1, 17), dtypes, layouts)
def test_small_systems_are_backward_stable(kind, rng, stack, n, dtype, layout):
    """Their rows are graded and their first pivots tiny, which elimination without pivoting would not survive."""
    a = random(rng, (*stack, n, n), dtype) * np.logspace(-3, 0, n, dtype=dtype)[:, None]
    a[..., 0, 0] *= 1e-9
    b = random(rng, (*stack, n, 1), dtype)
    x = kind.take(pk.linalg.solve(give(kind, a, layout), give(kind, b, layout)))
    sizes = [abs(z).max((-2, -1)) for z in (a @ x - b, a, x)]
    assert np.all(sizes[0] <= 8 * n * np.finfo(dtype).eps * sizes[1] * sizes[2])


@pytest.mark.parametrize("layout", ["C", "Fortran"])
def test_a_large_matrix(kind, rng, layout):
    a, b = well_conditioned(rng, (), 301, float) / 55, random(rng, (301, 3), float)
    x, y = give(kind, a, layout), kind.give(b)
    assert_close(kind.take(pk.linalg.solve(x, y)), np.linalg.solve(a, b))
    assert_close(kind.take(pk.linalg.lu_solve(pk.linalg.lu_factor(x), y)), np.linalg.solve(a, b))
    assert_close(kind.take(pk.matmul(pk.linalg.inv(x), y)), np.linalg.solve(a, b))
    assert_close(kind.take(pk.linalg.det(x)), np.linalg.det(a), 3000)


def test_a_large_stack(kind, rng):
    a, b = definite(rng, (70001,), 5, float), random(rng, (70001, 5, 1), float)
    assert_close(kind.take(pk.linalg.solve(kind.give(a), kind.give(b))), np.linalg.solve(a, b))
    assert_close(kind.take(pk.linalg.inv(kind.give(a))), np.linalg.inv(a))
    assert_close(kind.take(pk.linalg.cholesky(kind.give(a))), np.linalg.cholesky(a))
    assert_close(kind.take(pk.linalg.det(kind.give(a))), np.linalg.det(a))
    a[69000] = 0
    for function in (pk.linalg.inv, pk.linalg.cholesky, lambda x: pk.linalg.solve(x, kind.give(b))):
        with pytest.raises(np.linalg.LinAlgError, match=r"a\[69000\]"):
            function(kind.give(a))
