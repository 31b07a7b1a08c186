"""The operands that belong to no other library: Polykern's own arrays, and Python's lists and numbers."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from . import _dtypes, _numbers
from ._core import DType, View
from ._host import MOST_AXES, host_values, records
from ._libraries import NUMPY, Library, Source, libraries
from ._space import Space


class Holder:
    """The part of polykern.Array that calls need to know."""

    __slots__ = ("__weakref__", "_view")
    _view: View


class Polykern(Library):
    """Its work goes to a GPU's default stream."""

    name = "Polykern"
    rank = 3
    array_type = Holder

    def source(self, name: str, x: Any, writable: bool) -> Source:
        view: View = x._view
        return view if writable else view.read_only

    def holds(self, dtype: DType) -> bool:
        return True

    def export(self, view: View) -> Any:
        if not view.dtype.is_element:
            return NUMPY.export(Space(self, view.device).download(view))
        array = object.__new__(self.array_type)
        array._view = view
        return array


class Lists(Library):
    """Their numbers go to whichever device the other operands are on."""

    def source(self, name: str, x: Any, writable: bool) -> Source:
        kinds: set[type] = set()
        dtypes: set[DType] = set()
        nested = _exact(name, x, kinds, dtypes, MOST_AXES)
        is_floating = all(issubclass(kind, float | complex | np.inexact | np.ndarray) for kind in kinds)
        try:
            values = np.array(nested, dtype=None if is_floating and not dtypes else object)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if values.dtype != object:
            return NUMPY.source(name, values, True)
        if not {list, tuple, np.ndarray}.isdisjoint(map(type, values.flat)):
            raise ValueError(f"{name}: its rows differ in length")
        found = host_values(name, values)
        if dtypes:
            dtype = _dtypes.promoted(dtypes)
            return replace(found, dtype=_dtypes.complex_type(dtype) if found.dtype.is_complex else dtype)
        return found


def _is_array(kind: type) -> bool:
    return hasattr(kind, "__array__") and not issubclass(kind, np.generic)


def _exact(name: str, x: Any, kinds: set[type], dtypes: set[DType], depth: int) -> Any:
    """Notes the kinds of the items. Polykern's arrays become exact numbers, since NumPy would round them."""
    if isinstance(x, Holder):
        dtype = x._view.dtype
        dtypes.add(dtype)
        spell = _numbers.to_exact if dtype.has_to_wide else _numbers.to_literal
        elements = records(Space(POLYKERN, x._view.device).download(x._view))
        return np.vectorize(lambda element: spell(bytes(element), dtype), otypes=[object])(elements).tolist()
    if _is_array(type(x)):
        x = np.asarray(x)
        x = x if x.dtype.kind in "fc" and x.ndim else x[()] if x.dtype.kind in "fc" else x.tolist()
    if not isinstance(x, list | tuple):
        kinds.add(type(x))
        return x
    if depth == 0:
        raise ValueError(f"{name} has over {MOST_AXES} axes")
    items = set(map(type, x))
    if any(issubclass(kind, list | tuple) or _is_array(kind) for kind in items):
        return [_exact(name, item, kinds, dtypes, depth - 1) for item in x]
    kinds |= items
    return x


POLYKERN = Polykern()
LISTS = Lists()
libraries[Holder] = POLYKERN
libraries.update(dict.fromkeys((list, tuple, int, float, complex, str, Fraction, Decimal), LISTS))
