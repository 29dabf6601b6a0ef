"""`run --depfile`, as Make and Ninja read it."""

import os

from user import UserTest

COMMAND = "spvpass run -p top.yaml 'in put.spvasm' -o 'out $1.spv' --depfile out.d"
INCLUDE = "odd #1 $HOME: é/inner.yaml"


class Depfile(UserTest):
    def setUp(self) -> None:
        super().setUp()
        self.make_plugin("acme")
        self.write("in put.spvasm", self.read("acme/tests/shift.spvasm"))
        self.write("top.yaml", f"passes: [{{include: '{INCLUDE}'}}]")
        self.write(INCLUDE, "plugins: [../acme/libacme.so]\npasses: [acme]")

    def expect_rebuilds(self, tool: str) -> None:
        def rebuilds() -> bool:
            return "spvpass run" in self.shell(tool)

        self.assertTrue(rebuilds())
        for name in ("in put.spvasm", "top.yaml", INCLUDE, "acme/libacme.so"):
            self.assertFalse(rebuilds(), self.read("out.d"))
            path = self.folder / name
            later = (self.folder / "out $1.spv").stat().st_mtime + 100
            os.utime(path, (later, later))
            self.assertTrue(rebuilds(), name)
            os.utime(path, (later - 200, later - 200))
            self.shell(tool)
        self.write("top.yaml", "passes: []")
        (self.folder / INCLUDE).unlink()
        self.assertTrue(rebuilds())
        self.assertEqual(self.shifts_in("out $1.spv"), 0)

    def test_make(self) -> None:
        command = COMMAND.replace("$", "$$")
        self.write("Makefile", f"out\\ $$1.spv:\n\t{command}\n-include out.d\n")
        self.expect_rebuilds("make")

    def test_ninja(self) -> None:
        rule = f"rule run\n  command = {COMMAND.replace('$', '$$')}\n  depfile = out.d\n"
        self.write("build.ninja", rule + "build out$ $$1.spv: run\n")
        self.expect_rebuilds("ninja")

    def test_folders_and_donors(self) -> None:
        self.shell("""
            mkdir in donors
            for name in in/a in/b donors/c; do cp 'in put.spvasm' $name.spvasm; done
            spvpass run -p fuzz --option fuzz.donors=donors in -o out --depfile new/out.d
        """)
        rules = self.read("new/out.d")
        self.assertTrue(rules.startswith("out/a.spvasm out/b.spvasm: "), rules)
        self.assertIn("\nout/b.spvasm: in/b.spvasm\n", rules)
        self.assertIn("\ndonors/c.spvasm:\n", rules)

    def test_a_refusal_writes_nothing(self) -> None:
        rows = [
            ("-o - --depfile x.d", 2, "needs an output with a name"),
            ("-o x.spv --depfile x.spv", 2, "also given to"),
            ("-o x.spv --depfile top.yaml", 2, "also given to"),
            ("-o x.spv --depfile acme/libacme.so", 2, "the pipeline needs"),
            ("-o x.spv --depfile acme", 2, "Name a file"),
            ("-o 'x.spv;' --depfile x.d", 1, "cannot name"),
            ("-o x.spv --depfile x.d --max-id-bound 5", 1, "error"),
        ]
        for flags, status, message in rows:
            command = f"spvpass run -p top.yaml 'in put.spvasm' {flags}"
            self.assertIn(message, self.shell(command, status))
        self.assertEqual(list(self.folder.glob("x.*")), [])
