"""The build backend, as far as it needs no build."""

import subprocess
import sys
from pathlib import Path

BACKEND = Path(__file__).resolve().parents[1] / "backend"


def test_a_missing_tool_is_named_with_its_package(tmp_path):
    program = f"import polykern_build; polykern_build.build_wheel('.', {{'build-dir': {str(tmp_path)!r}}})"
    environment = {"PATH": str(tmp_path), "PYTHONPATH": str(BACKEND)}
    done = subprocess.run(
        [sys.executable, "-B", "-c", program], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1
    assert "needs make, gcc, g++" in done.stderr
    assert "apt install make gcc g++" in done.stderr
