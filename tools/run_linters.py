"""Runs the formatters and linters for tools/lint, which supplies the pinned environments."""

import argparse
import graphlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import evaluation_order

ROOT = Path(__file__).resolve().parent.parent
BAZEL = ROOT / "tools/bazel"
# Flags that Bazel gives gcc and that clang-tidy has no use for, and how many words each takes.
GCC_ONLY_FLAGS = {"-c": 2, "-o": 2, "-MF": 2, "-MD": 1, "-fno-canonical-system-headers": 1}
# The layer that talks to the operating system. The rest of core/ is ISO C.
PLATFORM = "core/host/platform/"
PORTABLE_HEADER = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|math|setjmp|stdalign|stdarg|stdatomic|stdbool"
    r"|stddef|stdint|stdio|stdlib|stdnoreturn|string|yaml|spirv/.+|spvpass/.+)\.h"
)

Command = Sequence[str | Path]


def run(command: Command, folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )


def output_of(command: Command) -> str:
    result = run(command)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def passes(command: Command, folder: Path = ROOT) -> bool:
    """Runs a checker, and prints its findings if it has any."""
    result = run(command, folder)
    if result.returncode:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def repository_files(paths: list[Path]) -> list[str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    names = output_of([*listing, *(path.resolve() for path in paths)]).split("\0")
    return sorted({name for name in names if (ROOT / name).is_file()})


def package_of(file: str) -> str:
    folder = next(folder for folder in Path(file).parents if (ROOT / folder / "BUILD").exists())
    return "//" + "/".join(folder.parts) + ":all"


def clang_flags(arguments: list[str]) -> list[str]:
    flags = []
    at = 1
    while at < len(arguments):
        if arguments[at] not in GCC_ONLY_FLAGS:
            flags.append(arguments[at])
        at += GCC_ONLY_FLAGS.get(arguments[at], 1)
    # Warnings are gcc's business.
    return [*flags, "-w"]


def compile_commands(sources: list[str]) -> dict[str, list[str]]:
    """Asks Bazel how it compiles each source of these packages, and builds the headers for that."""
    packages = sorted({package_of(source) for source in sources})
    output_of([BAZEL, "build", "--output_groups=compilation_prerequisites_INTERNAL_", *packages])
    query = f"mnemonic(CppCompile, {' + '.join(packages)})"
    graph = json.loads(output_of([BAZEL, "aquery", "--output=jsonproto", query]))
    # Some sources are compiled a second time, for a tool that the build runs.
    for_tools = {each["id"] for each in graph.get("configuration", []) if each.get("isTool")}
    actions = [
        each for each in graph.get("actions", []) if each["configurationId"] not in for_tools
    ]
    commands = [action["arguments"] for action in actions]
    return {command[command.index("-c") + 1]: command for command in commands}


def must_be_portable(file: str) -> bool:
    """Only the platform layer may use the system, and not in the headers that others include."""
    is_private_to_platform = file.startswith(PLATFORM) and file.endswith((".c", "_internal.h"))
    return file.startswith("core/") and not is_private_to_platform


def includes_are_portable(files: list[str]) -> bool:
    findings = [
        f"{file}:{number}: only the sources in {PLATFORM} may include <{match[1]}>"
        for file in filter(must_be_portable, files)
        for number, line in enumerate((ROOT / file).read_text("utf-8").splitlines(), 1)
        if (match := re.match(r"\s*#\s*include\s*<(.+?)>", line))
        and not PORTABLE_HEADER.fullmatch(match[1])
    ]
    for finding in findings:
        print(finding)
    return not findings


def calls_are_portable(source: str, flags: list[str], folder: Path) -> bool:
    """Without _GNU_SOURCE, the standard headers declare only what ISO C has."""
    strict = [flag for flag in flags if flag not in ("-w", "-D_GNU_SOURCE")]
    if passes(["gcc", "-fsyntax-only", *strict, source], folder):
        return True
    print(f"{source}: only the sources in {PLATFORM} may use what ISO C lacks")
    return False


def order_is_defined(files: list[str]) -> bool:
    product = repository_files([ROOT / folder for folder in ("core", "plugins", "sdk")])
    program = evaluation_order.Program(ROOT, [x for x in product if x.endswith((".c", ".h"))])
    findings = [x for file in files if file in program.local for x in program.findings(file)]
    for finding in findings:
        print(finding)
    return not findings


def describe_circle(objects: dict[str, Path]) -> list[str]:
    """Finds sources that use each other's symbols in a circle, and gives a line for each step."""
    definers: dict[str, str] = {}
    used: dict[str, list[str]] = defaultdict(list)
    for source, file in objects.items():
        for line in output_of(["nm", "--extern-only", "--portability", file]).splitlines():
            symbol, kind, *_ = line.split()
            if kind == "U":
                used[source].append(symbol)
            else:
                definers[symbol] = source
    callees = {user: [definers[name] for name in used[user] if name in definers] for user in used}
    try:
        graphlib.TopologicalSorter(callees).prepare()
    except graphlib.CycleError as error:
        return [
            f"{user} uses {', '.join(name for name in used[user] if definers.get(name) == callee)} "
            f"of {callee}"
            for callee, user in pairwise(error.args[1])
        ]
    return []


def calls_go_one_way(commands: dict[str, list[str]], folder: Path) -> bool:
    """Checks the files within each package of core/. Bazel allows no circle between packages."""
    objects: dict[str, dict[str, Path]] = defaultdict(dict)
    for source, command in commands.items():
        if source.startswith("core/"):
            objects[package_of(source)][source] = folder / command[command.index("-o") + 1]
    if objects:
        output_of([BAZEL, "build", "--output_groups=compilation_outputs", *objects])
    circles = [circle for circle in map(describe_circle, objects.values()) if circle]
    for circle in circles:
        print("These files call each other in a circle. Move a function, or merge them:")
        print("".join(f"  {line}\n" for line in circle), end="")
    return not circles


def check_sources(sources: list[str], commands: dict[str, list[str]], folder: Path) -> bool:
    flags = {source: clang_flags(command) for source, command in commands.items()}

    def check(source: str) -> bool:
        if source not in flags:
            print(f"{source}: no Bazel target compiles this file")
            return False
        if must_be_portable(source) and not calls_are_portable(source, flags[source], folder):
            return False
        return passes(["clang-tidy", "--quiet", source, "--", *flags[source]], folder)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, sources))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/lint", description="Checks format and style.")
    parser.add_argument("--deps-prefix", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--lint-prefix", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--fix", action="store_true", help="reformat the files, and check nothing")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    options = parser.parse_args()
    for program in ("clang-format", "clang-tidy", "git"):
        if not shutil.which(program):
            sys.exit(f"error: install {program} and put it on PATH.")
    files = repository_files(options.paths)
    if not files:
        sys.exit("error: those paths hold no file of the repository.")

    def ending(*suffixes: str) -> list[str]:
        return [file for file in files if file.endswith(suffixes)]

    native = ending(".c", ".cc", ".h")
    starlark = ending("BUILD", "WORKSPACE", ".bzl")
    python = ending(".py")
    buildifier = options.deps_prefix / "bin/buildifier"
    ruff = options.lint_prefix / "bin/ruff"
    checkers: list[tuple[str, Command, list[str]]]
    if options.fix:
        checkers = [
            ("clang-format", ["clang-format", "-i"], native),
            ("buildifier", [buildifier], starlark),
            ("ruff format", [ruff, "format"], python),
        ]
    else:
        checkers = [
            ("clang-format", ["clang-format", "--dry-run", "--Werror"], native),
            ("buildifier", [buildifier, "-mode=check", "-lint=warn"], starlark),
            ("ruff format", [ruff, "format", "--check"], python),
            ("ruff", [ruff, "check"], python),
            ("mypy", [options.lint_prefix / "bin/mypy", "--strict"], python),
        ]
    results = {name: passes([*command, *inputs]) for name, command, inputs in checkers if inputs}
    if not options.fix and native:
        results["system headers"] = includes_are_portable(native)
        results["order of evaluation"] = order_is_defined(native)
    # Bazel compiles nothing for Windows. tests/platforms/windows does, with warnings as errors.
    sources = [file for file in ending(".c", ".cc") if not file.endswith("_windows.c")]
    if not options.fix and sources:
        commands = compile_commands(sources)
        folder = Path(output_of([BAZEL, "info", "execution_root"]).strip())
        results["ISO C and clang-tidy"] = check_sources(sources, commands, folder)
        # This comes last, because its build removes the tests' repositories from that folder.
        results["calls between files"] = calls_go_one_way(commands, folder)
    for name, ok in results.items():
        print(f"{name}: {'ok' if ok else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
