"""The pk-generate command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from .elements import load_user_type, select_types
from .engine import Engine
from .errors import GeneratorError
from .expand import Expansion, collect_templates

TYPES_FOLDER = Path(__file__).resolve().parents[2] / "templates" / "types"


def main(arguments: Sequence[str]) -> int:
    """Runs the command and returns its exit status. A run that fails on its input writes nothing."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if not options.list_types and not (options.templates and options.output):
        parser.error("name at least one TEMPLATE, and -o DIR")
    try:
        _generate(options)
    except GeneratorError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(GeneratorError(error.filename, f"cannot write it: {error.strerror}"), file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pk-generate", description="Expand z-precision templates for each type.")
    parser.add_argument("templates", metavar="TEMPLATE", type=Path, nargs="*", help="a template, or a folder of them")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="where the results go")
    parser.add_argument("--types", metavar="LIST", default="all", help="prefixes, such as s,d,c,z (default: all)")
    parser.add_argument("--type-file", metavar="FILE", type=Path, action="append", default=[], help="one more type")
    parser.add_argument("--manifest", metavar="FILE", type=Path, help="list the results there, for make to include")
    parser.add_argument("--list-types", action="store_true", help="check the types, print their prefixes and stop")
    return parser


def _generate(options: argparse.Namespace) -> None:
    engine = Engine(TYPES_FOLDER)
    prefixes = None if options.types == "all" else options.types.replace(",", " ").split()
    types = select_types(engine, TYPES_FOLDER, prefixes) + [load_user_type(engine, f) for f in options.type_file]
    if not types:
        raise GeneratorError("--types", "no type was chosen")
    if options.list_types:
        print(",".join(element.prefix for element in types))
        return
    files = Expansion(engine, collect_templates(options.templates), types).files()
    for path, text in files.items():
        _write_if_changed(options.output / path, text)
    if options.manifest:
        _write(options.manifest, _manifest(map(str, files)))


def _manifest(paths: Iterable[str]) -> str:
    return " \\\n    ".join(["PK_GENERATED =", *sorted(paths)]) + "\n"


def _write_if_changed(path: Path, text: str) -> None:
    """An untouched file keeps its time, so make rebuilds only what an edit reaches."""
    if not path.exists() or path.read_bytes() != text.encode():
        _write(path, text)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(text.encode())
    partial.replace(path)
