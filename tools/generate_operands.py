"""Writes <spvpass/operands.h> from the list of names in sdk/operands.txt and SPIR-V's grammar.

Usage: generate_operands.py OPERANDS.h NAMES.txt spirv.core.grammar.json
"""

from __future__ import annotations

import json
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PREAMBLE = """\
// Operands by name. This file is generated from SPIR-V's grammar.
//
// Each accessor has a constant with its name in capitals, which is the operand's index:
//
//   spvp_block otherwise = spvp_false_target(m, branch);
//   spvp_set_operand(m, branch, SPVP_FALSE_TARGET, block);
//
// An accessor does not check the opcode, so it serves any instruction that has the operand in the
// same position. An optional operand that is absent reads as 0. A repeated one gives a span, which
// lasts until the next edit.
#ifndef SPVPASS_OPERANDS_H
#define SPVPASS_OPERANDS_H

#include <spvpass/module.h>
"""

# These take any number of words, so nothing after them has a fixed position.
VARIABLE_KINDS = {"LiteralString", "LiteralContextDependentNumber"}


@dataclass(frozen=True)
class Operand:
    index: int
    result: str  # the accessor's C type
    reader: str


def describe(index: int, operand: Json) -> Operand:
    if operand.get("quantifier") == "*":
        return Operand(index, "spvp_span", "spvp_operands")
    if operand["kind"] == "LiteralString":
        return Operand(index, "const char*", "spvp_string")
    is_id = operand["kind"].startswith("Id")
    return Operand(index, "spvp_inst" if is_id else "uint32_t", "spvp_operand")


def locate(instructions: dict[str, Json], opcode: str, label: str) -> Operand:
    if opcode not in instructions:
        raise ValueError(f"the grammar has no {opcode}")
    listed = instructions[opcode].get("operands", [])
    for index, operand in enumerate(o for o in listed if not o["kind"].startswith("IdResult")):
        if " ".join(operand.get("name", operand["kind"]).split()) == label:
            return describe(index, operand)
        if operand["kind"] in VARIABLE_KINDS:
            break
    raise ValueError(f"{opcode} has no operand '{label}' at a fixed position")


def accessor(instructions: dict[str, Json], opcodes: list[str], line: str) -> str:
    name, _, label = line.partition(" = ")
    found = {locate(instructions, opcode, label) for opcode in opcodes}
    if len(found) != 1:
        raise ValueError(f"'{label}' is not the same operand in all of its opcodes")
    operand = found.pop()
    return (
        f"enum {{ SPVP_{name.upper()} = {operand.index} }};\n"
        f"SPVP_INLINE {operand.result} spvp_{name}(const spvp_module* m, spvp_inst inst) {{\n"
        f"  return {operand.reader}(m, inst, {operand.index});\n}}\n"
    )


def sections(names: Path, grammar: Json) -> Iterator[str]:
    instructions = {
        name: entry
        for entry in grammar["instructions"]
        for name in [entry["opname"], *entry.get("aliases", [])]
    }
    opcodes: list[str] = []
    for number, line in enumerate(names.read_text().splitlines(), 1):
        if line.startswith("["):
            opcodes = ["Op" + name for name in line.strip("[]").split()]
            heading = textwrap.wrap(", ".join(opcodes), 97)
            yield "\n" + "".join(f"// {part}\n" for part in heading)
        elif line and not line.startswith("#"):
            try:
                yield accessor(instructions, opcodes, line)
            except ValueError as error:
                sys.exit(f"{names}:{number}: error: {error}. Update the line, and keep its name.")


def main(out: str, names: str, grammar: str) -> None:
    text = "".join(sections(Path(names), json.loads(Path(grammar).read_text())))
    Path(out).write_text(f"{PREAMBLE}{text}\n#endif\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
