"""Reserved identifiers, and what they become in one type."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from . import lexer
from .elements import ElementType
from .errors import GeneratorError, Origin
from .origins import Traced
from .routines import Routine

_RESERVED = re.compile(r"\b(pk_z|PK_Z(?=_)|cblas_z)(\w+)")
_INCLUDE = re.compile(r'^([ \t]*#[ \t]*include[ \t]*["<])([^">\n]+)', re.MULTILINE)


def is_reserved(name: str) -> bool:
    """Whether `name` depends on the type."""
    return _RESERVED.fullmatch(name) is not None


def spell(text: str, element: ElementType, routines: Collection[Routine] = ()) -> str:
    """A name or a declaration in this type."""

    def spell_name(match: re.Match[str]) -> str:
        family, rest = match[1], match[2]
        if not element.complex:
            rest = next((routine.real_name for routine in routines if routine.name == rest), rest)
        letters = {"pk_z": element.prefix, "PK_Z": element.prefix.upper(), "cblas_z": element.cblas}[family]
        return family[:-1] + letters + rest

    return _RESERVED.sub(spell_name, text)


def spell_file(path: PurePosixPath, element: ElementType) -> PurePosixPath:
    """dense/zgemm.c in this type."""
    return path.with_name(element.prefix + path.name[1:])


class Renamer:
    """Turns z text into one type's. A reserved name is known if some template or the type file declares it."""

    def __init__(
        self,
        element: ElementType,
        declared: Collection[str],
        routines: Collection[Routine],
        typed_files: Collection[PurePosixPath],
    ) -> None:
        self._element = element
        self._routines = routines
        self._typed_files = typed_files
        self._spellings = {name: spell(name, element, routines) for name in declared}

    def rename(self, traced: Traced) -> Traced:
        """Replaces reserved identifiers as whole tokens, and the names of included templates."""
        text = lexer.rewrite(traced.text, lambda token: self._token(token, traced))
        return Traced(_INCLUDE.sub(self._include, text), traced.origins)

    def _token(self, token: lexer.Token, traced: Traced) -> str:
        if token.kind == "comment":
            return _RESERVED.sub(lambda match: self._spellings.get(match[0], match[0]), token.text)
        if token.kind != "name" or not is_reserved(token.text):
            return token.text
        if token.text in self._spellings:
            return self._spellings[token.text]
        if token.text.startswith("cblas_") and self._element.cblas:
            return spell(token.text, self._element, self._routines)
        raise self._unknown(token.text, traced.origin_at(token.start))

    def _unknown(self, name: str, origin: Origin) -> GeneratorError:
        if name.startswith("cblas_"):
            advice = "use it under '//% if type.cblas'"
        elif close := difflib.get_close_matches(name, self._spellings, n=1, cutoff=0.8):
            advice = f"did you mean '{close[0]}'?"
        else:
            advice = "neither a template nor the type file declares it"
        return GeneratorError(origin, f"unknown reserved name '{name}' in type {self._element.prefix}; {advice}")

    def _include(self, match: re.Match[str]) -> str:
        path = PurePosixPath(match[2])
        if any(file.parts[-len(path.parts) :] == path.parts for file in self._typed_files):
            return match[1] + str(spell_file(path, self._element))
        return match[0]


class Namespace:
    """Refuses a name that would mean two things."""

    def __init__(self) -> None:
        self._meanings: dict[str, str] = {}

    def claim(self, name: str, meaning: str, where: Origin) -> None:
        """Gives `name` a meaning; the same one may be given again."""
        earlier = self._meanings.setdefault(name, meaning)
        if earlier != meaning:
            raise GeneratorError(where, f"'{name}' would be both {earlier} and {meaning}; rename one of them")

    def claim_type(self, element: ElementType, spellings: Mapping[str, str], where: Origin) -> None:
        """Claims what each z name becomes in a type."""
        for written, spelled in spellings.items():
            self.claim(spelled, f"{written} in type {element.prefix} ({element.path.name})", where)
