"""Follows each line through Jinja, so that errors and #line can point into the template."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from . import lexer
from .errors import Origin

STATEMENT_PREFIX = "//%"
_MARK = re.compile("\x02(\\d+)\x03")


@dataclass(frozen=True)
class Traced:
    """Rendered text, and where each of its lines was written."""

    text: str
    origins: list[Origin]

    def origin_at(self, offset: int) -> Origin:
        """Where the character at `offset` was written."""
        return self.origins[lexer.line_index(self.text, offset)]


class Tracer:
    """Marks lines before rendering, and reads the marks afterwards."""

    def __init__(self) -> None:
        self._origins: list[Origin] = []

    def mark(self, source: str, path: Path) -> str:
        """`source` with a mark on every line but Jinja's statements and the last, empty one."""
        lines = source.split("\n")
        for index, line in enumerate(lines):
            if not line.lstrip().startswith(STATEMENT_PREFIX) and (line or index + 1 < len(lines)):
                lines[index] = f"\x02{len(self._origins)}\x03{line}"
                self._origins.append(Origin(path, index + 1))
        return "\n".join(lines)

    def resolve(self, marked: str, path: Path) -> Traced:
        """Strips the marks. A line that an expression produced belongs to that expression."""
        origin = Origin(path, 1)
        origins = []
        for line in marked.split("\n"):
            if marks := _MARK.findall(line):
                origin = self._origins[int(marks[-1])]
            origins.append(origin)
        return Traced(_MARK.sub("", marked), origins)


def portable_name(path: Path) -> str:
    """A name for `path` that does not depend on where the tree lies."""
    absolute = path.resolve()
    return absolute.relative_to(Path.cwd()).as_posix() if absolute.is_relative_to(Path.cwd()) else path.name


def with_line_directives(traced: Traced) -> str:
    """The text, with #line wherever the compiler's own count would be wrong."""
    unbreakable = _continued_lines(traced.text)
    output = []
    counted = None
    for index, (line, origin) in enumerate(zip(traced.text.splitlines(), traced.origins, strict=False)):
        if origin != counted and line.strip() and index not in unbreakable:
            name = portable_name(origin.path).replace("\\", "\\\\").replace('"', '\\"')
            output.append(f'#line {origin.line} "{name}"')
            counted = origin
        output.append(line)
        if re.match(r"\s*#\s*(else|elif|endif)", line) and _has_hidden_directive(output):
            counted = None
        elif counted:
            counted = Origin(counted.path, counted.line + 1)
    return "\n".join(output) + "\n"


def _has_hidden_directive(output: list[str]) -> bool:
    """Whether the conditional branch just ended holds a #line, which the compiler may have skipped."""
    depth = 0
    for line in reversed(output[:-1]):
        if line.startswith("#line"):
            return True
        depth += bool(re.match(r"\s*#\s*endif", line)) - bool(re.match(r"\s*#\s*if", line))
        if depth < 0:
            break
    return False


def _continued_lines(text: str) -> set[int]:
    """The lines that start inside a comment, a literal or a continued directive."""
    inside = {index + 1 for index, line in enumerate(text.split("\n")) if line.endswith("\\")}
    for token in lexer.tokens_holding(text, "\n"):
        first = lexer.line_index(text, token.start) + 1
        inside.update(range(first, first + token.text.count("\n")))
    return inside
