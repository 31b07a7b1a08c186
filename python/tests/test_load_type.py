"""Types from files. Each is compiled once for the whole run, without optimisation."""

import os
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import polykern as pk
import pytest
from conftest import has_gpu

FILES = Path(__file__).resolve().parents[2] / "testing" / "add_on"
EXAMPLES = FILES.parents[1] / "examples" / "types"
PRIME = 2**31 - 1


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    """With a compiler that keeps a log."""
    folder = tmp_path_factory.mktemp("cache")
    compiler = folder / "cc"
    compiler.write_text(f'#!/bin/sh\necho "$@" >>{folder}/log\nexec {os.environ.get("CC", "gcc")} "$@"\n')
    compiler.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"PK_CACHE_DIR": folder, "CC": compiler, "CFLAGS": "-O0"}.items():
            patch.setenv(name, str(value))
        yield folder


def load(name, folder=FILES):
    return pk.load_type(folder / name, gpu=has_gpu())


def test_processes_share_one_build(cache, tmp_path):
    log, file = cache / "log", EXAMPLES / "minplus.h"
    log.write_text("")
    program = "import sys, polykern as pk; a = pk.asarray([[1, 2], [3, 4]], pk.load_type(sys.argv[1], gpu=False))\n"
    program += "print((a @ a).to_strings())"

    def start(path):
        return subprocess.Popen([sys.executable, "-c", program, path], stdout=subprocess.PIPE, text=True)

    copy = tmp_path / "elsewhere.h"
    copy.write_bytes(file.read_bytes())
    outputs = [process.communicate()[0] for process in [start(file) for _ in range(3)]]
    commands = log.read_text()
    outputs.append(start(copy).communicate()[0])
    assert outputs == ["[['2', '3'], ['4', '5']]\n"] * 4
    assert commands.count("-shared") == 1
    assert log.read_text() == commands
    assert not list(cache.glob("*.partial"))

    copy.write_text(copy.read_text().replace("pk_z_mul", "pk_z_times"))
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


def test_a_semiring(device):
    edges = pk.asarray([[0, 4, np.inf], [np.inf, 0, 1], [2, np.inf, 0]], load("minplus.h", EXAMPLES), device=device)
    assert (edges @ edges).to_fractions() == [[0, 4, 5], [3, 0, 1], [2, 6, 0]]
    assert (edges[1:, 1:] ** 3).to_fractions() == [[0, 3], [np.inf, 0]]
    assert (edges * 5).sum(axis=0).to_fractions() == [5, 5, 5]
    for function in (lambda x: x - x, lambda x: -x, pk.linalg.det):
        with pytest.raises(TypeError, match="minplus lacks neg"):
            function(edges)
    with pytest.raises(ValueError, match="too large for type minplus"):
        pk.asarray([1.0, 1e300], edges.dtype)


def determinant(rows):
    if not rows:
        return 1
    minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
    return sum((-1) ** j * rows[0][j] * determinant(minor) for j, minor in enumerate(minors))


def test_linear_algebra_modulo_a_prime(device, rng):
    modp = load("modp.h", EXAMPLES)
    integers = rng.integers(-(2**62), 2**62, (5, 6, 6))
    integers[:, 0, 0] = 0  # so that LU must pivot
    a = pk.asarray(integers, modp, device=device)
    assert a.to_fractions() == (integers % PRIME).tolist()
    determinants = [determinant(each) % PRIME for each in integers.tolist()]
    assert pk.linalg.det(a).to_fractions() == determinants
    assert int(pk.linalg.det(a[0])) == determinants[0]
    assert (pk.linalg.inv(a) @ a).to_fractions() == [np.eye(6).tolist()] * 5

    large, b = rng.integers(0, PRIME, (140, 140)), rng.integers(0, PRIME, 140)
    x = pk.linalg.solve(pk.asarray(large, modp, device=device), b.tolist()).to_fractions()
    assert (large.astype(object) @ x % PRIME).tolist() == b.tolist()

    singular = pk.asarray([[1, 2], [3, 6 + PRIME]], modp, device=device)
    assert int(pk.linalg.det(singular)) == 0
    with pytest.raises(np.linalg.LinAlgError):
        pk.linalg.inv(singular)


def test_an_exact_type_takes_only_what_it_holds(device):
    modp = load("modp.h", EXAMPLES)
    numbers = [2**53 + 1, -1, 10**100, 7.0, "-12345678901234567890", Decimal("1E+3"), Fraction(1, 2), "2/3"]
    residues = [int(each) % PRIME for each in numbers[:-2]] + [pow(2, -1, PRIME), 2 * pow(3, -1, PRIME) % PRIME]
    x = pk.asarray(numbers, modp, device=device)
    assert x.to_strings() == [str(each) for each in residues]
    assert np.array_equal(eval(repr(x)), x)
    assert f"{x[1]:,}" == "2,147,483,646"
    assert pk.asarray([-3.0, 2.0**70], device=device).astype(modp).to_fractions() == [PRIME - 3, 2**70 % PRIME]
    for wrong in ([0.5], ["0.5"], [np.nan], np.array([1, 0.5]), pk.asarray([np.inf], device=device)):
        with pytest.raises(ValueError, match="type modp"):
            pk.asarray(wrong, modp)
    with pytest.raises(ValueError, match="type modp"):
        x * 0.5
    with pytest.raises(ZeroDivisionError):
        x / PRIME
    with pytest.raises(TypeError, match="do not mix"):
        x + pk.asarray([1], load("boxed.h"), device=device)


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
