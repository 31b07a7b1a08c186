"""Types from files. Each is compiled once for the whole run, without optimisation."""

import os
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import polykern as pk
import pytest
from conftest import has_gpu

FILES = Path(__file__).resolve().parents[2] / "testing" / "add_on"


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PK_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
        patch.setenv("CFLAGS", "-O0")
        yield folder


def load(name):
    return pk.load_type(FILES / name, gpu=has_gpu())


def test_processes_share_one_build(cache, tmp_path):
    compiler, log = tmp_path / "cc", tmp_path / "log"
    compiler.write_text(f'#!/bin/sh\necho "$@" >>{log}\nexec {os.environ.get("CC", "gcc")} "$@"\n')
    compiler.chmod(0o755)
    program = "import sys, polykern as pk; a = pk.asarray([[1, 2], [3, 4]], pk.load_type(sys.argv[1], gpu=False))\n"
    program += "print((a @ a).to_strings())"

    def start(path):
        command = [sys.executable, "-c", program, path]
        return subprocess.Popen(command, env=os.environ | {"CC": str(compiler)}, stdout=subprocess.PIPE, text=True)

    copy = tmp_path / "elsewhere.h"
    copy.write_bytes((FILES / "min_plus.h").read_bytes())
    outputs = [process.communicate()[0] for process in [start(FILES / "min_plus.h") for _ in range(3)]]
    commands = log.read_text()
    outputs.append(start(copy).communicate()[0])
    assert outputs == ["[['2', '3'], ['4', '5']]\n"] * 4
    assert commands.count("-shared") == 1
    assert log.read_text() == commands
    assert not list(cache.glob("*.partial"))

    copy.write_text(copy.read_text().replace("a.weight + b.weight", "a.weight + b.wait"))
    with start(copy) as edited:
        assert edited.wait() == 1  # so the cache was not used


def test_a_loaded_type_is_as_a_built_one(device):
    boxed = load("boxed.h")
    assert boxed is load("boxed.h") is pk.dtype("boxedtest") is pk.dtypes[pk.dtypes.index(boxed)]
    assert (boxed.itemsize, boxed.eps) == (8, 2**-52)
    a, b = np.array([[2.0, 1], [4, 6]]), np.array([4.0, 16])
    x = pk.linalg.solve(pk.asarray(a, boxed, device=device), [4, 16])
    assert (x.dtype, x.device, x.to_fractions()) == (boxed, device, [1, 2])
    assert pickle.loads(pickle.dumps(x * x / 8)).to_fractions() == [Fraction(1, 8), Fraction(1, 2)]
    assert pk.linalg.solve(a.astype("f"), b.astype("f"), precision="boxedtest").tolist() == [1, 2]
    assert pk.linalg.det(a, dtype=boxed).to_fractions() == 8
    assert (pk.sparse.csr(a, boxed, device=device) @ x).to_fractions() == [4, 16]


def test_a_loaded_type_refines_in_the_extension_s_own(rng):
    boxed = load("boxed.h")
    assert boxed.lower_prefix == "s"
    a, x = rng.integers(-4, 5, (150, 150)) + 300 * np.eye(150), 1 + rng.integers(1, 2**10, 150) * 2.0**-30
    assert np.array_equal(pk.linalg.solve(a, a @ x, precision=boxed), x)


def test_a_prefix_keeps_its_meaning(tmp_path):
    load("boxed.h")
    other = tmp_path / "other.h"
    other.write_text((FILES / "min_plus.h").read_text().replace("minplustest", "boxedtest"))
    with pytest.raises(ValueError, match=r"other\.h: this process has another type boxedtest"):
        pk.load_type(other, gpu=False)
    assert pk.asarray([3], "boxedtest").astype("float64").to_fractions() == [3]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("a.value * b.value", "a.value * b.worth", "worth"),
        ("set fits_double", "set fits_doubles", "unknown trait"),
        ("double pk_z_magnitude(pk_z_t a)", "double pk_z_magnitude(pk_z_t a, int b)", "must have the signature"),
    ],
)
def test_a_mistake_is_raised_with_its_line(tmp_path, cache, right, wrong, message):
    text = (FILES / "boxed.h").read_text()
    line = text[: text.index(right)].count("\n") + 1
    (tmp_path / "wrong.h").write_text(text.replace(right, wrong))
    before = set(cache.glob("*/*"))
    with pytest.raises(ValueError, match=rf"wrong\.h:{line}:.*{message}"):
        pk.load_type(tmp_path / "wrong.h", gpu=False)
    assert set(cache.glob("*/*")) == before


def test_a_missing_file_or_compiler(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError):
        pk.load_type(tmp_path / "absent.h")
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(RuntimeError, match="no-such-compiler"):
        pk.load_type(FILES / "upper.h", gpu=False)
