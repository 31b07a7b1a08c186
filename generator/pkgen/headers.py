"""What a public header declares: enough of C for the Fortran module, the reference and the record of the ABI.

A struct that is not of a plain form, as with an attribute or a bit field, is passed over. A constant or an exported
function that cannot be read is an error.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import lexer
from .errors import GeneratorError

_DOC = r"(?:/\*\*(?!<)(?P<doc>(?:(?!\*/).)*)\*/\s*)?"
_FUNCTION = re.compile(
    _DOC + r"^(?P<kind>PK_API|typedef) (?P<result>[\w *]+?) ?\b(?P<name>\w+)\((?P<parameters>[^()]*)\);",
    re.MULTILINE | re.DOTALL,
)
_ENUM = re.compile(_DOC + r"^(?:typedef )?enum \{(?P<body>.*?)\} ?(?P<name>\w*);", re.MULTILINE | re.DOTALL)
_ENUMERATOR = re.compile(r"(\w+) = (0|-?[1-9]\d*)\b,?\s*(?:/\*\*<(.*?)\*/)?", re.DOTALL)
_STRUCT = re.compile(
    _DOC + r"^[ \t]*(?:typedef\s+)?struct\s*(?P<tag>\w*)\s*\{(?P<body>[^{}]*)\}\s*(?P<name>\w*)\s*;",
    re.MULTILINE | re.DOTALL,
)
_ALIAS = re.compile(r"^[ \t]*typedef\s+([\w ]+?|PK_COMPLEX\(\w+\))\s+(\w+)\s*;", re.MULTILINE)
_NUMBER_MACRO = re.compile(r"^#define (PK_\w+) (\d+)$", re.MULTILINE)
_VARIABLE = re.compile(
    r"(?P<const>const )?(?P<base>[\w ]+?|PK_COMPLEX\(\w+\)) ?(?P<stars>\*const \*|\*{0,2}) ?\b(?P<name>\w+)"
    r"(?:\[(?P<length>\d+)\])?"
)


@dataclass(frozen=True)
class Variable:
    """A parameter or a member. `const pk_z_t *a` has the base pk_z_t."""

    name: str
    base: str
    const: bool
    stars: str
    length: int = 0  # of a member that is an array

    @property
    def pointer(self) -> int:
        """How many stars it has."""
        return self.stars.count("*")

    @property
    def is_list(self) -> bool:
        """Whether it is an array of pointers, as in `pk_z_t *const *c`."""
        return "const" in self.stars

    @property
    def type(self) -> str:
        """Its type as C writes it."""
        return f"{'const ' * self.const}{self.base} {self.stars}"

    @property
    def declaration(self) -> str:
        """The variable as C writes it."""
        return self.type + self.name + (f"[{self.length}]" if self.length else "")


@dataclass(frozen=True)
class Function:
    """An exported function, or the type of a callback. `doc` is empty if the one before speaks for it too."""

    name: str
    result: str
    parameters: tuple[Variable, ...]
    doc: str = ""
    is_type: bool = False

    @property
    def declaration(self) -> str:
        """Its prototype or typedef."""
        start = "typedef " * self.is_type + self.result + " " * (not self.result.endswith("*"))
        return f"{start}{self.name}({', '.join(p.declaration for p in self.parameters) or 'void'});"


@dataclass(frozen=True)
class Constant:
    """An enumerator."""

    name: str
    value: int
    doc: str


@dataclass(frozen=True)
class Enum:
    """`name` is empty for a set of flags."""

    name: str
    constants: tuple[Constant, ...]
    doc: str


@dataclass(frozen=True)
class Struct:
    """`name` is its typedef's, or else `struct TAG`."""

    name: str
    members: tuple[Variable, ...]
    doc: str
    source: str


def read_variable(text: str) -> Variable | None:
    """A declaration of the form [const] TYPE [*]NAME."""
    match = _VARIABLE.fullmatch(" ".join(text.split()))
    if not match:
        return None
    return Variable(match["name"], match["base"], bool(match["const"]), match["stars"], int(match["length"] or 0))


class Header:
    """The declarations in a text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.structs = tuple(_structs(text))
        self.aliases = tuple((name, " ".join(base.split())) for base, name in _ALIAS.findall(text))
        self.numbers = {name: int(value) for name, value in _NUMBER_MACRO.findall(text)}

    @property
    def functions(self) -> tuple[Function, ...]:
        """The exported functions and the callbacks' types."""
        functions = tuple(_functions(self._text))
        exported = re.findall(r"^PK_API [^(]*?(\w+)\(", self._text, re.MULTILINE)
        if unread := sorted(set(exported) - {function.name for function in functions}):
            raise GeneratorError(unread[0], "write each of its parameters as [const] TYPE [*]NAME")
        return functions

    @property
    def enums(self) -> tuple[Enum, ...]:
        """The sets of constants."""
        return tuple(map(_enum, _ENUM.finditer(self._text)))


def _prose(comment: str | None) -> str:
    return " ".join(re.sub(r"\n\s*\* ", " ", comment or "").split())


def _functions(text: str) -> Iterator[Function]:
    for match in _FUNCTION.finditer(text):
        texts = [] if match["parameters"] == "void" else match["parameters"].split(",")
        parameters = tuple(filter(None, map(read_variable, texts)))
        if len(parameters) == len(texts):
            result = match["result"].strip()
            yield Function(match["name"], result, parameters, _prose(match["doc"]), match["kind"] == "typedef")


def _enum(match: re.Match[str]) -> Enum:
    if unread := re.sub(r"/\*.*?\*/", "", _ENUMERATOR.sub("", match["body"]), flags=re.DOTALL).strip():
        raise GeneratorError(match["name"] or "enum", f"cannot read '{unread}'; write each constant as NAME = DECIMAL")
    constants = tuple(
        Constant(name, int(value), _prose(doc)) for name, value, doc in _ENUMERATOR.findall(match["body"])
    )
    return Enum(match["name"], constants, _prose(match["doc"]))


def _structs(text: str) -> Iterator[Struct]:
    for match in _STRUCT.finditer(text):
        body = lexer.rewrite(match["body"], "/", lambda token: "" if token.kind == "comment" else token.text)
        found = [member for line in body.split(";") if line.strip() for member in _members(line)]
        members = tuple(filter(None, found))
        if len(members) == len(found):
            source = text[text.rfind("\n", 0, match.start("tag")) + 1 : match.end()]
            yield Struct(match["name"] or f"struct {match['tag']}", members, _prose(match["doc"]), source)


def _members(line: str) -> list[Variable | None]:
    """`void *a, *b` declares two."""
    first, *others = line.split(",")
    member = read_variable(first)
    if not member:
        return [None]
    return [member, *(read_variable(f"{'const ' * member.const}{member.base} {other}") for other in others)]
