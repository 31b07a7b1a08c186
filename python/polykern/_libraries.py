"""The array libraries: how their arrays become views, and how results become their arrays.

Only NumPy is imported here. Any other is loaded by the time that one of its arrays arrives.
"""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _dtypes
from ._core import DType, View
from ._devices import ordinal
from ._host import MOST_AXES, HostValues, from_records, host_values, records

Source: TypeAlias = View | HostValues


class Library:
    """Among a call's operands, the library of the highest `rank` gives the result its kind."""

    name = ""
    rank = 2
    has_allocator = False
    has_streams = True  # whether its later work, and its reuse of memory, follow what is queued on its stream

    def source(self, name: str, x: Any, writable: bool) -> Source:
        """An operand, without a copy if possible. It is writable only if asked, and if the library allows that."""
        view = self.view(name, x, writable)
        if view is not None and view.dtype.is_element:
            return view
        probe = self.view(name, x.reshape(-1)[:0] != 0, False)
        if probe is None:
            raise ValueError(f"{name} is on a device that Polykern cannot use")
        kind = str(x.dtype).removeprefix("torch.")
        if not kind.startswith(("bool", "int", "uint")):
            _dtypes.dtype(kind, name)
            raise ValueError(f"{name} is misaligned, or has over {MOST_AXES} axes")
        return host_values(name, self.to_numpy(x), probe.device)

    def view(self, name: str, x: Any, writable: bool) -> View | None:
        """None if no view can describe it."""
        raise NotImplementedError

    def to_numpy(self, x: Any) -> NDArray[Any]:
        """An array of integers on the host."""
        return np.asarray(x)

    def stream(self, device: str) -> tuple[int, object]:
        """The stream that its work on a GPU goes to now, and an object that keeps the stream alive."""
        return 0, None

    def buffer(self, size: int, device: str) -> View | None:
        """Bytes from its allocator, if it has one."""
        raise NotImplementedError

    def holds(self, dtype: DType) -> bool:
        """Whether its arrays can have this type."""
        return dtype.is_standard and (dtype.name != "bfloat16" or "ml_dtypes" in sys.modules)

    def export(self, view: View) -> Any:
        """One of its arrays on the same memory."""
        raise NotImplementedError


class NumPy(Library):
    """Also whatever numpy.asarray takes."""

    name = "NumPy"
    rank = 1

    def source(self, name: str, x: Any, writable: bool) -> Source:
        if type(x) is not np.ndarray:
            x = np.asarray(x)
        view = View.from_dlpack(x, None, writable and x.flags.writeable)
        if view is not None and view.dtype.is_element:
            return view
        if x.dtype.kind in "biuOUT" or x.ndim > MOST_AXES:
            return host_values(name, x)
        dtype = _dtypes.dtype(x.dtype, name)
        if dtype.name == "bfloat16" and x.flags.aligned and x.ndim < MOST_AXES:  # NumPy cannot export it
            as_bytes = View.from_dlpack(x[..., None].view(np.uint8), None, writable and x.flags.writeable)
            assert as_bytes is not None
            return as_bytes.strided(x.shape, x.strides, 0, dtype)
        copy = from_records(x.astype(x.dtype.newbyteorder("="), copy=False), dtype)
        return copy.read_only

    def view(self, name: str, x: Any, writable: bool) -> View | None:
        return View.from_dlpack(x, None, False)

    def export(self, view: View) -> Any:
        array = records(view).view("bfloat16") if view.dtype.name == "bfloat16" else view.to_numpy()
        return array if view.ndim else array[()]


class PyTorch(Library):
    """Results come from its allocator, on its current stream."""

    name = "PyTorch"
    has_allocator = True

    def __init__(self) -> None:
        self._torch = sys.modules["torch"]

    def view(self, name: str, x: Any, writable: bool) -> View | None:
        autograd = self._torch.autograd
        if (x.requires_grad and self._torch.is_grad_enabled()) or autograd.forward_ad.unpack_dual(
            x
        ).tangent is not None:
            raise ValueError(f"{name} requires grad, and Polykern has no derivatives; pass {name}.detach()")
        if x.layout != self._torch.strided or x.is_nested or x.is_quantized:
            raise TypeError(f"{name} must be a plain dense tensor; a sparse one goes into polykern.sparse.csr")
        if x.is_conj() or x.is_neg():
            x, writable = x.resolve_conj().resolve_neg(), False
        try:
            capsule = self._torch.utils.dlpack.to_dlpack(x)
        except (BufferError, RuntimeError) as error:
            raise ValueError(f"{name}: {error}") from None
        if x.numel() and not x.untyped_storage().nbytes():
            raise ValueError(f"{name} has no storage")
        if writable := writable and not x.requires_grad:
            autograd.graph.increment_version(x)  # so that a backward pass which needs the old values fails
        return View.from_dlpack(capsule, x, writable)

    def to_numpy(self, x: Any) -> NDArray[Any]:
        return np.asarray(x.cpu())

    def stream(self, device: str) -> tuple[int, object]:
        stream = self._torch.cuda.current_stream(ordinal(device))
        return stream.cuda_stream, stream

    def buffer(self, size: int, device: str) -> View | None:
        tensor = self._torch.empty(size, dtype=self._torch.uint8, device="cpu" if device == "cpu" else ordinal(device))
        return View.from_dlpack(self._torch.utils.dlpack.to_dlpack(tensor), tensor, True)

    def holds(self, dtype: DType) -> bool:
        return dtype.is_standard

    def export(self, view: View) -> Any:
        if view.base is None:
            return self._torch.from_dlpack(view.to_dlpack())
        size = view.dtype.itemsize
        base = view.base.view(getattr(self._torch, view.dtype.name))
        strides = [stride // size for stride in view.strides]
        return base.as_strided(view.shape, strides, base.storage_offset() + view.offset // size).detach()


class CuPy(Library):
    """Results come from its memory pool, on its current stream."""

    name = "CuPy"
    has_allocator = True

    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]

    def view(self, name: str, x: Any, writable: bool) -> View | None:
        if any(stride % x.itemsize for stride in x.strides) or x.data.ptr % x.dtype.alignment:
            x, writable = x.copy(), False
        return View.from_dlpack(x.__dlpack__(stream=-1), x, writable)  # -1 asks for no ordering: we take its stream

    def to_numpy(self, x: Any) -> NDArray[Any]:
        return np.asarray(x.get())

    def stream(self, device: str) -> tuple[int, object]:
        stream = self._cupy.cuda.get_current_stream(ordinal(device))
        return stream.ptr, stream

    def buffer(self, size: int, device: str) -> View | None:
        with self._cupy.cuda.Device(ordinal(device)):
            return self.view("", self._cupy.empty(size, np.uint8), True)

    def holds(self, dtype: DType) -> bool:
        return super().holds(dtype) and (dtype.name != "bfloat16" or int(self._cupy.__version__.split(".")[0]) >= 14)

    def export(self, view: View) -> Any:
        return self._cupy.ndarray(view.shape, view.dtype.name, view.base.data + view.offset, view.strides)


class Jax(Library):
    """Its arrays never change, and it does not show its streams."""

    name = "JAX"
    has_streams = False

    def __init__(self) -> None:
        self._jax = sys.modules["jax"]

    def view(self, name: str, x: Any, writable: bool) -> View | None:
        if isinstance(x, self._jax.core.Tracer):
            raise TypeError(f"{name} is being traced; inside jit, grad or vmap, call Polykern by jax.pure_callback")
        if x.is_deleted() or len(x.devices()) > 1:
            raise ValueError(f"{name} has been deleted, or lies on several devices")
        return View.from_dlpack(x.block_until_ready(), None, False)

    def export(self, view: View) -> Any:
        return self._jax.dlpack.from_dlpack(view.to_dlpack())


NUMPY = NumPy()
libraries: dict[type, Library] = {np.ndarray: NUMPY}
"""By the type of an array. The modules that define lists and polykern.Array as operands add theirs."""

_BY_MODULE: dict[str, type[Library]] = {"torch": PyTorch, "cupy": CuPy, "jax": Jax, "jaxlib": Jax}
_loaded: dict[type[Library], Library] = {}


def library_of(name: str, x: object) -> Library:
    """Looks at the type's ancestors, and remembers the answer."""
    for ancestor in type(x).__mro__:
        if ancestor in libraries:
            return libraries.setdefault(type(x), libraries[ancestor])
        kind = _BY_MODULE.get(ancestor.__module__.partition(".")[0])
        if kind and ancestor.__name__ in ("Tensor", "ndarray", "Array", "ArrayImpl", "Tracer"):
            return libraries.setdefault(type(x), _loaded.setdefault(kind, kind()))
    if hasattr(x, "nnz"):
        raise TypeError(f"{name} is sparse, and must be dense here; see polykern.sparse")
    return NUMPY
