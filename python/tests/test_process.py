"""Threads, processes and memory."""

import multiprocessing
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polykern as pk
import pytest
from cases import assert_close, well_conditioned


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_threads_share_arrays_and_matrices(device, rng):
    a = well_conditioned(rng, (), 150, float)
    dense, sparse = pk.asarray(a, device=device), pk.sparse.csr(a, device=device)

    def work(seed):
        b = np.random.default_rng(seed).standard_normal(150)
        assert_close(np.asarray(sparse @ pk.linalg.solve(dense, b.tolist())), b)

    with ThreadPoolExecutor(4) as pool:
        assert len(list(pool.map(work, range(100)))) == 100


def test_the_gil_is_released(rng):
    """Otherwise this thread could not run while the other is inside the one long call that it makes."""
    a = pk.asarray(rng.standard_normal((500, 500)), "zz")
    span = []

    def work():
        span.append(time.monotonic())
        a @ a
        span.append(time.monotonic())

    thread, ticks = threading.Thread(target=work), []
    thread.start()
    while thread.is_alive():
        time.sleep(0.001)
        ticks.append(time.monotonic())
    start, end = span
    assert any(start + (end - start) / 4 < tick < end - (end - start) / 4 for tick in ticks)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_multiprocessing(rng, method):
    matrices = [well_conditioned(rng, (), 400, float), pk.asarray(well_conditioned(rng, (50,), 30, float), "dd")]
    expected = [pk.linalg.inv(a) for a in matrices]  # so the parent's threads are running
    with multiprocessing.get_context(method).Pool(2) as pool:
        for found, inverse in zip(pool.map_async(pk.linalg.inv, matrices).get(300), expected, strict=True):
            assert type(found) is type(inverse)
            assert_close(np.asarray(found), np.asarray(inverse))


def test_the_interpreter_ends_while_a_daemon_thread_works():
    program = """if True:
        import threading, time, numpy as np, polykern as pk
        def work():
            while True:
                pk.linalg.inv(np.eye(60))
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
    """
    assert subprocess.run([sys.executable, "-c", program], timeout=120, check=False).returncode == 0


def fail():
    with pytest.raises(ValueError, match="Singular"):
        pk.linalg.inv(np.zeros((2, 2)))
    with pytest.raises(ValueError, match="x: "):
        pk.asarray("one", "dd")


def use_a_thread():
    thread = threading.Thread(target=pk.linalg.inv, args=(np.eye(60),))
    thread.start()
    thread.join()


@pytest.mark.parametrize(
    ("work", "count"),
    [
        (lambda a=np.eye(4): pk.linalg.solve(a, pk.matmul(a, a)), 500_000),  # noqa: B008
        (lambda: repr(pk.linalg.slogdet([[1, 2], [3, 4]], dtype="dd").logabsdet + 1), 10_000),
        (lambda: pk.sparse.csr(np.eye(30)).T @ np.ones(30), 20_000),
        (fail, 20_000),
        (use_a_thread, 2000),
    ],
)
def test_nothing_leaks(work, count):
    for _ in range(count // 10):
        work()
    before = resident_bytes()
    for _ in range(count):
        work()
    assert resident_bytes() - before < 400_000
