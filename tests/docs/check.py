"""Holds the README and the manual against the program: commands, pipelines, JSON and links."""

import argparse
import json
import os
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import desk
import pages
from desk import ROOT

# Commands that take minutes, and what .ci/run must have for it to be running them itself.
RUN_BY_CI = {
    "tools/bazel test //...": r"^ *tools/bazel test .* \\\n.* //\.\.\.$",
    "tools/bazel test --config=sanitize //...": r"^config=\(--config=sanitize\b.*\)\nrun_tests$",
    "tools/lint": r"^ *check tools/lint$",
    "tests/installed/run": r"^[^#\n]*\btests/installed/run$",
    "tests/docs/run": r"^[^#\n]*\btests/docs/run$",
}
# tests/installed follows this page, which builds up a plugin in blocks marked `bash`.
TUTORIAL = ROOT / "docs/tutorial.md"


@dataclass
class Result:
    kind: str
    line: int
    failure: str | None = None


def check_commands(block: pages.Block, reader: desk.Desk) -> Result:
    lines = block.text.splitlines()
    for index, line in enumerate(lines):
        command = line.partition(" #")[0].strip()
        if command in RUN_BY_CI:
            if not re.search(RUN_BY_CI[command], (ROOT / ".ci/run").read_text(), re.MULTILINE):
                return Result("commands", block.line + index, f".ci/run does not run `{command}`.")
            lines[index] = ""
    # The blank lines make bash count as the page does.
    trap = """trap 'echo "Failed at line $LINENO: $BASH_COMMAND"' ERR"""
    script = trap + "\n" * (block.line - 1) + "\n".join(lines)
    return Result("commands", block.line, reader.failure_of(script))


def check_pipeline(block: pages.Block, reader: desk.Desk) -> Result:
    name = block.file_name or f"line-{block.line}.yaml"
    is_whole = re.search(r"^passes:", block.text, re.MULTILINE)
    reader.write(name, block.text if is_whole else block.text + "passes: []\n")
    return Result("pipelines", block.line, reader.failure_of(f"spvpass plan -p ./{name}"))


def check_json(block: pages.Block) -> Result:
    try:
        json.loads(block.text)
    except ValueError as error:
        return Result("JSON", block.line, str(error))
    return Result("JSON", block.line)


def check_blocks(page: Path) -> list[Result]:
    reader = desk.Desk(page)
    results = []
    for block in pages.blocks(page):
        if block.file_name:
            reader.write(block.file_name, block.text)
        if block.language == "sh":
            results.append(check_commands(block, reader))
        elif block.language in ("bash", "console", "shell"):
            results.append(Result("commands", block.line, "Mark it `sh`, so that it is run."))
        elif block.language == "yaml" and "\ntransformations:" not in "\n" + block.text:
            results.append(check_pipeline(block, reader))
        elif block.language == "json":
            results.append(check_json(block))
    return results


def check_link(page: Path, link: pages.Link) -> Result:
    name = os.path.relpath(link.target, ROOT)
    failure = None
    if not link.target.exists():
        failure = f"There is no {name}."
    elif link.anchor and link.anchor not in pages.anchors(link.target):
        failure = f"{name} has no heading #{link.anchor}."
    elif page.is_relative_to(ROOT / "docs") and not link.target.is_relative_to(ROOT / "docs"):
        failure = f"{name} is outside docs/, so the link breaks in an installation."
    return Result("links", link.line, failure)


def check_page(page: Path) -> list[Result]:
    start = time.monotonic()
    results = [check_link(page, link) for link in pages.relative_links(page)]
    index = ROOT / "docs/README.md"
    listed = {ROOT / "README.md", index, *(link.target for link in pages.relative_links(index))}
    if page not in listed:
        results.append(Result("links", 1, "docs/README.md does not list this page."))
    if page != TUTORIAL:
        results += check_blocks(page)
    name = page.relative_to(ROOT)
    report = [f"{name}:{each.line}: FAILED\n{each.failure}\n" for each in results if each.failure]
    sys.stdout.write("".join(report) + f"{time.monotonic() - start:5.1f} s  {name}\n")
    sys.stdout.flush()
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oracle", type=Path, required=True)
    parser.add_argument("pages", type=Path, nargs="*")
    options = parser.parse_args()
    chosen = sorted({page.resolve() for page in options.pages})
    desk.prepare(options.oracle)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        checked = pool.map(check_page, chosen or [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
        results = [result for page in checked for result in page]

    kinds = [result.kind for result in results]
    print(", ".join(f"{kind}: {kinds.count(kind)}" for kind in sorted(set(kinds))))
    failed = sum(result.failure is not None for result in results)
    if not chosen and "commands" not in kinds:
        print("No page has a block of commands.")
        return 1
    if failed:
        print(f"Each page's files are kept in {desk.SCRATCH / 'pages'}.")
    else:
        shutil.rmtree(desk.SCRATCH)
    print(f"{len(results) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
