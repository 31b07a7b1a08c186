"""Runs the generator's command on files in a temporary folder."""

import contextlib
import io
import os
import tempfile
import textwrap
import unittest
from pathlib import Path

from pkgen.cli import main

PAIR = """\
//% set prefix = "pair"
//% set description = "two floats"
//% set epsilon = 2.0 ** -23
typedef struct { float a, b; } pk_z_t;
pk_z_t pk_z_zero(void);
pk_z_t pk_z_one(void);
pk_z_t pk_z_add(pk_z_t a, pk_z_t b);
pk_z_t pk_z_neg(pk_z_t a);
pk_z_t pk_z_mul(pk_z_t a, pk_z_t b);
bool pk_z_equal(pk_z_t a, pk_z_t b);
pk_z_t pk_z_from_wide(pk_wide x);
pk_wide pk_z_to_wide(pk_z_t x);
"""


class GeneratorTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text))

    def run_generator(self, *arguments):
        errors = io.StringIO()
        with contextlib.redirect_stderr(errors), contextlib.redirect_stdout(io.StringIO()):
            status = main(["-o", "out", *arguments])
        return status, errors.getvalue()

    def generate(self, *arguments):
        self.assertEqual(self.run_generator(*arguments), (0, ""))

    def assert_refused(self, message, *arguments):
        status, errors = self.run_generator(*arguments)
        self.assertEqual(status, 1)
        self.assertRegex(errors, message)
        self.assertFalse(Path("out").exists())

    def code(self, name):
        """An output without its banner and #line directives."""
        lines = Path("out", name).read_text().splitlines()[1:]
        return "\n".join(line for line in lines if not line.startswith("#line"))

    def expand(self, text, prefix="d"):
        self.write("zkernel.c", text)
        self.generate("--types", prefix, "zkernel.c")
        return self.code(f"{prefix}kernel.c")
