"""The types that a build needs beside the chosen ones: those that narrow types compute in, and needed relatives."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .elements import DERIVED_SUFFIX, RELATIVES, ElementType, derive_scalar_type, trait_origin
from .engine import Engine
from .errors import GeneratorError

_WIDE_BITS = 159  # a value passes through a pk_wide on its way to a finer type


def with_relatives(
    engine: Engine, folder: Path, chosen: Sequence[ElementType], known: Sequence[ElementType], needed: Collection[str]
) -> tuple[list[ElementType], list[ElementType]]:
    """The chosen types, and those that they bring in. `needed` has the relatives that some routine cannot do without.

    In the results, a relative that is not built is unset."""
    available = {element.prefix: element for element in (*known, *chosen)}
    built = {element.prefix: element for element in chosen}
    waiting = list(chosen)
    while waiting:
        for other in _brought_in(engine, folder, waiting.pop(0), available, needed):
            if other.prefix not in built:
                built[other.prefix] = other
                waiting.append(other)

    def completed(element: ElementType) -> ElementType:
        real, lower, higher = (prefix * (prefix in built) for prefix in (element.real, element.lower, element.higher))
        can_factor = lower and built[lower].has_norm and all(map(built[lower].has, ("div", "magnitude")))
        can_refine = element.higher and all(map(available[element.higher].has, ("from_wide", "to_wide")))
        can_refine = can_refine and element.bits <= _WIDE_BITS
        return replace(
            element,
            real=real,
            lower=lower,
            higher=higher,
            factor_type=lower if can_factor and not built[lower].scalar_type else element.prefix,
            residual_type=element.higher if can_refine else element.prefix,
        )

    chosen_prefixes = {element.prefix for element in chosen}
    others = [element for prefix, element in built.items() if prefix not in chosen_prefixes]
    return list(map(completed, chosen)), list(map(completed, others))


def _brought_in(
    engine: Engine, folder: Path, element: ElementType, available: Mapping[str, ElementType], needed: Collection[str]
) -> Iterator[ElementType]:
    if element.scalar_type == element.prefix + DERIVED_SUFFIX:
        yield derive_scalar_type(engine, folder, element)
    elif element.scalar_type:
        yield _named(element, "scalar_type", {p: other for p, other in available.items() if not other.scalar_type})
    for trait in RELATIVES:
        if getattr(element, trait) not in ("", element.prefix):
            relative = _named(element, trait, available)
            if trait in needed:
                yield relative


def _named(element: ElementType, trait: str, choices: Mapping[str, ElementType]) -> ElementType:
    prefix, where = getattr(element, trait), trait_origin(element.path, trait)
    if prefix not in choices:
        kind = trait.removesuffix("_type")
        raise GeneratorError(where, f"no {kind} type '{prefix}'; choose from {','.join(choices)}")
    if element.gpu and not choices[prefix].gpu:
        raise GeneratorError(where, f"type {prefix} has no GPU form, so set gpu = false here too")
    if trait in RELATIVES and choices[prefix].complex != (element.complex and trait != "real"):
        raise GeneratorError(where, f"type {prefix} is {'' if choices[prefix].complex else 'not '}complex")
    return choices[prefix]
