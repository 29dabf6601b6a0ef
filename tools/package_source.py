"""Writes the source archive. The same files give the same bytes."""

import argparse
import gzip
import json
import tarfile
import tempfile
from pathlib import Path

import package
from generate_cmake import Generator, Target, call

# The first bytes of what is compiled, which the archive's user makes for their own system.
COMPILED = (b"\x7fELF", b"!<arch>\n")
# The installation's files include the first three, and the user brings libyaml.
ELSEWHERE = ("sdk/include/", "../spirv_headers/", "../spirv_tools_headers/", "../libyaml/")
MAIN = "CMakeLists.txt.in"


def read_installation(path: Path) -> tuple[str, package.Files, dict[str, str]]:
    """Returns its version, the files that are the same on every system, and its links."""
    files, links = {}, {}
    with tarfile.open(path) as archive:
        for entry in archive:
            root, _, name = entry.name.partition("/")
            if entry.issym():
                links[name] = entry.linkname
            elif name not in (*package.AT_ROOT, package.MANIFEST):
                stream = archive.extractfile(entry)
                if stream and not (contents := stream.read()).startswith(COMPILED):
                    files[name] = contents
    return root.removeprefix("spvpass-"), files, links


def read_sources(targets: list[Target]) -> package.Files:
    return {
        path.replace("../", "external/", 1): Path(location).read_bytes()
        for target in targets
        for path, location in target.files.items()
        if not path.startswith(ELSEWHERE)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--graph", type=Path, required=True)
    parser.add_argument("--installation", type=Path, required=True)
    parser.add_argument("--nm", required=True)
    parser.add_argument("--cmake", type=Path, nargs="+", required=True)
    options = parser.parse_args()

    graph = json.loads(options.graph.read_text("utf-8"))
    targets = [Target(**record) for record in graph["targets"]]
    generator = Generator(targets, graph["products"], options.nm)
    version, data, links = read_installation(options.installation)
    link_rows = [f"{name} {target}" for name, target in sorted(links.items())]
    lists = generator.calls() + "\n" + call("_spvpass_finish", "", FILES=data, LINKS=link_rows)

    files = data | read_sources(targets)
    files |= {path: text.encode() for path, text in generator.headers().items()}
    files |= {f"cmake/{path.name}": path.read_bytes() for path in options.cmake}
    main_file = files.pop(f"cmake/{MAIN}").replace(b"@VERSION@", version.encode())
    files["CMakeLists.txt"] = main_file.replace(b"@LISTS@\n", lists.encode())
    files["LICENSE"] = data["share/spvpass/LICENSE"]
    with tempfile.NamedTemporaryFile() as tar:
        package.write_archive(Path(tar.name), f"spvpass-{version}-source", files, {})
        options.archive.write_bytes(gzip.compress(tar.read(), compresslevel=6, mtime=0))


if __name__ == "__main__":
    main()
