"""Dense linear algebra, with the names, arguments and results of numpy.linalg and scipy.linalg.

Every function takes stacks of matrices, and two more keywords. `precision` is the type to work in, such as "dd".
`dtype` is the type of the result, which is rounded once; by default, that of the operands.
"""

from .._errors import LinAlgError, LinAlgWarning, NotPositiveDefiniteError, SingularMatrixError
from .._matmul import matmul
from ._cholesky import cho_factor, cho_solve, cholesky
from ._lu import SlogdetResult, det, inv, lu_factor, lu_solve, slogdet, solve
from ._qr import QRResult, lstsq, qr
from ._triangular import solve_triangular

__all__ = [
    "LinAlgError",
    "LinAlgWarning",
    "NotPositiveDefiniteError",
    "QRResult",
    "SingularMatrixError",
    "SlogdetResult",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
]
