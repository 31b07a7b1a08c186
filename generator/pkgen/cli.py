"""The pk-generate command."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from .elements import ElementType, load_user_type, select_types
from .engine import Engine
from .errors import GeneratorError
from .expand import Expansion, Template, collect_templates
from .installation import LIBRARY, Installation
from .probe import misspellings, probe


def main(arguments: Sequence[str], installation: Installation | None = None) -> int:
    """Runs the command and returns its exit status. A run that fails on its input writes nothing."""
    parser = _parser()
    version = installation.version if installation else "of the source tree"
    parser.add_argument("--version", action="version", version=f"Polykern {version}")
    parser.set_defaults(types=installation.type_list if installation else "all")
    options = parser.parse_intermixed_args(arguments)
    if not options.list_types and not (options.templates and options.output):
        parser.error("name at least one TEMPLATE, and -o DIR")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", options.namespace):
        parser.error("--namespace takes a name in small letters, such as my")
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
    parser.add_argument("--types", metavar="LIST", help="prefixes, such as s,d,c,z (default: the library's)")
    parser.add_argument("--type-file", metavar="FILE", type=Path, action="append", default=[], help="one more type")
    parser.add_argument("--namespace", metavar="NAME", default="pk", help="NAME_zfoo depends on the type too")
    parser.add_argument("--manifest", metavar="FILE", type=Path, help="list the results there, for make to include")
    parser.add_argument("--list-types", action="store_true", help="check the types, print their prefixes and stop")
    parser.add_argument("--compiler", metavar="COMMAND", help="compile each type file, as in 'cc -I PREFIX/include'")
    parser.add_argument("--for-gpu", action="store_true", help="with --compiler, also check the limits of GPUs")
    return parser


def _generate(options: argparse.Namespace) -> None:
    engine = Engine(LIBRARY / "types")
    prefixes = None if options.types == "all" else options.types.replace(",", " ").split()
    types = select_types(engine, LIBRARY / "types", prefixes)
    new_types = [load_user_type(engine, file) for file in options.type_file]
    if not types and not new_types:
        raise GeneratorError("--types", "no type was chosen")
    files = Expansion(engine, LIBRARY, collect_templates(options.templates), options.namespace).files(types, new_types)
    if options.compiler:
        _probe(engine, types, new_types, options)
    if options.list_types:
        print(",".join(element.prefix for element in types + new_types))
        return
    for path, text in files.items():
        _write_if_changed(options.output / path, text)
    if options.manifest:
        _write(options.manifest, _manifest(map(str, files)))


def _probe(engine: Engine, types: list[ElementType], new_types: list[ElementType], options: argparse.Namespace) -> None:
    template = Template(LIBRARY / "bindings/polykern/ztype.h.j2", PurePosixPath("polykern/ztype.h"))
    headers = Expansion(engine, LIBRARY, [template], "pk").files(types, new_types)
    for index, element in enumerate(new_types):
        for warning in misspellings(element):
            print(warning, file=sys.stderr)
        probe(element, types + new_types[:index], headers, options.compiler, options.for_gpu)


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
