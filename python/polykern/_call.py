"""What every function does with its operands and results."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from . import _dtypes
from ._core import DType, View
from ._devices import context_for
from ._libraries import NUMPY, Library, libraries, library_of
from ._own import LISTS, POLYKERN
from ._space import Space
from ._types import ArrayLike, DTypeLike, Shape


class Beside(NamedTuple):
    """An argument that a function handles by itself, with its say in the device, the result's kind and the type."""

    name: str
    device: str
    library: Library | None = None
    dtype: DType | None = None


class Call(Space):
    """It has the operands as views of the working type, and makes results in the operands' library.

    A view is writable if it is a temporary, or if the caller allows it to be overwritten.
    """

    __slots__ = ("dtype", "operands", "result_dtype", "waits")

    def __init__(
        self,
        operands: Mapping[str, ArrayLike],
        precision: DTypeLike,
        dtype: DTypeLike,
        overwritable: Container[str] = (),
        widen: bool = True,
        beside: Beside | None = None,
    ) -> None:
        self.waits = False
        if beside or overwritable or precision is not None or dtype is not None or not self._start_on_numpy(operands):
            self._start(operands, precision, dtype, widen, overwritable, beside)

    def _start_on_numpy(self, operands: Mapping[str, ArrayLike]) -> bool:
        """A short cut for small calls on one or two of NumPy's arrays, if they need no conversion."""
        views = []
        for x in operands.values():
            view = View.from_dlpack(x, None, False) if type(x) is np.ndarray else None
            if view is None:
                return False
            views.append(view)
        common = views[0].dtype
        if views[-1].dtype is not common or common not in _dtypes.BLAS_TYPES:
            return False
        self.operands, self.dtype, self.result_dtype = views, common, common
        self.library, self.device, self.context = NUMPY, "cpu", context_for("cpu")
        return True

    def _start(
        self,
        operands: Mapping[str, ArrayLike],
        precision: DTypeLike,
        dtype: DTypeLike,
        widen: bool,
        overwritable: Container[str],
        beside: Beside | None,
    ) -> None:
        sources = []
        dtypes = [beside.dtype] if beside and beside.dtype else []
        present = {beside.library: beside.name} if beside and beside.library else {}
        first, device = (beside.name, beside.device) if beside else ("", "")
        for name, x in operands.items():
            library = libraries.get(type(x)) or library_of(name, x)
            source = library.source(name, x, name in overwritable)
            sources.append(source)
            dtypes.append(source.dtype)
            if library is LISTS:
                continue
            present[library] = name
            if not device:
                first, device = name, source.device
            elif source.device != device:
                raise ValueError(f"{name} is on {source.device}, but {first} is on {device}")

        self.dtype, self.result_dtype = _dtypes.resolve(tuple(dtypes), precision, dtype, widen)
        device = device or "cpu"
        library = next(iter(present), NUMPY) if len(present) < 2 else _leading(present)
        if not library.holds(self.result_dtype):
            library = POLYKERN
        if device != "cpu":
            for other in present.keys() - {library}:
                Space(other, device)  # which orders our work after that library's
                self.waits = True
            self.waits |= not library.has_streams
        Space.__init__(self, library, device)
        self.operands = [self.placed(x, self.dtype) for x in sources]
        if self.library.has_allocator:  # the raw layer would copy these into memory of its own
            self.operands = [self.copy(x) if x.is_scattered else x for x in self.operands]

    def result(self, view: View, dtype: DType | None = None) -> ArrayLike:
        """Rounded to the result's type, unless another is given."""
        view = self.converted(view, dtype or self.result_dtype)
        if self.waits:
            self.context.sync()
        return self.library.export(view)


def _leading(present: Mapping[Library, str]) -> Library:
    first, second, *_ = sorted(present, key=lambda library: -library.rank)
    if first.rank == second.rank:
        raise TypeError(f"{present[second]} is from {second.name}, but {present[first]} is from {first.name}")
    return first


def broadcast(first: Shape, second: Shape, what: str) -> Shape:
    """The shape that both stretch to. `what` names them in the error."""
    if first == second:
        return first
    try:
        return np.broadcast_shapes(first, second)
    except ValueError:
        raise ValueError(f"{what} do not broadcast: {first} and {second}") from None
