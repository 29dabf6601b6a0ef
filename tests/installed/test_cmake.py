"""The CMake rules rebuild what is stale, under the oldest and the newest CMake."""

import subprocess
import time

from user import ROOT, UserTest

# The plugin is built apart, so only the depfile tells CMake of it and of the included pipeline.
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(game NONE)
add_subdirectory(art)
"""
ART = """
find_package(spvpass REQUIRED)
spvpass_optimize(shaders SOURCES "deep/a b.spvasm" other.spvasm PIPELINE top.yaml)
"""
STAGES = """
find_package(spvpass REQUIRED)
spvpass_optimize_stages(fade SOURCES "a b.frag.spvasm" "a b.vert.spvasm" PIPELINE top.yaml)
"""
BATCHES = """
cmake_minimum_required(VERSION 3.20)
project(game NONE)
find_package(spvpass REQUIRED)
spvpass_optimize(shaders SOURCES a.spv "b c.spv" deep/a.spv d.spv text.spvasm
                 PIPELINE top.yaml BATCH_SIZE 2)
"""


def cmake_of(environment: str) -> str:
    tools = subprocess.check_output([ROOT / "tools/environment", environment], text=True)
    return f"{tools.strip()}/bin/cmake"


class Staleness(UserTest):
    def edit(self, name: str, old: str, new: str) -> None:
        """Changes a file, late enough that its time differs from those of the last build."""
        self.write("clock", "built")
        built = (self.folder / "clock").stat().st_mtime_ns
        self.replace(name, old, new)
        while (self.folder / name).stat().st_mtime_ns <= built:
            time.sleep(0.005)
            (self.folder / name).touch()

    def expect_rebuilds(self, environment: str, generator: str) -> None:
        cmake = cmake_of(environment)

        def build(modules: int, shifts: int) -> None:
            for expected in (modules, 0):
                report = self.shell('"$CMAKE" --build build', CMAKE=cmake)
                self.assertEqual(report.count("Optimising"), expected, report)
            self.assertEqual(self.shifts_in("build/art/shaders/deep/a b.spv"), shifts)

        # Build servers name folders like this, and a depfile cannot hold the name.
        self.folder /= "label=linux"
        self.write("CMakeLists.txt", PROJECT)
        self.make_plugin("acme")
        self.write("art/CMakeLists.txt", ART)
        for name in ("deep/a b", "other"):
            self.write(f"art/{name}.spvasm", self.read("acme/tests/shift.spvasm"))
        self.write("art/top.yaml", "passes: [{include: inner.yaml}]")
        step = "{pass: acme, options: {max-shift: 2}}"
        self.write("art/inner.yaml", f"plugins: [../acme/libacme.so]\npasses: [{step}]")
        self.shell(
            '"$CMAKE" -G "$GENERATOR" -B build -D CMAKE_PREFIX_PATH="$PREFIX"',
            CMAKE=cmake,
            GENERATOR=generator,
        )
        build(modules=2, shifts=0)
        self.edit("art/inner.yaml", "max-shift: 2", "max-shift: 10")
        build(modules=2, shifts=2)
        self.edit("art/deep/a b.spvasm", "OpIMul %uint %x %eight", "OpIAdd %uint %x %eight")
        build(modules=1, shifts=1)
        self.edit("acme/acme.c", "SpvOpShiftLeftLogical", "SpvOpShiftRightLogical")
        self.shell('cc -shared -fPIC -I "$PREFIX/include" acme/*.c -o acme/libacme.so')
        build(modules=2, shifts=0)
        self.assertIn("OpShiftRight", self.shell("spvpass dis build/art/shaders/other.spv"))

        # The pipeline moves to a file that the first depfile did not name.
        self.write("art/next.yaml", "passes: []")
        self.edit("art/top.yaml", "inner.yaml", "next.yaml")
        (self.folder / "art/inner.yaml").unlink()
        build(modules=2, shifts=0)
        self.assertNotIn("OpShiftRight", self.shell("spvpass dis build/art/shaders/other.spv"))
        self.edit("art/next.yaml", "[]", "[strip-debug]")
        build(modules=2, shifts=0)

    def expect_batches(self, environment: str, generator: str) -> None:
        cmake = cmake_of(environment)

        def build(commands: int) -> None:
            for expected in (commands, 0):
                report = self.shell('"$CMAKE" --build build', CMAKE=cmake)
                self.assertEqual(report.count("Optimising"), expected, report)

        self.folder /= "batches"
        self.write("CMakeLists.txt", BATCHES)
        self.write("top.yaml", "passes: [{include: inner.yaml}]")
        self.write("inner.yaml", "passes: []")
        # A module may be assembly whatever its name is.
        for name in ("a.spv", "b c.spv", "deep/a.spv", "d.spv", "text.spvasm"):
            self.write(name, (ROOT / "examples/fade.spvasm").read_text() + "; the end\n")
        self.shell(
            '"$CMAKE" -G "$GENERATOR" -B build -D CMAKE_PREFIX_PATH="$PREFIX"',
            CMAKE=cmake,
            GENERATOR=generator,
        )
        build(commands=4)
        self.edit("inner.yaml", "[]", "[strip-debug]")
        build(commands=4)
        for name in ("a.spv", "b c.spv", "deep/a.spv", "d.spv", "text.spv"):
            self.assertNotIn("OpName", self.shell(f"spvpass dis 'build/shaders/{name}'"))
        (self.folder / "build/shaders/b c.spv").unlink()
        build(commands=1)

        # The batch's other module is written each time, which must not hide the failure.
        self.edit("b c.spv", "; the end", "OpBroken")
        for _ in range(2):
            self.assertIn("OpBroken", self.shell('! "$CMAKE" --build build', CMAKE=cmake))
        self.edit("b c.spv", "OpBroken", "")
        build(commands=1)

    def expect_all(self, environment: str, generator: str) -> None:
        self.expect_rebuilds(environment, generator)
        self.expect_batches(environment, generator)

    def expect_stages_rebuilt(self, environment: str, generator: str) -> None:
        oracle = subprocess.check_output([ROOT / "tools/environment", "oracle"], text=True)
        cmake = cmake_of(environment)

        def build(has_normal: bool) -> None:
            for expected in (1, 0):
                report = self.shell('"$CMAKE" --build build', CMAKE=cmake)
                self.assertEqual(report.count("Optimising"), expected, report)
            listing = self.read("build/art/fade/a b.vert.spvasm")
            self.assertEqual("%normal" in listing, has_normal, listing)

        self.write("CMakeLists.txt", PROJECT)
        self.write("art/CMakeLists.txt", STAGES)
        self.write("art/top.yaml", "passes: [{include: inner.yaml}]")
        self.write("art/inner.yaml", "passes: []")
        self.shell(
            """for stage in vert frag; do
                 "$GLSLANG" --quiet -V "$EXAMPLES/fade.$stage" -o fade.spv
                 spvpass dis fade.spv -o "art/a b.$stage.spvasm"
               done
               "$CMAKE" -G "$GENERATOR" -B build -D CMAKE_PREFIX_PATH="$PREFIX" """,
            GLSLANG=f"{oracle.strip()}/bin/glslang",
            EXAMPLES=ROOT / "examples",
            CMAKE=cmake,
            GENERATOR=generator,
        )
        build(has_normal=False)
        self.edit("art/inner.yaml", "passes: []", "preserve: [interface]\npasses: []")
        build(has_normal=True)
        self.edit("art/a b.frag.spvasm", "%layers Location 1", "%layers Location 2")
        report = self.shell('! "$CMAKE" --build build 2>&1', CMAKE=cmake)
        self.assertIn("The stages do not match at location 2", report)

    def test_stages_oldest_with_make(self) -> None:
        self.expect_stages_rebuilt("cmake-oldest", "Unix Makefiles")

    def test_stages_newest_with_ninja(self) -> None:
        self.expect_stages_rebuilt("cmake-newest", "Ninja")

    def test_oldest_with_make(self) -> None:
        self.expect_all("cmake-oldest", "Unix Makefiles")

    def test_oldest_with_ninja(self) -> None:
        self.expect_all("cmake-oldest", "Ninja")

    def test_newest_with_make(self) -> None:
        self.expect_all("cmake-newest", "Unix Makefiles")

    def test_newest_with_ninja(self) -> None:
        self.expect_all("cmake-newest", "Ninja")
