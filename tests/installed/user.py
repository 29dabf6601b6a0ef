"""A new user: an unpacked tarball, an empty folder, and nothing of the build in the environment."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARBALL = Path(os.environ.get("SPVPASS_TARBALL", ROOT / "bazel-bin/spvpass.tar.gz"))
TIME_LIMIT = 1200


@functools.cache
def home() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="spvpass-user-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@functools.cache
def prefix() -> Path:
    folder = home() / "my tools"
    folder.mkdir()
    subprocess.run(["tar", "-xf", TARBALL, "--strip-components=1", "-C", folder], check=True)
    return folder


def environment() -> dict[str, str]:
    tools = [shutil.which(name) for name in ("cmake", "ninja")]
    folders = [prefix() / "bin", "/usr/bin", "/bin", *(Path(tool).parent for tool in tools if tool)]
    return {
        "HOME": str(home()),
        "PATH": os.pathsep.join(map(str, folders)),
        "PREFIX": str(prefix()),
    }


class UserTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="my work ", dir=home()))

    def shell(self, script: str, status: int = 0, **variables: str | Path) -> str:
        """Runs commands in the test's folder, and returns what they print to either stream."""
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.folder,
            env=environment() | {name: str(value) for name, value in variables.items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIME_LIMIT,
            check=False,
        )
        self.assertEqual(result.returncode, status, f"\n{script}\n{result.stdout}")
        return result.stdout

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def replace(self, name: str, old: str, new: str) -> None:
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def make_plugin(self, name: str) -> None:
        """Runs new-plugin, and then the commands that it prints."""
        advice = self.shell(f"spvpass new-plugin {name}").splitlines()
        commands = "\n".join(line for line in advice if line.startswith("  "))
        self.assertIn("1 passed, 0 failed", self.shell(commands))

    def shifts_in(self, module: str) -> int:
        """How often the template's pass has done its job."""
        return self.shell('spvpass dis "$MODULE"', MODULE=module).count("OpShiftLeftLogical")
