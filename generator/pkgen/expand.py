"""Expands a set of templates for a set of types, in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from . import lexer, names
from .elements import ElementType, trait_origin
from .engine import Engine, read_source
from .errors import GeneratorError, Origin
from .origins import Traced, portable_name, with_line_directives
from .routines import find_routines

_SUFFIXES = (".c", ".h", ".cu", ".cuh", ".cpp", ".hpp", ".j2")


@dataclass(frozen=True)
class Template:
    """A file to expand. One that ends in .j2 writes C rather than being C, and loses that ending."""

    path: Path
    output: PurePosixPath

    @property
    def typed(self) -> bool:
        """Whether it is expanded for each type, rather than once."""
        return self.output.name.startswith("z")


def collect_templates(paths: Iterable[Path]) -> list[Template]:
    """Files and folders, placed in the output as `cp -r` would place them."""
    templates = []
    for path in paths:
        files = sorted(f for f in path.rglob("[!.]*") if f.suffix in _SUFFIXES) if path.is_dir() else [path]
        for file in files:
            output = PurePosixPath(file.relative_to(path.parent).as_posix().removesuffix(".j2"))
            templates.append(Template(file, output))
    return templates


class Expansion:
    """One run of the generator."""

    def __init__(self, engine: Engine, templates: Sequence[Template], types: Sequence[ElementType]) -> None:
        self._engine = engine
        self._types = types
        self._typed = [template for template in templates if template.typed]
        self._untyped = [template for template in templates if not template.typed]
        self._routines = [routine for t in self._typed for routine in find_routines(read_source(t.path), t.path)]
        self._namespace = names.Namespace()

    def files(self) -> dict[PurePosixPath, str]:
        """Every output's path and text."""
        for routine in self._routines:
            self._namespace.claim(f"pk_{routine.name}", f"the generic name of pk_z{routine.name}", routine.origin)
        files = {}
        for template in self._untyped:
            self._namespace.claim(str(template.output), str(template.path), Origin(template.path, 1))
            files[template.output] = _finished(template, self._render(template))
        for element in self._types:
            files.update(self._files_of(element))
        return files

    def _files_of(self, element: ElementType) -> Iterator[tuple[PurePosixPath, str]]:
        rendered = {template: self._render(template, type=element) for template in self._typed}
        declared = {f"pk_z_{name}" for name in element.defined}
        for traced in rendered.values():
            declared.update(filter(names.is_reserved, lexer.declared_names(traced.text)))

        spellings = {name: names.spell(name, element, self._routines) for name in sorted(declared)}
        spellings |= {str(t.path): str(names.spell_file(t.output, element)) for t in self._typed}
        self._namespace.claim_type(element, spellings, trait_origin(element.path, "prefix"))

        renamer = names.Renamer(element, declared, self._routines, [template.output for template in self._typed])
        for template, traced in rendered.items():
            yield names.spell_file(template.output, element), _finished(template, renamer.rename(traced))

    def _render(self, template: Template, **variables: object) -> Traced:
        variables |= {
            "types": self._types,
            "routines": self._routines,
            "typed_files": [t.output for t in self._typed],
            "spell": lambda name, element: names.spell(name, element, self._routines),
            "read": lambda name: read_source(template.path.parent / name),
        }
        marked, _ = self._engine.render(template.path, variables)
        traced = self._engine.tracer.resolve(marked, template.path)
        if not template.typed and template.path.suffix != ".j2":
            _refuse_reserved_names(traced)
        return traced


def _refuse_reserved_names(traced: Traced) -> None:
    for token in lexer.tokens(traced.text):
        if token.kind == "name" and names.is_reserved(token.text):
            message = f"'{token.text}' depends on the type, so this file's name must start with z"
            raise GeneratorError(traced.origin_at(token.start), message)


def _finished(template: Template, traced: Traced) -> str:
    banner = f"/* Generated from {portable_name(template.path)}; edit that file instead. */\n"
    holds_written_c = any(origin.path.suffix != ".j2" for origin in traced.origins)
    return banner + (with_line_directives(traced) if holds_written_c else traced.text)
