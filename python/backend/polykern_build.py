"""The build backend of PEP 517. It runs the Autotools build, and packs the extension module, the Python sources and
what load_type compiles.

$CONFIGURE_FLAGS go to configure. With the setting build-dir, the build stays in that folder for the next time.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from packaging.tags import sys_tags
from packaging.version import Version
from pyproject_metadata import StandardMetadata
from wheel.wheelfile import WheelFile

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Settings = Mapping[str, str] | None

_ROOT = Path(__file__).resolve().parents[2]
_ONLY_THE_MODULE = (
    "--enable-python --disable-static --disable-testers --without-fortran --without-starpu CFLAGS=-O2 CXXFLAGS=-O2"
)
_NO_LIBRARIES = "--without-blas --without-cuda --without-hip --without-fortran --without-starpu --with-types=d"
_AUTOTOOLS = {"autoreconf": "autoconf", "automake": "automake", "libtoolize": "libtool"}
_LEFT_BY_A_BUILD = (".*_cache", "__pycache__", ".deps", ".libs", "*.l[ao]", "*.o", "*.dep", "config.h", "config.status")


def _require(tools: Mapping[str, str]) -> None:
    """`tools` has the package of each."""
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        packages = " ".join(dict.fromkeys(tools[tool] for tool in missing))
        sys.exit(f"error: building Polykern needs {', '.join(missing)}; on Debian or Ubuntu: apt install {packages}")


def _run(folder: Path, *command: str | Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if subprocess.run(command, cwd=folder, check=False).returncode != 0:
        sys.exit(f"error: {Path(command[0]).name} failed; its message is above")


def _copy_sources(folder: Path) -> Path:
    """The copy has no spaces in its path and no build in it, as Autotools needs."""

    def ignored(parent: str, names: list[str]) -> set[str]:
        if Path(parent) == _ROOT / "src" / "generated":
            return set(names) - {"README"}
        foreign = (
            name for name in names if any(Path(parent, name, mark).exists() for mark in ("config.status", "pyvenv.cfg"))
        )
        return {".git", *foreign, *shutil.ignore_patterns(*_LEFT_BY_A_BUILD)(parent, names)}

    return Path(shutil.copytree(_ROOT, folder / "source", symlinks=True, ignore=ignored))


def _configure(source: Path, build: Path, *flags: str) -> None:
    needs_autotools = (_ROOT / ".git").exists() or not (source / "configure").exists()
    compilers = (
        {"gcc": "gcc", "g++": "g++"} if not any("CC=" in flag for flag in flags) and "CC" not in os.environ else {}
    )
    _require({"make": "make", **compilers, **(_AUTOTOOLS if needs_autotools else {})})
    if needs_autotools:
        _run(source, source / "autogen.sh")
    _run(build, source / "configure", f"PYTHON={sys.executable}", *flags)


def _metadata() -> StandardMetadata:
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    metadata = StandardMetadata.from_pyproject(project, _ROOT)
    header = (_ROOT / "include" / "polykern" / "version.h").read_text(encoding="utf-8")
    metadata.version = Version(".".join(re.findall(r"#define PK_VERSION_[A-Z]+ (\d+)", header)))
    return metadata


def _pack(module: Path, share: Path, folder: Path) -> str:
    metadata = _metadata()
    tag = next(tag for tag in sys_tags() if tag.platform.startswith("linux_"))
    name = f"polykern-{metadata.version}"
    with WheelFile(folder / f"{name}-{tag}.whl", "w") as wheel:
        for path in sorted((_ROOT / "python" / "polykern").rglob("*")):
            if path.suffix in (".py", ".pyi", ".typed"):
                wheel.write(str(path), str(path.relative_to(_ROOT / "python")))
        for path in filter(Path.is_file, sorted(share.rglob("*"))):
            wheel.write(str(path), f"polykern/_share/{path.relative_to(share)}")
        wheel.write(str(module), f"polykern/_core{sysconfig.get_config_var('EXT_SUFFIX')}")
        wheel.write(str(_ROOT / "LICENSE"), f"{name}.dist-info/licenses/LICENSE")
        wheel.writestr(f"{name}.dist-info/METADATA", bytes(metadata.as_rfc822()))
        wheel.writestr(
            f"{name}.dist-info/WHEEL", f"Wheel-Version: 1.0\nGenerator: polykern\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
    return f"{name}-{tag}.whl"


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    """Returns the wheel's name."""
    kept = (config_settings or {}).get("build-dir")
    with tempfile.TemporaryDirectory() as scratch:
        source = _ROOT if kept else _copy_sources(Path(scratch))
        build = Path(kept).resolve() if kept else Path(scratch, "build")
        _configure(source, build, *_ONLY_THE_MODULE.split(), *shlex.split(os.environ.get("CONFIGURE_FLAGS", "")))
        jobs = [] if "-j" in os.environ.get("MAKEFLAGS", "") else [f"-j{len(os.sched_getaffinity(0))}"]
        _run(build, "make", *jobs, "python-package")
        return _pack(build / "python" / ".libs" / "_core.so", build / "python" / "_share", Path(wheel_directory))


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    """Lets pip resolve the dependencies before it builds. Returns the name of the folder."""
    metadata = _metadata()
    folder = Path(metadata_directory, f"polykern-{metadata.version}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_bytes(bytes(metadata.as_rfc822()))
    return folder.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """The release tarball, with PKG-INFO. Returns its name."""
    metadata = _metadata()
    name = f"polykern-{metadata.version}"
    with tempfile.TemporaryDirectory() as scratch:
        build = Path(scratch, "build")
        _configure(_copy_sources(Path(scratch)), build, *_NO_LIBRARIES.split())
        _run(build, "make", "distdir")
        (build / name / "PKG-INFO").write_bytes(bytes(metadata.as_rfc822()))
        with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive:
            archive.add(build / name, name)
    return f"{name}.tar.gz"
