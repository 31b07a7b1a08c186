"""Expands a set of templates for a set of types, in memory."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from . import fortran, lexer, names
from .elements import ElementType, select_types, trait_origin
from .engine import Engine, read_source
from .errors import GeneratorError, Origin
from .headers import Header
from .origins import Traced, portable_name, with_line_directives
from .relatives import with_relatives
from .routines import find_routines, folders_without_routines, with_blocking_forms, with_twins

_SUFFIXES = (".c", ".h", ".cu", ".cuh", ".cpp", ".hpp", ".j2")
_FOR_EVERY_BACKEND = "_teams.c"  # such a source is compiled for the GPUs too
_NOT_FOR_NARROW_TYPES = "//% set serves_narrow_types = false"  # they call their scalar type's copy
_ONLY_FOR_EMULATION = "//% set needs_residues = true"
_COMMENTS = {".f90": "! {}", ".md": "<!-- {} -->"}


@dataclass(frozen=True)
class Template:
    """A file to expand. One that ends in .j2 writes C rather than being C, and loses that ending."""

    path: Path
    output: PurePosixPath

    @property
    def typed(self) -> bool:
        """Whether it is expanded for each type, rather than once."""
        return self.output.name.startswith("z")

    def is_built_for(self, element: ElementType, left_out: Collection[Path]) -> bool:
        """A type gets no GPU sources unless it has a GPU form, and no sources from the folders that are left out."""
        if self.output.suffix in (".c", ".cu") and self.path.resolve().parent in left_out:
            return False
        if element.scalar_type and _NOT_FOR_NARROW_TYPES in read_source(self.path):
            return False
        if not element.residues and _ONLY_FOR_EMULATION in read_source(self.path):
            return False
        return element.gpu or self.output.suffix not in (".cu", ".cuh")


def collect_templates(paths: Iterable[Path]) -> list[Template]:
    """Files and folders, placed in the output as `cp -r` would place them."""
    templates = []
    for path in paths:
        files = sorted(f for f in path.rglob("[!.]*") if f.suffix in _SUFFIXES) if path.is_dir() else [path]
        for file in files:
            output = PurePosixPath(file.relative_to(path.parent).as_posix().removesuffix(".j2"))
            templates.append(Template(file, output))
            if output.name.endswith(_FOR_EVERY_BACKEND):
                templates.append(Template(file, output.with_suffix(".cu")))
    return templates


def _hand_written_names(root: Path) -> Iterator[tuple[str, Origin]]:
    """What the library's plain headers declare, if `root` is its source tree."""
    for pattern in ("include/polykern/*.h", "src/runtime/*.h", "src/cpu/*.h", "src/sparse/*.h", "src/io/*.h"):
        for path in sorted(root.glob(pattern)):
            text = read_source(path)
            for name, offset in lexer.declared_names(text).items():
                if name.lower().startswith("pk_"):
                    yield name, Origin(path, lexer.line_index(text, offset) + 1)


class Expansion:
    """One run of the generator.

    The library's own templates are always read, for the routines and the public names that any template may use.
    """

    def __init__(self, engine: Engine, library: Path, templates: Sequence[Template], namespace: str) -> None:
        self._engine = engine
        self._templates = templates
        self._library = library
        self._types: Sequence[ElementType] = []
        self._helper_types: Sequence[ElementType] = []  # those that the chosen types bring in
        self._installed_types: Sequence[ElementType] = []  # in an add-on, those of the library that it adds to
        self._relatives: dict[str, ElementType] = {}  # every type that a template may name
        self._own_types = select_types(engine, library / "types", None)
        chosen = {template.path.resolve() for template in templates}
        inner = [*library.iterdir(), *(library / "bindings").iterdir()]
        folders = sorted(folder for folder in inner if folder.is_dir() and folder.name not in ("types", "bindings"))
        others = [t for t in collect_templates(folders) if t.typed and t.path.resolve() not in chosen]
        self._public = [template for template in others if template.output.parts[0] == "polykern"]
        self._typed = [template for template in templates if template.typed]
        found = [r for t in others + self._typed for r in find_routines(read_source(t.path), t.path)]
        self._routines = with_twins(with_blocking_forms(found))
        self._spelling = names.Spelling(self._routines, namespace)
        self._namespace = names.Namespace()
        self._fixed = dict(_hand_written_names(library.parent))  # names that are the same in every type

    def files(self, types: Sequence[ElementType], new_types: Sequence[ElementType]) -> dict[PurePosixPath, str]:
        """Every output's path and text. `new_types` have no installed headers, so theirs are written too."""
        self._choose([*types, *new_types])
        new_types = self._types[len(types) :]
        built = {element.prefix: element for element in (*self._types, *self._helper_types)}
        self._claim_names([*types, *self._helper_types])
        files = self._untyped_files()
        for element in self._types:
            files.update(self._files_of(element, self._typed + (self._public if element in new_types else [])))
        in_library = [template for template in self._typed if template.path.resolve().is_relative_to(self._library)]
        for element in self._helper_types:
            files.update(self._files_of(element, in_library))
        for prefix in sorted({element.residual_type for element in built.values()} - built.keys()):
            header = [template for template in in_library if template.output.name == "ztype.h"]
            files.update(self._files_of(self._relatives[prefix], header))
        self._claim_fixed_names()
        return files

    def add_on_files(
        self, installed: Sequence[ElementType], added: Sequence[ElementType], prefix: str
    ) -> tuple[dict[PurePosixPath, str], list[ElementType]]:
        """The outputs for one of the added types, and the types that they compile: it, and the relatives that the
        installation lacks. Other types get only the headers that those include."""
        self._choose(installed)
        self._installed_types = self._types
        present = [*self._types, *self._helper_types]
        self._choose([*installed, *added])
        self._claim_names(present)
        public = [element.prefix for element in self._types]
        public += [other for other in self._relatives if any(f"polykern/{other}type.h" in e.code for e in added)]
        used = [self._relatives[prefix]]
        for element in used:  # it grows
            called = {element.scalar_type, element.factor_type} - {"", *(each.prefix for each in used)}
            used += [self._relatives[other] for other in sorted(called)]
        own, *carried = (
            replace(element, gpu=element.gpu and used[0].gpu)
            for element in used
            if element.prefix not in [each.prefix for each in present]
        )
        self._types, self._helper_types = [own], carried

        files = self._untyped_files()
        files.update(self._files_of(own, self._typed))
        in_library = [t for t in self._typed if t.path.resolve().is_relative_to(self._library)]
        for element in carried:
            files.update(self._files_of(element, [t for t in in_library if t.output.parts[0] != "python"]))
        declarations = [t for t in in_library if t.output.parts[0] == "polykern"]
        wanted = dict.fromkeys((*public, *(element.residual_type for element in used)), declarations)
        wanted |= {element.prefix: in_library for element in used}
        for other in sorted(wanted.keys() - {element.prefix for element in (own, *carried)}):
            written = self._files_of(self._relatives[other], wanted[other])
            files.update((path, text) for path, text in written if path.suffix in (".h", ".cuh"))
        self._claim_fixed_names()
        return files, [own, *carried]

    def _choose(self, types: Sequence[ElementType]) -> None:
        needed = {need for routine in self._routines for need in routine.needs}
        self._types, self._helper_types = with_relatives(
            self._engine, self._library / "types", types, self._own_types, needed
        )
        self._relatives = {element.prefix: element for element in (*self._own_types, *self._types, *self._helper_types)}

    def _claim_names(self, built: Sequence[ElementType]) -> None:
        """The generic names, and the symbols of the library's other types: a symbol means the same in every build."""
        for routine in self._routines:
            for name in routine.generic_names:
                self._namespace.claim(f"pk_{name}", f"the generic name of pk_z{routine.name}", routine.origin)
        for element in self._own_types:
            if element.prefix not in [chosen.prefix for chosen in built]:
                symbols = {f"pk_z{routine.name}" for routine in self._routines if routine.in_type(element) == routine}
                for symbol in sorted(symbols):
                    meaning = f"{symbol} in type {element.prefix} ({element.path.name})"
                    self._namespace.claim(self._spelling.spell(symbol, element), meaning, Origin(element.path, 1))

    def _claim_fixed_names(self) -> None:
        for name, origin in self._fixed.items():
            self._namespace.claim(name, f"the name declared at {origin}", origin)

    def _untyped_files(self) -> dict[PurePosixPath, str]:
        files = {}
        for template in self._templates:
            if not template.typed:
                self._namespace.claim(str(template.output), str(template.path), Origin(template.path, 1))
                files[template.output] = _finished(template, self._render(template))
        return files

    def _files_of(self, element: ElementType, wanted: list[Template]) -> Iterator[tuple[PurePosixPath, str]]:
        left_out = folders_without_routines(self._routines, element)
        known = [t for t in dict.fromkeys(self._public + wanted) if t.is_built_for(element, left_out)]
        stubs = [routine for routine in self._routines if routine.origin.path.resolve().parent in left_out]
        rendered = {template: self._render(template, type=element, stubs=stubs) for template in known}
        declared: set[str] = set()
        internal: set[str] = set()
        for template, traced in rendered.items():
            for name, offset in lexer.declared_names(traced.text).items():
                if self._spelling.is_reserved(name):
                    (internal if self._is_internal(template) else declared).add(name)
                elif name.startswith("pk_") and traced.origin_at(offset).path != element.path:
                    self._fixed.setdefault(name, traced.origin_at(offset))
        declared |= internal
        # A type file may have a helper with a name that the library took later. The library then gives way.
        taken = {name for name in internal if name.startswith("pk_z_") and name[5:] in element.helpers}

        where = trait_origin(element.path, "prefix")
        self._namespace.claim(f"the prefix {element.prefix}", str(element.path), where, movable=True)
        spellings = {name: self._spelling.spell(name, element) for name in sorted(declared)}
        spellings |= {str(t.path): str(names.spell_file(t.output, element)) for t in known}
        self._namespace.claim_type(element, spellings, where)

        declared |= {f"pk_z{routine.name}" for routine in self._routines if routine.twin or routine.waits}
        renamer = names.Renamer(element, declared, self._spelling, [t.output for t in known], self._relatives)
        for template, traced in rendered.items():
            renamed = renamer.rename(traced, taken if self._is_internal(template) else ())
            if template in wanted:
                yield names.spell_file(template.output, element), _finished(template, renamed)

    def _is_internal(self, template: Template) -> bool:
        return "polykern" not in template.output.parts and template.path.resolve().is_relative_to(self._library)

    def _render(self, template: Template, **variables: object) -> Traced:
        variables |= {
            "types": self._types,
            "helper_types": self._helper_types,
            "installed_types": self._installed_types,
            "routines": [routine for routine in self._routines if not routine.is_tiled],
            "tile_routines": [routine for routine in self._routines if routine.is_tiled],
            "spell": self._spelling.spell,
            "read": lambda name: read_source(template.path.parent / name),
            "header": lambda name: Header(read_source(template.path.parent / name)),
            "fortran_module": lambda base: fortran.Module(base, self._spelling.spell, self._own_types),
        }
        marked, _ = self._engine.render(template.path, variables)
        traced = self._engine.tracer.resolve(marked, template.path)
        if not template.typed and template.path.suffix != ".j2":
            self._refuse_reserved_names(traced)
        return traced

    def _refuse_reserved_names(self, traced: Traced) -> None:
        for token in lexer.tokens(traced.text):
            if token.kind == "name" and self._spelling.is_reserved(token.text):
                message = f"'{token.text}' depends on the type, so this file's name must start with z"
                raise GeneratorError(traced.origin_at(token.start), message)


def _finished(template: Template, traced: Traced) -> str:
    comment = _COMMENTS.get(template.output.suffix, "/* {} */")
    banner = comment.format(f"Generated from {portable_name(template.path)}; edit that file instead.") + "\n"
    holds_written_c = any(origin.path.suffix not in (".j2", ".jinja") for origin in traced.origins)
    return banner + (with_line_directives(traced) if holds_written_c else traced.text)
