"""Hypothesis's strategies, and the comparison of results."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

dtypes = st.sampled_from([np.float32, np.float64, np.complex64, np.complex128])
orders = st.one_of(st.integers(0, 9), st.sampled_from([17, 33, 50, 131]))
stacks = hnp.array_shapes(min_dims=0, max_dims=2, min_side=0, max_side=5)
stack_pairs = hnp.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, min_side=0, max_side=4).map(
    lambda s: s.input_shapes
)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def random(rng, shape, dtype):
    x = rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if np.dtype(dtype).kind == "c" else 0)
    return np.asarray(x, dtype)


def well_conditioned(rng, stack, n, dtype):
    """Its rows are shuffled, so that LU must pivot."""
    a = random(rng, (*stack, n, n), dtype) + (3 * n**0.5 + 3) * np.eye(n, dtype=dtype)
    return a[..., rng.permutation(n), :]


def definite(rng, stack, n, dtype):
    a = well_conditioned(rng, stack, n, dtype)
    return a @ a.conj().mT


def _misaligned(x):
    y = np.ndarray(x.shape, x.dtype, np.zeros(x.nbytes + 1, np.uint8), 1)
    y[...] = x
    return y


def _field(x):
    """Its strides are no multiples of its elements' size."""
    y = np.zeros(x.shape, [("value", x.dtype), ("other", x.real.dtype)])
    y["value"] = x
    return y["value"]


def _padded(x):
    return np.pad(x, 1, constant_values=np.nan)[(slice(1, -1),) * x.ndim]


def _read_only(x):
    y = x.copy()
    y.flags.writeable = False
    return y


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "by columns": lambda x: np.ascontiguousarray(x.mT).mT if x.ndim > 1 else x,
    "reversed": lambda x: np.flip(np.flip(x).copy()),
    "every other": lambda x: np.repeat(x, 2, -1)[..., ::2],
    "padded": _padded,
    "misaligned": _misaligned,
    "field": _field,
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "read-only": _read_only,
}
layouts = st.sampled_from(list(LAYOUTS))


def give(kind, x, layout):
    return kind.give(LAYOUTS[layout](x))


def assert_close(found, expected, steps=300):
    """In the same shape and type, and within so many rounding errors of the greatest element."""
    expected = np.asarray(expected)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    if expected.size:
        assert abs(found - expected).max() <= steps * np.finfo(expected.dtype).eps * abs(expected).max()


def hilbert(n):
    return [[Fraction(1, i + j + 1) for j in range(n)] for i in range(n)]


def exact_solution(a, b):
    rows = [[*map(Fraction, row), Fraction(x)] for row, x in zip(a, b, strict=True)]
    for j, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot:
                factor = row[j] / pivot[j]
                row[:] = [x - factor * y for x, y in zip(row, pivot, strict=True)]
    return [row[-1] / row[j] for j, row in enumerate(rows)]


def relative_error(found, exact):
    return float(max(abs(Fraction(x) - y) for x, y in zip(found, exact, strict=True)) / max(map(abs, exact)))
