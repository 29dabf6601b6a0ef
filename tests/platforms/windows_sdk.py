"""Plugins and programs that are built against the Windows archive."""

import re

from wine import COMPILER, WindowsTest, installation

# No package has Microsoft's headers, so these stand in for what the public headers use of them.
C_LIBRARY = """
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif
int vsnprintf(char*, size_t, const char*, va_list), snprintf(char*, size_t, const char*, ...);
int memcmp(const void*, const void*, size_t), strcmp(const char*, const char*);
void *memcpy(void*, const void*, size_t), *memmove(void*, const void*, size_t);
void* memset(void*, int, size_t);
size_t strlen(const char*), strspn(const char*, const char*), strcspn(const char*, const char*);
#ifdef __cplusplus
}
#endif
#undef __clang__
#pragma clang poison __attribute__ __typeof__ typeof __int128 __asm__ __extension__
"""
AS_MSVC = (
    "clang --target=x86_64-pc-windows-msvc -fms-compatibility -ffreestanding -pedantic -Werror "
    '-Wmicrosoft -isystem msvc -include msvc/all.h -I "$WINDOWS/include"'
)


class Sdk(WindowsTest):
    def new_plugin(self) -> None:
        """Runs new-plugin, and the commands that it prints. The compiler runs outside Wine."""
        advice = re.findall("^  (.*)", self.shell("wine spvpass new-plugin acme"), re.M)
        compiling = advice[0].replace("gcc", COMPILER).replace("Z:", "").replace("\\", "/")
        report = self.shell("\n".join([compiling, *(f"wine {line}" for line in advice[1:])]))
        self.assertIn("1 passed, 0 failed", report)
        self.assertEqual(self.shifts_in("out.spv"), 1)

    def expect_shift(self, command: str, **variables: str) -> None:
        self.shell(f"rm -f out.spv; {command} shift.spvasm -o out.spv", 0, **variables)
        self.assertEqual(self.shifts_in("out.spv"), 2)

    def test_one_pipeline_for_both_systems(self) -> None:
        self.new_plugin()
        self.shell('cc -shared -fPIC -I "$PREFIX/include" acme/acme.c -o acme/libacme.so')
        for built in ("libacme.dll", "acme.dll"):
            self.shell(f"mv acme/*.dll plugin; mv plugin acme/{built}")
            for named in ("libacme.so", built):
                self.write("acme/shared.yaml", f"plugins: [./{named}]\npasses: [acme]\n")
                self.expect_shift("spvpass run -p acme/shared.yaml")
                self.expect_shift(r"wine spvpass run -p 'acme\shared.yaml'")
        self.shell("mv acme плагин")
        self.expect_shift(
            r'SPVPASS_PLUGIN_PATH="C:\none;$HERE\плагин" wine spvpass run --passes acme'
        )
        command = (
            "wine spvpass run --plugin плагин/libacme.so --passes acme shift.spvasm -o out.spv"
        )
        self.assertIn("not a whole DLL", self.shell(f"rm плагин/*.dll; ! {command}"))

    def test_cmake(self) -> None:
        self.shell(
            """
            wine spvpass new-plugin acme
            cmake -G Ninja -S acme -B build -D CMAKE_PREFIX_PATH="$WINDOWS" \\
              -D CMAKE_TOOLCHAIN_FILE="$ROOT/tools/windows/toolchain.cmake"
            cmake --build build --target acme-plugin
            wine spvpass test acme --plugin-path build
            """
        )
        self.write(
            "engine/CMakeLists.txt",
            """
            cmake_minimum_required(VERSION 3.20)
            project(engine C)
            find_package(spvpass REQUIRED)
            set(source "${spvpass_PREFIX}/share/spvpass/examples/embedding/engine.c")
            add_executable(shared "${source}")
            target_link_libraries(shared spvpass::shared)
            add_executable(static "${source}")
            target_compile_definitions(static PRIVATE ENGINE_STATIC)
            target_link_libraries(static spvpass::plugins spvpass::static)
            """,
        )
        self.shell(
            """
            cmake -G Ninja -S engine -B engines -D CMAKE_PREFIX_PATH="$WINDOWS" \\
              -D CMAKE_TOOLCHAIN_FILE="$ROOT/tools/windows/toolchain.cmake"
            cmake --build engines
            cp "$WINDOWS/share/spvpass/examples/embedding/uber.spvasm" .
            """
        )
        for engine in ("shared", "static"):
            self.assertIn("quality 2", self.shell(f"wine engines/{engine}.exe uber.spvasm"))

    def test_library_exports_only_its_interface(self) -> None:
        table = self.shell('objdump -p "$WINDOWS/bin/libspvpass.dll"').split("Name Pointer] Table")[
            1
        ]
        native = self.shell('nm -D --defined-only -j "$PREFIX/lib/libspvpass.so.1"').split()
        self.assertEqual(sorted(re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.M)), sorted(native))

    def test_static_libraries_show_only_prefixed_names(self) -> None:
        names = self.shell('nm -g --defined-only -j "$WINDOWS"/lib/libspvpass{,-plugins}.a').split()
        self.assertIn("spvp_pipeline_load", names)
        self.assertEqual([x for x in names if re.fullmatch(r"(?!spvp_)\w+", x)], [])

    def test_headers_as_msvc_reads_them(self) -> None:
        self.write("msvc/all.h", C_LIBRARY)
        for name in ("stdio.h", "stdlib.h", "string.h"):
            self.write(f"msvc/{name}", "")
        headers = sorted((installation() / "include/spvpass").iterdir())
        self.assertEqual([x.name for x in headers if "__builtin_" in x.read_text()], [])
        included = [x.name for x in headers if x.name != "debug_calls.h"]
        self.write("all.c", "".join(f"#include <spvpass/{name}>\n" for name in included))
        for language in ("c -std=c11", "c++ -std=c++20", "c -std=c11 -DSPVP_DEBUG"):
            self.shell(f"{AS_MSVC} -fsyntax-only -x {language} all.c")
        self.shell(
            f"""
            wine spvpass new-plugin acme
            {AS_MSVC} -O1 -c acme/acme.c -o acme.obj
            lld-link /dll /noentry /nodefaultlib acme.obj /out:acme/acme.dll
            wine spvpass test acme
            """
        )
