"""Fails if a source includes a header of a higher layer. Run it from the top of the source tree."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The folders of src/ and templates/, from the lowest layer to the highest.
LAYERS = (
    ("runtime", "cpu", "gpu", "vendor"),
    ("core", "entries"),
    ("microkernels",),
    ("blas",),
    ("lapack",),
    ("sparse", "io"),
    ("tile", "python"),
)
HEIGHTS = {folder: height for height, folders in enumerate(LAYERS) for folder in folders}
UNLAYERED = ("generated", "types", "polykern", "fortran", "add_on")


def violations() -> Iterator[str]:
    """A line for each file that is in no layer, and for each include that looks up."""
    for path in sorted((*Path("src").glob("*/**/*.*"), *Path("templates").glob("*/**/*.*"))):
        folder = path.parts[2] if path.parts[1] == "bindings" else path.parts[1]
        if folder in UNLAYERED or not re.search(r"\.(c|h|cu|cuh|j2)$", path.name):
            continue
        if folder not in HEIGHTS:
            yield f"{path}: {folder} is no layer"
            continue
        for included in re.findall(r'^#include "(\w+)/', path.read_text(encoding="utf-8"), re.MULTILINE):
            if HEIGHTS.get(included, len(LAYERS)) > HEIGHTS[folder]:
                yield f"{path}: {folder} must not include from {included}"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
