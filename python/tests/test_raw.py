"""The generated layer, on routines that the written one does not reach."""

import numpy as np
import polykern as pk
import pytest
from cases import assert_close, random
from polykern._core import Backend, Context, Norm, Side, Trans, Uplo, View

context = Context(Backend.CPU, 0)
Z = pk.dtype("z")


def view(x, writable=False):
    return View.from_dlpack(x, None, writable)


@pytest.mark.parametrize("order", ["C", "F"])
def test_sizes_and_layouts_come_from_the_views(rng, order):
    a, b = random(rng, (5, 3), complex), random(rng, (3, 3), complex)
    c = np.zeros((3, 3), complex, order)
    context.herk(Uplo.LOWER, Trans.CONJ_TRANS, Z.one[:8], view(a), Z.zero[:8], view(c, True))
    assert_close(c, np.tril(a.conj().T @ a))
    c = np.zeros((5, 3), complex, order)
    context.symm(Side.RIGHT, Uplo.UPPER, Z.one, view(b), view(a), Z.zero, view(c, True))
    assert_close(c, a @ (np.triu(b) + np.triu(b, 1).T))
    assert_close(np.frombuffer(context.lange(Norm.ONE_NORM, view(c))), [np.linalg.norm(c, 1)])
    assert_close(np.frombuffer(context.dotc(view(a[::-1, 0]), view(a[:, 1])), complex), [np.vdot(a[::-1, 0], a[:, 1])])


@pytest.mark.parametrize(
    ("a", "c", "words"),
    [
        (np.ones((2, 3), complex), np.ones((2, 2), complex), "b: axis -2"),
        (np.ones((2, 2), complex), np.ones((3, 2), complex), "c: axis -2"),
        (np.ones((2, 2)), np.ones((2, 2), complex), "a: its type"),
        (np.ones((2, 2), complex), np.ones((4, 4), complex)[::2, ::2], "c: its strides"),
    ],
)
def test_views_that_do_not_fit_are_refused(a, c, words):
    with pytest.raises((ValueError, TypeError), match=words):
        context.gemm(Trans.NO_TRANS, Trans.NO_TRANS, Z.one, view(a), view(a), Z.zero, view(c, True))


def test_no_view_leaves_its_memory_or_writes_to_an_input():
    x = view(np.ones(4))
    with pytest.raises(ValueError, match="does not fit"):
        x.strided((5,), (8,))
    with pytest.raises(ValueError, match="x is read-only"):
        context.scal(pk.dtype("d").one, x)
