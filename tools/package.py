"""Writes the archive of an installation. The same files give the same bytes."""

import argparse
import io
import json
import posixpath
import subprocess
import tarfile
import tempfile
from pathlib import Path

import manual

MANIFEST = "share/spvpass/manifest"
REPOSITORY = "share/spvpass/bazel"
STAND_IN = "lib/spvpass-spirv-tools"
TEMPLATE = "share/spvpass/template"
# What the Bazel repository shows of the installation, and what the archive's root shows of it.
IN_REPOSITORY = [
    "bin/spvpass",
    "include/spirv",
    "include/spvpass",
    "lib/libspvpass-plugins.a",
    "lib/libspvpass.a",
    "lib/spvpass",
    "share/spvpass/pipelines",
]
AT_ROOT = ["BUILD.bazel", "MODULE.bazel", "WORKSPACE", "defs.bzl"]
# The first day of 2000. tar warns of a time of 0.
MODIFIED = 946684800

Files = dict[str, bytes]


def mode_of(path: str) -> int:
    return 0o755 if path.startswith(("bin/", "libexec/")) or ".so" in Path(path).suffixes else 0o644


def describe(files: Files) -> tuple[str, Files]:
    """Asks the program for its version, and for what the documents that describe it should say."""
    with tempfile.TemporaryDirectory() as folder:
        for path, contents in files.items():
            if path.startswith(("bin/", "lib/spvpass/", "share/spvpass/pipelines/")):
                copy = Path(folder, path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(contents)
                copy.chmod(mode_of(path))

        def ask(*words: str) -> str:
            return subprocess.check_output([f"{folder}/bin/spvpass", *words], encoding="utf-8")

        schema = json.loads(ask("passes", "--schema"))
        program = manual.read_program(ask, schema)
    documents = {
        "share/bash-completion/completions/spvpass": manual.bash_completion(program),
        "share/fish/vendor_completions.d/spvpass.fish": manual.fish_completion(program),
        "share/man/man1/spvpass.1": manual.man_page(program),
        "share/spvpass/pipeline.schema.json": json.dumps(schema, indent=1) + "\n",
        "share/zsh/site-functions/_spvpass": manual.zsh_completion(program),
    }
    return program.version, {path: text.encode() for path, text in documents.items()}


def with_version(files: Files, version: str) -> Files:
    """Fills in each NAME.in and makes it NAME. The template's wait for `spvpass new-plugin`."""
    result = {}
    for path, contents in files.items():
        if path.endswith(".in") and not path.startswith(TEMPLATE):
            result[path.removesuffix(".in")] = contents.replace(b"@VERSION@", version.encode())
        else:
            result[path] = contents
    return result


def write_archive(path: Path, root: str, files: Files, links: dict[str, str]) -> None:
    # It holds no folders, so unpacking it leaves the modes of existing ones alone.
    with tarfile.open(path, "w", format=tarfile.GNU_FORMAT) as archive:
        for name in sorted(files | links):
            entry = tarfile.TarInfo(f"{root}/{name}")
            entry.mtime = MODIFIED
            if name in links:
                entry.type = tarfile.SYMTYPE
                entry.linkname = posixpath.relpath(links[name], posixpath.dirname(name) or ".")
                archive.addfile(entry)
            else:
                entry.mode = mode_of(name)
                entry.size = len(files[name])
                archive.addfile(entry, io.BytesIO(files[name]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--file", nargs=2, action="append", metavar=("DESTINATION", "SOURCE"))
    options = parser.parse_args()
    files = {destination: Path(source).read_bytes() for destination, source in options.file}
    version, documents = describe(files)
    files = with_version(files, version) | documents
    links = {f"{REPOSITORY}/{path}": path for path in IN_REPOSITORY}
    links["lib/libspvpass.so"] = "lib/libspvpass.so.1"
    links[f"{STAND_IN}/libSPIRV-Tools-shared.so"] = f"{STAND_IN}/libSPIRV-Tools.so"
    files[MANIFEST] = "".join(f"{path}\n" for path in sorted([*files, *links, MANIFEST])).encode()
    # These are not in the manifest, and so stay out of a prefix that other programs share.
    files |= {name: files[f"{REPOSITORY}/{name}"] for name in AT_ROOT}
    write_archive(options.archive, f"spvpass-{version}", files, links)


if __name__ == "__main__":
    main()
