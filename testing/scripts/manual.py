"""The manual cannot go stale: its reference is current, its code is tested code, and its links and options are real."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "generator"))

from pkgen.add_type import parser_of  # noqa: E402

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = ROOT / "docs/reference.md"


def bare_lines(text):
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(unittest.TestCase):
    def test_the_reference_is_current(self):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-B", "generator/pk-generate", "docs/reference.md.j2", "-o", folder]
            subprocess.run(command, cwd=ROOT, check=True)
            is_current = Path(folder, GENERATED.name).read_text() == GENERATED.read_text()
        self.assertTrue(is_current, "run 'make reference'")

    def test_code_comes_from_the_file_that_it_names(self):
        block = re.compile(r"(?:<!-- (\S+) -->\n)?```(?:c|cpp|fortran|cmake|python)\n(.*?)```", re.DOTALL)
        blocks = [(page, *found) for page in PAGES if page != GENERATED for found in block.findall(page.read_text())]
        self.assertTrue(blocks)
        for page, source, code in blocks:
            with self.subTest(page=page.name, code=code.splitlines()[0]):
                self.assertTrue(source, "put <!-- FILE --> above it, naming a file that the tests build")
                self.assertTrue(bare_lines(code) in bare_lines((ROOT / source).read_text()), f"{source} differs")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_man_pages_have_every_option(self):
        programs = [page for page in ROOT.glob("docs/man/*.1") if Path(page.stem).exists()]
        self.assertGreaterEqual(len(programs), 3)
        for page in programs:
            command = [f"./{page.stem}"]
            if page.stem == "pk-generate":  # the built one runs only once it is installed
                command = [sys.executable, "-B", ROOT / "generator/pk-generate"]
            if page.stem == "pk-add-type":
                usage = parser_of("", ROOT).format_help()
            else:
                usage = subprocess.run([*command, "--help"], check=True, capture_output=True, text=True).stdout
            text = page.read_text()
            if page.stem == "pk-bench":  # it refers to pk-test's
                text += page.with_name("pk-test.1").read_text()
            options = [set(re.findall(r"--[a-z][\w-]*", t)) for t in (usage, text.replace("\\-", "-"))]
            self.assertEqual(options[0] - options[1], set(), page.name)


unittest.main()
