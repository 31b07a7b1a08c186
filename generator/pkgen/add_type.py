"""The pk-add-type command: builds add-ons, and installs their libraries, headers and pkg-config files."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from .add_on import AddOn, Request, generate_add_ons
from .commands import Command
from .errors import GeneratorError
from .installation import Installation

_PACKAGES = ("", "tile", "fortran")  # the parts that have a pkg-config file
_PKG_CONFIG = """prefix={prefix}
libdir=${{prefix}}/lib

Name: {name}
Description: Polykern in {description}
Version: {version}
Requires: {requires}
Cflags: -I${{prefix}}/include/{name}
Libs: -L${{libdir}} -Wl,-rpath,${{libdir}} -l{library}
"""


def main(arguments: Sequence[str], installation: Installation) -> int:
    """Runs the command and returns its exit status. A run that fails installs nothing."""
    options = parser_of(installation.version, installation.prefix).parse_intermixed_args(arguments)
    built = {"tile": installation.has_tiles, "fortran": installation.has_fortran, "testers": installation.has_testers}
    parts = [part for part, is_built in built.items() if is_built and getattr(options, part)]
    request = Request(options.files, parts, options.gpu, options.jobs)
    prefix = options.prefix.resolve()
    try:
        _check_folders(installation, prefix)
        with tempfile.TemporaryDirectory(prefix="pk-add-type-") as scratch:
            add_ons = generate_add_ons(installation, request, Path(scratch), len(request.files))
            files = {path: made for add_on in add_ons for path, made in _build(add_on, parts, prefix).items()}
            _install(files, prefix, [add_on.element.prefix for add_on in add_ons])
    except GeneratorError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(GeneratorError(error.filename or prefix, f"cannot write it: {error.strerror}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    for add_on in add_ons:
        print(f"Installed {_name('', add_on.element.prefix, '-')} under {prefix}")
    return 0


def parser_of(version: str, own_prefix: Path) -> argparse.ArgumentParser:
    """The command line of an installation."""

    def count(text: str) -> int:
        if int(text) < 1:
            raise ValueError
        return int(text)

    parser = argparse.ArgumentParser(prog="pk-add-type", description="Build element types as add-on libraries.")
    parser.add_argument("files", metavar="FILE.h", type=Path, nargs="+", help="a type file")
    where = "install under DIR/lib and DIR/include (default: %(default)s)"
    parser.add_argument("--prefix", metavar="DIR", type=Path, default=own_prefix, help=where)
    for part, what in (
        ("gpu", "GPU kernels"),
        ("tile", "tile layer"),
        ("fortran", "Fortran module"),
        ("testers", "testers"),
    ):
        parser.add_argument(f"--no-{part}", dest=part, action="store_false", help=f"leave out the {what}")
    cores = len(os.sched_getaffinity(0))
    parser.add_argument("-j", "--jobs", metavar="N", type=count, default=cores, help="run N compilers at a time")
    parser.add_argument("--version", action="version", version=f"Polykern {version}")
    return parser


def _check_folders(installation: Installation, prefix: Path) -> None:
    if not (installation.libdir / "libpolykern.so").exists():
        raise GeneratorError(installation.libdir, "add-ons need libpolykern.so; configure without --disable-shared")
    for folder in (prefix / "lib", prefix / "include"):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise GeneratorError(nearest, "it is no folder that you can write to; choose one with --prefix")


def _name(part: str, type_prefix: str, joint: str) -> str:
    return joint.join(filter(None, ("polykern", part, type_prefix)))


def _library(part: str, type_prefix: str) -> str:
    return f"lib{_name(part, type_prefix, '_')}.so"


def _build(add_on: AddOn, parts: Collection[str], prefix: Path) -> dict[Path, Path]:
    """Returns each file's place under the prefix, and where it is now."""
    installation, own = add_on.installation, add_on.element.prefix
    routines, base = _library("", own), installation.libdir / "libpolykern.so"
    run_path = f"-Wl,--enable-new-dtags,-rpath,$ORIGIN:{installation.libdir}"
    fortran = installation.flags("FC", "FCFLAGS")
    modules = f"-I{installation.includedir}/polykern/fortran"

    module = Command([*fortran, modules, "-fPIC", "-c", "fortran/polykern.f90", "-o", "fortran.o"])
    add_on.compile(*[module] * ("fortran" in parts))
    add_on.run(add_on.link(routines, [""], "pk_*", ["-Wl,-z,defs", run_path, base, *add_on.host_libraries]))
    below: list[str | Path] = [run_path, routines, base]
    tile_libraries: list[str | Path] = [installation.libdir / "libpolykern_tile.so", *installation.flags("TILE_LIBS")]
    fortran_library = ["-shared", f"-Wl,-soname,{_library('fortran', own)}", "-o", _library("fortran", own)]
    links = {
        "tile": add_on.link(_library("tile", own), ["tile"], "pk_*", ["-Wl,-z,defs", *below, *tile_libraries]),
        "testers": add_on.link(_library("testers", own), ["testers"], f"pk_{own}_entry", below),
        "fortran": Command(
            [*fortran, *fortran_library, "fortran.o", *below, installation.libdir / "libpolykern_fortran.so"]
        ),
    }
    add_on.run(*(links[part] for part in parts))

    files = {Path("lib", _library(part, own)): _library(part, own) for part in ("", *parts)}
    for part in (part for part in _PACKAGES if part in ("", *parts)):
        name = _name(part, own, "-")
        files |= {Path("include", name, path): made for path, made in _headers(add_on, part).items()}
        files[Path("lib/pkgconfig", f"{name}.pc")] = f"{name}.pc"
        (add_on.folder / f"{name}.pc").write_text(_pkg_config(add_on, part, prefix), encoding="utf-8")
    return {path: add_on.folder / made for path, made in files.items()}


def _headers(add_on: AddOn, part: str) -> dict[str, str]:
    """A package's files under its own include folder, each with its name in the scratch folder."""
    own = add_on.element.prefix
    if part == "fortran":
        return {f"polykern_{own}.mod": f"polykern_{own}.mod", f"polykern_{own}.f90": "fortran/polykern.f90"}
    if part == "tile":
        return {
            f"polykern/{own}tile.h": f"tile/polykern/{own}tile.h",
            "polykern/add_on.h": "add_on/tile_generic.h",
        }
    plain = [f"polykern/{own}{name}.h" for name in ("type", "views", "routines")]
    for name in plain:  # it grows, by the headers of other types that the installation lacks
        included = re.findall(r"<(polykern/\w+type\.h)>", (add_on.folder / name).read_text(encoding="utf-8"))
        plain += sorted({path for path in included if not (add_on.installation.includedir / path).exists()} - {*plain})
    return {name: name for name in plain} | {"polykern/add_on.h": "add_on/generic.h"}


def _pkg_config(add_on: AddOn, part: str, prefix: Path) -> str:
    own, version = add_on.element.prefix, add_on.installation.version
    requires = [_name("", own, "-")] * bool(part) + [f"{_name(part, '', '-')} = {version}"]
    return _PKG_CONFIG.format(
        prefix=str(prefix).replace(" ", "\\ "),
        name=_name(part, own, "-"),
        description=add_on.element.description,
        version=version,
        requires=", ".join(requires),
        library=_name(part, own, "_"),
    )


def _install(files: Mapping[Path, Path], prefix: Path, type_prefixes: Sequence[str]) -> None:
    """Copies all before it replaces any, and then removes the parts that only an earlier build of these types had."""
    drafts = {prefix / path: prefix / f"{path}.{os.getpid()}.partial" for path in files}
    try:
        for draft, made in zip(drafts.values(), files.values(), strict=True):
            draft.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(made, draft)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
    for own in type_prefixes:
        for part in ("tile", "fortran", "testers"):
            if Path("lib", _library(part, own)) not in files:
                (prefix / "lib" / _library(part, own)).unlink(missing_ok=True)
                (prefix / "lib/pkgconfig" / f"{_name(part, own, '-')}.pc").unlink(missing_ok=True)
                shutil.rmtree(prefix / "include" / _name(part, own, "-"), ignore_errors=True)
