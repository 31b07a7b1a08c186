"""An add-on: one type's routines in a shared library, which calls the internal functions of the installed one."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from .commands import Command, run_all
from .elements import ElementType, load_user_type, trait_origin
from .engine import Engine
from .errors import GeneratorError
from .expand import Expansion, Template, collect_templates
from .installation import LIBRARY, ROOT, Installation
from .probe import misspellings, probe

# The templates of what an add-on may have beside its routines. Each part's results go into folders of their own.
PARTS = {
    "tile": (LIBRARY / "tile",),
    "fortran": (LIBRARY / "bindings/fortran",),
    "python": (LIBRARY / "bindings/python",),
    "testers": (ROOT / "testing/routines", ROOT / "testing/runtime"),
}
_PART_OF_FOLDER = {folder.name: part for part, folders in PARTS.items() for folder in folders}
_TAKEN_PREFIXES = ("fortran", "tile")  # as in polykern-tile.pc


@dataclass(frozen=True)
class Request:
    """The type files that are added together, and so may be each other's relatives."""

    files: Sequence[Path]
    parts: Collection[str]
    for_gpu: bool
    jobs: int


def _templates(parts: Collection[str]) -> list[Template]:
    """The typed templates, the headers that they include, and those for add-ons. The library has all else."""
    optional = {LIBRARY / "types", LIBRARY / "bindings", *(folder for part in PARTS.values() for folder in part)}
    folders = sorted({*LIBRARY.iterdir(), *(LIBRARY / "bindings").iterdir()} - optional)
    every = collect_templates([*folders, *(folder for part in parts for folder in PARTS[part])])
    return [
        template
        for template in every
        if template.typed
        or template.output.parts[0] in ("add_on", "fortran")
        or (template.output.suffix == ".h" and "polykern" not in template.output.parts)
    ]


def read_types(installation: Installation, engine: Engine, request: Request) -> list[ElementType]:
    """The request's types, with prefixes that are free."""
    owners = dict.fromkeys(_TAKEN_PREFIXES, "a library of Polykern's")
    owners |= dict.fromkeys(installation.type_list.split(","), "a type that this installation already has")
    types = [load_user_type(engine, file) for file in request.files]
    for element in types:
        if element.prefix in owners:
            message = f"the prefix {element.prefix} belongs to {owners[element.prefix]}; choose another"
            raise GeneratorError(trait_origin(element.path, "prefix"), message)
        owners[element.prefix] = f"the type in {element.path}"
    return [replace(element, gpu=element.gpu and request.for_gpu) for element in types]


class AddOn:
    """One type's sources in a scratch folder, and the commands that build them there."""

    def __init__(self, installation: Installation, request: Request, element: ElementType, folder: Path) -> None:
        self.installation = installation
        self.element = element
        self.folder = folder
        self._request = request
        self._gpus = installation.gpus if element.gpu else []
        self._sources: list[PurePosixPath] = []
        self._uses_blas = False
        folder.mkdir()

    def generate(self, engine: Engine, added: Sequence[ElementType]) -> None:
        """Writes the sources, and finds the mistakes in the type's file."""
        self.run(Command([*self.installation.flags("CC"), "--version"], "Set CC to a C compiler."))
        installed = self.installation.types(engine)
        expansion = Expansion(engine, LIBRARY, _templates(self._request.parts), "pk")
        files, compiled = expansion.add_on_files(installed, added, self.element.prefix)
        self._uses_blas = any(element.cblas for element in compiled)
        # The first checks the compiler. The slowest follow, so that the cores finish together.
        self._sources = sorted(files, key=lambda p: (p.parts[0] != "add_on", p.suffix != ".cu", -len(files[p])))

        for warning in misspellings(self.element):
            print(warning, file=sys.stderr)
        others = [*installed, *added[: added.index(self.element)]]
        headers = {path: text for path, text in files.items() if path.parts[0] == "polykern"}
        compiler = [*self.installation.flags("CC", "CPPFLAGS"), "-D_GNU_SOURCE", f"-I{ROOT}/include"]
        probe(self.element, others, headers, shlex.join(compiler), bool(self._gpus))

        if not self._uses_blas:  # a relative's headers name it, but need nothing of it, and a wheel has none
            files[PurePosixPath("cblas.h")] = ""
        for path, text in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text, encoding="utf-8")

    def compile(self, *others: Command) -> None:
        """Makes the objects of every part. The other commands run beside those."""
        self.run(*others, *(Command([*c.words, "-o", name], c.advice) for name, _, c in self._compilations()))

    def link(self, name: str, parts: Collection[str], exported: str, libraries: Sequence[str | Path]) -> Command:
        """The command for a shared library of some parts' objects. The routines themselves are the part ""."""
        (self.folder / f"{name}.map").write_text(f"{{ global: {exported}; local: *; }};\n", encoding="utf-8")
        objects = [file for file, part, _ in self._compilations() if part in parts]
        flags = ["-shared", f"-Wl,-soname,{name}", f"-Wl,--version-script={name}.map", "-Wl,-Bsymbolic,-z,nodelete"]
        runtimes = self.installation.flags(*(f"{gpu.upper()}_LIBS" for gpu in self._gpus if "" in parts))
        compiler = self.installation.flags("CC", "CFLAGS", "LDFLAGS")
        return Command(
            [*compiler, *flags, "-o", name, *objects, *libraries, *runtimes, *self.installation.flags("LIBS"), "-lm"],
            "If the type's file calls a library, name that in LIBS.",
        )

    def run(self, *commands: Command) -> None:
        """Runs commands side by side in the scratch folder."""
        run_all(commands, self.folder, self._request.jobs, self.element.path)

    @property
    def host_libraries(self) -> list[str]:
        """Those that its objects share with Polykern's."""
        return self.installation.flags("OPENMP_CFLAGS", *["BLAS_LIBS"] * self._uses_blas)

    def _compilations(self) -> Iterator[tuple[str, str, Command]]:
        """Each object, its part, and the command that lacks only the object's name."""
        flags = self.installation.flags
        folders = (".", "tile", ROOT / "include", ROOT / "src", ROOT / "testing")
        common = ["-D_GNU_SOURCE", *(f"-I{folder}" for folder in folders), *flags("BLAS_CFLAGS", "CPPFLAGS"), "-fPIC"]
        for_c = {"tile": flags("TILE_CFLAGS"), "testers": ["-fvisibility=default"]}
        for source in self._sources:
            part = _PART_OF_FOLDER.get(source.parts[0], "")
            rest = [*common, "-fvisibility=hidden", *for_c.get(part, []), "-c", str(source)]
            if source.suffix == ".c":
                compiler = [*flags("CC", "LOOP_CFLAGS", "OPENMP_CFLAGS", "CFLAGS"), "-Wno-psabi"]
                yield f"{source}.o", part, Command([*compiler, *rest])
            for gpu in self._gpus if source.suffix == ".cu" else ():
                advice = "To do without the GPU, pass --no-gpu, or in Python gpu=False."
                yield f"{source}.{gpu}.o", part, Command([*self.installation.gpu_compiler(gpu), *rest], advice)


def generate_add_ons(installation: Installation, request: Request, folder: Path, count: int) -> list[AddOn]:
    """The first `count` types of the request, with their sources under `folder`."""
    engine = Engine(LIBRARY / "types")
    added = read_types(installation, engine, request)
    add_ons = [AddOn(installation, request, element, folder / element.prefix) for element in added[:count]]
    for add_on in add_ons:
        add_on.generate(engine, added)
    return add_ons
