"""Turns SPIRV-Headers' grammar files into the tables behind core/host/grammar/grammar.h.

Usage: generate_grammar.py ENUMS.h TABLES.c INPUT...
The inputs are spirv.core.grammar.json, every extinst.*.grammar.json and spir-v.xml, and
additions.txt and reviewed.txt from core/host/grammar, in any order.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from grammar_additions import Grammars, Json, logical_lines, names_of, value_of

# The kinds that are not enumerations, in the order that operands.h relies on:
# (C name, name in the grammar, words for a message).
BASIC_KINDS = [
    ("ID", "IdRef", "id"),
    ("SCOPE_ID", "IdScope", "scope id"),
    ("SEMANTICS_ID", "IdMemorySemantics", "memory semantics id"),
    ("TYPE_ID", "IdResultType", "result type"),
    ("RESULT_ID", "IdResult", "result id"),
    ("OPCODE", "", "opcode"),
    ("LITERAL", "LiteralInteger", "literal integer"),
    ("FLOAT", "LiteralFloat", "literal float"),
    ("NUMBER", "LiteralContextDependentNumber", "literal number"),
    ("STRING", "LiteralString", "string"),
    ("CONTINUED", "", "further word"),
    ("EXT_INST", "LiteralExtInstInteger", "extended instruction"),
    ("SPEC_OP", "LiteralSpecConstantOpInteger", "specialization constant operation"),
    ("PAIR_ID_ID", "PairIdRefIdRef", "pair of ids"),
    ("PAIR_ID_LITERAL", "PairIdRefLiteralInteger", "id and literal"),
    ("PAIR_NUMBER_ID", "PairLiteralIntegerIdRef", "literal and id"),
]

# The grammar files do not state their import names. A last dot stands for any version number.
# A set that is not listed stays unknown, even if the headers have its grammar.
# File: (C name, import name).
EXT_SETS = {
    "nonsemantic.shader.debuginfo": ("SHADER_DEBUG_INFO", "NonSemantic.Shader.DebugInfo."),
    "nonsemantic.clspvreflection": ("CLSPV_REFLECTION", "NonSemantic.ClspvReflection."),
    "nonsemantic.vkspreflection": ("VKSP_REFLECTION", "NonSemantic.VkspReflection."),
    "nonsemantic.debugbreak": ("DEBUG_BREAK", "NonSemantic.DebugBreak"),
    "nonsemantic.debugprintf": ("DEBUG_PRINTF", "NonSemantic.DebugPrintf"),
    "nonsemantic.graph.debuginfo": ("GRAPH_DEBUG_INFO", "NonSemantic.Graph.DebugInfo."),
    "glsl.std.450": ("GLSL_STD_450", "GLSL.std.450"),
    "opencl.std.100": ("OPENCL_STD", "OpenCL.std"),
    "debuginfo": ("DEBUG_INFO", "DebugInfo"),
    "opencl.debuginfo.100": ("OPENCL_DEBUG_INFO", "OpenCL.DebugInfo.100"),
    "spv-amd-gcn-shader": ("AMD_GCN_SHADER", "SPV_AMD_gcn_shader"),
    "spv-amd-shader-ballot": ("AMD_SHADER_BALLOT", "SPV_AMD_shader_ballot"),
    "spv-amd-shader-explicit-vertex-parameter": (
        "AMD_EXPLICIT_VERTEX_PARAMETER",
        "SPV_AMD_shader_explicit_vertex_parameter",
    ),
    "spv-amd-shader-trinary-minmax": ("AMD_TRINARY_MINMAX", "SPV_AMD_shader_trinary_minmax"),
    "tosa.001000.1": ("TOSA", "TOSA.001000.1"),
    "arm.motion-engine.100": ("ARM_MOTION_ENGINE", "Arm.MotionEngine.100"),
    "arm.experimental-ml-operations": ("ARM_EXPERIMENTAL_ML", "Arm.ExperimentalMLOperations."),
}
SETS_WITHOUT_GRAMMAR = ["NONE", "UNKNOWN", "UNKNOWN_NON_SEMANTIC"]

QUANTIFIERS = {None: "QUANTIFIER_ONE", "?": "QUANTIFIER_OPTIONAL", "*": "QUANTIFIER_ANY"}
MAX_OPERAND_WORDS = 0xFFFF
NAME_SLOTS = 8192


@dataclass
class Vocabulary:
    """One grammar file. `scope` prefixes the enumerations that an extended set defines."""

    scope: str
    data: Json

    def enumerations(self) -> list[Json]:
        return [kind for kind in self.data.get("operand_kinds", []) if "enumerants" in kind]

    def kind(self, name: str) -> str:
        for basic, spelling, _ in BASIC_KINDS:
            if name == spelling:
                return f"OPERAND_{basic}"
        own = any(kind["kind"] == name for kind in self.enumerations())
        return f"OPERAND_{self.scope if own else ''}{name}"


def version(text: str) -> str:
    return "SPIRV_VERSION_NONE" if text == "None" else f"SPIRV_VERSION({text.replace('.', ', ')})"


def class_name(tag: str) -> str:
    return "CLASS_" + re.sub(r"\W", "_", tag.lstrip("@"))


def digest_mix(digest: int, value: int) -> int:
    """The function of that name in core/host/support/digest.h."""
    digest = ((digest ^ value) * 0x9E3779B97F4A7C15 + 1) % 2**64
    digest = (digest ^ digest >> 32) * 0xD6E8FEB86659FD93 % 2**64
    return digest ^ digest >> 29


def name_hash(table: int, name: str) -> int:
    """Where find_name in grammar.c starts to look, as digest_bytes computes it."""
    data = name.encode()
    data += bytes(7 - len(data) % 8) + bytes([len(data) % 256])
    digest = digest_mix(0, table)
    for at in range(0, len(data), 8):
        digest = digest_mix(digest, int.from_bytes(data[at : at + 8], "little"))
    return digest % 2**32


def plain_shape(operands: list[Json]) -> tuple[int, int, int]:
    """The least and most words that are ids and then literals, and how many may be ids."""
    least = sum("quantifier" not in operand for operand in operands)
    most = ids = 0
    for operand in operands:
        is_id = operand["kind"] == "IdRef" and ids == most
        if not is_id and operand["kind"] != "LiteralInteger":
            break
        most = MAX_OPERAND_WORDS if operand.get("quantifier") == "*" else most + 1
        ids = most if is_id else ids
    return least, most, ids


def array(declaration: str, rows: Iterable[object]) -> str:
    return f"const {declaration} = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


def enum(name: str, members: Iterable[str]) -> str:
    return f"typedef enum {name} {{\n" + "".join(f"  {m},\n" for m in members) + f"}} {name};\n"


class Pool:
    """An array of runs, where equal runs are stored once."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self.starts: dict[tuple[str, ...], int] = {}

    def add(self, run: Iterable[str]) -> int:
        key = tuple(run)
        if key not in self.starts:
            self.starts[key] = len(self.items)
            self.items += key
        return self.starts[key]

    def span(self, run: list[str]) -> str:
        return f"{{{self.add(run)}, {len(run)}}}"


class Generator:
    def __init__(self, grammars: Grammars, reviewed: set[str], registry: Path) -> None:
        self.core = Vocabulary("", grammars.core)
        self.sets = {
            name: Vocabulary(f"{name}_", grammars.sets[file])
            for file, (name, _) in EXT_SETS.items()
        }
        self.added_constants = grammars.added_constants
        self.reviewed = reviewed
        self.registry = registry
        vocabularies = [self.core, *self.sets.values()]
        self.enumerations = sorted(
            ((v, kind) for v in vocabularies for kind in v.enumerations()),
            key=lambda pair: pair[1]["category"] == "BitEnum",
        )
        items = [item for v in vocabularies for item in v.data["instructions"]]
        items += [item for _, kind in self.enumerations for item in kind["enumerants"]]
        named = {name for item in items for name in item.get("extensions", [])}
        self.extensions = sorted(reviewed) + sorted(named - reviewed)
        self.capabilities = {
            name: value_of(item)
            for _, kind in self.enumerations
            if kind["kind"] == "Capability"
            for item in kind["enumerants"]
            for name in names_of(item)
        }
        self.strings, self.labels, self.operands, self.values = Pool(), Pool(), Pool(), Pool()
        self.string("", self.labels)
        self.entries = ["{0}"]
        self.tables: list[str] = []
        self.names: dict[int, str] = {}

    def string(self, text: str, pool: Pool | None = None) -> int:
        return (pool or self.strings).add(str(byte) for byte in text.encode() + b"\0")

    def operand(self, vocabulary: Vocabulary, operand: Json) -> str:
        label = " ".join(operand.get("name", "").replace("'", "").replace(" +", " ").split())
        kind, quantifier = vocabulary.kind(operand["kind"]), QUANTIFIERS[operand.get("quantifier")]
        if kind.startswith("OPERAND_PAIR_") and quantifier != "QUANTIFIER_ANY":
            sys.exit("core/host/grammar/operands.c splits only the pairs that repeat.")
        return f"{{{kind}, {quantifier}, {self.string(label, self.labels)}}}"

    def entry(self, vocabulary: Vocabulary, item: Json) -> str:
        operands: list[Json] = item.get("operands", []) + item.get("parameters", [])
        kinds = [operand["kind"] for operand in operands]
        has_type, has_result = "IdResultType" in kinds, "IdResult" in kinds
        operands = operands[has_type + has_result :]
        needs = item.get("capabilities", [item["capability"]] if "capability" in item else [])
        fields = [
            self.string(names_of(item)[0]),
            f"{value_of(item)}U",
            version(item.get("version", "1.0")),
            version(item.get("lastVersion", "None")),
            self.operands.span([self.operand(vocabulary, operand) for operand in operands]),
            self.values.span([str(self.capabilities[c]) for c in needs if c in self.capabilities]),
            self.values.span([f"EXTENSION_{e}" for e in item.get("extensions", [])]),
            class_name(item["class"]) if "class" in item else 0,
            int(has_type),
            int(has_result),
            *(plain_shape(operands) if "opname" in item else (0, 0, 0)),
        ]
        return "{" + ", ".join(map(str, fields)) + "}"

    def add_table(self, vocabulary: Vocabulary, title: str, items: list[Json]) -> None:
        self.tables.append(f"{{{self.string(title)}, {{{len(self.entries)}, {len(items)}}}}}")
        for item in sorted(items, key=value_of):
            for spelling in names_of(item):
                slot = name_hash(len(self.tables) - 1, spelling)
                while slot % NAME_SLOTS in self.names:
                    slot += 1
                self.names[slot % NAME_SLOTS] = f"{{{self.string(spelling)}, {len(self.entries)}}}"
            if len(self.names) > NAME_SLOTS * 3 // 4:
                sys.exit("The grammar has outgrown NAME_SLOTS: double it.")
            self.entries.append(self.entry(vocabulary, item))

    def add_tables(self) -> None:
        """Adds the tables in the order that core/host/grammar/tables.h gives."""
        self.add_table(self.core, "", self.core.data["instructions"])
        extensions = [{"enumerant": name, "value": i} for i, name in enumerate(self.extensions)]
        self.add_table(self.core, "", extensions)
        for _, _, words in BASIC_KINDS:
            self.add_table(self.core, words, [])
        for vocabulary, kind in self.enumerations:
            self.add_table(vocabulary, kind["kind"], kind["enumerants"])
        for _ in SETS_WITHOUT_GRAMMAR:
            self.add_table(self.core, "", [])
        for name, import_name in EXT_SETS.values():
            self.add_table(self.sets[name], import_name, self.sets[name].data["instructions"])

    def generators(self) -> list[str]:
        return [
            f"{{{self.string(name)}, {tool.attrib['value']}}}"
            for ids in ElementTree.parse(self.registry).iterfind("ids[@type='vendor']")
            for tool in ids.iter("id")
            for name in [f"{tool.attrib['vendor']} {tool.get('tool', '')}".strip()]
        ]

    def header(self) -> str:
        enums = [v.kind(kind["kind"]) for v, kind in self.enumerations]
        first_mask = [kind["category"] for _, kind in self.enumerations].index("BitEnum")
        semantic = next(n for n, text in EXT_SETS.values() if not text.startswith("NonSemantic."))
        limits = [
            f"CAPABILITY_COUNT = {len(set(self.capabilities.values()))}",
            f"CAPABILITY_LIMIT = {max(self.capabilities.values()) + 1}",
            f"OPCODE_LIMIT = {max(map(value_of, self.core.data['instructions'])) + 1}",
            f"REVIEWED_EXTENSION_COUNT = {len(self.reviewed)}",
            f"GRAMMAR_NAME_SLOTS = {NAME_SLOTS}",
            f"GRAMMAR_GENERATOR_COUNT = {len(self.generators())}",
        ]
        kinds = [f"OPERAND_{name}" for name, _, _ in BASIC_KINDS] + enums
        kinds += ["OPERAND_KIND_COUNT", f"OPERAND_FIRST_ENUM = {enums[0]}"]
        kinds += [f"OPERAND_FIRST_MASK = {enums[first_mask]}"]
        sets = [*SETS_WITHOUT_GRAMMAR, *self.sets, "COUNT", f"FIRST_SEMANTIC = EXT_SET_{semantic}"]
        classes = self.core.data["instruction_printing_class"]
        return "\n".join(
            [
                "#ifndef CORE_HOST_GRAMMAR_ENUMS_H\n#define CORE_HOST_GRAMMAR_ENUMS_H\n",
                enum("operand_kind", kinds),
                enum("opcode_class", (class_name(c["tag"]) for c in classes)),
                enum("extension", (f"EXTENSION_{e}" for e in [*self.extensions, "COUNT"])),
                enum("ext_set", (f"EXT_SET_{name}" for name in sets)),
                *(f"enum {{ {limit} }};" for limit in limits),
                "\n// What spirv.h lacks. A switch needs a cast to uint32_t to take one as a case.",
                *(f"#define {name} {value}" for name, value in self.added_constants.items()),
                "\n#endif\n",
            ]
        )

    def source(self) -> str:
        self.add_tables()
        opcodes = sorted(map(value_of, self.core.data["instructions"]))
        capabilities = sorted(set(self.capabilities.values()))

        def positions(values: list[int]) -> list[str]:
            return [f"[{value}] = {i + 1}" for i, value in enumerate(values)]

        return "\n".join(
            [
                '#include "core/host/grammar/tables.h"\n',
                array("grammar_entry grammar_entries[]", self.entries),
                array("grammar_operand grammar_operand_pool[]", self.operands.items),
                array("uint16_t grammar_value_pool[]", self.values.items),
                array("uint16_t grammar_opcode_entries[]", positions(opcodes)),
                array("uint16_t grammar_capability_indices[]", positions(capabilities)),
                array("grammar_directory grammar_tables[]", self.tables),
                array("grammar_key grammar_generators[]", self.generators()),
                array(
                    "grammar_key grammar_names[GRAMMAR_NAME_SLOTS]",
                    (f"[{slot}] = {key}" for slot, key in sorted(self.names.items())),
                ),
                array("char grammar_strings[]", [characters(self.strings)]),
                array("char grammar_labels[]", [characters(self.labels)]),
            ]
        )


def characters(pool: Pool) -> str:
    """A C string literal, broken after each terminator."""
    strings = bytes(map(int, pool.items)).split(b"\0")[:-1]
    escaped = (re.sub(rb'[^ -~]|["\\?]', lambda m: b"\\%03o" % m[0][0], s) for s in strings)
    return "\n    ".join(f'"{string.decode()}\\0"' for string in escaped)


def read_reviewed(path: Path) -> set[str]:
    """The names of extensions, from groups of the form `VENDOR: name name...`."""
    groups = (line.split(":") for _, line in logical_lines(path))
    return {f"SPV_{vendor}_{name}" for vendor, names in groups for name in names.split()}


def main(header: Path, source: Path, *inputs: Path) -> None:
    files = {path.name: path for path in inputs}
    sets = {
        match[1]: json.loads(path.read_bytes())
        for name, path in files.items()
        if (match := re.fullmatch(r"extinst\.(.*)\.grammar\.json", name))
    }
    grammars = Grammars(json.loads(files["spirv.core.grammar.json"].read_bytes()), sets)
    grammars.apply(files["additions.txt"])
    generator = Generator(grammars, read_reviewed(files["reviewed.txt"]), files["spir-v.xml"])
    notice = "// Generated by tools/generate_grammar.py from SPIRV-Headers.\n"
    header.write_text(notice + generator.header())
    source.write_text(notice + generator.source())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
