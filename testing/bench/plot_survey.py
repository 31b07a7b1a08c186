"""Draws the distribution of the ratios in the output of `pk-bench survey --csv`, with a curve for each file."""

from __future__ import annotations

import argparse
import csv
from pathlib import Path
from statistics import geometric_mean

import matplotlib as mpl
from matplotlib.figure import Figure


def read_ratios(path: Path) -> list[float]:
    """The peer's time over Polykern's in each case, from the least up."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["peer_microseconds"]]
    return sorted(float(row["peer_microseconds"]) / float(row["microseconds"]) for row in rows)


def draw(surveys: dict[str, list[float]]) -> Figure:
    """The share of the cases that are at or below each ratio."""
    figure = Figure(figsize=(8, 4), layout="constrained")
    panel = figure.add_subplot(xlabel="The peer's time over Polykern's", ylabel="Cases at or below (%)", ylim=(0, 100))
    for name, ratios in surveys.items():
        shares = [100 * place / len(ratios) for place in range(1, len(ratios) + 1)]
        label = f"{name}: {len(ratios)} cases, geometric mean {geometric_mean(ratios):.2f}x"
        panel.step(ratios, shares, where="post", label=label)
    panel.axvline(1, color="grey", linestyle="--")
    panel.set_xscale("log")
    panel.xaxis.set_major_formatter("{x:g}x")
    panel.grid(alpha=0.3)
    panel.legend(loc="lower right")
    return figure


def main() -> None:
    """A curve is named after its file. The picture's format follows its name."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, nargs="+")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    try:
        surveys = {path.stem: read_ratios(path) for path in arguments.csv}
        with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "polykern"}):  # small, and the same each time
            draw(surveys).savefig(arguments.picture, metadata={"Date": None})
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"cannot draw the survey: {error}")


if __name__ == "__main__":
    main()
