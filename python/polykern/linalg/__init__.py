"""Dense linear algebra, with the names, arguments and results of numpy.linalg and scipy.linalg.

Every function takes stacks of matrices, and two more keywords. `precision` is the type to work in, such as "dd".
`dtype` is the type of the result, which is rounded once; by default, that of the operands.
"""

from .._errors import LinAlgError, LinAlgWarning, NotConvergedError, NotPositiveDefiniteError, SingularMatrixError
from .._matmul import matmul
from ._cholesky import cho_factor, cho_solve, cholesky
from ._lu import SlogdetResult, det, inv, lu_factor, lu_solve, slogdet, solve
from ._qr import QRResult, lstsq, qr
from ._rank import cond, matrix_rank, pinv
from ._spectra import EighResult, SVDResult, eigh, eigvalsh, svd, svdvals
from ._triangular import solve_triangular

__all__ = [
    "EighResult",
    "LinAlgError",
    "LinAlgWarning",
    "NotConvergedError",
    "NotPositiveDefiniteError",
    "QRResult",
    "SVDResult",
    "SingularMatrixError",
    "SlogdetResult",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "cond",
    "det",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "matrix_rank",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
]
