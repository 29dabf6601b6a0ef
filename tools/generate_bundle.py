"""Writes the C source of spvp_shipped. Usage: OUT (libNAME.so | NAME.yaml)..."""

import sys
from pathlib import Path

PLAIN = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\?')


def literal(text: bytes) -> str:
    return '"' + "".join(chr(c) if c in PLAIN else f"\\{c:03o}" for c in text) + '"'


def source(files: list[Path]) -> str:
    symbols = [
        "spvp_shipped_" + file.stem.removeprefix("lib").replace("-", "_")
        for file in files
        if file.suffix == ".so"
    ]
    lines = ["#include <spvpass/embed.h>"]
    lines += [f"extern const struct spvp_plugin {symbol};" for symbol in symbols]
    lines += ["static const struct spvp_plugin* const plugins[] = {"]
    lines += [f"  &{symbol}," for symbol in symbols]
    lines += ["  NULL};", "static const char* const pipelines[] = {"]
    lines += [
        f"  {literal(file.stem.encode())}, {literal(file.read_bytes())},"
        for file in files
        if file.suffix == ".yaml"
    ]
    lines += ["  NULL};", "const spvp_bundle spvp_shipped = {plugins, pipelines, NULL};", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(source([Path(name) for name in sys.argv[2:]]), encoding="ascii")
