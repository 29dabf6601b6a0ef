"""Every command does on Windows what it does on Linux."""

import re

from foreign import pinned
from user import prefix
from wine import WindowsTest, installation

# Each line runs on both systems, in order. $S starts the program.
COMMANDS = r"""
$S --version
$S as fade.spvasm -o fade.spv
$S as shift.spvasm -o - >shift.spv
cat shift.spv | $S run -p size - -o - | cat >piped.spv
$S dis fade.spv
$S val --target-env vulkan1.1 fade.spv
$S val blur.variants.yaml
$S opt -O fade.spv -o in/opt.spv
$S run -p performance fade.spv -o fast.spv --print-changes
$S run -p size fade.spv shift.spv uber.spvasm -o in -j 3
$S run -p specialize uber.spvasm --variants variants.yaml -o variants
$S run -p size --stages fade.vert.spv fade.frag.spv -o staged
$S run @flags.rsp
$S run -p size missing.spv -o out.spv
$S run -p ./utf16.yaml fade.spv -o utf16.spv
$S plan -p performance | grep -v lib/spvpass
$S passes ssa-rewrite | grep -v lib/spvpass
$S link fade.spv -o linked.spv
$S equiv fade.spv fast.spv
$S diff fade.spv fast.spv
$S cfg fade.spv
$S ab performance size --corpus in --repeat 0 --csv ab.csv
$S ab input "command:spvpass opt -O {in} -o {out}" --corpus in --repeat 0 >/dev/null
$S ab input size --corpus in --repeat 0 --metric-cmd "n=spvpass val {} && echo 7"
$S tune ./utf16.yaml --corpus in --trials 2 -o tuned/best.yaml >/dev/null 2>&1
$S bisect -p performance fade.spv -o pair -- spvpass diff fade.spv | grep -v +++
$S reduce shift.spv -o small.spv -- spvpass val
$S fuzz fade.spv --seed 7 -o variant.spv --record variant.yaml
$S replay fade.spv variant.yaml -o again.spv
$S shrink fade.spv variant.yaml -o small.yaml -- spvpass val
$S campaign --corpus in -p size --count 3 -j 1 >/dev/null 2>&1
$S rules check wrong.rules
"""


class Commands(WindowsTest):
    def test_layout(self) -> None:
        found = set(self.files(str(installation())))
        self.assertEqual(
            found, set(self.read(f"{installation()}/share/spvpass/manifest").splitlines())
        )
        native = (prefix() / "share/spvpass/manifest").read_text().splitlines()
        shared = r"include/|lib/(cmake/|pkgconfig/|.*\.a$|spvpass/.*(so|index)$)|share/(doc|spv)"
        expected = {re.sub(r"\.so$", ".dll", x) for x in native if re.match(shared, x)}
        expected |= {"bin/spvpass.exe", "bin/libspvpass.dll", "lib/libspvpass.dll.a"}
        self.assertEqual({x for x in expected - found if "/bazel/" not in x}, set())

    def test_needs_no_dll_of_mingw(self) -> None:
        imports = self.shell(
            'objdump -p "$WINDOWS"/{bin/spvpass.exe,bin/libspvpass.dll,lib/spvpass/*.dll}'
        )
        names = {name.lower() for name in re.findall(r"DLL Name: (\S+)", imports)}
        self.assertEqual(names, {"kernel32.dll", "msvcrt.dll", "ntdll.dll", "yaml.dll"})

    def test_case_files(self) -> None:
        self.expect_cases_pass("wine spvpass")

    def test_bytes(self) -> None:
        self.expect_native_bytes("wine spvpass")

    def test_commands(self) -> None:
        systems = {"linux": "spvpass", "windows": "wine spvpass"}
        self.write("variants.yaml", "version: 1\nvariants: {low: {0: 0}, high: {0: 2}}\n")
        self.write("wrong.rules", "version 1\nrule wrong (FAdd x 1.5) => x\n")
        (self.folder / "utf16.yaml").write_text("passes: [ssa-rewrite, ccp] # 日本\r\n", "utf-16")
        self.write("flags.rsp", '-p size\r\nfade.spv -o "a b.spv"\r\n')
        for stage in ("vert", "frag"):
            command = f'"$ORACLE/bin/glslang" -V "$ROOT/examples/fade.{stage}" -o fade.{stage}.spv'
            self.shell(command, ORACLE=pinned("oracle"))
        for system in systems:
            self.shell(
                f"mkdir -p {system}/in; cp *.* $ROOT/examples/blur.variants.yaml "
                f"$ROOT/sdk/examples/embedding/uber.spvasm {system}"
            )
        for line in COMMANDS.strip().splitlines():
            with self.subTest(line):
                linux, windows = (
                    self.shell(f"cd {system}; {line.replace('$S', program)} || echo status $?")
                    for system, program in systems.items()
                )
                self.assertEqual(windows, linux)
                self.assertNotIn("status 2", linux)
        self.assertEqual(self.files("windows"), self.files("linux"))
        overview = self.shell("wine spvpass --help")
        tested = {*re.findall(r"\$S (\S+)", COMMANDS), "test", "new-plugin"}
        self.assertEqual(set(re.findall(r"^  (\S+)", overview, re.M)) - tested, set())

    def test_driver(self) -> None:
        self.write("драйвер.json", "{}")
        report = self.shell(
            """
            cp -r "$WINDOWS" tools
            $MINGW -shared -I "$DEPS/include" "$ROOT/tests/cli/mock_vulkan.c" \\
              -o tools/bin/vulkan-1.dll
            mkdir in
            cp fade.spvasm in
            export WINEDLLOVERRIDES="$WINEDLLOVERRIDES;vulkan-1=n"
            wine tools/bin/spvpass.exe ab input size --corpus in --driver драйвер.json \\
              --driver-cache cache
            """,
            DEPS=pinned("deps"),
        )
        self.assertRegex(report, r"driver\.instructions +[1-9]")
        self.assertNotEqual(self.files("cache"), {})

    def test_console_gets_any_script(self) -> None:
        command = "script -qec 'wine spvpass dis нет.spv' /dev/null || true"
        self.assertIn("нет.spv", self.shell(command, TERM="xterm"))

    def test_copy_named_spirv_opt(self) -> None:
        self.shell(
            """
            cp -r "$WINDOWS" tools
            cp tools/bin/spvpass.exe tools/bin/Spirv-Opt.EXE
            spvpass as fade.spvasm -o fade.spv
            wine tools/bin/Spirv-Opt.EXE -O fade.spv -o out.spv
            spvpass opt -O fade.spv -o - | cmp - out.spv
            """
        )
