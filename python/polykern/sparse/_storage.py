"""The arrays of a sparse matrix, with its plans."""

from __future__ import annotations

from .. import _dtypes
from .._call import Call
from .._core import Diag, DType, Operation, Plan, Sparse, Trans, Uplo, View
from .._own import POLYKERN
from .._space import Space


class Storage:
    """A canonical matrix that never changes, with what is derived from it: other types, and plans."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix = matrix
        values = matrix.arrays[-1]
        self.dtype, self.device = values.dtype, values.device
        self._converted: dict[DType, Storage] = {}
        self._plans: dict[tuple[Trans | Uplo | Diag, ...], Plan] = {}

    def in_type_of(self, call: Call) -> Storage:
        """Itself, or a copy in the working type, which it keeps."""
        if call.dtype is not self.dtype and call.dtype not in self._converted:
            self._converted[call.dtype] = self.converted(call.dtype)
            Space(call.library, call.device)  # back to the call's stream
        return self._converted.get(call.dtype, self)

    def plan(self, call: Call, routine: str, *choices: Trans | Uplo | Diag) -> Plan:
        """What this routine makes of the matrix in the working type, which it keeps."""
        own = self.in_type_of(call)
        if choices not in own._plans:
            plan = getattr(call.context, routine)(*choices, own.matrix)
            call.context.sync()
            own._plans.setdefault(choices, plan)
        return own._plans[choices]

    def converted(self, dtype: DType) -> Storage:
        """The same matrix in another type."""
        space = Space(POLYKERN, self.device)
        *structure, values = self.matrix.arrays
        return canonical(space, self.matrix.shape, [*structure, space.converted(values, dtype)])

    def conjugated(self) -> Storage:
        """Its complex conjugate."""
        space = Space(POLYKERN, self.device)
        *structure, values = self.matrix.arrays
        return canonical(space, self.matrix.shape, [*structure, space.map(Operation.CONJUGATE, values)])

    def moved(self, device: str) -> Storage:
        """The same matrix on another device."""
        here, there = Space(POLYKERN, self.device), Space(POLYKERN, device)
        return canonical(
            there, self.matrix.shape, [there.placed(here.download(x), x.dtype) for x in self.matrix.arrays]
        )

    def multiply(self, call: Call, trans: Trans, x: View, y: View) -> None:
        """y = op(A) x. Even the first product with a vector takes a plan, so that all give the same bits."""
        dtype, context = call.dtype, call.context
        if x.ndim == 2:
            context.csrmm(trans, dtype.one, self.in_type_of(call).matrix, x, dtype.zero, y)
        else:
            context.plan_mv(dtype.one, self.plan(call, "plan_create", trans), x, dtype.zero, y)


def canonical(space: Space, shape: tuple[int, int], arrays: list[View]) -> Storage:
    """Of arrays that are known to be so."""
    matrix = Sparse(Sparse.CSR, *shape, arrays)
    matrix.is_canonical = True
    space.context.sync()  # other threads and streams may use it
    return Storage(matrix)


def empty_like(space: Space, a: Sparse) -> Sparse:
    """Room for a matrix with the same sizes."""
    return Sparse(Sparse.CSR, *a.shape, [space.empty(x.shape, x.dtype) for x in a.arrays])


def combined(call: Call, a: Sparse, b: Sparse, is_sum: bool) -> Sparse:
    """a + b, or a @ b."""
    context, one = call.context, call.dtype.one
    rows, cols = a.shape[0], b.shape[1]
    offsets = call.empty((rows + 1,), _dtypes.INT32 if max(rows, 1) * cols < 2**31 else _dtypes.INT64)

    def with_entries(count: int) -> Sparse:
        types = (_dtypes.INT32 if cols < 2**31 else _dtypes.INT64, call.dtype)
        return Sparse(Sparse.CSR, rows, cols, [offsets, *(call.empty((count,), each) for each in types)])

    (context.spgeam_count if is_sum else context.spgemm_count)(a, b, counted := with_entries(0))
    result = with_entries(counted.nnz)
    if is_sum:
        context.spgeam(one, a, one, b, result)
    else:
        context.spgemm(a, b, result)
    return result
