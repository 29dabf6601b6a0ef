"""Finds C code whose output would depend on the order in which a compiler evaluates operands.

In `f(make_a(), make_b())`, gcc for x86-64 calls make_b first and clang calls make_a first. If both
add an instruction or draw a random number, the two builds write different modules. Compilers agree
on the order of a list in braces, so that is allowed.

The sources are read as text, without preprocessing, and functions are matched by name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# The primitives that make or move an instruction, or draw a number. Their callers have effects too.
PRIMITIVES = frozenset(
    {"ir_emit", "ir_intern", "ir_rewrite", "ir_move", "ir_clone", "random_below"}
)
# A plugin reaches the host through a table, and these are its entries that have such effects.
HOST_ENTRY = re.compile(
    r"emit.*|intern|rewrite|move.*|clone|evaluate|random.*|fresh_id|constant(_element)?|real|splat"
    r"|zero|duplicate|declare|split_.*|add_(phi|preheader)|(merge|loop)_phi|condition_for|run_once"
    r"|push_construct|carried_constant|implied_pointer_type|import_function|call_library"
)
IGNORED = re.compile(r"//.*|/\*(?s:.*?)\*/|\"(\\.|[^\"\\])*\"|'(\\.|[^'\\])*'")
TOKEN = re.compile(r"\w+|->|&&|\|\||\.\.\.|[=!]=|\S|\n")
# What stands on the left of one of these is evaluated before what stands on its right.
SEQUENCING = frozenset({"&&", "||", "?", ":", ";", ","})
STATEMENT = re.compile(r"if|for|while|switch|\w*foreach\w*")
ADVICE = "edit the module or draw a random number. Compute one of them in an earlier statement."


@dataclass
class Group:
    """What stands between two brackets. `callee` is the name before a round one."""

    bracket: str
    callee: str
    line: int
    items: list["Group | str"] = field(default_factory=list)

    def walk(self) -> Iterator["Group"]:
        yield self
        for item in self.items:
            if isinstance(item, Group):
                yield from item.walk()


@dataclass
class Definition:
    body: Group
    # For a macro with `...`, the number of arguments before those. They go into a list in braces.
    fixed_arguments: int | None = None


def parse(text: str) -> Group:
    text = IGNORED.sub(lambda match: "\n" * match[0].count("\n"), text)
    # The body of a macro is put in braces, so that it reads like a function.
    text = re.sub(r"#define (\w+\([^)]*\))((?:.*\\\n)*.*)", r"\1{\2}", text)
    stack, line = [Group("{", "", 1)], 1
    for token in TOKEN.findall(re.sub(r"\bhost->(\w+)\(", r"host__\1(", text)):
        items = stack[-1].items
        if token == "\n":
            line += 1
        elif token in "([{":
            last = items[-1] if items and token == "(" else ""
            is_call = isinstance(last, str) and last.isidentifier()
            stack.append(Group(token, str(last) if is_call else "", line))
            items.append(stack[-1])
        elif token not in ")]}":
            items.append(token)
        elif len(stack) > 1:
            stack.pop()
    return stack[0]


def definitions_in(file: Group) -> dict[str, Definition]:
    found = {}
    for head, body in zip(file.items, file.items[1:], strict=False):
        if isinstance(head, Group) and head.callee and isinstance(body, Group):
            fixed = head.items.count(",") if "..." in head.items else None
            is_macro = any("__VA_ARGS__" in group.items for group in body.walk())
            found[head.callee] = Definition(body, fixed if is_macro else None)
    return found


class Program:
    def __init__(self, root: Path, files: list[str]) -> None:
        self.local = {x: definitions_in(parse((root / x).read_text("utf-8"))) for x in files}
        self.definers: dict[str, list[str]] = {}
        for file, definitions in self.local.items():
            for name in definitions:
                self.definers.setdefault(name, []).append(file)
        self.effects: dict[tuple[str, str], bool] = {}

    def definer(self, name: str, caller: str) -> str | None:
        """The file that defines a name. Of several, it is the one nearest to the caller's."""

        def nearness(file: str) -> int:
            return sum(a == b for a, b in zip(file.split("/"), caller.split("/"), strict=False))

        return max(self.definers.get(name, []), key=nearness, default=None)

    def call_has_effects(self, name: str, caller: str) -> bool:
        if name.startswith("host__"):
            return bool(HOST_ENTRY.fullmatch(name.removeprefix("host__")))
        file = self.definer(name, caller)
        if name in PRIMITIVES or not file:
            return name in PRIMITIVES
        if (file, name) not in self.effects:
            self.effects[file, name] = False
            self.effects[file, name] = self.has_effects(self.local[file][name].body, file)
        return self.effects[file, name]

    def has_effects(self, item: Group | str, file: str) -> bool:
        groups = item.walk() if isinstance(item, Group) else ()
        return any(group.callee and self.call_has_effects(group.callee, file) for group in groups)

    def has_unordered_operands(self, group: Group, file: str) -> bool:
        """Whether one operator, such as + or =, has effects on both sides."""
        effects = 0
        for item in group.items:
            if isinstance(item, str):
                effects = 0 if item in SEQUENCING else effects
            elif item.bracket == "{" or STATEMENT.fullmatch(item.callee):
                effects = 0
            elif (effects := effects + self.has_effects(item, file)) > 1:
                return True
        return False

    def has_unordered_arguments(self, call: Group, file: str) -> bool:
        definer = self.definer(call.callee, file)
        fixed = self.local[definer][call.callee].fixed_arguments if definer else None
        position, with_effects = 0, set()
        for item in call.items:
            if item == "," and position != fixed:
                position += 1
            elif self.has_effects(item, file):
                with_effects.add(position)
        return len(with_effects) > 1

    def findings(self, file: str) -> Iterator[str]:
        for definition in self.local[file].values():
            for group in definition.body.walk():
                is_call = group.callee and not STATEMENT.fullmatch(group.callee)
                if is_call and self.has_unordered_arguments(group, file):
                    yield f"{file}:{group.line}: two arguments of {group.callee} {ADVICE}"
                elif self.has_unordered_operands(group, file):
                    yield f"{file}:{group.line}: two operands within these brackets {ADVICE}"
