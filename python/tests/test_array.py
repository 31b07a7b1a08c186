import copy
import operator
import os
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import polykern as pk
import pytest
from cases import generators, random
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

SHAPE = (3, 4, 5)
doubles = st.floats(allow_nan=False, allow_infinity=False)
fractions = st.fractions(-(10**20), 10**20, max_denominator=10**20)
keys = st.one_of(
    hnp.basic_indices(SHAPE, allow_newaxis=True),
    hnp.integer_array_indices(SHAPE),
    hnp.arrays(bool, SHAPE[:2]),
    st.sampled_from([[2, 0], (slice(None), [1, 3], -1), True, (np.int32(1), ...)]),
)


def user_type(prefix):
    if prefix not in pk.dtypes and prefix not in os.environ.get("PK_TEST_REQUIRE", ""):
        pytest.skip(f"the build has no type {prefix}")
    return prefix


@given(doubles, doubles)
def test_every_pair_of_doubles_goes_through_fractions_and_strings(hi, lo):
    exact = Fraction(hi) + Fraction(lo)
    if abs(exact) < 1e308:
        x = pk.asarray([exact], "dd")
        assert x.to_fractions() == [exact]
        assert pk.asarray(x.to_strings(), "dd").to_fractions() == [exact]


@given(fractions, fractions, st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]))
def test_arithmetic_has_31_digits(device, a, b, function):
    x, y = (pk.asarray(z, "dd", device=device) for z in (a, b or 1))
    exact = function(x.to_fractions(), y.to_fractions())
    for found in (function(x, y), function(x, b or 1), function(a, y)):
        assert abs(found.to_fractions() - exact) <= abs(exact) * Fraction(1, 10**31)
    assert [x < y, x <= y, x == y, x != y, x > y, x >= y] == [
        f(a, b or 1) for f in (operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge)
    ]


@pytest.mark.parametrize("dtype", pk.dtypes, ids=str)
def test_each_type_broadcasts_as_numpy(dtype):
    a, b = np.arange(6.0).reshape(3, 1, 2), np.arange(4.0).reshape(4, 1)
    x, y = pk.asarray(a, dtype), pk.asarray(b, dtype)
    assert np.all(2 * x * y - b + -x == pk.asarray(2 * a * b - b - a, dtype))
    assert np.all(x**3 == a**3)
    assert np.all(x.sum(0) == a.sum(0))
    assert x.sum() == 15
    assert (2 * x).dtype is dtype
    assert np.all(pickle.loads(pickle.dumps(x)) == x)


@given(generators, keys, st.sampled_from(["float32", "dd", "zz"]))
def test_indexing_as_numpy(device, rng, key, dtype):
    a = random(rng, SHAPE, np.float32)
    x = pk.asarray(a, dtype, device=device)
    assert np.array_equal(x[key], a[key])
    assert np.array_equal(-x[key], -a[key])
    x[key] = x[key] * 2
    a[key] = a[key] * 2
    assert np.array_equal(x, a)


def test_views_share_memory_and_copies_do_not(device):
    a = np.arange(9.0).reshape(3, 3)
    x = pk.asarray(a, "dd", device=device)
    kept = copy.deepcopy(x)
    for y in (x, a):
        y[1:] = y[:-1]
        y[...] = y.T
        y.mT[0] += 1
    assert np.array_equal(x, a)
    assert np.array_equal(x.diagonal(), a.diagonal())
    assert np.array_equal(x.T.reshape(-1), a.T.reshape(-1))
    assert np.array_equal(kept, np.arange(9).reshape(3, 3))
    assert [float(row[0]) for row in x] == a[:, 0].tolist()
    source = np.ones(2)
    pk.asarray(source)[0] = 5
    assert source[0] == 1


@pytest.mark.parametrize("axis", [None, 0, 1, -1])
@pytest.mark.parametrize("name", ["sum", "max", "min"])
def test_reductions_as_numpy(device, rng, name, axis):
    a = rng.integers(-99, 99, SHAPE).astype(float)
    for a[1, 2, 3] in (0, np.nan):
        found = getattr(pk.asarray(a, "dd", device=device), name)(axis)
        assert np.array_equal(np.asarray(found), getattr(a, name)(axis), equal_nan=True)


def test_one_element_is_a_copy(device):
    x = pk.asarray([1, 2, 3], "dd", device=device)
    items = list(x)
    x[0], x[1] = x[1], x[0]
    total = x[0]
    total += x[1]
    assert x.to_fractions() == [2, 1, 3]
    assert items == [1, 2, 3]


def test_numpy_s_functions_keep_the_digits_or_refuse(device):
    x = pk.asarray(["1/3", "2/3"], "dd", device=device)
    third, twice = x.to_fractions()
    assert np.concatenate([x, [1]]).to_fractions() == [third, twice, 1]
    assert np.flip(np.stack([x, x], axis=1), 0).to_fractions() == [[twice, twice], [third, third]]
    assert np.max(x).to_fractions() == twice
    assert np.asarray(x, np.longdouble)[0] == np.longdouble(1) / 3
    for function in (np.mean, np.linalg.norm, np.sqrt, np.vander):
        with pytest.raises(TypeError):
            function(x)


def test_items_of_lists_stay_exact():
    z = pk.asarray("0.1+0.1j", "z")
    assert np.array_equal(pk.asarray([z], "zz"), z.astype("zz")[None])
    assert pk.asarray([np.array([2**60 + 1]), np.array([0.5])], "dd").to_fractions() == [[2**60 + 1], [0.5]]
    assert pk.asarray([np.array(1.5), np.True_, 2], "dd").to_fractions() == [1.5, 1, 2]
    assert (pk.asarray([1], "s") * np.float64(3)).dtype == np.float64
    assert -pk.asarray(np.ones((1,) * 32), "dd").sum() == -1


def test_complex_parts(device):
    z = pk.asarray(["3+4j", "0.1-1e-30j"], "zz", device=device)
    assert z.real.to_strings(20) == ["3", "0.1"]
    assert z.conj().imag.to_strings(20) == ["-4", "1e-30"]
    assert (abs(z).dtype, float(abs(z)[0])) == ("dd", 5)
    assert complex(z[0] * z[0]) == -7 + 24j
    assert (z.real * 1j).dtype == "zz"
    assert np.all(pk.asarray([z[1], z[0]], device=device) == z[::-1])


def test_nothing_is_rounded_on_the_way_in():
    third = pk.asarray("1/3", "dd")
    assert pk.asarray([third, 0.5]).to_fractions() == [third.to_fractions(), Fraction(1, 2)]
    mixed = pk.asarray([0.1, "0.1", Decimal("0.1"), 2**100 + 1, np.int64(2**62 + 1)], "dd").to_fractions()
    assert mixed[0] == Fraction(0.1)
    assert 0 < abs(mixed[1] - Fraction(1, 10)) < 1e-33
    assert mixed[2:] == [mixed[1], 2**100 + 1, 2**62 + 1]
    long = np.array([1], np.longdouble) / 3
    assert pk.asarray(long, "dd").to_fractions() == [Fraction(*long[0].as_integer_ratio())]
    assert pk.asarray([1 + Fraction(1, 2**24) + Fraction(1, 2**80)], "float32").to_fractions() == [
        1 + Fraction(1, 2**23)
    ]
    assert (np.ones(1) + third).dtype == "dd"
    assert pk.asarray([10**400, -Fraction(1, 10**400)], "dd").to_fractions() == [float("inf"), 0]


def test_repr_has_all_digits(device):
    x = pk.asarray([[2, "1/3"], [float("-inf"), 0]], "dd", device=device)
    x[0] = x[0].sqrt()
    assert "1.414213562373095048801688724209" in repr(x)
    assert np.all(eval(repr(x)) == x)
    assert repr(pk.asarray([2.5, "0.1"], "dd")) == "pk.asarray(['2.5', '0.1'], dtype='dd')"
    assert "..." in repr(pk.asarray(np.zeros(10**6), "dd", device=device))
    assert f"{x[0, 0]:.25f}" == "1.4142135623730950488016887"


def test_export_by_dlpack():
    x = pk.asarray([[1, 2], [3, 4]], "float32")
    assert np.from_dlpack(x.T).tolist() == [[1, 3], [2, 4]]
    with pytest.raises(BufferError):
        np.from_dlpack(x.astype("dd"))


def test_dual_numbers_carry_slopes():
    pairs = np.dtype([("value", float), ("slope", float)])
    a = pk.asarray(np.array([[(3, 1), (1, 0)], [(0, 0), (2, 0)]], pairs), user_type("dual"))
    assert (a @ a + 1).to_records().view(pairs).tolist() == [[(10, 6), (6, 1)], [(1, 0), (5, 0)]]
    assert np.all(eval(repr(a)) == a)
    for function in (pk.linalg.inv, lambda x: x / x, np.asarray):
        with pytest.raises(TypeError, match="dual"):
            function(a)


def test_quad_reaches_past_doubles():
    x = pk.linalg.solve(pk.asarray([["3e4000"]], user_type("quad")), [1])
    assert abs(x.to_fractions()[0] * 3 * 10**4000 - 1) < 1e-33
    assert pk.linalg.solve([[3.0]], [1.0], precision="quad") == 1 / 3
