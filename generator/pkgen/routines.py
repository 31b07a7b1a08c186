"""The public routines, read from their definitions: the one place that states a signature."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import lexer
from .elements import NEEDS, ElementType
from .errors import GeneratorError, Origin
from .headers import Variable, read_variable
from .parameters import Parameter, annotate
from .shapes import read_annotation

_DEFINITION = re.compile(
    r"(?:^/\*\*(?P<doc>(?:(?!\*/).)*)\*/\s*)?^PK_API\s+pk_status\s+pk_z(?P<name>\w+)\((?P<parameters>[^)]*)\)\s*\{",
    re.MULTILINE | re.DOTALL,
)
_TAG = re.compile(r"^@(\w+) *(.*)$")
_TAGS = ("param", "generic", "real", "needs", "untimed")


@dataclass(frozen=True)
class Requirement:
    """One @needs: operations and relatives that a type may lack. A need may be a choice, as in 'a or b'."""

    needs: tuple[str, ...]
    condition: str  # in C, if only some arguments have these needs

    def lacks(self, element: ElementType) -> tuple[str, ...]:
        """Those that this type does not have."""
        return tuple(need for need in self.needs if not any(map(element.has, need.split(" or "))))


@dataclass(frozen=True)
class Routine:
    """What templates see in `routines`. For pk_zgemm, `name` is gemm."""

    name: str
    doc: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    selector: Parameter  # @generic: the pointer whose type the generic name goes by
    real_name: str  # @real: what real types call it, as they call dotc dot
    requirements: tuple[Requirement, ...]
    timed: bool  # false with @untimed: pk-bench cannot replay it
    origin: Origin
    twin: Routine | None = None  # the routine of its real name, if there is one; real types have that alone
    waits: bool = False  # it has no definition: the generator writes it, from its _async form

    @property
    def is_tiled(self) -> bool:
        """Whether it belongs to libpolykern_tile."""
        return self.name.startswith("tile_")

    @property
    def layer(self) -> str:
        """The folder of templates that it lies in, such as blas."""
        return "tile" if self.is_tiled else self.origin.path.parents[1].name

    @property
    def layout(self) -> Parameter:
        """The parameter that says how its matrices are stored."""
        return next(parameter for parameter in self.parameters if parameter.base == "pk_layout")

    @property
    def needs(self) -> tuple[str, ...]:
        """All that some call of it needs."""
        return tuple(need for requirement in self.requirements for need in requirement.needs)

    def unmet(self, element: ElementType) -> tuple[Requirement, ...]:
        """The requirements that this type does not meet."""
        return tuple(requirement for requirement in self.requirements if requirement.lacks(element))

    def lacks(self, element: ElementType) -> tuple[str, ...]:
        """What it needs, and this type does not have."""
        return tuple(need for requirement in self.requirements for need in requirement.lacks(element))

    def is_refused_by(self, parameter: Parameter, element: ElementType) -> bool:
        """Whether this parameter's value has a say in whether a call works in this type."""
        return any(parameter.name in re.findall(r"\w+", unmet.condition) for unmet in self.unmet(element))

    def is_unsupported(self, element: ElementType) -> bool:
        """Whether no call of it can work in this type."""
        return any(not requirement.condition for requirement in self.unmet(element))

    def arrays_sized_by(self, view: Parameter) -> tuple[Parameter, ...]:
        """The parameters whose shapes depend on this one."""
        return tuple(parameter for parameter in self.parameters if view.name in parameter.shape.names)

    def with_role(self, *roles: str) -> tuple[Parameter, ...]:
        """Its parameters that have one of these roles."""
        return tuple(parameter for parameter in self.parameters if parameter.role in roles)

    def in_type(self, element: ElementType) -> Routine:
        """The routine that its name means in this type."""
        return self.twin if self.twin and not element.complex else self

    @property
    def generic_names(self) -> tuple[str, ...]:
        """Both of its names choose the type, unless the second is its twin's."""
        return (self.name,) if self.twin else tuple(dict.fromkeys((self.name, self.real_name)))

    @property
    def arguments(self) -> str:
        """The parameters' names, for passing them on."""
        return ", ".join(parameter.name for parameter in self.parameters)

    @property
    def signature(self) -> str:
        """The parameter list."""
        return ", ".join(parameter.declaration for parameter in self.parameters)


def find_routines(text: str, path: Path) -> list[Routine]:
    """The definitions in a template that start with PK_API."""
    return [
        _routine(match, Origin(path, lexer.line_index(text, match.start("name")) + 1))
        for match in _DEFINITION.finditer(text)
    ]


def with_blocking_forms(routines: Sequence[Routine]) -> list[Routine]:
    """Follows each tile_NAME_async with tile_NAME, unless that has a definition of its own."""
    defined = {routine.name for routine in routines}
    result = []
    for routine in routines:
        result.append(routine)
        name, real_name = routine.name.removesuffix("_async"), routine.real_name.removesuffix("_async")
        if routine.is_tiled and name not in defined:
            doc = (f"pk_z{routine.name}, and then pk_tile_wait.",)
            result.append(replace(routine, name=name, real_name=real_name, doc=doc, waits=True))
    return result


def folders_without_routines(routines: Sequence[Routine], element: ElementType) -> set[Path]:
    """The folders whose routines are all unsupported in this type, so that it needs none of their sources."""
    supported = {routine.origin.path.resolve().parent for routine in routines if not routine.is_unsupported(element)}
    return {routine.origin.path.resolve().parent for routine in routines} - supported


def with_twins(routines: Sequence[Routine]) -> list[Routine]:
    """Links herk to syrk, and their like."""
    named = {routine.name: routine for routine in routines}
    return [replace(r, twin=named.get(r.real_name)) if r.real_name != r.name else r for r in routines]


def _comment_lines(comment: str) -> list[str]:
    """A tag goes on until its parentheses are closed."""
    lines: list[str] = []
    for line in (re.sub(r"^\s*\*? ?", "", line).rstrip() for line in comment.splitlines()):
        if lines and _TAG.match(lines[-1]) and lines[-1].count("(") > lines[-1].count(")") and not _TAG.match(line):
            lines[-1] += " " + line.strip()
        else:
            lines.append(line)
    return lines


def _routine(match: re.Match[str], origin: Origin) -> Routine:
    lines = _comment_lines(match["doc"] or "")
    tagged = [(tag[1], tag[2]) for line in lines if (tag := _TAG.match(line))]
    tags = dict(tagged)
    if unknown := sorted(tags.keys() - _TAGS):
        raise GeneratorError(origin, f"unknown tag @{unknown[0]}; the tags are @{', @'.join(_TAGS)}")
    variables = [_parameter(text, origin) for text in match["parameters"].split(",")]
    parameters = annotate(variables, [read_annotation(text, origin) for tag, text in tagged if tag == "param"], origin)
    typed = {p.name: p for p in parameters if p.pointer and p.base.startswith("pk_z")}
    if tags.get("generic") not in typed:
        raise GeneratorError(origin, f"its comment needs '@generic NAME', with one of: {', '.join(typed)}")
    return Routine(
        name=match["name"],
        doc=tuple("\n".join(line for line in lines if not _TAG.match(line)).strip().splitlines()),
        parameters=parameters,
        selector=typed[tags["generic"]],
        real_name=tags.get("real", match["name"]),
        requirements=tuple(_requirement(text, origin) for tag, text in tagged if tag == "needs"),
        timed="untimed" not in tags,
        origin=origin,
    )


def _requirement(text: str, origin: Origin) -> Requirement:
    needs, _, condition = text.partition(" if ")
    if unknown := sorted(set(needs.split()) - {*NEEDS, "or"}):
        raise GeneratorError(origin, f"@needs names '{unknown[0]}', which is none of {', '.join(NEEDS)}")
    return Requirement(tuple(re.findall(r"\w+(?: or \w+)*", needs)), condition)


def _parameter(text: str, origin: Origin) -> Variable:
    parameter = read_variable(text)
    if not parameter or parameter.length:
        raise GeneratorError(origin, f"cannot read the parameter '{text.strip()}'; write it as [const] TYPE [*]NAME")
    return parameter
