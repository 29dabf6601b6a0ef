"""The options of the source archive that the builds for other systems leave alone."""

import unittest

from foreign import IS_THOROUGH, ForeignTest, kept, pinned, sources

GAME = """
cmake_minimum_required(VERSION 3.20)
project(game C)
set(CMAKE_DEBUG_POSTFIX d)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_DEBUG "${CMAKE_BINARY_DIR}/out")
add_library(yaml INTERFACE)
add_subdirectory("${SPVPASS}" spvpass)
spvpass_optimize(shaders SOURCES fade.spvasm PIPELINE performance)
"""
USER = """
cmake_minimum_required(VERSION 3.20)
project(user C CXX)
find_package(spvpass REQUIRED)
add_executable(engine "${spvpass_PREFIX}/share/spvpass/examples/embedding/engine.c")
target_compile_definitions(engine PRIVATE ENGINE_STATIC)
target_link_libraries(engine spvpass::plugins spvpass::static)

include("${spvpass_PREFIX}/lib/spvpass-spirv-tools/cmake/SPIRV-ToolsConfig.cmake")
add_executable(compiler compiler.cc)
target_compile_features(compiler PRIVATE cxx_std_17)
target_link_libraries(compiler SPIRV-Tools-opt)
"""
COMPILER = """
#include <spirv-tools/optimizer.hpp>
int main() {
  std::vector<uint32_t> in, out;
  const char* text =
      "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 %1 = OpTypeBool";
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_3).Assemble(text, &in);
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_3);
  return !optimizer.RegisterSizePasses().Run(in.data(), in.size(), &out) || out.size() >= in.size();
}
"""


class Options(ForeignTest):
    def test_a_project_with_its_own_program_libyaml_and_configurations(self) -> None:
        self.write("CMakeLists.txt", GAME)
        self.shell(
            """
            cp "$PREFIX/share/spvpass/examples/fade.spvasm" .
            "$CMAKE" -G "Ninja Multi-Config" -B build -D SPVPASS="$SOURCE" \\
              -D SPVPASS_HOST_PROGRAM="$PREFIX/bin/spvpass"
            "$CMAKE" --build build
            spvpass val build/shaders/fade.spv
            test -z "$(find build -name '*.c.o')"
            "$CMAKE" --build build --config Debug --target spvpass-plugin-ccp
            ls build/spvpass/stage/Debug/lib/spvpass/{libccp.so,passes.index}
            """,
            CMAKE=pinned("cmake-oldest") / "bin/cmake",
            SOURCE=sources(),
        )
        self.assertNotIn("SPVPASS_YAML", self.read("build/CMakeCache.txt"))

    @unittest.skipUnless(IS_THOROUGH, "It compiles everything once more.")
    def test_a_native_installation_with_the_stand_in(self) -> None:
        cmake = pinned("cmake-newest")
        self.build(cmake, sources(), kept("native"), "-DSPVPASS_STAND_IN=ON")
        self.write("CMakeLists.txt", USER)
        self.write("compiler.cc", COMPILER)
        self.shell(
            """
            "$CMAKE" --install "$BUILD" --prefix "$PWD/own"
            diff <(sort own/share/spvpass/manifest) \\
              <(grep -v prelinked.cache "$PREFIX/share/spvpass/manifest" | sort)
            "$CMAKE" -B build -D CMAKE_PREFIX_PATH="$PWD/own"
            "$CMAKE" --build build
            build/compiler
            example=own/share/spvpass/examples/embedding
            build/engine $example/uber.spvasm
            export PKG_CONFIG_PATH=own/lib/pkgconfig
            cc -D ENGINE_STATIC $example/engine.c -I own/include own/lib/libspvpass{-plugins,}.a \\
              -L own/lib $(pkg-config --static --libs-only-l spvpass)
            grep -q -e -lyaml own/share/spvpass/bazel/BUILD.bazel
            """,
            CMAKE=cmake / "bin/cmake",
            BUILD=kept("native"),
        )
        self.expect_cases_pass("own/bin/spvpass")
        self.expect_native_bytes("own/bin/spvpass")
