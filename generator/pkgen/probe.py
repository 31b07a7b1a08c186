"""Compiles a user's type file by itself, so that its mistakes show there, and not deep in a template."""

from __future__ import annotations

import difflib
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from . import lexer
from .elements import HOOKS, ElementType
from .errors import GeneratorError, Origin

_TYPES = {
    "T": "pk_z_t",
    "S": "pk_z_scalar_t",
    "A": "pk_z_acc_t",
    "R": "pk_z_real_t",
    "B": "bool",
    "W": "pk_wide",
    "M": "pk_floating",
    "V": "void",
    "P": "double *",
    "C": "const double *",
    "I": "int",
    "N": "size_t",
    "E": "pk_z_t *",
    "X": "char *",
    "Y": "const char *",
}
# Each operation's result, and then its parameters.
_SIGNATURES = {
    "zero": "S",
    "one": "S",
    "add": "SSS",
    "neg": "SS",
    "mul": "SSS",
    "equal": "BSS",
    "conj": "SS",
    "re": "RS",
    "div": "SSS",
    "sqrt": "SS",
    "magnitude": "MS",
    "widen": "ST",
    "narrow": "TS",
    "acc_zero": "A",
    "accumulate": "AASS",
    "accumulate_unguarded": "AASS",
    "accumulate_unreduced": "AASS",
    "tidy": "AA",
    "finish": "SA",
    "from_wide": "TW",
    "to_wide": "WS",
    "to_doubles": "VSP",
    "from_doubles": "SC",
    "from_text": "BYE",
    "to_text": "IXNT",
}
_DEFAULTS = {"scalar_t": "t", "real_t": "scalar_t", "acc_t": "scalar_t"}
_GREATEST_ALIGNMENT = 64  # that of pk_malloc
_LARGEST_GPU_SCALAR = 32
_STRICT = """
#pragma GCC diagnostic error "-Wconversion"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic ignored "-Wsign-conversion"
"""


class _Check(NamedTuple):
    """C that compiles unless the file has this mistake."""

    code: str
    origin: Origin
    mistake: str


def _signature(name: str) -> str:
    result, *parameters = (_TYPES[letter] for letter in _SIGNATURES[name])
    return f"{result.replace('pk_floating', 'double')} pk_z_{name}({', '.join(parameters) or 'void'})"


def _signature_check(element: ElementType, name: str) -> _Check:
    """A call may convert its arguments and its result, if that loses nothing."""
    result, *parameters = (_TYPES[letter] for letter in _SIGNATURES[name])
    call = f"pk_z_{name}({', '.join(f'x{i}' for i in range(len(parameters)))})"
    declared = ", ".join(f"{parameter} x{i}" for i, parameter in enumerate(parameters)) or "void"
    body = {"void": f"{call};", "bool": f"return {call} != 0;", "pk_floating": f"return {call} > 0;"}.get(result)
    code = f"{'int' if result == 'pk_floating' else result} probe_{name}({declared}) {{ {body or f'return {call};'} }}"
    return _Check(code, element.origins[name], f"pk_z_{name} must have the signature {_signature(name)}")


def _checks(element: ElementType, others: Sequence[ElementType], for_gpu: bool) -> Iterator[_Check]:
    def require(condition: str, name: str, mistake: str) -> _Check:
        return _Check(f'_Static_assert({condition}, "");', element.origins.get(name, element.origins["t"]), mistake)

    for name in _SIGNATURES:
        if name in element.defined - element.helpers:
            yield _signature_check(element, name)
    for name in ("t", "scalar_t", "acc_t"):
        limit = _GREATEST_ALIGNMENT
        yield require(f"_Alignof(pk_z_{name}) <= {limit}", name, f"pk_z_{name} may be aligned to {limit} bytes at most")
    if for_gpu and element.gpu:
        mistake = f"a scalar on a GPU has {_LARGEST_GPU_SCALAR} bytes at most, so add '//% set gpu = false'"
        yield require(f"sizeof(pk_z_scalar_t) <= {_LARGEST_GPU_SCALAR}", "scalar_t", mistake)
    for other in others:
        is_distinct = f"!__builtin_types_compatible_p(pk_z_t, OTHER({other.prefix}))"
        yield require(is_distinct, "t", f"pk_z_t is the C type of {other.prefix} too; wrap it in a struct")


def _own_part(header: str) -> str:
    """The type's header up to the end of the user's file, without the defaults that are built on it."""
    directives = list(re.finditer(r'^#line \d+ "(.*)"$', header, re.MULTILINE))
    last = max(at for at, directive in enumerate(directives) if not directive[1].endswith("ztype.h.j2"))
    return header[: directives[last + 1].start()] + "#endif\n"


def misspellings(element: ElementType) -> Iterator[str]:
    """A warning for each function that nothing calls, and whose name is nearly that of a missing operation."""
    words = [token.text for token in lexer.tokens_holding(element.code, "pk_") if token.kind == "name"]
    missing = [name for name in _SIGNATURES if name not in element.defined]
    for hook in sorted(element.helpers & HOOKS.keys()):
        yield f"{element.origins[hook]}: warning: Polykern calls it only with the signature {_signature(hook)}"
    for helper in sorted(element.helpers - _SIGNATURES.keys()):
        alike = [name for name in missing if len(name) > 2 and helper.startswith(name)]
        alike += difflib.get_close_matches(helper, missing, cutoff=0.75)
        if alike and words.count(f"pk_z_{helper}") + words.count(f"pk_{element.prefix}_{helper}") == 1:
            yield f"{element.origins[helper]}: warning: nothing calls pk_z_{helper}; did you mean pk_z_{alike[0]}?"


def probe(
    element: ElementType,
    others: Sequence[ElementType],
    headers: Mapping[PurePosixPath, str],
    compiler: str,
    for_gpu: bool,
) -> None:
    """Raises the first mistake. `compiler` is a command that finds <polykern/wide.h>, and `headers` has the types'."""
    with tempfile.TemporaryDirectory() as folder:
        for path, text in headers.items():
            Path(folder, path).parent.mkdir(exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")

        def errors_in(source: str) -> str:
            command = [*shlex.split(compiler), f"-I{folder}", "-Werror=implicit-function-declaration", "-fsyntax-only"]
            try:
                done = subprocess.run(
                    [*command, "-x", "c", "-"],
                    input=source,
                    capture_output=True,
                    text=True,
                    errors="replace",
                    check=False,
                )
            except OSError as error:
                raise GeneratorError("--compiler", f"cannot run {command[0]}: {error.strerror}") from None
            return done.stderr.rstrip() if done.returncode else ""

        header = headers[PurePosixPath(f"polykern/{element.prefix}type.h")]
        own = _own_part(header)
        if errors := errors_in(own):
            raise GeneratorError(element.path, f"it does not compile as C:\n{errors}")

        defaults = [
            f"typedef pk_z_{base} pk_z_{name};" for name, base in _DEFAULTS.items() if name not in element.defined
        ]
        includes = [f"#include <polykern/{other.prefix}type.h>" for other in others]

        def errors_with(checks: Sequence[_Check]) -> str:
            code = "\n".join([*defaults, _STRICT, *(check.code for check in checks)])
            spelt = code.replace("pk_z_", f"pk_{element.prefix}_")
            return errors_in("\n".join([*includes, own, "#define OTHER(prefix) pk_##prefix##_t", spelt]))

        checks = list(_checks(element, others, for_gpu))
        for check in checks if errors_with(checks) else ():
            if errors_with([check]):
                raise GeneratorError(check.origin, check.mistake)
        if errors := errors_in(header):
            assertion = re.search(rf'"type {element.prefix}: (.*?)"', errors)
            raise GeneratorError(element.origins["t"], assertion[1] if assertion else f"it does not compile:\n{errors}")
