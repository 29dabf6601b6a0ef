"""Writing and testing a plugin: the template, the tutorial and the examples."""

import json
import re

from user import ROOT, UserTest, prefix

HALF = """
#include <spvpass/spvpass.h>
static spvp_status run(spvp_module* m, spvp_function function) {
  spvp_type type = spvp_vector_type(m, spvp_float_type(m, 32), 4);
  spvp_cursor at = spvp_at_body(m, spvp_entry_block(m, function));
  spvp_emit(m, at, SpvOpFNegate, type, spvp_splat(m, type, spvp_float(m, 0.5f)));
  return SPVP_OK;
}
static const spvp_pass passes[] = {{.name = "half", .run_function = run}};
SPVP_PLUGIN(.name = "half", .passes = SPVP_ARRAY(passes));
"""
DRIVER = """
cmake_minimum_required(VERSION 3.20)
project(driver C)
find_package(spvpass REQUIRED)
add_library(driver SHARED engine.c)
target_compile_definitions(driver PRIVATE ENGINE_STATIC)
target_link_libraries(driver PRIVATE spvpass::plugins spvpass::static)
"""


class NewPlugin(UserTest):
    def test_the_printed_commands_work(self) -> None:
        self.make_plugin("acme")
        self.assertEqual(self.shifts_in("out.spv"), 1)
        self.shell("""
            spvpass run -p acme/pipeline.yaml --plugin-path acme --option acme.max-shift=10 \\
              acme/tests/shift.spvasm -o out.spv
        """)
        self.assertEqual(self.shifts_in("out.spv"), 2)

    def test_the_readme_works(self) -> None:
        # CMake reserves this name for a target of its own.
        self.shell("spvpass new-plugin test")
        cc, cmake, _ = re.findall(r"```sh\n(.*?)```", self.read("test/README.md"), re.DOTALL)
        for commands in (cmake, cc):
            self.shell(f"cd test\nrm -f out.spv\n{commands}")
            self.assertEqual(self.shifts_in("test/out.spv"), 1)
        self.assertEqual(self.shifts_in("test/build/test-shaders/tests/shift.spv"), 1)

    def test_a_plugin_beside_its_pipeline_is_pointed_out(self) -> None:
        self.make_plugin("acme")
        message = self.shell("spvpass plan -p acme/pipeline.yaml", 1)
        self.assertIn("add `--plugin-path acme`", message)

    def test_the_compilers_default_name_works_as_a_path(self) -> None:
        self.shell('spvpass new-plugin acme; cc -shared -fPIC -I "$PREFIX/include" acme/*.c')
        command = "spvpass run --passes acme acme/tests/shift.spvasm -o out.spv --plugin "
        self.assertIn("start with './'", self.shell(command + "a.out", 1))
        self.shell(command + "./a.out")
        self.assertEqual(self.shifts_in("out.spv"), 2)

    def test_the_guides_float_constant(self) -> None:
        self.write("half.c", HALF)
        self.shell("""
            cc -shared -fPIC -I "$PREFIX/include" half.c -o half.so
            fade=$PREFIX/share/spvpass/examples/fade.spvasm
            spvpass run --plugin-path . --passes half "$fade" -o out.spvasm
        """)
        self.assertRegex(self.read("out.spvasm"), r"OpConstantComposite %v4float( %float_0_5){4}")

    def test_refuses_bad_names(self) -> None:
        self.write("mine/notes", "keep")
        for name in ("", "a b", "../up", "9lives", "a.b", "Null", "x" * 65):
            self.assertIn("cannot name", self.shell('spvpass new-plugin "$NAME"', 2, NAME=name))
        self.assertIn("exists already", self.shell("spvpass new-plugin mine", 1))
        for name in ("ccp", "loops", "loop-unroll"):
            self.assertIn("is taken", self.shell(f"spvpass new-plugin {name}", 1))
        self.assertEqual(self.shell("find . -mindepth 1").split(), ["./mine", "./mine/notes"])

    def test_failing_cases_are_explained(self) -> None:
        self.make_plugin("acme")
        case = self.read("acme/tests/shift.spvasm")
        self.write("acme/tests/wrong.spvasm", case.replace("max-shift: 8", "max-shift: 2"))
        report = self.shell("spvpass test acme", 1)
        self.assertRegex(report, r"acme/tests/wrong.spvasm:\d+: error:")
        self.assertIn("%a = OpIMul %uint %x %eight", report)
        self.assertIn("FAILED: acme/tests/wrong.spvasm\n1 passed, 1 failed", report)

        self.replace(
            "acme/acme.c",
            "  return SPVP_OK;",
            "  if (max_shift == 8) __builtin_trap();\n  return SPVP_OK;",
        )
        self.write("acme/tests/wrong.spvasm", case.replace("max-shift: 8", "max-shift: 9"))
        self.shell('cc -shared -fPIC -I "$PREFIX/include" acme/*.c -o acme/libacme.so')
        report = self.shell("spvpass test -j 1 acme", 1)
        self.assertIn("The pass 'acme' of plugin 'acme' crashed", report)
        self.assertIn("FAILED: acme/tests/shift.spvasm\n1 passed, 1 failed", report)

        self.replace("acme/acme.c", "__builtin_trap();", "for (;;) continue;")
        self.shell('cc -shared -fPIC -I "$PREFIX/include" acme/*.c -o acme/libacme.so')
        report = self.shell(
            "spvpass test --timeout 1 acme/tests/shift.spvasm --plugin-path acme", 1
        )
        self.assertIn("The pass 'acme' of plugin 'acme' timed out", report)

    def test_nothing_to_test_is_a_failure(self) -> None:
        self.assertIn("has no cases", self.shell("spvpass test .", 1))
        self.assertIn("Cannot read", self.shell("spvpass test gone", 1))
        self.write("binary.spv", "\3\2#\7\0")
        self.assertIn("not text", self.shell("spvpass test binary.spv", 1))
        self.shell("spvpass test", 2)

    def test_the_shipped_cases_pass(self) -> None:
        report = self.shell('spvpass test "$CASES"', CASES=ROOT / "tests/cases/ccp")
        self.assertRegex(report, r"^\d+ passed, 0 failed")


class Tutorial(UserTest):
    def test_can_be_followed(self) -> None:
        page = (prefix() / "share/doc/spvpass/tutorial.md").read_text()
        # A file's name, in code type, ends the sentence before its text. Any other block that is
        # not commands shows what the last commands print, with "..." for lines that are left out.
        printed: list[str] = []
        for name, language, text in re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", page, re.S):
            if language == "bash":
                printed = self.shell(text).splitlines()
            elif name:
                self.write(name, text)
            else:
                for line in text.splitlines():
                    self.assertIn(line, [*printed, "..."])
        self.assertIn("GLSLstd450Fma", self.read("acme/acme.c"))
        self.assertLess(len(self.read("acme/acme.c").splitlines()), 40)
        self.assertIn("OpFAdd", self.shell("spvpass dis out.spv"))


class Examples(UserTest):
    def test_build_and_run_with_cmake(self) -> None:
        report = self.shell("""
            cp -r "$PREFIX/share/spvpass/examples" .
            cmake -G Ninja -S examples -B build -D CMAKE_PREFIX_PATH="$PREFIX"
            cmake --build build
            ctest --test-dir build --output-on-failure
        """)
        self.assertIn("0 tests failed out of 10", report)
        self.assertNotIn("OpBitCount", self.shell("spvpass dis build/lowered/lowering/tests/*.spv"))
        self.assertIn("no work to do", self.shell("cmake --build build"))

        self.shell("""
            spvpass ab performance examples/lowering/pipeline.yaml --plugin-path build \\
              --corpus examples/lowering/tests --json ab.json
        """)
        before, after = json.loads(self.read("ab.json"))["variants"]
        self.assertLess(after["totals"]["target-cycles"], before["totals"]["target-cycles"])

        on_lavapipe = self.shell(
            '"$TEST" --gtest_filter=Example.CountsBlockEntries',
            TEST=ROOT / "bazel-bin/tests/oracle/sample_test",
            TESTED_PROGRAM=prefix() / "bin/spvpass",
            TESTED_PLUGINS=self.folder / "build",
        )
        self.assertIn("[  PASSED  ] 1 test.", on_lavapipe)

    def test_a_driver_does_not_export_the_library(self) -> None:
        self.write("CMakeLists.txt", DRIVER)
        symbols = self.shell("""
            cp "$PREFIX/share/spvpass/examples/embedding/engine.c" .
            cmake -G Ninja -S . -B build -D CMAKE_PREFIX_PATH="$PREFIX" >log
            cmake --build build >log
            nm -D build/libdriver.so
        """)
        self.assertIn(" T main", symbols)
        self.assertNotIn("spvp_", symbols)

    def test_build_and_run_with_pkg_config(self) -> None:
        # eval undoes the escaping of spaces, as a Makefile's shell would.
        report = self.shell("""
            export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
            cp -r "$PREFIX/share/spvpass/examples"/* .
            flags=$(pkg-config --cflags --libs spvpass-plugin)
            eval "cc -shared lowering/*.c -o lowering/liblowering.so $flags"
            spvpass test lowering
            eval "cc embedding/engine.c -o engine $(pkg-config --cflags --libs spvpass)"
            LD_LIBRARY_PATH=$PREFIX/lib ./engine embedding/uber.spvasm
            spvpass --version | grep -F "spvpass $(pkg-config --modversion spvpass) "
        """)
        self.assertIn("quality 2:", report)
