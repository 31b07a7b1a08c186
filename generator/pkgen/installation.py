"""The installation that this copy of the generator belongs to."""

from __future__ import annotations

import configparser
import os
import shlex
from pathlib import Path

from .elements import ElementType, select_types
from .engine import Engine

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "templates"
# The environment replaces these, as it does for configure.
VARIABLES = ("CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "LIBS", "NVCC", "NVCCFLAGS", "HIPCC", "HIPFLAGS", "FC", "FCFLAGS")


class Installation:
    """What configure chose. Folders are relative to this file, so the installation may have been moved."""

    def __init__(self) -> None:
        settings = configparser.ConfigParser(interpolation=None)
        settings.read(ROOT / "settings.ini", encoding="utf-8")
        self._flags = settings["flags"]
        # Debugging information takes a quarter of the compiler's time.
        self._flags["CFLAGS"] = shlex.join(word for word in shlex.split(self._flags["CFLAGS"]) if word != "-g")
        package = settings["package"]
        self.version = package["version"]
        self.type_list = package["types"]
        self.gpus = [gpu for gpu in ("cuda", "hip") if package[gpu] == "1"]
        self.prefix = (ROOT / package["prefix"]).resolve()
        self.libdir = (ROOT / package["libdir"]).resolve()
        self.includedir = (ROOT / package["includedir"]).resolve()
        self.has_fortran = self._flags["FC"] != "no"
        self.has_tiles = bool(self._flags["TILE_LIBS"])
        self.has_testers = (ROOT / "testing").is_dir()

    def types(self, engine: Engine) -> list[ElementType]:
        """The types that were chosen."""
        return select_types(engine, LIBRARY / "types", self.type_list.split(","))

    def flags(self, *names: str) -> list[str]:
        """The words of some of configure's variables."""
        chosen = {name: os.environ[name] for name in VARIABLES if name in os.environ}
        return [word for name in names for word in shlex.split(chosen.get(name, self._flags.get(name, "")))]

    def gpu_compiler(self, gpu: str) -> list[str]:
        """The command for CUDA or HIP, with its targets."""
        program, flags = ("NVCC", "NVCCFLAGS") if gpu == "cuda" else ("HIPCC", "HIPFLAGS")
        targets = self._flags[f"{gpu.upper()}_COMPILE"].removeprefix(self._flags[program])
        return [*self.flags(program), *shlex.split(targets), *self.flags(flags)]
