"""Writes <spvpass/debug_calls.h>, which wraps each SDK function that takes a handle in a check.

Usage: generate_debug_calls.py OUTPUT HEADER...

The wrappers follow from the declarations, so a new SDK function is checked without further work.
A parameter is a handle if its type says so. One named `parent` may also be a section, and one named
`key` may be any number.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

HANDLE_TYPES = {"spvp_inst", "spvp_type", "spvp_block", "spvp_function"}
# A loop over all numbers below the handle bound asks this to skip those that are unused.
UNCHECKED = {"spvp_is_removed"}
DEFINITION = re.compile(r"^SPVP_INLINE\s+([\w\s*]+?)\s*\b(spvp_\w*[^\W_])\(([^()]*)\)\s*\{", re.M)
PARAMETER = re.compile(r"(.*?)\s*(\w+)(?:\[\w*\])?")


@dataclass(frozen=True)
class Function:
    """An inline function of the SDK."""

    result: str
    name: str
    declared: str  # The parameter list as the header spells it.
    types: dict[str, str]  # Each parameter's type, by its name and in order.

    def handles(self) -> list[str]:
        """The names of the parameters to check."""
        return [name for name, kind in self.types.items() if kind in HANDLE_TYPES and name != "key"]

    def module(self) -> str | None:
        """The name of the parameter that the handles belong to."""
        names = [name for name, kind in self.types.items() if kind.endswith("spvp_module*")]
        return names[0] if len(names) == 1 else None


def read_functions(text: str) -> list[Function]:
    """Finds the public functions of a header that take a fixed number of arguments."""
    functions = []
    for result, name, parameters in DEFINITION.findall(text):
        declared = " ".join(parameters.split())
        matches = [PARAMETER.fullmatch(part.strip()) for part in declared.split(",")]
        if all(matches):
            types = {match[2]: match[1] for match in matches if match}
            functions.append(Function(result, name, declared, types))
    return functions


def note_result(function: Function) -> str | None:
    """The statement that tells the host what the call gave the plugin, if that matters."""
    module = function.module()
    if function.name == "spvp_parent":
        return f"spvp_note_parent_({module}, result_);"
    if function.result == "spvp_cursor":
        return f"spvp_note_parent_({module}, result_.parent);"
    if function.result in ("uint32_t", "uint64_t") or function.result.startswith("Spv"):
        arguments = f'{module}, (uint32_t)result_, {function.handles()[0]}, "{function.name}"'
        return f"spvp_note_literal_({arguments}, place_);"
    return None


def wrapper(function: Function) -> str:
    """Defines the function that checks the arguments and then makes the call."""
    body = []
    for name in function.handles():
        check = "spvp_check_parent_" if name == "parent" else "spvp_check_handle_"
        body.append(f'{name} = {check}({function.module()}, {name}, "{function.name}", place_);')
    call = f"{function.name}({', '.join(function.types)});"
    if note := note_result(function):
        body += [f"{function.result} result_ = {call}", note, "return result_;"]
    else:
        body.append(call if function.result == "void" else f"return {call}")
    head = f"{function.result} {function.name}_checked_(const char* place_, {function.declared})"
    return f"SPVP_INLINE {head} {{\n" + "".join(f"  {line}\n" for line in body) + "}\n"


def main() -> None:
    """Writes the header."""
    output, *headers = map(Path, sys.argv[1:])
    functions = [
        function
        for header in sorted(headers, key=lambda path: path.name)
        for function in read_functions(header.read_text(encoding="utf-8"))
        if function.module() and function.handles() and function.name not in UNCHECKED
    ]
    # The macros are variadic because an argument may be a compound literal, which holds commas.
    macros = [
        f"#define {function.name}(...) {function.name}_checked_(SPVP_PLACE_, __VA_ARGS__)"
        for function in functions
    ]
    lines = [
        "// The wrappers of SPVP_DEBUG, generated from the other headers.",
        "// <spvpass/spvpass.h> includes them when that macro is defined.",
        "#include <spvpass/debug.h>\n",
        "#if defined(SPVPASS_SPVPASS_H) && !defined(SPVPASS_DEBUG_CALLS_H)",
        "#define SPVPASS_DEBUG_CALLS_H\n",
        *map(wrapper, functions),
        *macros,
        "\n#endif\n",
    ]
    output.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
