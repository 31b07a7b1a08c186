import ml_dtypes
import numpy as np
import polykern as pk
import pytest
from cases import LAYOUTS, assert_close, dtypes, generators, give, layouts, orders, random, stack_pairs
from hypothesis import given
from hypothesis import strategies as st


@given(generators, stack_pairs, orders, orders, orders, dtypes, dtypes, layouts, layouts, st.booleans(), st.booleans())
def test_as_numpy(kind, rng, stacks, m, n, k, a_type, b_type, a_layout, b_layout, a_is_vector, b_is_vector):
    a = random(rng, (k,) if a_is_vector else (*stacks[0], m, k), a_type) + 1
    b = random(rng, (k,) if b_is_vector else (*stacks[1], k, n), b_type) + 1
    found = kind.take(pk.matmul(give(kind, a, a_layout), give(kind, b, b_layout)))
    expected = np.asarray(a @ b)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert np.all(abs(found - expected) <= 4 * (k + 1) * np.finfo(found.dtype).eps * (abs(a) @ abs(b)))


@pytest.mark.parametrize("shapes", [((5, 7), (7, 3)), ((5, 7), (7,)), ((7,), (7,)), ((6, 5, 7), (6, 7, 3))])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_narrow_types_round_once(device, rng, dtype, shapes):
    a, b = (rng.integers(100, 128, shape).astype(float) / 4 for shape in shapes)
    x, y = (pk.asarray(z, dtype, device=device) for z in (a, b))
    exact = np.asarray(a @ b)
    rounded = exact.astype(np.float16 if dtype == "float16" else ml_dtypes.bfloat16).astype(float)
    assert (x @ y).dtype == dtype
    assert np.array_equal(x @ y, rounded)
    single = pk.matmul(x, y, dtype="float32")
    assert single.dtype == "float32"
    assert np.array_equal(single, exact)
    assert not np.array_equal(exact, rounded)


@pytest.mark.parametrize("layout", ["C", "reversed", "misaligned"])
def test_numpy_keeps_bfloat16(layout):
    a = LAYOUTS[layout](np.arange(6).reshape(2, 3).astype(ml_dtypes.bfloat16))
    product = pk.matmul(a, a.T)
    assert product.dtype == a.dtype
    assert product.tolist() == [[5, 14], [14, 50]]
    assert pk.matmul(a, a.T.astype(np.float16)).dtype == np.float32


def test_integers_and_lists_become_float64(kind):
    a = np.arange(6).reshape(2, 3)
    found = pk.matmul(kind.give(a), [1, 1, True])
    assert_close(kind.take(found), [3.0, 12.0], 0)


@pytest.mark.parametrize("layout", ["C", "Fortran", "reversed", "every other"])
def test_out(rng, layout):
    a = random(rng, (3, 4, 4), float)
    out = LAYOUTS[layout](np.zeros_like(a))
    assert pk.matmul(a, a, out) is out
    assert_close(out, a @ a)
    expected = out @ a
    pk.matmul(out, a, out=out)
    assert_close(out, expected)


def test_precision_cancels_exactly(kind):
    a, b = kind.give(np.array([[1e20, 1.0, -1e20]])), kind.give(np.ones(3))
    assert_close(kind.take(pk.matmul(a, b, precision="dd")), [1.0], 0)
    assert_close(kind.take(pk.matmul(a, kind.give(np.full(3, 1j)), precision="dd")), [1j], 0)


def test_large_integers_are_exact_in_dd():
    big = np.array([2**62 + 1, -(2**62)])
    assert pk.matmul(big, [1, 1], precision="dd") == 1


def test_broadcast_stacks_are_not_copied_out(rng):
    a, b = random(rng, (300, 1, 1, 2000), float), random(rng, (1, 300, 2000, 1), float)
    assert_close(pk.matmul(a, b), (a[:, 0, 0] @ b[0, ..., 0].T)[..., None, None])
