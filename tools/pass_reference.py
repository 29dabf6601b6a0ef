"""Writes the manual's list of passes from what a staged spvpass says about its plugins."""

import argparse
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import manual

START = """\
# Passes

<!-- Generated from the plugins' descriptors by `tools/bazel run //tests/docs:refresh`. -->

This is what the shipped plugins hold. `spvpass passes` prints the same for every plugin that it can
find, yours included. A [pipeline](pipelines.md#steps) runs a pass by its name, and the
[notes on passes](README.md#passes) say what each group assumes and leaves alone.
"""
SECTIONS = {
    "pass": "Passes by plugin",
    "check": "Checks",
    "metric": "Metrics",
    "transformation": "Fuzz transformations",
    "reduction": "Reductions",
}


@dataclass
class Export:
    kind: str
    name: str
    summary: str
    options: list[list[str]] = field(default_factory=list)
    preferences: list[list[str]] = field(default_factory=list)


def code(word: str) -> str:
    return f"`{word}`"


def table(headings: list[str], rows: list[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(re.sub(r"([|<*])", r"\\\1", cell) for cell in cells) + " |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


def read_exports(listing: str) -> list[Export]:
    exports: list[Export] = []
    for term, text in manual.rows(listing):
        if match := re.fullmatch(r"\((\w+)\)", term):
            properties = ", ".join(map(code, text.split()))
            exports[-1].summary += f" {match[1].capitalize()} {properties}."
        elif match := re.fullmatch(r"\(better (\w+)\)", term):
            others, _, reason = text.partition(": ")
            if others != "every optimiser":
                others = ", ".join(map(code, others.split()))
            exports[-1].preferences.append([f"{match[1]} {others}", reason])
        elif match := re.fullmatch(r"(\S+): (.+)", term):
            meaning, _, values = text.rpartition(" Takes ")
            default = "required" if match[2] == "(required)" else code(match[2])
            values = values.removesuffix(".").removeprefix("an integer from ")
            exports[-1].options.append([code(match[1]), default, values, meaning])
        elif match := re.fullmatch(r"(\S+)(?: \((\w+)\))?", term):
            exports.append(Export(match[2] or "pass", match[1], text))
        else:
            raise ValueError(f"cannot read this row of `spvpass passes`: {term}")
    return exports


def describe(plugin: str, exports: list[Export], steps: dict[str, list[str]]) -> list[str]:
    kind = exports[0].kind.capitalize()
    headings, rows = [kind, "Summary"], [[code(each.name), each.summary] for each in exports]
    users = [[code(name) for name in steps if each.name in steps[name]] for each in exports]
    if kind == "Pass" and any(users):
        headings.append("Shipped pipelines")
        rows = [[*row, ", ".join(names)] for row, names in zip(rows, users, strict=True)]
    parts = [f"### {plugin}\n", table(headings, rows)]
    if options := [[code(each.name), *option] for each in exports for option in each.options]:
        parts.append(table([kind, "Option", "Default", "Takes", "Meaning"], options))
    if orders := [[code(each.name), *order] for each in exports for order in each.preferences]:
        parts.append(table([kind, "Does better", "Why"], orders))
    return parts


def reference(stage: Path) -> str:
    def ask(*words: str) -> str:
        command = [str(stage / "bin/spvpass"), *words, "--installed-plugins-only"]
        return subprocess.check_output(command, encoding="utf-8")

    # Unlike the folder, the index holds no plugin that is left over from an earlier build.
    shipped = (stage / "lib/spvpass/passes.index").read_text().split()[1::2]
    listings = {part.split()[0]: part.partition("\n")[2] for part in ask("passes").split("\n\n")}
    plugins = {name: read_exports(listings[name]) for name in sorted(set(shipped))}
    steps = {
        path.stem: re.findall(r"^ *\d+\. +(\S+)", ask("plan", "-p", path.stem), re.MULTILINE)
        for path in sorted(stage.glob("share/spvpass/pipelines/*.yaml"))
    }
    sections: dict[str, list[str]] = {kind: [] for kind in SECTIONS}
    for plugin, exports in plugins.items():
        for kind in {each.kind for each in exports}:
            held = [each for each in exports if each.kind == kind]
            sections[kind] += describe(plugin, held, steps)
    parts = [START]
    for kind, tables in sections.items():
        parts += [f"## {SECTIONS[kind]}\n", *tables] if tables else []
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", type=Path)
    parser.add_argument("page", type=Path)
    options = parser.parse_args()
    options.page.write_text(reference(options.stage), encoding="utf-8")


if __name__ == "__main__":
    main()
