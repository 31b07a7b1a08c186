"""Element types: one file each, holding traits (Jinja variables) and operations (C)."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import lexer
from .engine import Engine, read_source
from .errors import GeneratorError, Origin
from .moduli import ResidueSystem, residue_system

_REQUIRED_TRAITS: dict[str, type] = {"prefix": str, "description": str}
_OPTIONAL_TRAITS: dict[str, type] = {
    "epsilon": float,
    "exact": bool,
    "infinity": bool,
    "range": tuple,
    "complex": bool,
    "gpu": bool,
    "fits_double": bool,
    "builtin": bool,
    "doubles": int,
    "cblas": str,
    "gpu_blas": str,
    "scalar_type": str,
    "real": str,
    "lower": str,
    "higher": str,
}
_ONLY_IF_ROUNDED = ("epsilon", "builtin", "doubles", "cblas", "gpu_blas", "lower", "higher")
RELATIVES = ("real", "lower", "higher")
# A function with one of these names but other parameters is a helper.
HOOKS = {
    "from_text": r"\(\s*const\s+char\s*\*[^,()]*,[^,()]*\)",
    "to_text": r"\(\s*char\s*\*[^,()]*,[^,()]*,[^,()]*\)",
}
# What a routine may say that it needs.
NEEDS = ("neg", "div", "sqrt", "magnitude", "re", "from_wide", "to_wide", *HOOKS, "scalar_type", *RELATIVES)
_REQUIRED_NAMES = ("t", "zero", "one", "add", "mul", "equal")
# A type that defines the first name of a group defines the rest too; otherwise it gets the defaults.
_GROUPS = (("scalar_t", "widen", "narrow"), ("acc_t", "acc_zero", "accumulate", "finish"))
_OTHER_NAMES = (
    "neg",
    "accumulate_unguarded",
    "accumulate_unreduced",
    "conj",
    "tidy",
    "real_t",
    "re",
    "div",
    "sqrt",
    "magnitude",
    "part_t",
    "from_wide",
    "to_wide",
)
_SPLITTING_NAMES = ("to_doubles", "from_doubles")  # only with the trait `doubles`; without it, they may be helpers
DERIVED_SUFFIX = "scalar"
# What emulation keeps beyond a type's precision. The first suits uniform and normal data. The second is for a type
# that falls back on far slower arithmetic, and also suits a dominant diagonal.
_SPARE_BITS_IF_BUILTIN = 2.5
_SPARE_BITS = 8.5


@dataclass(frozen=True)
class ElementType:
    """What templates see as `type`."""

    path: Path
    source: str  # the file's C, rendered and marked
    code: str  # the same, without the marks
    defined: frozenset[str]  # the NAME of each pk_z_NAME that the file defines
    origins: Mapping[str, Origin] = field(compare=False)  # the line of each
    prefix: str
    description: str
    epsilon: float = 0.0
    exact: bool = False  # its operations never round
    infinity: bool = True  # it has one
    range: tuple[float, ...] = ()  # its least and greatest finite value, if it states them
    complex: bool = False
    gpu: bool = True  # its operations compile for a GPU
    fits_double: bool = False  # a double holds every value, or each part of a complex one
    builtin: bool = False  # its scalars are float or double, or complex of them, with the usual arithmetic
    doubles: int = 0  # how many add up to a value, or to each part of a complex one; 0 if they cannot
    cblas: str = ""  # its letter in CBLAS's names, if it has routines there
    gpu_blas: str = ""  # likewise in cuBLAS and rocBLAS
    scalar_type: str = ""  # of a narrow type: the prefix of the type whose elements are its scalars
    stands_for: str = ""  # of a scalar type that the generator derived: the narrow type's prefix
    # The prefixes of its relatives. Templates see only those that are built.
    real: str = ""  # of its real parts
    lower: str = ""  # a coarser type, to factor in
    higher: str = ""  # a finer type, for residuals
    # Those of them that iterative refinement can use, or else its own prefix. The second need not be built.
    factor_type: str = ""
    residual_type: str = ""

    def has(self, need: str) -> bool:
        """Whether it has an operation or a relative that a routine needs."""
        if need == "scalar_type":  # a derived one has no conversions, and its epsilon is not known
            return self.scalar_type != self.prefix + DERIVED_SUFFIX
        if need in RELATIVES:
            return bool(getattr(self, need))
        if need in HOOKS:
            return bool(re.search(rf"\bpk_(z|{self.prefix})_{need}\s*{HOOKS[need]}\s*{{", self.code))
        has_default = {"re": "real_t" not in self.defined, "magnitude": self.exact}
        return need in self.defined or has_default.get(need, False)

    @property
    def has_norm(self) -> bool:
        """Whether it has what nrm2 needs."""
        return all(map(self.has, ("neg", "sqrt", "re", "from_wide", "to_wide")))

    @property
    def bits(self) -> int:
        """Its precision. An exact type has none, and counts as a double."""
        return 53 if self.exact else 1 - math.floor(math.log2(self.epsilon))

    @property
    def residues(self) -> ResidueSystem | None:
        """The system in which a GPU can emulate its products."""
        if not self.doubles or not self.gpu or self.scalar_type:
            return None
        spare = _SPARE_BITS_IF_BUILTIN if self.builtin else _SPARE_BITS
        return residue_system(spare - math.log2(self.epsilon), is_complex=self.complex)

    @property
    def helpers(self) -> frozenset[str]:
        """The names that the file defines for its own use, and that the library does not call."""
        called = {*_REQUIRED_NAMES, *_OTHER_NAMES, *(name for group in _GROUPS for name in group)}
        return self.defined - called - {*(_SPLITTING_NAMES if self.doubles else ()), *filter(self.has, HOOKS)}


def load_type(engine: Engine, path: Path, given: Mapping[str, object] | None = None) -> ElementType:
    """Reads and checks a type file."""
    source, variables = engine.render(path, given or {})
    traits = _checked_traits(path, variables)
    traced = engine.tracer.resolve(source, path)
    names = lexer.declared_names(traced.text)
    own = re.compile(rf"pk_(?:z|{traits['prefix']})_(\w+)")
    origins = {match[1]: traced.origin_at(at) for name, at in names.items() if (match := own.fullmatch(name))}
    traits.setdefault("infinity", not traits.get("exact"))
    element = ElementType(path, source, traced.text, frozenset(origins), origins, **traits)  # type: ignore[arg-type]
    _check_operations(element)
    return _completed(element)


def derive_scalar_type(engine: Engine, folder: Path, narrow: ElementType) -> ElementType:
    """A type with the narrow one's arithmetic, whose elements are its scalars."""
    element = load_type(engine, folder / "common" / "scalars.h.j2", {"narrow": narrow})
    return replace(element, path=narrow.path, stands_for=narrow.prefix)


def select_types(engine: Engine, folder: Path, prefixes: Sequence[str] | None) -> list[ElementType]:
    """The types in `folder` with these prefixes; all of them, real before complex and coarse first, for None."""
    loaded = sorted(
        (load_type(engine, path) for path in sorted(folder.glob("*.h"))), key=lambda t: (t.complex, -t.epsilon)
    )
    available = {element.prefix: element for element in loaded}
    for prefix in prefixes or []:
        if prefix not in available:
            raise GeneratorError("--types", f"no type '{prefix}'; choose from {','.join(available)}")
    return loaded if prefixes is None else [available[prefix] for prefix in dict.fromkeys(prefixes)]


def load_user_type(engine: Engine, path: Path) -> ElementType:
    """Reads a type file from outside the project."""
    element = load_type(engine, path)
    if len(element.prefix) <= 2:
        raise GeneratorError(
            trait_origin(path, "prefix"), "prefixes of one or two letters are Polykern's; choose a longer one"
        )
    return element


def trait_origin(path: Path, trait: str) -> Origin:
    """The line of a type file that sets `trait`, or its first."""
    text = read_source(path)
    match = re.search(rf"\bset\s+{trait}\b", text)
    return Origin(path, lexer.line_index(text, match.start()) + 1 if match else 1)


def _checked_traits(path: Path, variables: dict[str, object]) -> dict[str, object]:
    traits: dict[str, object] = {}
    if isinstance(ends := variables.get("range"), list):
        variables = variables | {"range": tuple(ends)}
    if unknown := sorted(variables.keys() - _REQUIRED_TRAITS.keys() - _OPTIONAL_TRAITS.keys()):
        known = ", ".join(_REQUIRED_TRAITS | _OPTIONAL_TRAITS)
        advice = f"the traits are {known}; start a variable of your own with _"
        raise GeneratorError(trait_origin(path, unknown[0]), f"unknown trait '{unknown[0]}'; {advice}")
    for name, kind in (_REQUIRED_TRAITS | _OPTIONAL_TRAITS).items():
        if name in variables:
            if not isinstance(variables[name], kind):
                raise GeneratorError(trait_origin(path, name), f"'{name}' must be a {kind.__name__}")
            traits[name] = variables[name]
        elif name in _REQUIRED_TRAITS:
            raise GeneratorError(Origin(path, 1), f"the type has no {name}; add '//% set {name} = ...'")
    if not re.fullmatch(r"[a-z][a-z0-9]*", str(traits["prefix"])):
        raise GeneratorError(trait_origin(path, "prefix"), "a prefix is a small letter, then small letters or digits")
    _check_number_traits(path, traits)
    if traits.get("doubles", 1) not in range(1, 9) or traits.get("doubles") is True:
        raise GeneratorError(trait_origin(path, "doubles"), "doubles must be a count from 1 to 8")
    return traits


def _check_number_traits(path: Path, traits: Mapping[str, object]) -> None:
    if traits.get("exact"):
        for name in filter(traits.get, _ONLY_IF_ROUNDED):
            raise GeneratorError(trait_origin(path, name), f"an exact type does not round, so it cannot set '{name}'")
    elif "epsilon" not in traits:
        advice = "add '//% set epsilon = ...', or if it never rounds, '//% set exact = true'"
        raise GeneratorError(Origin(path, 1), f"the type has no epsilon; {advice}")
    elif not 0 < float(str(traits["epsilon"])) < 1:
        advice = "as in 2.0 ** -52; a type that never rounds sets 'exact = true' in its place"
        raise GeneratorError(trait_origin(path, "epsilon"), f"epsilon must lie between 0 and 1, {advice}")
    match traits.get("range"):
        case None:
            pass
        case (int() | float() as least, int() | float() as greatest) if -1e308 < least < greatest < 1e308:
            pass
        case _:
            advice = "the least and the greatest finite value, as in (-128, 127)"
            raise GeneratorError(trait_origin(path, "range"), f"range must be {advice}")


def _completed(element: ElementType) -> ElementType:
    """The type with the traits that follow from its operations."""
    if "acc_t" in element.defined:  # the vendors' kernels and the small ones add in scalars
        element = replace(element, builtin=False, cblas="", gpu_blas="")
    if not element.complex and "real_t" not in element.defined:
        element = replace(element, real=element.real or element.prefix)
    is_alias = re.search(r"\btypedef\s+pk_z_t\s+pk_z_scalar_t\s*;", element.code)
    if "scalar_t" in element.defined and not is_alias:
        return replace(element, scalar_type=element.scalar_type or element.prefix + DERIVED_SUFFIX)
    if element.scalar_type:
        raise GeneratorError(
            trait_origin(element.path, "scalar_type"), "only a type with its own pk_z_scalar_t has one"
        )
    return element


def _check_operations(element: ElementType) -> None:
    needed = [*_REQUIRED_NAMES, *(["conj", "real_t", "re"] if element.complex else [])]
    needed += [name for group in _GROUPS if group[0] in element.defined for name in group]
    needed += _SPLITTING_NAMES if element.doubles else ()
    if missing := [f"pk_z_{name}" for name in needed if name not in element.defined]:
        raise GeneratorError(trait_origin(element.path, "prefix"), f"the type must also define {', '.join(missing)}")
    if element.exact and "sqrt" in element.defined:
        raise GeneratorError(element.origins["sqrt"], "norms and Cholesky's method round, so an exact type has no sqrt")
