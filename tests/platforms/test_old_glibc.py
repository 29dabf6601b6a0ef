"""The release tarball on glibc 2.17."""

import re
import shutil
import tempfile
from pathlib import Path

from foreign import ForeignTest, pinned
from user import prefix

SYSTEM_LOADER = b"/lib64/ld-linux-x86-64.so.2\0"
# The functions of libm whose results the C standard fixes. core/host/math replaces the others.
EXACT = re.compile(
    r"(ceil|floor|trunc|l{0,2}round|nearbyint|sqrt|fmod|modf|frexp|ldexp|nextafter|fmin|fmax)f?"
    r"|copysignf?|fabsf?|fe[gs]etenv"
)


def binaries(folder: Path) -> list[Path]:
    files = [file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()]
    return [file for file in files if file.read_bytes().startswith(b"\x7fELF")]


class OldGlibc(ForeignTest):
    def setUp(self) -> None:
        super().setUp()
        self.sysroot = pinned("glibc") / "x86_64-conda-linux-gnu/sysroot"

    def test_no_binary_names_a_newer_version(self) -> None:
        self.assertIn(prefix() / "bin/spvpass", binaries(prefix()))
        for file in binaries(prefix()):
            needs = self.shell('readelf --version-info --wide "$FILE"', FILE=file)
            newer = [x for x in re.findall(r"GLIBC_2\.(\d+)", needs) if int(x) > 17]
            self.assertEqual(newer, [], file)

    def symbols(self, kind: str, file: Path) -> set[str]:
        command = f'nm --dynamic --{kind}-only --format=just-symbols "$FILE"'
        return {x.partition("@")[0] for x in self.shell(command, FILE=file).split()}

    def test_no_binary_takes_an_inexact_function_from_libm(self) -> None:
        libm = self.symbols("defined", self.sysroot / "lib64/libm.so.6")
        used = {x for file in binaries(prefix()) for x in self.symbols("undefined", file) & libm}
        self.assertIn("fmod", used)
        self.assertEqual([name for name in used if not EXACT.fullmatch(name)], [])

    def test_the_old_loader_finds_every_symbol(self) -> None:
        # The stand-in also needs a libstdc++ that was built for this glibc, as conda's is.
        self.shell('cp "$DEPS"/lib/lib{stdc++.so.6,gcc_s.so.1} .', DEPS=pinned("deps"))
        for file in binaries(prefix()):
            report = self.shell(
                'LD_TRACE_LOADED_OBJECTS=1 LD_BIND_NOW=1 LD_WARN=1 "$OLD/ld-2.17.so"'
                ' --library-path "$OLD:$PWD" "$FILE"',
                OLD=self.sysroot / "lib64",
                FILE=file,
            )
            self.assertNotRegex(report, "not found|undefined symbol|=> /(usr/)?lib", file)

    def use_old_loader(self, program: Path) -> None:
        """Rewrites the loader's path in the program, so that its workers get the old one too."""
        # The new path has to fit where the old one was.
        loader = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp"))) / "ld.so"
        loader.symlink_to(self.sysroot / "lib64/ld-2.17.so")
        path = bytes(loader).ljust(len(SYSTEM_LOADER), b"\0")
        program.write_bytes(program.read_bytes().replace(SYSTEM_LOADER, path, 1))

    def test_runs(self) -> None:
        shutil.copytree(prefix(), self.folder / "old", symlinks=True)
        self.use_old_loader(self.folder / "old/bin/spvpass")
        program = 'LD_LIBRARY_PATH="$OLD/lib64" GCONV_PATH="$OLD/usr/lib64/gconv" old/bin/spvpass'
        loaded = self.shell(f"LD_TRACE_LOADED_OBJECTS=1 {program}", OLD=self.sysroot)
        self.assertIn(f"libc.so.6 => {self.sysroot}/lib64/libc.so.6", loaded)
        self.expect_cases_pass(program, OLD=self.sysroot)
        self.expect_native_bytes(program, OLD=self.sysroot)
