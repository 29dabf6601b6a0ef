"""What every build for another system is held to: the case files, and the native build's bytes."""

import functools
import os
import subprocess
import tarfile
from pathlib import Path

import folding
from user import ROOT, UserTest, home

HERE = Path(__file__).resolve().parent
IS_THOROUGH = "PLATFORMS_THOROUGH" in os.environ
# CMake has no flags for a build type that it does not know, so `None` compiles most quickly.
BUILD_TYPE = "Release" if IS_THOROUGH else "None"
RUNS = {
    "performance": "-p performance",
    "fast": "-p size --float fast",
    "fuzz": "-p fuzz",
} | ({name: f"-p {name}" for name in ("size", "legalize", "specialize")} if IS_THOROUGH else {})
SAMPLE_SIZE, SAMPLE_BYTES = 60, 30_000


def pinned(environment: str) -> Path:
    output = subprocess.check_output([ROOT / "tools/environment", environment], text=True)
    return Path(output.strip())


def kept(name: str) -> Path:
    """A folder that outlasts the run if --keep was given."""
    folder = Path(os.environ.get("PLATFORMS_FOLDER", home())) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_if_changed(path: Path, contents: bytes) -> None:
    if not path.exists() or path.read_bytes() != contents:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


@functools.cache
def sources() -> Path:
    folder = kept("spvpass sources")
    with tarfile.open(ROOT / "bazel-bin/spvpass-source.tar.gz") as archive:
        for entry in archive:
            stream = archive.extractfile(entry)
            assert stream, f"{entry.name} is not a plain file, which Windows may fail to unpack"
            write_if_changed(folder / entry.name.partition("/")[2], stream.read())
    return folder


def sample(folder: Path, pattern: str) -> list[Path]:
    files = sorted(folder.rglob(pattern))
    if IS_THOROUGH:
        return files
    small = [file for file in files if file.stat().st_size < SAMPLE_BYTES]
    return small[:: len(small) // SAMPLE_SIZE + 1]


@functools.cache
def modules() -> Path:
    """A folder with the modules whose outputs are compared."""
    folder = home() / "modules"
    files = sample(ROOT / "tests/cases", "*.spvasm")
    if corpus := os.environ.get("PLATFORMS_CORPUS"):
        files += sample(Path(corpus), "*.spv")
    for number, file in enumerate(files):
        write_if_changed(folder / f"{number}-{file.name}", file.read_bytes())
    write_if_changed(folder / "folding.spvasm", folding.module().encode())
    return folder


def read_outputs(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


class ForeignTest(UserTest):
    """`program` is a shell command that starts the build under test, given `variables`."""

    def build(self, cmake: Path, source: Path, folder: Path, *flags: str) -> None:
        self.shell(
            f"""
            "$CMAKE" -G Ninja -S "$SOURCE" -B "$BUILD" -D CMAKE_BUILD_TYPE={BUILD_TYPE} \\
              {" ".join(f"'{flag}'" for flag in flags)}
            "$CMAKE" --build "$BUILD" --parallel "$(nproc)"
            """,
            CMAKE=cmake / "bin/cmake",
            SOURCE=source,
            BUILD=folder,
        )

    def expect_cases_pass(self, program: str, **variables: str | Path) -> None:
        cases = ROOT / "tests/cases"
        count = len(list(cases.rglob("*.spvasm")))
        report = self.shell(f'{program} test --timeout 0 "$CASES"', 0, CASES=cases, **variables)
        self.assertRegex(report, rf"\b{count} passed, 0 failed")

    def outputs(
        self, program: str, flags: str, out: Path, **variables: str | Path
    ) -> dict[str, bytes]:
        # Some modules are refused on purpose. Both builds must then refuse the same ones.
        if not out.exists():
            command = f'{program} run {flags} --timeout 0 --no-reproducer "$IN" -o "$OUT"'
            self.shell(f"{command} || test $? = 1", 0, IN=modules(), OUT=out, **variables)
        return read_outputs(out)

    def expect_native_bytes(self, program: str, **variables: str | Path) -> None:
        for name, flags in RUNS.items():
            expected = self.outputs("spvpass", flags, home() / f"native-{name}")
            actual = self.outputs(program, flags, self.folder / name, **variables)
            self.assertGreater(len(expected), len(list(modules().iterdir())) // 2)
            different = sorted(x for x in expected | actual if expected.get(x) != actual.get(x))
            self.assertEqual(different, [], f"spvpass run {flags}")
        self.assertNotIn("OpExtInst %", self.read("performance/folding.spvasm"))
