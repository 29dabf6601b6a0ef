"""Applies core/host/grammar/additions.txt, which explains its form, to SPIRV-Headers' grammar."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SECTION = re.compile(r"\[(?P<kind>core|extension|set|corrections)(?: (?P<name>\S+))?\]")
ADDITION = re.compile(
    r"(?P<kind>\w+) (?P<name>\w+) (?P<value>\d+|0x[0-9A-Fa-f]+)"
    r"(?: class (?P<class>\S+))?(?: needs (?P<needs>[\w ]+?))?(?: : (?P<operands>.+))?"
)
OPERAND = re.compile(r"(?P<kind>\w+)(?P<quantifier>[?*])?(?: (?P<name>.+))?")


def value_of(item: Json) -> int:
    value: int | str = item["opcode"] if "opcode" in item else item["value"]
    return value if isinstance(value, int) else int(value, 0)


def names_of(item: Json) -> list[str]:
    return [item["opname"] if "opname" in item else item["enumerant"], *item.get("aliases", [])]


def logical_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line with those that continue it, and the number of the first."""
    text = path.read_text(encoding="utf-8-sig")
    for match in re.finditer(r"^[^#\s].*(?:\n[ \t]+\S.*)*", text, re.MULTILINE):
        yield text.count("\n", 0, match.start()) + 1, " ".join(match[0].split())


def parse_operands(text: str) -> Iterator[Json]:
    for spelling in text.split(", "):
        if spelling == "result":
            yield from [{"kind": "IdResultType"}, {"kind": "IdResult"}]
        elif match := OPERAND.fullmatch(spelling):
            yield {key: value for key, value in match.groupdict().items() if value}
        else:
            raise ValueError(f"'{spelling}' is not an operand")


def parse_item(line: re.Match[str]) -> Json:
    """What the line says, in the form of the grammar files."""
    is_op = line["kind"] == "Op"
    item: Json = {
        "opname" if is_op else "enumerant": line["name"],
        "opcode" if is_op else "value": int(line["value"], 0),
    }
    if line["class"]:
        item["class"] = line["class"]
    if line["needs"]:
        item["capabilities"] = line["needs"].split()
    if line["operands"]:
        item["operands" if is_op else "parameters"] = list(parse_operands(line["operands"]))
    return item


def find_kind(grammar: Json, name: str) -> Json:
    """A kind that the grammar lacks is added, as an enumeration."""
    kinds: list[Json] = grammar["operand_kinds"]
    if not any(kind["kind"] == name for kind in kinds):
        kinds.append({"category": "ValueEnum", "kind": name, "enumerants": []})
    return next(kind for kind in kinds if kind["kind"] == name)


def rename(old: Json, new: Json) -> None:
    """Whatever enabled the item under its old name still does."""
    enablers = {key: new.get(key, []) + old.get(key, []) for key in ["capabilities", "extensions"]}
    old.update(new, aliases=names_of(old), **enablers)


@dataclass
class Grammars:
    core: Json
    sets: dict[str, Json]  # by the middle of the file's name
    # The names that spirv.h lacks, spelt as it would spell them.
    added_constants: dict[str, int] = field(default_factory=dict)

    def add(self, items: list[Json], item: Json) -> bool:
        """Returns whether the headers lacked the item's name."""
        name = names_of(item)[0]
        if named := next((old for old in items if name in names_of(old)), None):
            if value_of(named) != value_of(item):
                raise ValueError(f"the headers give {name} the value {value_of(named)}")
            return False
        if old := next((old for old in items if value_of(old) == value_of(item)), None):
            rename(old, item)
        else:
            items.append(item)
        return True

    def core_items(self, kind: str) -> list[Json]:
        items: list[Json] = (
            self.core["instructions"] if kind == "Op" else find_kind(self.core, kind)["enumerants"]
        )
        return items

    def add_to_core(self, kind: str, item: Json, extension: str | None) -> None:
        if extension:
            item["version"] = "None"
        if extension and kind == "Capability":
            item["extensions"] = [extension]
        if not self.add(self.core_items(kind), item):
            return
        is_mask = kind != "Op" and find_kind(self.core, kind)["category"] == "BitEnum"
        prefix, suffix = "" if kind == "Op" else kind, "Mask" if is_mask else ""
        self.added_constants[f"Spv{prefix}{names_of(item)[0]}{suffix}"] = value_of(item)

    def correct(self, kind: str, item: Json, release: str) -> None:
        own = [self.core[key] for key in ["major_version", "minor_version", "revision"]]
        if own > [int(part) for part in release.split(".")]:
            return
        old = next((old for old in self.core_items(kind) if value_of(old) == value_of(item)), None)
        if not old:
            raise ValueError("the headers have nothing of this value to correct")
        old.update(item)

    def apply_line(self, section: re.Match[str] | None, text: str) -> None:
        line = ADDITION.fullmatch(text)
        if not section or not line:
            raise ValueError("expected a [section], and then lines of the form KIND NAME VALUE")
        item = parse_item(line)
        if section["kind"] == "set":
            self.add(
                self.sets.setdefault(section["name"], {"instructions": []})["instructions"], item
            )
        elif section["kind"] == "corrections":
            self.correct(line["kind"], item, section["name"])
        else:
            self.add_to_core(line["kind"], item, section["name"])

    def apply(self, additions: Path) -> None:
        section = None
        for number, text in logical_lines(additions):
            if heading := SECTION.fullmatch(text):
                section = heading
                continue
            try:
                self.apply_line(section, text)
            except ValueError as error:
                sys.exit(f"{additions}:{number}: error: {error}.")
