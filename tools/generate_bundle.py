"""Writes the C source of spvp_shipped. Usage: OUT (libNAME.so | NAME.yaml | NAME.flags)..."""

import sys
from pathlib import Path

PLAIN = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\?')


def literal(text: bytes) -> str:
    return '"' + "".join(chr(c) if c in PLAIN else f"\\{c:03o}" for c in text) + '"'


def table(name: str, files: dict[str, Path]) -> list[str]:
    rows = [
        f"  {literal(key.encode())}, {literal(file.read_bytes())}," for key, file in files.items()
    ]
    return [f"static const char* const {name}[] = {{", *rows, "  NULL};"]


def descriptor_symbol(plugin: Path) -> str:
    return "spvp_shipped_" + plugin.stem.removeprefix("lib").replace("-", "_")


def source(files: list[Path]) -> str:
    symbols = [descriptor_symbol(file) for file in files if file.suffix == ".so"]
    lines = ["#include <spvpass/embed.h>"]
    lines += [f"extern const struct spvp_plugin {symbol};" for symbol in symbols]
    lines += ["static const struct spvp_plugin* const plugins[] = {"]
    lines += [f"  &{symbol}," for symbol in symbols]
    lines += ["  NULL};"]
    pipelines = {file.stem: file for file in files if file.suffix == ".yaml"}
    flags = {file.name: file for file in files if file.suffix == ".flags"}
    lines += table("pipelines", pipelines) + table("flags", flags)
    # The flags have a bundle of their own, as a program may load each entry of `pipelines`.
    lines += ["static const spvp_bundle data = {NULL, flags, NULL};"]
    lines += ["const spvp_bundle spvp_shipped = {plugins, pipelines, &data};", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(source([Path(name) for name in sys.argv[2:]]), encoding="ascii")
