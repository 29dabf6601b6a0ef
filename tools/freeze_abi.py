"""Copies the SDK's headers to tests/abi/v1, and pins their ABI in tests/abi/pins.c.

Usage: freeze_abi.py SPIRV_INCLUDE_FOLDER. It runs `cc` to learn the numbers.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "sdk/include/spvpass"

# These carry their size, or only the host makes them, one at a time. Any other is in arrays or
# passed by value.
GROWING = """host module plugin pass check metric option value transformation field extension
instruction capability cfg constructs loops call_graph diagnostic load_options run_options"""

PREAMBLE = """\
// Pins the layouts, values, table slots and functions of ABI version 1 on 64-bit machines. If this
// file stops compiling, built binaries would break: undo the change. tools/freeze_abi.py wrote it.
{includes}
#define SIZE(type, size) _Static_assert(sizeof(type) == (size), #type " changed its size")
#define GROWS(type, size) _Static_assert(sizeof(type) >= (size), #type " shrank")
#define VALUE(name, value) _Static_assert((name) == (value), #name " changed its value")
#define TYPE(x, ...) \\
  _Static_assert(__builtin_types_compatible_p(__typeof__(x), __VA_ARGS__), #x " changed its type")
#define MEMBER(type, name, offset, ...) \\
  _Static_assert(offsetof(type, name) == (offset), #type "." #name " moved"); \\
  TYPE(((type*)0)->name, __VA_ARGS__)
"""

# A pin, with %lld for its number, and the expression that gives that.
Pin = tuple[str, str]


def members(body: str) -> Iterator[tuple[str, str]]:
    """Each member's name and type."""
    for declaration in filter(None, (part.strip() for part in body.split(";"))):
        if pointer := re.search(r"\(\*(\w+)\)", declaration):
            yield pointer[1], declaration.replace(pointer[0], "(*)")
            continue
        base = ""
        for declarator in declaration.split(","):
            parts = re.fullmatch(r"(.*?)([ *]*)(\w+)", declarator)
            if not parts:
                sys.exit(f"error: cannot read the member `{declaration}`")
            base = base or parts[1]
            yield parts[3], base + parts[2]


def pins(source: str) -> Iterator[Pin]:
    source = " ".join(re.sub(r"//.*", "", source).split())
    for name, body in re.findall(r"typedef struct (spvp_\w+) \{(.*?)\}", source):
        macro = "GROWS" if name.removeprefix("spvp_") in GROWING.split() else "SIZE"
        yield f"\\n{macro}({name}, %lld);", f"sizeof({name})"
        for member, kind in members(body):
            yield f"MEMBER({name}, {member}, %lld, {kind});", f"offsetof({name}, {member})"
    for body in re.findall(r"\benum (?:\w+ )?\{(.*?)\}", source):
        for name in re.findall(r"(?:^|,) (SPVP_\w*[^\W_])\b", body):
            yield f"VALUE({name}, %lld);", name
    for result, name, parameters in re.findall(r"SPVP_API ([\w *]+) (spvp_\w+)(\(.*?\));", source):
        yield f"TYPE({name}, {result}{parameters});", "0"


def evaluate(includes: str, found: list[Pin], spirv: str) -> str:
    calls = "".join(f'printf("{text}\\n", (long long)({number}));' for text, number in found)
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/probe"
        subprocess.run(
            ["cc", "-w", "-xc", "-", "-I", HEADERS.parent, "-I", spirv, "-o", program],
            input=f"{includes}int main(void) {{{calls}}}",
            text=True,
            check=True,
        )
        return subprocess.check_output([program], text=True)


def main(spirv: str) -> None:
    headers = sorted(HEADERS.glob("*.h"))
    includes = "".join(f"#include <spvpass/{header.name}>\n" for header in headers)
    found = [pin for header in headers for pin in pins(header.read_text())]
    out = ROOT / "tests/abi/pins.c"
    out.write_text(PREAMBLE.format(includes=includes) + evaluate(includes, found, spirv))
    subprocess.run(["clang-format", "-i", out], check=True)
    frozen = ROOT / "tests/abi/v1/spvpass"
    shutil.rmtree(frozen, ignore_errors=True)
    shutil.copytree(HEADERS, frozen)


if __name__ == "__main__":
    main(sys.argv[1])
