"""Turns the graph of Bazel's C targets into calls of the functions in tools/cmake."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

# The kinds of product that end up in a static library.
STATIC_LIBRARY, LINKABLE_PLUGIN = "static_library", "linkable_plugin"
DESCRIPTOR = "spvp_plugin_descriptor"
SOURCE_SUFFIXES = (".c", ".cc", ".rc")
NAMES_HEADING = (
    "// Generated. A static library shows all its global names to the program that links it,\n"
    "// so the internal ones get a prefix that keeps them apart from the program's own.\n"
)


@dataclass
class Target:
    """A cc_library or cc_binary, as tools/source.bzl describes it."""

    label: str
    files: dict[str, str]  # each file's path in the repository, and where Bazel keeps it
    objects: list[str]
    deps: list[str]
    defines: list[str]
    options: list[str]

    @property
    def name(self) -> str:
        return self.label.partition(":")[2]

    @property
    def part(self) -> str:
        """Its name in CMake: //core/host/ir:ir becomes core-host-ir."""
        words = [*self.label.removeprefix("//").partition(":")[0].split("/"), self.name]
        return "-".join(words[:-1] if words[-1] == words[-2] else words)

    @property
    def sources(self) -> list[str]:
        return sorted(path for path in self.files if path.endswith(SOURCE_SUFFIXES))


def call(function: str, name: str, **lists: Iterable[str]) -> str:
    lines = [f"{function}({name}"]
    for keyword, values in lists.items():
        if indented := [f"    {value}" for value in values]:
            lines += [f"  {keyword}", *indented]
    return "\n".join(lines) + ")\n"


class Generator:
    def __init__(self, targets: list[Target], products: dict[str, list[str]], nm: str) -> None:
        self.targets = {target.label: target for target in targets}
        self.products = {kind: [self.targets[x] for x in each] for kind, each in products.items()}
        self.linkable = self.products.get(LINKABLE_PLUGIN, [])
        # A plugin that is listed both ways is built once.
        self.products["plugin"] = [x for x in self.products["plugin"] if x not in self.linkable]
        self.symbols = defined_symbols(nm, [file for x in targets for file in x.objects])

    def closure(self, root: Target) -> list[Target]:
        """The targets with sources that a product is linked from."""
        found = {root.label: root}
        waiting = [root]
        while waiting:
            new = {x: self.targets[x] for x in waiting.pop().deps if x not in found}
            found |= new
            waiting += new.values()
        return [found[label] for label in sorted(found) if found[label].sources]

    def names_header(self, targets: list[Target], prefix: str) -> str:
        symbols = {x for target in targets for file in target.objects for x in self.symbols[file]}
        # Names that start with an underscore are the compiler's.
        internal = sorted(x for x in symbols if re.fullmatch(r"(?!spvp_)[A-Za-z]\w*", x))
        return NAMES_HEADING + "".join(f"#define {x} {prefix}{x}\n" for x in internal)

    def headers(self) -> dict[str, str]:
        """The headers that rename symbols, by their paths in the archive."""
        host = self.closure(self.products[STATIC_LIBRARY][0])
        headers = {"names/host.h": self.names_header(host, "spvp_host_")}
        for plugin in self.linkable:
            prefix = f"spvp_in_{plugin.name.replace('-', '_')}_"
            headers[f"names/{plugin.part}.h"] = self.names_header([plugin], prefix)
        return headers

    def descriptor_source(self, plugin: Target) -> str:
        (file,) = (file for file in plugin.objects if DESCRIPTOR in self.symbols[file])
        stem = PurePosixPath(file).name.partition(".")[0]
        (source,) = (path for path in plugin.sources if PurePosixPath(path).stem == stem)
        return source

    def part(self, target: Target) -> str:
        sources, descriptor, names = target.sources, [], []
        if target in self.linkable:
            descriptor = [self.descriptor_source(target)]
            names = [f"names/{target.part}.h"]
        elif target.label.startswith("//core/"):
            names = ["names/host.h"]
        posix = [path for path in sources if "_posix." in path]
        windows = [path for path in sources if "_windows." in path]
        return call(
            "_spvpass_part",
            target.part,
            SOURCES=[path for path in sources if path not in posix + windows + descriptor],
            POSIX=posix,
            WINDOWS=windows,
            DESCRIPTOR=descriptor,
            NAMES=names,
            DEFINES=target.defines,
            OPTIONS=target.options,
        )

    def calls(self) -> str:
        """Describes each part once, and then each product as the parts that it is linked from."""
        parts: dict[str, Target] = {}
        products = []
        # This order puts the linkable plugins before the archive that gathers them.
        for kind, roots in sorted(self.products.items()):
            for root in roots:
                own = {target.part: target for target in self.closure(root)}
                parts |= own
                products.append(call(f"_spvpass_{kind}", root.name, PARTS=own))
        return "\n".join([*(self.part(parts[name]) for name in sorted(parts)), *products])


def defined_symbols(nm: str, files: list[str]) -> dict[str, list[str]]:
    command = [nm, "--extern-only", "--defined-only", "--portability", "--print-file-name", *files]
    symbols = defaultdict(list)
    for line in subprocess.check_output(command, text=True).splitlines():
        file, symbol, *_ = line.split()
        symbols[file.removesuffix(":")].append(symbol)
    return symbols
