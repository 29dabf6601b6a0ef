"""The source archive as a project of its own: cross-compiled by clang, with the newest CMake."""

from pathlib import Path

from foreign import HERE, ForeignTest, kept, pinned, sources
from user import prefix

TARGET = "aarch64-linux-gnu"
# The stand-in needs C++ and is not asked for. Only Bazel makes the cache of plugins.
LEFT_OUT = ("lib/spvpass-spirv-tools/", "lib/spvpass/prelinked.cache")


def listing(folder: Path) -> set[str]:
    """An installation's files, which must be those that its manifest lists."""
    found = {str(x.relative_to(folder)) for x in folder.rglob("*") if x.is_symlink() or x.is_file()}
    assert found == set((folder / "share/spvpass/manifest").read_text().splitlines())
    return found


class Aarch64(ForeignTest):
    def install(self) -> None:
        cmake, yaml, build = pinned("cmake-newest"), pinned("aarch64"), kept("aarch64")
        self.shell(
            f'clang --target={TARGET} -fPIC -c "$IN" -o "$OUT"',
            IN=HERE / "spawn_in_qemu.c",
            OUT=build / "spawn.o",
        )
        self.build(
            cmake,
            sources(),
            build,
            "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
            "-DCMAKE_C_COMPILER=clang",
            f"-DCMAKE_C_COMPILER_TARGET={TARGET}",
            "-DCMAKE_C_FLAGS=-Wall -Werror",
            f'-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld "{build}/spawn.o" -Wl,--wrap=posix_spawn',
            "-DCMAKE_SHARED_LINKER_FLAGS=-fuse-ld=lld -Wl,-z,defs",
            "-DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=lld -Wl,-z,defs",
            f"-DSPVPASS_YAML_INCLUDE_DIR={yaml}/include",
            f"-DSPVPASS_YAML_LIBRARY={yaml}/lib/libyaml.a",
        )
        self.shell(
            '"$CMAKE" --install "$BUILD" --prefix "$PWD/arm tools"',
            CMAKE=cmake / "bin/cmake",
            BUILD=build,
        )

    def test_aarch64(self) -> None:
        self.install()
        program = f"QEMU_LD_PREFIX=/usr/{TARGET} qemu-aarch64 'arm tools/bin/spvpass'"
        with self.subTest("the tarball's layout"):
            native = (prefix() / "share/spvpass/manifest").read_text().splitlines()
            expected = {x for x in native if not x.startswith(LEFT_OUT)}
            self.assertEqual(listing(self.folder / "arm tools"), expected)
            self.assertEqual(self.shell("find 'arm tools' -xtype l"), "")
        with self.subTest("case files"):
            self.expect_cases_pass(program)
        with self.subTest("bytes"):
            self.expect_native_bytes(program)
