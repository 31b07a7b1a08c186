"""Builds an add-on for the Python extension. polykern.load_type runs this module, in a process of its own."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .add_on import Request, generate_add_ons
from .commands import CommandError
from .errors import GeneratorError
from .installation import Installation

MISTAKE_IN_FILE = 3


def main(arguments: Sequence[str]) -> int:
    """Leaves libpolykern_PREFIX.so in the output folder, and returns the exit status."""
    parser = argparse.ArgumentParser()
    parser.add_argument("extension", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+", help="the type's, and then its relatives'")
    parser.add_argument("--gpu", action="store_true")
    options = parser.parse_args(arguments)
    request = Request(options.files, ["python"], options.gpu, len(os.sched_getaffinity(0)))
    try:
        with tempfile.TemporaryDirectory(prefix="polykern-") as scratch:
            [add_on] = generate_add_ons(Installation(), request, Path(scratch), 1)
            add_on.compile()
            # OpenMP and the BLAS must be the extension's own, which a wheel may hold under other names. So they are
            # not named, and the loader finds them among the extension's dependencies.
            name = f"libpolykern_{add_on.element.prefix}.so"
            extension = ["-Wl,--push-state,--no-as-needed", options.extension, "-Wl,--pop-state"]
            add_on.run(add_on.link(name, ["", "python"], f"pk_{add_on.element.prefix}_element_type", extension))
            shutil.copy(add_on.folder / name, options.output)
    except GeneratorError as error:
        print(error, file=sys.stderr)
        return 1 if isinstance(error, CommandError) else MISTAKE_IN_FILE
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
