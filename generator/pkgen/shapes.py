"""What a routine's comment says of a parameter, as in `@param[in] a matrix(m, k, lda, trans=transa)`.

A shape is written as a call in Python's syntax, and its sizes as expressions of the routine's other parameters.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .errors import GeneratorError, Origin

_ANNOTATION = re.compile(r"\[(?P<direction>in|out|in,out)\] +(?P<name>\w+) *(?P<host>host )?(?P<shape>.*)")
_BATCH = ("stride", "count")
# For each kind of shape: the fields that it must have, in their order, and those that it may have.
_KINDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "matrix": (("rows", "cols", "ld"), ("trans", *_BATCH)),
    "square": (("order", "ld"), _BATCH),
    "vector": (("length",), ("inc", *_BATCH, "optional")),
    "permutation": (("length",), ("optional",)),
    "pivots": (("length",), _BATCH),
    "pointers": (("count",), ()),
    "value": ((), ("optional",)),
    "sparse": ((), ("writes",)),
    "handle": ((), ("optional",)),
    "options": ((), ("optional",)),
    "path": ((), ()),
    "prefix": ((), ()),
    "text": ((), ("length",)),
    "choice": (("first", "second"), ("third",)),
}


@dataclass(frozen=True)
class Size:
    """An expression in C. If it has a `condition`, it is one of two others, which it holds as `choices`."""

    text: str
    names: frozenset[str]
    condition: str = ""
    choices: tuple[Size, ...] = ()

    def __str__(self) -> str:
        return self.text

    @property
    def prose(self) -> str:
        """The expression for the manual."""
        if self.condition:
            return f"({self.choices[0].prose} if {self.condition}, else {self.choices[1].prose})"
        return self.text.replace("pk_min", "min").replace("pk_max", "max")


@dataclass(frozen=True)
class Shape:
    """Templates read a field as `shape.rows`, which is None if the shape lacks it."""

    kind: str
    fields: Mapping[str, Size] = field(default_factory=dict, hash=False)

    def __getitem__(self, name: str) -> Size | None:
        if not any(name in required + optional for required, optional in _KINDS.values()):
            raise KeyError(name)
        return self.fields.get(name)

    @property
    def is_matrix(self) -> bool:
        """Whether it has a leading dimension."""
        return self.kind in ("matrix", "square")

    @property
    def sizes(self) -> tuple[Size, ...]:
        """Its rows and columns, or its length."""
        names = {"matrix": ("rows", "cols"), "square": ("order", "order")}.get(self.kind, ("length",))
        return tuple(self.fields[name] for name in names if name in self.fields)

    @property
    def names(self) -> frozenset[str]:
        """The parameters that it depends on."""
        used = (size for name, size in self.fields.items() if name not in ("writes", "optional"))
        return frozenset(name for size in used for name in size.names)

    def cases(self) -> Iterator[tuple[str, Size, Size]]:
        """A matrix's rows and columns as plain sizes, under each condition; the last condition is empty."""
        rows, cols = self.sizes
        if condition := rows.condition or cols.condition:
            for branch in (0, 1):
                chosen = [size.choices[branch] if size.condition else size for size in (rows, cols)]
                yield condition if branch == 0 else "", chosen[0], chosen[1]
        else:
            yield "", rows, cols


@dataclass(frozen=True)
class Annotation:
    """One @param line. `direction` is in, out or in,out."""

    name: str
    direction: str
    on_host: bool
    shape: Shape


def read_annotation(text: str, origin: Origin) -> Annotation:
    """What follows `@param`."""
    match = _ANNOTATION.fullmatch(text)
    if not match:
        raise GeneratorError(origin, f"cannot read '@param{text}'; write it as @param[in|out|in,out] NAME [host] SHAPE")
    try:
        shape = _shape(ast.parse(match["shape"], mode="eval").body)
    except (SyntaxError, ValueError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise GeneratorError(origin, f"cannot read the shape of '{match['name']}': {cause}") from None
    return Annotation(match["name"], match["direction"], bool(match["host"]), shape)


def _shape(node: ast.expr) -> Shape:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    kind = ast.unparse(call.func)
    if kind not in _KINDS:
        raise ValueError(f"'{kind}' is none of {', '.join(_KINDS)}")
    required, optional = _KINDS[kind]
    given = dict(zip(required + optional, call.args, strict=False)) | {
        str(word.arg): word.value for word in call.keywords
    }
    if len(given) != len(call.args) + len(call.keywords) or not {*required} <= given.keys() <= {*required, *optional}:
        raise ValueError(f"write it as {kind}({', '.join([*required, *(f'[{name}=]' for name in optional)])})")
    return Shape(kind, {name: _size(value) for name, value in given.items()})


def _size(node: ast.expr) -> Size:
    words = (word.id for word in ast.walk(node) if isinstance(word, ast.Name))
    names = frozenset(word for word in words if word not in ("min", "max") and not word.isupper())
    if isinstance(node, ast.IfExp):
        condition, choices = ast.unparse(node.test), (_size(node.body), _size(node.orelse))
        return Size(f"({condition} ? {choices[0]} : {choices[1]})", names, condition, choices)
    return Size(ast.unparse(node).replace(".", "->").replace("min(", "pk_min(").replace("max(", "pk_max("), names)
