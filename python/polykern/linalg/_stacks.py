"""Running a routine on one matrix or on a stack of them."""

import itertools
import math
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import _dtypes
from .._call import Call
from .._core import View
from .._types import Shape

_LEAST_CPU_BATCH = 4  # the CPU's batches take as long for one matrix as for eight
_SMALL_CPU_ORDER = 24  # but up to this order, that is less than Python's loop takes
_LARGEST_CPU_ORDER = 192
_GPU_ORDER_PER_MATRIX = 128
_LARGEST_GPU_ORDER = 2048
_CHUNK_BYTES = len(os.sched_getaffinity(0)) << 19  # the cores' second-level caches hold it
_LEAST_CHUNK = 8 * len(os.sched_getaffinity(0))


class Failure(NamedTuple):
    """The first matrix of a stack whose `info` is not 0."""

    place: Shape
    info: int

    def subject(self, name: str) -> str:
        """As in a[2, 0]."""
        return f"{name}[{', '.join(map(str, self.place))}]" if self.place else name


def is_batch(call: Call, stack: Shape, order: int) -> bool:
    """Whether a batched routine is faster than one call for each matrix."""
    count = math.prod(stack)
    if call.device == "cpu":
        return bool(stack) and order <= (_LARGEST_CPU_ORDER if count >= _LEAST_CPU_BATCH else _SMALL_CPU_ORDER)
    return count > 1 and order <= min(count * _GPU_ORDER_PER_MATRIX, _LARGEST_GPU_ORDER)


def member(view: View, place: Shape, own_axes: int = 2) -> View:
    """One matrix or vector of a stack, which broadcasts."""
    for index in place[len(place) + own_axes - view.ndim :]:
        view = view.at(0, index if view.shape[0] > 1 else 0)
    return view


def failure_in(call: Call, info: View) -> Failure | None:
    """From a batch's info. It waits for a GPU."""
    if not call.context.any_nonzero(call.packed(info)):
        return None
    values = call.download(info).to_numpy()
    place = tuple(np.argwhere(values)[0].tolist())
    return Failure(place, int(values[place]))


def in_chunks(call: Call, work: Callable[[Call, View, View], Failure | None], a: View, result: View) -> Failure | None:
    """Does the work up to its first failure. The CPU takes a long stack in parts that stay in its caches."""
    if a.ndim == 2 or call.device != "cpu":
        return work(call, a, result)
    length = a.shape[0]
    parts = max(1, min(a.size * a.dtype.itemsize // _CHUNK_BYTES, length // _LEAST_CHUNK))
    for start, stop in itertools.pairwise(length * part // parts for part in range(parts + 1)):
        if failure := work(call, a.sliced(0, start, stop), result.sliced(0, start, stop)):
            return Failure((start + failure.place[0], *failure.place[1:]), failure.info)
    return None


def run(call: Call, routine: str, stack: Shape, *arguments: Any, vector: View | None = None) -> Failure | None:
    """Calls the routine or its batched form. The views among the arguments are matrices, except for `vector`."""
    context = call.context
    if not stack:
        info = getattr(context, routine)(*arguments)
        return Failure((), info) if info else None

    first = next(x for x in arguments if isinstance(x, View))
    if is_batch(call, stack, min(first.shape[-2:])):
        batched = getattr(context, f"{routine}_batch_strided")
        if routine not in ("gesv", "getrf", "potrf"):
            return batched(*arguments)  # type: ignore[no-any-return]
        batched(*arguments, infos := call.empty(stack, _dtypes.INT32))
        return failure_in(call, infos)

    failure = None
    for place in np.ndindex(stack) if first.size else ():
        members = [member(x, place, 1 if x is vector else 2) if isinstance(x, View) else x for x in arguments]
        info = getattr(context, routine)(*members)
        failure = failure or (Failure(place, info) if info else None)
    return failure
