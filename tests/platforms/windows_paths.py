"""Paths as people write them on Windows."""

from wine import WindowsTest


class Paths(WindowsTest):
    def test_spellings(self) -> None:
        self.shell("mkdir 'é 日本 🎨'; spvpass run -p size fade.spvasm -o expected.spv")
        self.shell("cp fade.spvasm 'é 日本 🎨/Шейдер.spvasm'")
        deep = "/".join(["a long name for a folder"] * 12)
        outputs = {
            r"a\b c\out.spv": "a/b c/out.spv",
            r"$HERE\Ω/mixed\out.spv": "Ω/mixed/out.spv",
            r"\\\\?\\$HERE\prefixed\out.spv": "prefixed/out.spv",
            r"${HERE#Z:}\rooted\out.spv": "rooted/out.spv",
            r"Z:drive\out.spv": "drive/out.spv",
            deep + "/out.spv": deep + "/out.spv",
        }
        for typed, written in outputs.items():
            (self.folder / written).parent.mkdir(parents=True)
            with self.subTest(typed):
                self.shell(
                    rf'wine spvpass run -p size "$HERE\é 日本 🎨\Шейдер.spvasm" -o "{typed}"'
                )
                self.shell(f"cmp expected.spv '{written}'")
        self.shell(r"wine spvpass run -p size 'é 日本 🎨\' -o 'all\'; test -f all/Шейдер.spvasm")
        self.shell(r"wine spvpass run -p size fade.spvasm -o 'new\'; test -f new/fade.spvasm")
        self.shell(r'wine spvpass run -p size all -o "$HERE\x\y/z"; test -f x/y/z/Шейдер.spvasm')
        self.shell("wine spvpass run -p size fade.spvasm -o NUL; test ! -e NUL")

    def test_errors_name_the_cause(self) -> None:
        run = "wine spvpass run -p size fade.spvasm -o"
        self.assertIn("Windows does not allow that name", self.shell(f"{run} 'a?b.spv'", 1))
        self.assertIn("No such file", self.shell(rf"{run} 'Q:\out\a.spv'", 1))
        self.assertIn("нет.spv: error: Cannot read", self.shell("wine spvpass dis нет.spv", 1))

    def test_names_that_differ_in_case_are_one_file(self) -> None:
        self.shell("mkdir a b; cp fade.spvasm a/Ä.spvasm; cp shift.spvasm b/ä.spvasm")
        self.assertIn("one file", self.shell("wine spvpass run -p size a b -o out || test $? != 0"))
        command = r"wine spvpass run -p size fade.spvasm -o out.spv --stats 'a\..\FADE.spvasm'"
        self.shell(f"! {command}; cmp fade.spvasm $ROOT/examples/fade.spvasm; test ! -e out.spv")

    def test_output_inside_the_input_is_no_input(self) -> None:
        self.shell("mkdir in; cp fade.spvasm in")
        for _ in range(2):
            self.shell(r'wine spvpass run -p size in -o "$HERE\IN\out"')
        self.assertEqual(set(self.files("in")), {"fade.spvasm", "out/fade.spvasm"})

    def test_pipeline_names_files_beside_it(self) -> None:
        self.write("p/main.yaml", "passes: [{include: parts\\size.yaml}]\n")
        self.write("p/parts/size.yaml", "passes: [{include: size}]\n")
        self.shell(r'wine spvpass run -p "$HERE\p\main.yaml" fade.spvasm -o a.spv --depfile a.d')
        self.shell("spvpass run -p size fade.spvasm -o - | cmp - a.spv")
        self.assertRegex(self.read("a.d"), r"\n  Z:\\.*my\\ work.*\\p\\parts\\size.yaml ")

    def test_commands_get_awkward_paths(self) -> None:
        self.write("my tools/check.cmd", "@spvpass val %1\r\n")
        self.shell("mkdir in; spvpass as shift.spvasm -o in/a.spv")
        ab = 'wine spvpass ab input "command:copy /b {in} {out}" --corpus in --repeat 0'
        reduce = "wine spvpass reduce in/a.spv -o small.spv -- 'my tools/check.cmd'"
        # Wine sets TMP itself, so cmd.exe has to change it.
        for command in (ab, reduce):
            script = command.removeprefix("wine ").replace("'", '"')
            self.write("run.cmd", f'@set "TMP=%CD%\\a&b (100 x)"\r\n@{script}\r\n')
            self.shell("mkdir -p 'a&b (100 x)'; wine cmd /c run.cmd")
        self.shell("test $(stat -c %s small.spv) -lt $(stat -c %s in/a.spv)")
        self.assertEqual(self.shell("find a\\&b* -mindepth 1"), "")
