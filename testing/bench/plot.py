"""Draws rate against n, with the peer and the ceiling, from the output of `pk-bench --csv`."""

from __future__ import annotations

import argparse
import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure


@dataclass(frozen=True, order=True)
class Point:
    """Rates are in the CSV's unit; a missing one is NaN."""

    n: int
    rate: float
    peer_rate: float
    ceiling: float
    peer: str


def read_curves(path: Path) -> dict[tuple[str, str], list[Point]]:
    """The points of each routine, type and setting of emulation, by their title and unit."""
    curves = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if size := re.search(r"--n (\d+)", row.get("case") or ""):
                rate = float(row["rate"])
                peer_rate = rate / float(row["over_peer"] or "nan")
                point = Point(int(size[1]), rate, peer_rate, float(row["ceiling_rate"] or "nan"), row["peer"])
                setting = re.search(r" --emulate \S+", row["case"])
                curves[row["type"] + row["routine"] + (setting[0] if setting else ""), row["unit"]].append(point)
    return curves


def draw(curves: dict[tuple[str, str], list[Point]]) -> Figure:
    """A panel for each curve, two in a row."""
    rows = (len(curves) + 1) // 2
    figure = Figure(figsize=(10, 3 * rows), layout="constrained")
    for place, ((title, unit), unsorted) in enumerate(curves.items(), 1):
        points = sorted(unsorted)
        sizes = [point.n for point in points]
        peers = " or ".join(sorted({point.peer for point in points if point.peer})) or "no peer"
        panel = figure.add_subplot(rows, 2, place, title=title, xlabel="n", ylabel=unit)
        panel.plot(sizes, [point.ceiling for point in points], "--", color="grey", label="ceiling")
        panel.plot(sizes, [point.peer_rate for point in points], color="tab:orange", label=peers)
        panel.plot(sizes, [point.rate for point in points], color="tab:blue", label="Polykern")
        panel.set_ylim(bottom=0)
        panel.legend(fontsize="small")
    return figure


def draw_together(curves: dict[tuple[str, str], list[Point]]) -> Figure:
    """One panel, with each curve and its peer."""
    figure = Figure(figsize=(8, 4), layout="constrained")
    panel = figure.add_subplot(xlabel="n", ylabel=" or ".join(sorted({unit for _, unit in curves})))
    for (title, _), unsorted in curves.items():
        points = sorted(unsorted)
        sizes = [point.n for point in points]
        (line,) = panel.plot(sizes, [point.rate for point in points], "o-", label=title)
        if peer := points[0].peer:
            rates = [point.peer_rate for point in points]
            panel.plot(sizes, rates, "--", color=line.get_color(), label=f"{title.split()[0]} of {peer}")
    panel.set_xscale("log", base=2)
    panel.xaxis.set_major_formatter("{x:.0f}")
    panel.set_ylim(bottom=0)
    panel.grid(alpha=0.3)
    panel.legend()
    return figure


def main() -> None:
    """The picture's format follows its name."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--together", action="store_true", help="one panel for all curves")
    arguments = parser.parse_args()
    try:
        if not (curves := read_curves(arguments.csv)):
            parser.error(f"{arguments.csv} has no rows of pk-bench --csv with --n")
        with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "polykern"}):  # small, and the same each time
            (draw_together if arguments.together else draw)(curves).savefig(arguments.picture, metadata={"Date": None})
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"cannot draw {arguments.csv}: {error}")


if __name__ == "__main__":
    main()
