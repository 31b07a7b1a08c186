"""The exceptions, and which of the library's statuses each stands for."""

from typing import Any

import numpy as np

from ._core import Status


class LinAlgError(np.linalg.LinAlgError):
    """A problem that has no answer. Like NumPy's, it is a ValueError."""


class SingularMatrixError(LinAlgError):
    """A factorisation met a zero pivot."""


class NotPositiveDefiniteError(LinAlgError):
    """Cholesky's method met a pivot that is not positive."""


class NotConvergedError(LinAlgError):
    """An iteration failed, as it does on an infinity or NaN. A sparse solver's has its best iterate and its report."""

    x: Any = None
    report: Any = None


class LinAlgWarning(RuntimeWarning):
    """lu_factor returned factors that are singular."""


class FileError(OSError, ValueError):
    """A Matrix Market file cannot be read or written, or is malformed."""


_EXCEPTIONS: dict[Status, type[Exception]] = {
    Status.UNSUPPORTED: TypeError,
    Status.BACKEND_UNAVAILABLE: RuntimeError,
    Status.OUT_OF_MEMORY: MemoryError,
    Status.DEVICE_ERROR: RuntimeError,
    Status.FILE_ERROR: FileError,
    Status.SINGULAR: SingularMatrixError,
    Status.NOT_POSITIVE_DEFINITE: NotPositiveDefiniteError,
    Status.NOT_CONVERGED: NotConvergedError,
}


def from_status(status: Status, message: bytes) -> Exception:
    """The extension module calls this for each failure. A message may quote a file, and so hold any bytes."""
    return _EXCEPTIONS.get(status, ValueError)(message.decode(errors="backslashreplace"))
