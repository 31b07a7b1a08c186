"""Element types from files: each is built once as an add-on to the extension module, and kept in a cache."""

import fcntl
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from . import _core, _dtypes
from ._core import DType

_SHARE = Path(__file__).parent / "_share"  # what `make install` puts in share/polykern
_VARIABLES = ("CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "LIBS", "NVCC", "NVCCFLAGS", "HIPCC", "HIPFLAGS")
_MISTAKE_IN_FILE = 3  # the generator's exit status

_loaded: dict[str, DType] = {}  # by the key of their files
_loading = threading.Lock()


def load_type(
    path: str | os.PathLike[str], *, relatives: Iterable[str | os.PathLike[str]] = (), gpu: bool = True
) -> DType:
    """The element type that a type file describes. From then on, its prefix names it too.

    The first call compiles every routine in that type, and keeps the result under $PK_CACHE_DIR, by default
    ~/.cache/polykern. `relatives` are the files of any other types of your own that it names. With `gpu`, it is built
    for the GPU back ends that the package has. A mistake in the file is a ValueError, which gives its line.
    """
    if isinstance(relatives, str):
        raise TypeError("relatives must be a list of paths")
    files = {file: file.read_bytes() for file in map(Path, (path, *relatives))}
    gpu = bool(gpu) and _core.has_gpu_code
    key = _digest(*files.values(), b"GPU" * gpu)
    if dtype := _loaded.get(key) or _loaded.get(_digest(*files.values(), b"GPU")):
        return dtype
    library = _cached(files, key, gpu)
    prefix = library.stem.removeprefix("libpolykern_")
    with _loading:
        if key not in _loaded:
            _require_unused(prefix, Path(path))
            added = _core.load_add_on(library, prefix)
            _dtypes.register(added)
            _loaded[key] = added
    return _loaded[key]


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _require_unused(prefix: str, path: Path) -> None:
    """Arrays of a type may outlive any attempt to replace it."""
    if any(prefix in (each.name, each.is_element and each.prefix) for each in (*_core.dtypes, *_loaded.values())):
        raise ValueError(f"{path}: this process has another type {prefix}; change the prefix, or restart Python")


def _cache() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("PK_CACHE_DIR") or shared / "polykern").absolute()


def _cached(files: Mapping[Path, bytes], key: str, gpu: bool) -> Path:
    """The library. Its folder appears whole or not at all, and the lock spares other processes the same work."""
    variables = repr([os.environ.get(name) for name in _VARIABLES])
    build = _digest(key.encode(), (_SHARE / "settings.ini").read_bytes(), os.uname()[4].encode(), variables.encode())
    entry = _cache() / build
    if not any(entry.glob("*.so")):
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with entry.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not any(entry.glob("*.so")):
                with tempfile.TemporaryDirectory(suffix=".partial", dir=entry.parent) as draft:
                    _build(files, gpu, Path(draft)).replace(entry)
    return next(entry.glob("*.so"))


def _build(files: Mapping[Path, bytes], gpu: bool, draft: Path) -> Path:
    """It compiles copies, which are what the key was made of, whatever happens to the files meanwhile."""
    copies = {file: draft / str(index) / file.name for index, file in enumerate(files)}
    for file, copy in copies.items():
        copy.parent.mkdir()
        copy.write_bytes(files[file])
    output = draft / "output"
    output.mkdir()
    arguments = [os.path.realpath(_core.__file__), output, *copies.values(), *["--gpu"] * gpu]
    search_path = [str(folder.absolute()) for folder in (_SHARE / "generator", *map(Path, sys.path))]
    done = subprocess.run(
        [sys.executable, "-B", "-m", "pkgen.python_add_on", *map(str, arguments)],
        cwd=output,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    message = done.stderr.strip()
    for file, copy in copies.items():
        message = message.replace(str(copy), str(file))
    if done.returncode != 0:
        raise (ValueError if done.returncode == _MISTAKE_IN_FILE else RuntimeError)(message)
    if message:
        warnings.warn(message, stacklevel=4)
    return output
