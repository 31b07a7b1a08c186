"""Mistakes in the generator's input, reported as a compiler would."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Origin(NamedTuple):
    """A line of a template or type file."""

    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class GeneratorError(Exception):
    """A mistake that the user can mend; shown without a traceback."""

    def __init__(self, where: Origin | Path | str, message: str) -> None:
        super().__init__(f"{where}: error: {message}")
