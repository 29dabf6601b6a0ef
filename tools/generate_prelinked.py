"""Writes the table of prelinked.cache, which core/host/plugin/prelinked.c reads.

Usage: OUT libNAME.so...
"""

import struct
import sys
from pathlib import Path

from generate_bundle import descriptor_symbol, literal

HEAD_SIZE = 1024
# How the note that holds a build ID ends its header: with its type, and its owner's name.
BUILD_ID_NOTE = struct.pack("=I", 3) + b"GNU\0"
LONGEST_BUILD_ID = 64


def row(plugin: Path) -> str:
    contents = plugin.read_bytes()
    head = contents[:HEAD_SIZE]
    if len(head) < HEAD_SIZE or BUILD_ID_NOTE not in head[:-LONGEST_BUILD_ID]:
        sys.exit(f"{plugin} does not start with a build ID, so its builds cannot be told apart.")
    return f"  {{&{descriptor_symbol(plugin)}, {len(contents)}, {literal(head)}}},"


def source(plugins: list[Path]) -> str:
    lines = ["#include <stdint.h>"]
    lines += [f"extern const struct spvp_plugin {descriptor_symbol(file)};" for file in plugins]
    lines += [
        "struct row { const struct spvp_plugin* descriptor; uint64_t size; const char* head; };",
        '__attribute__((visibility("default"))) const struct row spvp_prelinked_1[] = {',
        *map(row, plugins),
        "  {0}};",
        "",
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(source([Path(name) for name in sys.argv[2:]]), encoding="ascii")
