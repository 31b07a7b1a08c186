"""Bad input gets an exception that names the argument."""

import contextlib
import warnings
from fractions import Fraction

import numpy as np
import polykern as pk
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from polykern import linalg

A, B = np.eye(3), np.ones(3)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: pk.matmul(A, np.ones(4)), ValueError, r"a has the shape \(3, 3\).*b's \(4,\)"),
        (lambda: pk.matmul(A, 2.0), ValueError, "b must have at least one axis"),
        (lambda: pk.matmul(np.ones((2, 3, 3)), np.ones((4, 3, 3))), ValueError, "stacks of a and b"),
        (lambda: pk.matmul(A, A, out=B), ValueError, "out has the shape"),
        (lambda: pk.matmul(A, A, out=np.broadcast_to(1.0, (3, 3))), ValueError, "out must be a writable"),
        (lambda: pk.matmul(A, A * 1j, out=A.copy()), TypeError, "imaginary"),
        (lambda: pk.matmul(A, A, precision="dq"), TypeError, "precision: this build has no type dq"),
        (lambda: pk.matmul(A, A, dtype=int), TypeError, "dtype: .*int64"),
        (lambda: pk.matmul(A, None), TypeError, "b: None is no number"),
        (lambda: pk.matmul([[1, 2], [3]], A), ValueError, "a: "),
        (lambda: pk.matmul(A.astype(np.longdouble), A), TypeError, "a: .*float128"),
        (lambda: pk.matmul(np.ones((1,) * 40), A), ValueError, "a has 40 axes"),
        (lambda: pk.matmul(np.broadcast_to(1.0, (2**40, 1)), np.broadcast_to(1.0, (1, 2**40))), MemoryError, "large"),
        (lambda: linalg.solve(np.ones((3, 2)), B), ValueError, "a has the shape .* square"),
        (lambda: linalg.solve(A, np.ones((2, 3))), ValueError, "b has the shape"),
        (lambda: linalg.solve(A, ["1", "2", "x"]), ValueError, "b: "),
        (lambda: linalg.solve(scipy.sparse.eye_array(3), B), TypeError, "a is sparse"),
        (lambda: linalg.det(B), np.linalg.LinAlgError, "a has the shape"),
        (lambda: linalg.qr(A, "economic"), ValueError, "mode"),
        (lambda: linalg.solve_triangular(A, B, trans=3), ValueError, "trans"),
        (lambda: linalg.lu_solve((A, [0, 1, 3]), B), ValueError, "piv"),
        (lambda: linalg.lu_solve((A, [0, 1]), B), ValueError, "piv"),
        (lambda: linalg.lstsq(A, B, lapack_driver="gelsd"), ValueError, "lapack_driver"),
        (lambda: pk.asarray(A, device="tpu"), ValueError, "device"),
        (lambda: pk.asarray(A * 1j, "dd"), TypeError, "imaginary"),
        (lambda: pk.asarray(A, "dd")[3], IndexError, "out of bounds"),
        (lambda: pk.sparse.csr(A) @ np.ones(4), ValueError, "b has the shape"),
        (lambda: pk.sparse.csr(B), ValueError, "a has the shape"),
    ],
)
def test_the_message_names_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(("stack", "n"), [((), 3), ((), 300), ((2,), 3), ((3, 4), 3), ((2,), 300)])
def test_the_failing_matrix_is_named(kind, stack, n):
    a = np.tile(np.eye(n), (*stack, 1, 1))
    place = tuple(length - 1 for length in stack)
    a[(*place, 1, 1)] = 0
    a, b = kind.give(a), kind.give(np.ones(n))
    name = rf"a\[{', '.join(map(str, place))}\]" if stack else r"a\b"
    for call in (lambda: linalg.solve(a, b), lambda: linalg.inv(a), lambda: linalg.solve_triangular(a, b)):
        with pytest.raises(linalg.SingularMatrixError, match=f"{name}.* column 1"):
            call()
    with pytest.raises(linalg.NotPositiveDefiniteError, match=f"order 2 of {name}"):
        linalg.cholesky(a)
    with pytest.warns(linalg.LinAlgWarning, match=name):
        linalg.lu_factor(a)
    assert issubclass(linalg.SingularMatrixError, np.linalg.LinAlgError)
    assert issubclass(linalg.NotPositiveDefiniteError, np.linalg.LinAlgError)


@pytest.mark.parametrize("value", [np.nan, np.inf, complex(0, -np.inf)])
def test_check_finite(kind, value):
    a, bad = kind.give(A), kind.give(np.array([1, 1, value]))
    for call in (linalg.solve_triangular, linalg.lstsq, lambda a, b: linalg.cho_solve((a, True), b)):
        with pytest.raises(ValueError, match="b must not contain infs or NaNs"):
            call(a, bad)
    for place in (0, 500, 9999):
        large = np.eye(100, dtype=type(value))
        large.flat[place] = value
        with pytest.raises(ValueError, match="a must not contain"):
            linalg.lu_factor(kind.give(large))
    assert not np.isfinite(kind.take(linalg.solve_triangular(a, bad, check_finite=False))[2])


def test_a_list_that_holds_itself():
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="axes"):
        pk.asarray(endless)


leaves = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.complex_numbers(),
    st.text(max_size=4),
    st.just(Fraction(1, 3)),
    hnp.arrays(hnp.scalar_dtypes(), hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3)),
    hnp.arrays(hnp.floating_dtypes(), st.sampled_from([(2,), (2, 2), (5, 2, 2), (0, 2, 2)])),
)
anything = st.recursive(leaves, lambda items: st.lists(items, max_size=2), max_leaves=4)
functions = st.sampled_from(
    [
        pk.matmul,
        linalg.solve,
        linalg.lstsq,
        linalg.solve_triangular,
        linalg.qr,
        linalg.lu_factor,
        pk.asarray,
        pk.sparse.csr,
        lambda a, b: linalg.slogdet(a, precision=b),
        lambda a, b: linalg.lstsq(a, b, check_finite=False, precision="dd"),
        lambda a, b: linalg.cholesky(a, upper=b),
        lambda a, b: linalg.lu_solve((np.eye(2), a), b),
        lambda a, b: pk.matmul(a, a, b),
        lambda a, b: pk.asarray(a, "dd")[b],
        lambda a, b: pk.asarray(a, "zz") / b,
        lambda a, b: pk.sparse.csr(a) @ b,
    ]
)


@settings(max_examples=3000)
@given(functions, anything, anything)
def test_any_input_gives_a_result_or_a_plain_exception(function, a, b):
    with contextlib.suppress(ValueError, TypeError, IndexError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert function(a, b) is not None
