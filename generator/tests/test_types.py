"""Type files."""

import re
import shutil
from pathlib import Path

from support import PAIR, GeneratorTest

NARROW = PAIR + "typedef float pk_z_scalar_t;\nfloat pk_z_widen(pk_z_t x);\npk_z_t pk_z_narrow(float x);\n"
EXACT = PAIR.replace("epsilon = 2.0 ** -23", "exact = true")
IN_SCALARS = """\
//% call in_type(type.scalar_type or type.prefix)
#include <polykern/ztype.h>
int epsilon = PK_Z_EPSILON + sizeof(pk_z_t);
//% endcall
pk_z_t element;
"""


class TypeFiles(GeneratorTest):
    def refuse(self, message, text):
        self.write("pair.h", text)
        self.write("zkernel.c", "")
        self.assert_refused(message, "--type-file", "pair.h", "zkernel.c")

    def test_a_struct_with_a_long_prefix_is_a_type(self):
        self.write("pair.h", PAIR)
        self.write("zkernel.c", "pk_z_t pk_zsum(pk_z_t x) { return pk_z_add(x, x); }")
        self.generate("--types", "", "--type-file", "pair.h", "zkernel.c")
        self.assertEqual(sorted(path.name for path in Path("out").iterdir()), ["pairkernel.c", "polykern"])
        self.assertEqual(self.code("pairkernel.c"), "pk_pair_t pk_pairsum(pk_pair_t x) { return pk_pair_add(x, x); }")

    def test_a_type_without_a_gpu_form_gets_no_gpu_sources(self):
        self.write("pair.h", PAIR + "//% set gpu = false\n")
        self.write("t/zkernel.cu", "")
        self.generate("--types", "d", "--type-file", "pair.h", "t")
        self.assertEqual([path.name for path in Path("out/t").iterdir()], ["dkernel.cu"])

    def test_only_a_type_that_splits_into_doubles_gets_the_sources_of_emulation(self):
        self.write("t/zkernel.cu", "//% set needs_residues = true\n")
        splitting = "void pk_z_to_doubles(pk_z_t x, double *t);\npk_z_t pk_z_from_doubles(const double *t);\n"
        for trait, expected in (("", ["dkernel.cu"]), ("//% set doubles = 1\n", ["dkernel.cu", "pairkernel.cu"])):
            self.write("pair.h", PAIR + splitting + trait)
            self.generate("--types", "h,d", "--type-file", "pair.h", "t")
            self.assertEqual(sorted(path.name for path in Path("out/t").iterdir()), expected)

    def test_the_trait_doubles_needs_a_count_and_both_operations(self):
        self.refuse("must also define pk_z_to_doubles, pk_z_from_doubles", PAIR + "//% set doubles = 2\n")
        self.refuse("doubles must be a count", PAIR + "//% set doubles = 0\n")

    def test_a_block_is_spelt_in_the_scalar_type(self):
        self.write("zkernel.c", IN_SCALARS)
        for trait, scalar in (('//% set scalar_type = "z"\n', "z"), ("", "pairscalar")):
            self.write("pair.h", NARROW + trait)
            self.generate("--types", "h,zz", "--type-file", "pair.h", "zkernel.c")
            for prefix, computes_in in (("pair", scalar), ("h", "s"), ("zz", "zz")):
                self.assertEqual(
                    self.code(f"{prefix}kernel.c").splitlines(),
                    [
                        f"#include <polykern/{computes_in}type.h>",
                        f"int epsilon = PK_{computes_in.upper()}_EPSILON + sizeof(pk_{computes_in}_t);",
                        f"pk_{prefix}_t element;",
                    ],
                )
        self.assertFalse(Path("out/skernel.c").exists())

    def test_a_scalar_type_must_exist_and_not_be_narrow(self):
        self.refuse("pair.h:16: .*no scalar type 'h'; choose from s", NARROW + '//% set scalar_type = "h"\n')

    def test_only_a_narrow_type_has_a_scalar_type(self):
        self.refuse("pair.h:13: .*only a type with its own pk_z_scalar_t", PAIR + '//% set scalar_type = "s"\n')

    def test_two_files_cannot_have_one_prefix(self):
        self.write("pair.h", PAIR)
        self.write("other.h", PAIR)
        self.write("zkernel.c", "")
        self.assert_refused("other.h:1: .*prefix pair", "--type-file", "pair.h", "--type-file", "other.h", "zkernel.c")

    def test_a_prefix_cannot_take_the_librarys_names(self):
        self.refuse("pair.h:1: .*would be both.*change the prefix", PAIR.replace('"pair"', '"twofold"'))
        self.refuse("pair.h:1: .*'pk_wide_make' would be both", PAIR.replace('"pair"', '"wide"') + "void pk_z_make();")

    def test_a_misspelt_operation_gets_its_line(self):
        self.refuse("pair.h:13: .*did you mean 'pk_z_mul'", PAIR + "void f(void) { pk_z_mull(); }\n")

    def test_an_unknown_type_lists_the_known_ones(self):
        self.assert_refused("no type 'q'; choose from .*d", "--types", "d,q", "zkernel.c")

    def test_a_missing_operation_is_named(self):
        self.refuse("pair.h:1: .*must also define pk_z_mul", PAIR.replace("pk_z_mul", "times"))

    def test_an_accumulator_needs_its_operations(self):
        self.refuse("pk_z_acc_zero, pk_z_accumulate, pk_z_finish", PAIR + "typedef double pk_z_acc_t;")

    def test_a_complex_type_needs_a_conjugate_and_a_real_part(self):
        self.refuse("pk_z_conj, pk_z_real_t, pk_z_re", PAIR + "//% set complex = true\n")

    def traits_of(self, text):
        self.write("pair.h", text)
        self.write("zkernel.c", "")
        self.generate("--types", "", "--type-file", "pair.h", "zkernel.c")
        header = self.code("polykern/pairtype.h")
        shutil.rmtree("out")
        return dict(re.findall(r"^#define PK_PAIR_(\w+) (.*)$", header, re.MULTILINE)) | {"all": header}

    def test_an_exact_type_has_no_epsilon_and_no_infinity_and_needs_no_magnitude(self):
        traits = self.traits_of(EXACT)
        self.assertEqual([traits[name] for name in ("EPSILON", "HAS_INFINITY", "HAS_MAGNITUDE")], ["0.0", "0", "1"])
        self.refuse("pair.h:3: .*cannot set 'epsilon'", PAIR + "//% set exact = true\n")
        self.refuse("pair.h:13: .*no sqrt", EXACT + "pk_z_t pk_z_sqrt(pk_z_t x);\n")

    def test_a_semiring_has_no_subtraction(self):
        traits = self.traits_of(PAIR.replace("pk_z_neg", "negate"))
        self.assertEqual(traits["HAS_NEG"], "0")
        self.assertNotIn("pk_pair_sub", traits["all"])

    def test_a_range_has_two_ends_in_order(self):
        traits = self.traits_of(PAIR + "//% set range = [-128, 127.5]\n")
        self.assertEqual((traits["LEAST"], traits["GREATEST"]), ("(-128.0)", "127.5"))
        for wrong in ("(1, 0)", "(1, 2, 3)", '("a", "b")', "448"):
            self.refuse("pair.h:13: .*range'? must be", PAIR + f"//% set range = {wrong}\n")

    def test_a_helper_with_the_name_of_a_hook_is_no_hook(self):
        for parameters, expected in (("char *text, size_t size, pk_z_t x", "1"), ("pk_z_t x", "0")):
            traits = self.traits_of(PAIR + f"int pk_z_to_text({parameters}) {{ return 0; }}\n")
            self.assertEqual(traits["HAS_TO_TEXT"], expected)

    def test_a_missing_trait_is_named(self):
        self.refuse("has no epsilon", PAIR.replace("//% set epsilon", "// epsilon"))

    def test_a_misspelt_trait_is_not_ignored(self):
        self.refuse("pair.h:13: .*unknown trait 'gpus'; the traits are", PAIR + "//% set gpus = false\n")

    def test_a_trait_of_the_wrong_kind_gets_its_line(self):
        self.refuse("pair.h:3: .*'epsilon' must be a float", PAIR.replace("2.0 ** -23", '"small"'))

    def test_short_prefixes_are_the_projects(self):
        self.refuse("pair.h:1: .*choose a longer one", PAIR.replace('"pair"', '"pp"'))

    def test_a_prefix_must_fit_into_a_name(self):
        self.refuse("pair.h:1: .*small letter", PAIR.replace('"pair"', '"My pair"'))
