"""The reader's desk: an installed spvpass, and for each page a folder with some shaders."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Inside the workspace, so that tools/bazel works there. Git and Bazel ignore it.
SCRATCH = ROOT / ".docs-scratch"
PREFIX = SCRATCH / "installed"
FILES = SCRATCH / "files"
# A block may have to build what it runs.
TIME_LIMIT = 900


def prepare(oracle: Path) -> None:
    """Installs the tarball, and makes the files that every page starts with."""
    shutil.rmtree(SCRATCH, ignore_errors=True)
    for folder in PREFIX, FILES / "shaders", FILES / "tools":
        folder.mkdir(parents=True)
    tarball = ROOT / "bazel-bin/spvpass.tar.gz"
    subprocess.run(["tar", "-xf", tarball, "--strip-components=1", "-C", PREFIX], check=True)
    shutil.copytree(ROOT / "examples", FILES / "examples")
    for source in (ROOT / "examples").iterdir():
        if source.suffix in (".comp", ".frag", ".vert"):
            module = FILES / "shaders" / f"{source.name}.spv"
            subprocess.run(
                [oracle / "bin/glslang", "--quiet", "-V", source, "-o", module], check=True
            )
    shutil.copy(FILES / "shaders/fade.frag.spv", FILES / "shader.spv")
    shutil.copy(ROOT / "bazel-bin/tests/docs/libacme.so", FILES)
    (FILES / "bazel-bin").symlink_to(ROOT / "bazel-bin")
    # A page has a home of its own, but the pinned tools and Bazel's outputs are in the real one.
    for name in "bazel", "environment":
        words = shlex.join(["env", f"HOME={Path.home()}", str(ROOT / "tools" / name)])
        (FILES / "tools" / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
        (FILES / "tools" / name).chmod(0o755)
    # The rest of that environment would hide the system's tools.
    (SCRATCH / "peer").mkdir()
    for tool in [*oracle.glob("bin/spirv-*"), *oracle.glob("bin/glslang*")]:
        (SCRATCH / "peer" / tool.name).symlink_to(tool)


class Desk:
    def __init__(self, page: Path) -> None:
        self.folder = SCRATCH / "pages" / page.relative_to(ROOT).with_suffix("")
        shutil.copytree(FILES, self.folder, symlinks=True)
        (self.folder / "home").mkdir()
        path = [PREFIX / "bin", SCRATCH / "peer", os.environ["PATH"]]
        self.environment = os.environ | {
            "HOME": str(self.folder / "home"),
            "PATH": os.pathsep.join(map(str, path)),
            "PREFIX": str(PREFIX),
        }
        self.environment.pop("SPVPASS_PLUGIN_PATH", None)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def failure_of(self, script: str) -> str | None:
        """Runs commands, and returns what they printed if one fails."""
        # Not a pipe, which a Bazel server that the script starts could hold open.
        with tempfile.TemporaryFile() as output:
            shell = subprocess.Popen(
                ["bash", "-e", "-o", "pipefail", "-c", script],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                process_group=0,
            )
            try:
                if shell.wait(TIME_LIMIT) == 0:
                    return None
                ending = f"Exit code {shell.returncode}."
            except subprocess.TimeoutExpired:
                os.killpg(shell.pid, signal.SIGKILL)
                shell.wait()
                ending = f"Stopped after {TIME_LIMIT} seconds."
            output.seek(0)
            return output.read()[-4000:].decode(errors="replace") + ending
