"""Compiling a type file by itself."""

import os
from pathlib import Path

from support import GeneratorTest

ROOT = Path(__file__).resolve().parents[2]
COMPILER = f"{os.environ.get('CC', 'cc')} -I{ROOT / 'include'}"
BYTE = """\
//% set prefix = "byte"
//% set description = "bytes, computed in ints"
//% set epsilon = 2.0 ** -7
typedef int8_t pk_z_t;
typedef int pk_z_scalar_t;
PK_INLINE int pk_z_widen(pk_z_t x) { return x; }
PK_INLINE pk_z_t pk_z_narrow(int x) { return x; }
PK_INLINE int pk_z_zero(void) { return 0; }
PK_INLINE int pk_z_one(void) { return 1; }
PK_INLINE int pk_z_add(int a, int b) { return a + b; }
PK_INLINE int pk_z_neg(int a) { return -a; }
PK_INLINE int pk_z_mul(int a, int b) { return a * b; }
PK_INLINE int pk_z_equal(int a, int b) { return a == b; }
"""


class Probe(GeneratorTest):
    def probe(self, text, *options):
        self.write("byte.h", text)
        return self.run_generator(
            "--types", "d", "--type-file", "byte.h", "--list-types", "--compiler", COMPILER, *options
        )

    def refuse(self, message, text, *options):
        status, errors = self.probe(text, *options)
        self.assertEqual(status, 1)
        self.assertRegex(errors, message)

    def test_harmless_conversions_and_macros_pass(self):
        self.assertEqual(self.probe(BYTE + "#define pk_z_div(a, b) ((a) / (b))\n"), (0, ""))

    def test_the_project_s_own_examples_pass(self):
        for path in (
            *ROOT.glob("examples/types/*.h"),
            *ROOT.glob("testing/types/*.h"),
            *ROOT.glob("testing/add_on/*.h"),
        ):
            self.assertEqual(self.probe(path.read_text(), "--for-gpu"), (0, ""), path)

    def test_bad_c_gets_its_line(self):
        self.refuse(
            "(?s)does not compile.*byte.h:14.*undefined_name", BYTE + "int f(void) { return undefined_name; }\n"
        )

    def test_a_conversion_that_returns_a_scalar_would_wrap(self):
        text = BYTE + "PK_INLINE int pk_z_from_wide(pk_wide x) { return x.re.hi; }\n"
        self.refuse(r"byte.h:14: .*signature pk_z_t pk_z_from_wide\(pk_wide\)", text)

    def test_an_operation_on_elements_would_wrap(self):
        self.refuse(
            "byte.h:10: .*pk_z_add must", BYTE.replace("pk_z_add(int a, int b)", "pk_z_add(pk_z_t a, pk_z_t b)")
        )

    def test_a_parameter_too_many(self):
        self.refuse("byte.h:11: .*pk_z_neg must", BYTE.replace("pk_z_neg(int a)", "pk_z_neg(int a, int b)"))

    def test_the_c_type_of_another(self):
        self.refuse("byte.h:4: .*C type of d too", BYTE.replace("int8_t", "double").replace("int ", "double "))

    def test_sizes_and_alignment(self):
        self.refuse("byte.h:4: .*whole number of part_t", BYTE + "typedef double pk_z_part_t;\n")
        dual = (ROOT / "examples/types/dual.h").read_text()
        self.refuse(
            "byte.h:8: .*aligned to 64 bytes at most",
            dual.replace("    double value,", "    _Alignas(128) double value,"),
        )
        large = dual.replace("double value, slope;", "double value, slope, more[3];")
        self.assertEqual(self.probe(large), (0, ""))
        self.refuse("byte.h:8: .*set gpu = false", large, "--for-gpu")

    def test_a_misspelt_operation_gets_a_warning(self):
        helper = "PK_INLINE int pk_z_divide(int a, int b) { return a / b; }\n"
        self.assertEqual(
            self.probe(BYTE + helper), (0, "byte.h:14: warning: nothing calls pk_z_divide; did you mean pk_z_div?\n")
        )
        self.assertEqual(self.probe(BYTE + helper + "int half(int a) { return pk_z_divide(a, 2); }\n"), (0, ""))
