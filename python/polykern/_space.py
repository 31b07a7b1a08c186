"""Where arrays are made: one library's memory on one device."""

import math
from typing import Any

from numpy.typing import NDArray

from . import _dtypes
from ._core import Context, DType, Operation, View
from ._devices import context_for
from ._host import checked, from_records
from ._libraries import NUMPY, Library, Source
from ._types import Shape

_BUFFER_GRANULE = 16  # a library's buffer can then be read as any of its types


class Space:
    """Its work goes to the library's stream, after all that this thread has queued for the device."""

    __slots__ = ("context", "device", "library")

    def __init__(self, library: Library, device: str) -> None:
        self.library = library
        self.device = device
        self.context: Context = context_for(device)
        if device != "cpu":
            self.context.set_stream(*library.stream(device))

    def empty(self, shape: Shape, dtype: DType, by_columns: bool = False) -> View:
        """Packed in C's order, or with its matrices by columns."""
        if not self.library.has_allocator:
            return self.context.allocate(shape, dtype, by_columns)
        granules = math.prod(shape) * dtype.itemsize // _BUFFER_GRANULE + 1
        buffer = self.library.buffer(granules * _BUFFER_GRANULE, self.device)
        assert buffer is not None
        return buffer.repacked(shape, dtype, by_columns)

    def copy(self, view: View, by_columns: bool = False, shape: Shape | None = None) -> View:
        """It broadcasts to a `shape`."""
        copy = self.empty(view.shape if shape is None else shape, view.dtype, by_columns)
        self.context.assign(view, copy)
        return copy

    def scratch(self, view: View, by_columns: bool, shape: Shape | None = None) -> View:
        """As `copy`, but the view itself if it may be overwritten and already has that form."""
        if view.is_writable and shape in (None, view.shape) and (view.transposed if by_columns else view).is_packed:
            return view
        return self.copy(view, by_columns, shape)

    def packed(self, view: View) -> View:
        """The view, or a copy in C's order."""
        return view if view.is_packed else self.copy(view)

    def converted(self, view: View, dtype: DType) -> View:
        """The view, or its values rounded to nearest. An exact type refuses what it does not hold."""
        if view.dtype is dtype:
            return view
        if view.is_column_major:
            return self.converted(view.transposed, dtype).transposed
        if dtype.is_exact:
            result = checked(self.download(self.packed(view)), dtype)
            return result if self.device == "cpu" else self.upload(result)
        result = self.empty(view.shape, dtype)
        row = (1, view.size)
        self.context.convert(self.packed(view).repacked(row, view.dtype, False), result.repacked(row, dtype, False))
        return result

    def placed(self, source: Source, dtype: DType) -> View:
        """An operand from the host or from this device, here and in this type."""
        view = source if isinstance(source, View) else source.rounded(dtype)
        return self.converted(view if view.device == self.device else self.upload(view), dtype)

    def upload(self, view: View) -> View:
        """A copy here of a view on the host."""
        copy = self.empty(view.shape, view.dtype)
        self.context.transfer(Space(NUMPY, "cpu").packed(view), copy)
        return copy

    def download(self, view: View) -> View:
        """The view, or a copy on the host."""
        if view.device == "cpu":
            return view
        copy = context_for("cpu").allocate(view.shape, view.dtype, False)
        self.context.transfer(self.packed(view), copy)
        return copy

    def integers(self, values: NDArray[Any], dtype: DType) -> View:
        """A copy here of NumPy's integers or bools."""
        return self.placed(from_records(values.astype(dtype.name), dtype), dtype)

    def map(self, operation: Operation, a: View, b: View | None = None, shape: Shape | None = None) -> View:
        """An elementwise operation. The operands broadcast to `shape`."""
        dtype = _dtypes.BOOL if operation in (Operation.EQUAL, Operation.LESS, Operation.IS_ZERO) else a.dtype
        result = self.empty(a.shape if shape is None else shape, dtype, a.is_column_major)
        self.context.elementwise(operation, a, a if b is None else b, result)
        return result
