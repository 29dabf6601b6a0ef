"""Unchanged compilers through the stand-in for SPIRV-Tools, and programs that are built on it."""

import functools
import re
import subprocess
from pathlib import Path

from user import ROOT, UserTest, prefix

# LD_PRELOAD cannot hold a path with a space, which the installation's has.
PRELOAD = """
ln -sfn "$PREFIX" prefix
folder=prefix/lib/spvpass-spirv-tools
through() { LD_PRELOAD="$folder/libSPIRV-Tools.so $folder/libSPIRV-Tools-opt.so" "$@"; }
"""
GLSL = sorted(path for kind in ("comp", "frag", "vert") for path in ROOT.glob(f"examples/*.{kind}"))
HLSL = sorted(ROOT.glob("tests/cli/hlsl/*.hlsl"))
CLASSES = "Context|SpirvTools|Optimizer|Optimizer::PassToken"
PUBLIC_NAME = rf"(?:spvtools::(?:(?:{CLASSES})::)?)?~?(\w+|operator=)(?:\(|$)"
MULTIPLIES = """
#version 450
layout(location = 0) flat in uint x;
layout(location = 0) out uint result;
void main() { result = x * 8u; }
"""
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(compiler CXX)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
add_executable(compiler compiler.cc)
target_compile_features(compiler PRIVATE cxx_std_17)
target_link_libraries(compiler SPIRV-Tools-opt SPIRV-Tools-link SPIRV-Tools-static)
"""
# Runs each pass that a factory without arguments makes.
COMPILER = """
#include <cstdio>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>
int main() {
  using namespace spvtools;
  std::vector<uint32_t> module, result;
  SpirvTools(SPV_ENV_VULKAN_1_1).Assemble(R"(MODULE)", &module);
  int failed = Link(Context(SPV_ENV_VULKAN_1_1), {module}, &result) != SPV_SUCCESS;
  for (Optimizer::PassToken (*create)() : std::vector<Optimizer::PassToken (*)()>{FACTORIES}) {
    Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([](auto, auto, auto, const char* text) { std::puts(text); });
    failed += !optimizer.RegisterPass(create()).Run(module.data(), module.size(), &result);
  }
  std::puts(spvSoftwareVersionString());
  return failed;
}
"""


@functools.cache
def tools(environment: str) -> Path:
    return Path(
        subprocess.check_output([ROOT / "tools/environment", environment], text=True).strip()
    )


def stand_in() -> Path:
    return prefix() / "lib/spvpass-spirv-tools"


class Compilers(UserTest):
    def preloaded(self, script: str, status: int = 0, **variables: str | Path) -> str:
        """$GLSLANG asks for presets, and the older glslang in $BIN lists its passes."""
        programs = {"BIN": tools("compilers") / "bin", "GLSLANG": tools("oracle") / "bin/glslang"}
        return self.shell(PRELOAD + script, status, **programs, **variables)

    def expect_like_the_peer(self, command: str, source: Path) -> None:
        """The result is valid, and computes what the peer's does if that is valid too."""
        script = f"""
            through {command} -o ours.spv
            "$BIN/spirv-val" --target-env vulkan1.0 ours.spv
            {command} -o peer.spv && spvpass val --target-env vulkan1.0 peer.spv || exit 0
            spvpass equiv peer.spv ours.spv || test $? = 3
        """
        stage = source.name.split(".")[1]
        with self.subTest(command=command, source=source.name):
            self.assertNotIn("error: spvpass", self.preloaded(script, SOURCE=source, STAGE=stage))

    def test_glslang(self) -> None:
        for program in ("$GLSLANG", "$BIN/glslang"):
            glslang = f'"{program}" --quiet -V -Os'
            for source in GLSL:
                self.expect_like_the_peer(f'{glslang} "$SOURCE"', source)
            for source in HLSL:
                self.expect_like_the_peer(f'{glslang} -D -e main -S "$STAGE" "$SOURCE"', source)

    def test_glslc(self) -> None:
        for source in GLSL:
            for flags in ("-O", "-Os", "-O -g"):
                self.expect_like_the_peer(f'"$BIN/glslc" {flags} "$SOURCE"', source)
        for source in HLSL:
            command = '"$BIN/glslc" -O -x hlsl -fshader-stage="$STAGE" "$SOURCE"'
            self.expect_like_the_peer(command, source)

    def test_glslang_writes_the_bytes_of_spvpass_opt(self) -> None:
        script = """
            "$GLSLANG" -V "$SOURCE" -o plain.spv
            through "$GLSLANG" -V -Os "$SOURCE" -o ours.spv
            spvpass opt --target-env=vulkan1.0 -Os plain.spv -o expected.spv
            cmp ours.spv expected.spv
        """
        self.preloaded(script, SOURCE=ROOT / "examples/fade.frag")

    def test_a_private_pass_runs_inside_both(self) -> None:
        self.make_plugin("acme")
        self.write("a.frag", MULTIPLIES.lstrip())
        self.write("mine.yaml", "plugins: [./acme/libacme.so]\npasses: [acme, ssa-rewrite]")
        for command in ('"$GLSLANG" -V -Os', '"$BIN/glslang" -V -Os', '"$BIN/glslc" -O'):
            self.preloaded(f"through {command} a.frag -o a.spv", SPVPASS_PIPELINE="mine.yaml")
            self.assertEqual(self.shifts_in("a.spv"), 1)
            self.preloaded(f"through {command} a.frag -o a.spv", SPVPASS_PIPELINE="strip")
            self.assertEqual(self.shifts_in("a.spv"), 0)
        message = self.preloaded('through "$BIN/glslc" -O a.frag', 1, SPVPASS_PIPELINE="lost.yaml")
        self.assertIn("lost.yaml", message)

    def test_the_peers_programs_still_work(self) -> None:
        script = """
            through "$BIN/glslc" -S "$SOURCE" -o a.spvasm
            through "$BIN/glslc" -c a.spvasm -o glslc.spv
            through "$BIN/spirv-as" a.spvasm -o a.spv
            cmp a.spv glslc.spv
            through "$BIN/spirv-opt" -O --strip-debug a.spv -o b.spv
            spvpass opt -O --strip-debug a.spv -o - | cmp - b.spv
            through "$BIN/spirv-val" --target-env vulkan1.0 --max-id-bound 999 b.spv
            through "$BIN/spirv-val" --help
            through "$BIN/spirv-dis" b.spv
        """
        printed = self.preloaded(script, SOURCE=ROOT / "examples/fade.frag")
        self.assertIn("vulkan1.3", printed)
        self.assertIn("OpEntryPoint", printed)


class Building(UserTest):
    def exports(self, folder: Path) -> set[str]:
        script = 'nm -DC --defined-only "$FOLDER"/libSPIRV-Tools{,-opt,-link}.so'
        return set(re.findall(r" T (.*)", self.shell(script, FOLDER=folder)))

    def test_every_function_of_the_headers_is_there(self) -> None:
        headers = "".join(path.read_text() for path in stand_in().glob("include/*/*"))
        declared = set(re.findall(r"(\w+)\s*\(", re.sub(r"//.*", "", headers)))
        declared.add("operator=")
        public = {
            symbol
            for symbol in self.exports(tools("compilers") / "lib")
            if (match := re.match(PUBLIC_NAME, symbol))
            and match[1] in declared
            # Overloads that take SPIR-V's C++ enums are internal.
            and "spv::" not in symbol
        }
        self.assertGreater(len(public), 180)
        self.assertEqual(public - self.exports(stand_in()), set())

    def test_cmake_finds_it_and_every_factory_runs(self) -> None:
        header = (stand_in() / "include/spirv-tools/optimizer.hpp").read_text()
        factories = re.findall(r"PassToken\s+(Create\w+)\(\);", header)
        self.assertGreater(len(factories), 65)
        module = self.shell(
            '"$BIN/glslc" -S "$SOURCE" -o -',
            BIN=tools("compilers") / "bin",
            SOURCE=ROOT / "examples/fade.vert",
        )
        source = COMPILER.replace("FACTORIES", ", ".join(factories)).replace("MODULE", module)
        self.write("compiler.cc", source)
        self.write("CMakeLists.txt", PROJECT)
        script = """
            "$CMAKE" -B build -D CMAKE_PREFIX_PATH="$PREFIX/lib/spvpass-spirv-tools"
            "$CMAKE" --build build
            build/compiler
        """
        self.assertIn("-spvpass-", self.shell(script, CMAKE=tools("cmake-oldest") / "bin/cmake"))
