"""Times the installed Python package beside its peers, and prints the rows of docs/performance.md."""

from __future__ import annotations

import argparse
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import polykern as pk

Work = Callable[[], Any]

STACK = 100_000
STACK_ORDERS = (4, 8, 12, 16)
SECONDS_FOR_A_TURN = 0.05
SECONDS_TO_FALL_ASLEEP = 0.3  # idle threads spin for a while, and would slow the other library
TURNS = 5

rng = np.random.default_rng(1)


def seconds(work: Work, repeats: int, wait: Work) -> float:
    """For one call."""
    wait()
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    wait()
    return (time.perf_counter() - start) / repeats


def medians(
    *competitors: Work, alternate: bool = False, wait: Work = lambda: None, pause: float = SECONDS_TO_FALL_ASLEEP
) -> list[float]:
    """In turns. Unless they `alternate` call by call, each has the machine to itself and a call to warm up."""
    repeats = [
        1 if alternate else int(SECONDS_FOR_A_TURN / min(seconds(work, 1, wait) for _ in range(2))) + 1
        for work in competitors
    ]
    times: list[list[float]] = [[] for _ in competitors]
    for _ in range(3 * TURNS if alternate else TURNS):
        for work, count, own in zip(competitors, repeats, times, strict=True):
            if not alternate:
                time.sleep(pause)
                work()
            own.append(seconds(work, count, wait))
    return [statistics.median(own) for own in times]


def row(case: str, peer: str, ours: float, theirs: float) -> str:
    """A line of the table."""
    scale, unit = (1e6, "µs") if ours < 1e-3 else (1e3, "ms")
    return f"| {case} | {float(f'{ours * scale:.3g}'):g} {unit} | {peer} | {theirs / ours:.2f} |"


def compared(case: str, peer: str, ours: Work, theirs: Work, **how: Any) -> str:
    """Checks that both give the same answer, and times them."""
    found, expected = ours(), theirs()
    if not abs(found - expected).max() <= 1e-6 * abs(expected).max():
        raise ArithmeticError(f"{case}: the results differ")
    return row(case, peer, *medians(ours, theirs, **how))


def stacks(xp: Any, peer: str, place: Callable[[Any], Any], **how: Any) -> Iterator[str]:
    """`xp` is NumPy or PyTorch."""
    for n in STACK_ORDERS:
        root = rng.standard_normal((STACK, n, n))
        a, b = place(root @ root.mT + np.eye(n)), place(rng.standard_normal((STACK, n, 1)))
        for name, operands in (("solve", (a, b)), ("inv", (a,)), ("cholesky", (a,))):
            ours, theirs = (partial(getattr(module.linalg, name), *operands) for module in (pk, xp))
            yield compared(f"`{name}`, {STACK} of order {n}", peer, ours, theirs, **how)


def singles(xp: Any, n: int, place: Callable[[Any], Any]) -> Iterator[tuple[str, Work, Work]]:
    """One product and one solve."""
    a, b, v = (place(rng.standard_normal(shape)) for shape in ((n, n), (n, n), n))
    yield f"`matmul`, n = {n}", partial(pk.matmul, a, b), partial(xp.matmul, a, b)
    yield f"`solve`, n = {n}", partial(pk.linalg.solve, a, v), partial(xp.linalg.solve, a, v)


def small() -> Iterator[str]:
    """What a call costs."""
    for case, ours, theirs in singles(np, 4, np.asarray):
        yield compared(case, "NumPy", ours, theirs)


def large() -> Iterator[str]:
    """Alternating, a row times one call of Polykern's and one of NumPy's, against two of NumPy's."""
    for n in (1000, 3000):
        for case, ours, theirs in singles(np, n, np.asarray):
            yield compared(case, "NumPy", ours, theirs)
            [pure] = medians(theirs, alternate=True)
            mixed = medians(ours, theirs, alternate=True)
            yield row(f"{case}, alternating with NumPy's", "NumPy", sum(mixed), 2 * pure)


def wide() -> Iterator[str]:
    """python-flint's quickest solve, which gives no bounds. Its conversions are not timed, and Polykern's are."""
    import flint  # noqa: PLC0415

    flint.ctx.prec, flint.ctx.threads = 106, os.cpu_count()
    a, b = rng.standard_normal((500, 500)), rng.standard_normal((500, 1))
    theirs = partial(flint.arb_mat(a.tolist()).solve, flint.arb_mat(b.tolist()), algorithm="approx")
    ours = partial(pk.linalg.solve, a, b, precision="dd")
    if not np.array_equal(ours(), np.array(theirs().tolist(), float)):
        raise ArithmeticError("the solutions in dd differ")
    yield row('`solve(precision="dd")`, n = 500', "python-flint", *medians(ours, theirs))


def gpu() -> Iterator[str]:
    """On PyTorch's tensors."""
    import torch  # noqa: PLC0415

    def place(x: Any) -> Any:
        return torch.from_numpy(x).cuda()

    yield from stacks(torch, "PyTorch", place, wait=torch.cuda.synchronize, pause=0)
    for n in (2048, 8192):
        for case, ours, theirs in singles(torch, n, place):
            yield compared(case, "PyTorch", ours, theirs, wait=torch.cuda.synchronize, pause=0)


def main() -> None:
    """Runs the chosen groups."""
    groups: dict[str, Callable[[], Iterator[str]]] = {
        "small": small,
        "stacks": partial(stacks, np, "NumPy", np.asarray),
        "large": large,
        "wide": wide,
        "gpu": gpu,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=groups)
    for name in parser.parse_args().groups:
        for line in groups[name]():
            print(line, flush=True)


if __name__ == "__main__":
    main()
