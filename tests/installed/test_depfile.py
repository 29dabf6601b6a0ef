"""`run --depfile`, as Make and Ninja read it."""

import os
import re
import string

from user import UserTest, prefix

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
        self.assertTrue(rules.startswith("out/a.spvasm: in/a.spvasm \\\n"), rules)
        self.assertIn("\nout/b.spvasm: in/b.spvasm \\\n", rules)
        self.assertIn("\ndonors/c.spvasm: \n", rules)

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


class Paths(UserTest):
    """These tests make files look old or new by setting their times."""

    def setUp(self) -> None:
        super().setUp()
        self.shell('cp "$PREFIX/share/spvpass/examples/fade.spvasm" in.spvasm')

    def expect_tracking(self, tool: str, name: str) -> None:
        """Builds, and expects the next run of the tool to depend on the file's time alone."""
        self.assertIn("spvpass run", self.shell(tool, NAME=name), name)
        self.assertNotIn("spvpass run", self.shell(tool, NAME=name), name)
        self.shell('touch -d "+1 hour" -- "$NAME"', NAME=name)
        self.assertIn("spvpass run", self.shell(tool, NAME=name), name)
        self.shell('touch -d "-1 hour" -- "$NAME"', NAME=name)

    def expect_both_to_track(self, arguments: str, name: str) -> None:
        command = f"spvpass run {arguments} --depfile out.d"
        self.write("Makefile", f"out:\n\t{command}\n-include out.d\n")
        rule = f"rule run\n  command = {command}\n  depfile = out.d\n"
        self.write("build.ninja", rule + "build out: run\n")
        for tool in ("make", "ninja"):
            self.shell("rm -f out out.d")
            self.expect_tracking(tool, name)

    def test_a_name_is_tracked_or_refused(self) -> None:
        names = [f"a{sign}b.yaml" for sign in string.punctuation + " \t\n" if sign != "/"]
        names += [f"a\\{sign}b.yaml" for sign in " #:$"]
        names += [f"a.yaml{sign}" for sign in " :\\#$"]
        names += ["~/a.yaml", "a.yaml(b)", "a (b).yaml", "a[0].yaml", "a[1].yaml"]
        self.write("a1.yaml", "")
        tracked = set()
        for name in names:
            self.write(name, "passes: []")
            command = 'spvpass run -p "$NAME" in.spvasm -o out --depfile out.d'
            if "A depfile cannot name" not in self.shell(f"{command} || true", NAME=name):
                self.expect_both_to_track('-p "$$NAME" in.spvasm -o out', name)
                tracked.add(name)
        ordinary = {f"a{sign}b.yaml" for sign in " #$:+,-@!~(){}[]"} | {"a[0].yaml", "a (b).yaml"}
        self.assertLessEqual(ordinary, tracked)

    def test_a_folder_above_the_build_may_have_any_name(self) -> None:
        self.folder /= "R&D's label=100%"
        self.write("p.yaml", "passes: []")
        self.expect_both_to_track('-p "$$PWD/p.yaml" ../in.spvasm -o out', "p.yaml")

    def test_an_include_above_a_linked_folder(self) -> None:
        self.write("far/away/top.yaml", "passes: [{include: ../inner.yaml}]")
        self.write("far/inner.yaml", "passes: []")
        self.shell("ln -s far/away near")
        self.expect_both_to_track("-p near/top.yaml in.spvasm -o out", "far/inner.yaml")

    def test_a_target_stands_for_a_folder(self) -> None:
        self.shell("mkdir in; cp in.spvasm in/a.spvasm; cp in.spvasm in/b.spvasm")
        arguments = "-p size in -o modules --depfile-target out --stats out"
        self.expect_both_to_track(arguments, "in/b.spvasm")
        self.assertIn("spvpass run", self.shell("rm in/b.spvasm; make"))

    def test_the_manuals_makefile(self) -> None:
        page = (prefix() / "share/doc/spvpass/build-systems.md").read_text()
        self.write("Makefile", re.findall(r"```make\n(.*?)```", page, re.DOTALL)[0])
        self.write("mobile.yaml", "passes: [{include: inner.yaml}]")
        self.write("inner.yaml", "passes: []")
        self.shell("mkdir -p shaders/deep/er; spvpass as in.spvasm -o shaders/deep/er/a.spv")
        self.expect_tracking("make", "inner.yaml")
        self.assertNotIn("spvpass run", self.shell("make"))
        self.shell("spvpass val out/deep/er/a.spv")
