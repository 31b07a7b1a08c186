"""The manual's programs do what their comments say."""

import runpy
from pathlib import Path

import numpy as np
import polykern as pk
import pytest
from cases import exact_solution, relative_error

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "python"


def test_first():
    names = runpy.run_path(EXAMPLES / "first.py")
    assert relative_error(names["x"], exact_solution(names["hilbert"].tolist(), [1] * 13)) < 1e-15


def test_gaussian_process():
    names = runpy.run_path(EXAMPLES / "gaussian_process.py")
    assert abs(names["mean"] - np.sin([0.5, 1.5])).max() < 1e-9
    assert np.all((names["variance"] > 0) & (names["variance"] < 1e-15))
    with pytest.raises(np.linalg.LinAlgError):
        np.linalg.cholesky(names["kernel"](names["points"], names["points"]))


def test_fit():
    names = runpy.run_path(EXAMPLES / "fit.py")
    assert names["rank"] == 11
    assert abs(names["coefficients"] - np.resize([1, -1], 11)).max() < 1e-12
    assert pk.linalg.lstsq(names["design"], names["y"])[2] < 11


def test_stack(capsys):
    runpy.run_path(EXAMPLES / "stack.py")
    assert capsys.readouterr().out == "True\n"


def test_poisson():
    names = runpy.run_path(EXAMPLES / "poisson.py")
    assert np.linalg.norm(names["a"].to_scipy() @ names["x"] - 1) <= 1.01e-10 * 100
    assert (names["report"].method, names["report"].preconditioner) == ("cg", "ic0")
