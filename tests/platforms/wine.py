"""A user of the Windows archive, under Wine."""

import atexit
import functools
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from foreign import BUILD_TYPE, ForeignTest, kept
from user import ROOT, home

COMPILER = "x86_64-w64-mingw32-gcc"
SETTINGS = {
    "LANG": "C.UTF-8",
    "WINEDEBUG": "-all",
    # Wine would otherwise offer to download .NET and a browser, and add to the desktop's menus.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=d",
}


@functools.cache
def installation() -> Path:
    archive = kept("windows") / "spvpass.zip"
    if not archive.exists():
        flags = [f"-DCMAKE_BUILD_TYPE={BUILD_TYPE}", "-DCMAKE_C_FLAGS=-Wall -Werror"]
        command = [str(ROOT / "tools/windows/build"), str(archive), *flags]
        build = subprocess.run(command, capture_output=True, text=True, check=False)
        assert build.returncode == 0, build.stdout + build.stderr
    folder = home() / "Program Files (ünï 日本)"
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder)
    (top,) = folder.iterdir()
    return top


@functools.cache
def session() -> dict[str, str]:
    """Starts a Wine of the tests' own, and returns the variables that lead to it."""
    variables = SETTINGS | {"WINEPREFIX": str(kept("wine"))}

    def run(*command: str) -> None:
        subprocess.run(
            command,
            env=os.environ | variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )

    # Wine's services stay up, as they would otherwise start for each command and hold its pipes.
    run("wineserver", "--persistent")
    atexit.register(run, "wineserver", "--kill")
    run("wine", "wineboot")
    return variables | {"WINEPATH": windows_path(installation() / "bin")}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class WindowsTest(ForeignTest):
    """In a script, `wine spvpass` is the Windows build and `spvpass` is the native one."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copy(ROOT / "examples/fade.spvasm", self.folder)
        shutil.copy(ROOT / "sdk/template/tests/shift.spvasm.in", self.folder / "shift.spvasm")

    def shell(self, script: str, status: int = 0, **variables: str | Path) -> str:
        places: dict[str, str | Path] = {
            "WINDOWS": installation(),
            "HERE": windows_path(self.folder),
            "ROOT": ROOT,
            "MINGW": COMPILER,
        }
        # Given a bare name, Wine would start a second program to search for it.
        script = script.replace("wine spvpass ", 'wine "$WINDOWS/bin/spvpass.exe" ')
        return super().shell(script, status, **(places | session() | variables))

    def files(self, folder: str) -> dict[str, bytes]:
        top = self.folder / folder
        return {str(x.relative_to(top)): x.read_bytes() for x in top.rglob("*") if x.is_file()}
