"""The source archive inside an engine's project: built by gcc for musl, with the oldest CMake."""

from pathlib import Path

from foreign import HERE, ForeignTest, kept, pinned, sources, write_if_changed

# The engine has settings that would spoil folding, or the layout that the program relies on.
ENGINE = """
cmake_minimum_required(VERSION 3.20)
project(engine C)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/out")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/out")
set(CMAKE_UNITY_BUILD ON)
set(BUILD_SHARED_LIBS ON)
add_compile_options(-ffast-math -funsigned-char -Wconversion -Werror)

add_subdirectory("${SPVPASS}" spvpass)

get_directory_property(options COMPILE_OPTIONS)
get_directory_property(definitions COMPILE_DEFINITIONS)
if(NOT options MATCHES "-Werror$" OR definitions OR CMAKE_C_STANDARD OR NOT CMAKE_UNITY_BUILD)
  message(FATAL_ERROR "spvpass has changed the engine's settings.")
endif()
add_compile_options(-Wno-conversion)

set(examples "${SPVPASS}/share/spvpass/examples")
add_executable(static-engine "${examples}/embedding/engine.c")
target_compile_definitions(static-engine PRIVATE ENGINE_STATIC)
target_link_libraries(static-engine spvpass::plugins spvpass::static)
add_executable(shared-engine "${examples}/embedding/engine.c")
target_link_libraries(shared-engine spvpass::shared)

spvpass_add_plugin(acme SOURCES acme.c)
spvpass_optimize(shaders SOURCES shift.spvasm PIPELINE pipeline.yaml PLUGINS acme)
enable_testing()
spvpass_add_test(cases CASES shift.spvasm PLUGINS acme)
"""


class Musl(ForeignTest):
    def write_engine(self) -> Path:
        self.shell("spvpass new-plugin acme")
        files = {
            "CMakeLists.txt": ENGINE,
            "acme.c": self.read("acme/acme.c"),
            "shift.spvasm": self.read("acme/tests/shift.spvasm"),
            "pipeline.yaml": "plugins: [acme]\npasses: [acme]\n",
        }
        for name, text in files.items():
            write_if_changed(kept("engine") / name, text.encode())
        return kept("engine")

    def make_libyaml(self) -> Path:
        self.shell(
            """
            cd "$OUT"
            cp -p "$DEPS/include/yaml.h" .
            cp "$DEPS/lib/libyaml.a" .
            musl-gcc -fPIC -c "$NAMES"
            ar rs libyaml.a glibc_names.o
            """,
            DEPS=pinned("deps"),
            NAMES=HERE / "glibc_names.c",
            OUT=kept("musl-yaml"),
        )
        return kept("musl-yaml")

    def expect_prefixed_names(self, folder: Path) -> None:
        for archive in (folder / "libspvpass.a", folder / "libspvpass-plugins.a"):
            names = self.shell('nm -g --defined-only --format=just-symbols "$A"', A=archive).split()
            self.assertEqual([name for name in names if not name.startswith("spvp_")], [])
        # Macros do the renaming, so a name that some other macro turns into text would change too.
        for plugin in folder.glob("spvpass/*.so"):
            self.assertNotIn(
                "spvp_in_",
                self.shell('objcopy -O binary -j .rodata "$A" data && strings data', A=plugin),
                plugin,
            )

    def test_musl(self) -> None:
        cmake, yaml, build = pinned("cmake-oldest"), self.make_libyaml(), kept("musl")
        self.build(
            cmake,
            self.write_engine(),
            build,
            f"-DSPVPASS={sources()}",
            "-DCMAKE_C_COMPILER=musl-gcc",
            # The macro chooses the code for macOS and Android, which nothing else here would run.
            "-DCMAKE_C_FLAGS=-ffast-math -DSPVPASS_PLAIN_POSIX",
            f"-DSPVPASS_YAML_INCLUDE_DIR={yaml}",
            f"-DSPVPASS_YAML_LIBRARY={yaml}/libyaml.a",
        )
        program = build / "spvpass/stage/bin/spvpass"
        self.assertIn("ld-musl", self.shell('readelf -l "$PROGRAM"', PROGRAM=program))
        with self.subTest("the engine's own targets"):
            self.assertEqual(self.shifts_in(str(build / "shaders/shift.spv")), 2)
            self.shell(
                'cd "$BUILD" && "$CTEST" --no-tests=error', BUILD=build, CTEST=cmake / "bin/ctest"
            )
            for engine in ("static-engine", "shared-engine"):
                command = '"$ENGINE" "$PREFIX/share/spvpass/examples/embedding/uber.spvasm"'
                self.assertIn("quality 2", self.shell(command, ENGINE=build / "out" / engine))
        with self.subTest("the static libraries keep to their prefix"):
            self.expect_prefixed_names(build / "spvpass/stage/lib")
        with self.subTest("installing the engine installs nothing of spvpass"):
            command = '"$CMAKE" --install "$BUILD" --prefix "$PWD/game" && test ! -e game'
            self.shell(command, CMAKE=cmake / "bin/cmake", BUILD=build)
        with self.subTest("case files"):
            self.expect_cases_pass('"$PROGRAM"', PROGRAM=program)
        with self.subTest("bytes"):
            self.expect_native_bytes('"$PROGRAM"', PROGRAM=program)
