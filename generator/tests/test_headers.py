"""What is read from a public header."""

import unittest

from pkgen.errors import GeneratorError
from pkgen.headers import Constant, Header


class Reading(unittest.TestCase):
    def test_a_function_keeps_its_comment_and_its_declaration(self):
        (function,) = Header(
            "/** Says\n * why. */\nPK_API const char *pk_why(const pk_context *ctx,\n  void **out);"
        ).functions
        self.assertEqual(function.doc, "Says why.")
        self.assertEqual(function.declaration, "const char *pk_why(const pk_context *ctx, void **out);")

    def test_constants_have_values_and_comments(self):
        (enum,) = Header("typedef enum {\n PK_A = 1, /**< First */\n PK_B = -4\n} pk_kind;").enums
        self.assertEqual(enum.name, "pk_kind")
        self.assertEqual(enum.constants, (Constant("PK_A", 1, "First"), Constant("PK_B", -4, "")))

    def test_what_would_be_misread_is_refused(self):
        for constant in ("PK_B = 1 << 1", "PK_B = 0x4", "PK_B = 010", "PK_B = - 1", "PK_B"):
            with self.subTest(constant), self.assertRaisesRegex(GeneratorError, "NAME = DECIMAL"):
                _ = Header(f"enum {{ PK_A = 1, {constant} }};").enums
        for parameter in ("int x[]", "void (*f)(int)"):
            with self.subTest(parameter), self.assertRaisesRegex(GeneratorError, "pk_f: error"):
                _ = Header(f"PK_API int pk_f({parameter});").functions

    def test_a_star_belongs_to_one_member(self):
        (struct,) = Header("typedef struct { const int *a, b; /* c; */ char d[2]; } pk_s;").structs
        self.assertEqual([m.declaration for m in struct.members], ["const int *a", "const int b", "char d[2]"])

    def test_a_struct_is_read_whole_or_not_at_all(self):
        self.assertEqual(Header("typedef struct { int a; int b : 2; } pk_s;").structs, ())
