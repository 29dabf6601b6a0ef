"""Reads the code blocks, links and headings of a Markdown page."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

FENCE = re.compile(
    r"(?:`(?P<name>[^`\s]+\.\w+)`:\n\n)?^(?P<indent> *)```(?P<language>\w*)\n(?P<text>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
LINK = re.compile(r'\]\(([^)\s]+)\)|(?:src|srcset|href)="([^"]+)"|^\[[^]]+\]: (\S+)', re.MULTILINE)


@dataclass
class Block:
    line: int  # of its first line of code
    language: str
    text: str
    file_name: str | None  # from a sentence just before it that ends in "`name.ext`:"


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def blocks(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            line_at(text, match.start("text")),
            match["language"],
            re.sub(f"(?m)^{match['indent']}", "", match["text"]),
            match["name"],
        )
        for match in FENCE.finditer(text)
    ]


def prose(page: Path) -> str:
    """The page with its code blocks emptied, line for line."""
    text = page.read_text(encoding="utf-8")
    return FENCE.sub(lambda match: "\n" * match[0].count("\n"), text)


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives the headings."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        base = name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while name in found:
            repeats += 1
            name = f"{base}-{repeats}"
        found.add(name)
    return found


@dataclass
class Link:
    line: int
    target: Path
    anchor: str


def relative_links(page: Path) -> list[Link]:
    text = prose(page)
    links = []
    for match in LINK.finditer(text):
        address = match[1] or match[2] or match[3]
        if not re.match(r"\w+:", address):
            path, _, anchor = unquote(address).partition("#")
            target = (page.parent / path).resolve() if path else page
            links.append(Link(line_at(text, match.start()), target, anchor))
    return links
