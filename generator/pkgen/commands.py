"""Runs compilers and linkers."""

from __future__ import annotations

import shlex
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from .errors import GeneratorError


class Command(NamedTuple):
    """`advice` is for the user, if it fails."""

    words: Sequence[str | Path]
    advice: str = ""


class CommandError(GeneratorError):
    """A tool is missing, or has failed."""


def run_all(commands: Iterable[Command], folder: Path, jobs: int, blamed: Path) -> None:
    """Runs them in `folder`, several at a time. After a failure it starts no more."""
    pool = ThreadPoolExecutor(jobs)
    try:
        for finished in as_completed([pool.submit(_run, command, folder, blamed) for command in commands]):
            finished.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run(command: Command, folder: Path, blamed: Path) -> None:
    words = [str(word) for word in command.words]
    advice = f"\n{command.advice}" if command.advice else ""
    try:
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise CommandError(blamed, f"cannot run {words[0]}: {error.strerror}{advice}") from None
    if done.returncode != 0:
        output = (done.stdout + done.stderr).rstrip()
        raise CommandError(blamed, f"this command failed:\n{shlex.join(words)}\n{output}{advice}")
