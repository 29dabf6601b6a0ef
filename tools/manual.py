"""Makes the man page and the shell completions from the program's own help."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Flag:
    term: str  # as the help shows it: "-o, --output OUT"
    spellings: list[str]
    argument: str
    summary: str
    words: list[str]  # values to offer
    takes_path: bool


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    details: str
    flags: list[Flag]
    words: list[str]  # operands to offer besides files


@dataclass
class Program:
    version: str
    commands: list[Command]


def rows(table: str) -> list[tuple[str, str]]:
    """Reads what help_row wrote: a term, and a description that may wrap."""
    entries = [" ".join(entry.split("\n")) for entry in re.split(r"\n(?= {2,4}\S)", table)]
    parts = [entry.strip().partition("  ") for entry in entries]
    return [(term, " ".join(description.split())) for term, _, description in parts]


def read_flag(term: str, summary: str, vocabulary: dict[str, list[str]]) -> Flag:
    match = re.fullmatch(r"((?:-\w, )?-\S+) ?(.*)", term)
    if not match or not summary:
        raise ValueError(f"cannot read this row of the help: {term}")
    spellings, argument = match[1].split(", "), match[2]
    choices = argument.split("|") if re.fullmatch(r"[a-z0-9-]+(\|[a-z0-9-]+)+", argument) else []
    words = vocabulary.get(spellings[-1], choices)
    takes_path = bool(re.search(r"FILE|DIR|OUT|PIPELINE|\.yaml", argument))
    return Flag(term, spellings, argument, summary, words, takes_path)


def read_program(ask: Callable[..., str], schema: dict[str, Any]) -> Program:
    definitions = schema["definitions"]
    passes = [each["const"] for each in definitions["pass-name"]["anyOf"] if "const" in each]
    pipelines = definitions["pipeline-name"]["anyOf"][0]["enum"]
    vocabulary = {
        "--passes": passes,
        "--pipeline": pipelines,
        "--preserve": definitions["preserved"]["enum"],
        "--print-after": passes,
        "--target-env": definitions["environment"]["enum"],
        "--verify": schema["properties"]["verify"]["enum"],
    }
    operands = {
        "ab": pipelines,
        "opt": [f"--{name}" for name in passes],
        "passes": passes,
        "tune": pipelines,
    }
    commands = []
    for name, summary in rows(ask("--help").split("\n\n")[2]):
        _, usage, table, *rest = ask(name, "--help").rstrip().split("\n\n")
        shared = [part for part in rest if re.match(r"The .*:\n  -", part)]
        details = [part for part in rest if part not in shared]
        table = "\n".join([table, *(part.partition("\n")[2] for part in shared)])
        flags = [read_flag(term, text, vocabulary) for term, text in rows(table)]
        usage = usage.removeprefix("Usage: ")
        words = operands.get(name, [])
        commands.append(Command(name, summary, usage, "\n\n".join(details), flags, words))
    return Program(ask("--version").split()[1], commands)


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text)
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE).replace("\n\n", "\n.PP\n")


MAN_START = r""".TH SPVPASS 1 "" "spvpass {version}"
.nh
.ad l
.SH NAME
spvpass \- run pipelines of passes on SPIR\-V modules
.SH SYNOPSIS
\fBspvpass\fR \fICOMMAND\fR ...
.SH DESCRIPTION
spvpass optimises, validates and fuzzes SPIR\-V.
Every pass is a plugin, and a YAML file says which ones run.
A plugin is native code, so a pipeline file can run code.
.PP
A flag takes its value as \fB\-\-key value\fR or \fB\-\-key=value\fR.
.SH COMMANDS"""

MAN_END = r""".SH ENVIRONMENT
.TP
.B SPVPASS_PLUGIN_PATH
Folders that hold plugins, separated by colons.
.TP
.B NO_COLOR
Turns colour off.
.SH EXIT STATUS
0 when done, 1 when an input, the pipeline or a pass failed, and 2 for wrong usage,
unless a command says otherwise.
The commands that stand in for SPIRV\-Tools exit with 1 for wrong usage.
.SH SEE ALSO
The manual, in \fIshare/doc/spvpass\fR of the installation.
"""


def man_page(program: Program) -> str:
    lines = [MAN_START.format(version=program.version)]
    for command in program.commands:
        lines += [f".SS {roff(command.name)}", rf"\fB{roff(command.usage)}\fR", ".PP"]
        lines.append(roff(f"{command.summary}\n{command.details}".strip()))
        for flag in command.flags:
            lines += [".TP", rf"\fB{roff(flag.term)}\fR", roff(flag.summary)]
    return "\n".join([*lines, MAN_END])


BASH = """\
# Completes the commands and flags of spvpass.
_spvpass() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' paths=yes
  # Bash splits --key=value at the equals sign.
  [[ $word == = ]] && word=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    words=%(commands)s paths=
  else
    case "${COMP_WORDS[1]} $previous" in
%(cases)s
    esac
  fi
  local listed=
  [[ $word == *,* ]] && listed=${word%%,*},
  [[ $word == -* ]] || words=$(printf '%%s\\n' $words | grep -v '^-')
  mapfile -t COMPREPLY < <(
    compgen -P "$listed" -W "$words" -- "${word##*,}"
    [[ -z $paths ]] || compgen -f -- "$word"
  )
}
complete -o filenames -F _spvpass spvpass
"""


def quote_all(words: list[str]) -> str:
    return shlex.quote(" ".join(words))


def bash_completion(program: Program) -> str:
    cases = []
    for command in program.commands:
        for flag in command.flags:
            if flag.argument:
                patterns = " | ".join(f"'{command.name} {each}'" for each in flag.spellings)
                paths = "" if flag.takes_path else " paths="
                cases.append(f"{patterns}) words={quote_all(flag.words)}{paths} ;;")
        spellings = [each for flag in command.flags for each in flag.spellings]
        cases.append(f"'{command.name} '*) words={quote_all(spellings + command.words)} ;;")
    return BASH % {
        "commands": quote_all([command.name for command in program.commands]),
        "cases": "\n".join(f"      {case}" for case in cases),
    }


def zsh_action(words: list[str], takes_path: bool) -> str:
    offered = f"compadd -- {' '.join(words)}"
    if takes_path:
        return f"{{{offered}; _files}}" if words else "_files"
    return f"{{{offered}}}" if words else " "


def zsh_flag(flag: Flag, spelling: str) -> str:
    summary = re.sub(r"([][\\:])", r"\\\1", flag.summary)
    if not flag.argument:
        return f"*{spelling}[{summary}]"
    joint = "=" if spelling.startswith("--") else "+"
    argument = flag.argument.replace(":", r"\:")
    return f"*{spelling}{joint}[{summary}]:{argument}:{zsh_action(flag.words, flag.takes_path)}"


def zsh_completion(program: Program) -> str:
    lines = ["#compdef spvpass", "", "if ((CURRENT == 2)); then", "  local -a commands=("]
    lines += [f"    {shlex.quote(f'{each.name}:{each.summary}')}" for each in program.commands]
    lines += ["  )", "  _describe command commands", "  return", "fi"]
    lines += ["shift words", "((CURRENT--))", "case $words[1] in"]
    for command in program.commands:
        specs = [zsh_flag(flag, each) for flag in command.flags for each in flag.spellings]
        specs.append(f"*:operand:{zsh_action(command.words, True)}")
        listing = " \\\n    ".join(shlex.quote(spec) for spec in specs)
        lines.append(f"  {command.name}) _arguments -S \\\n    {listing} ;;")
    return "\n".join([*lines, "esac", ""])


def fish_completion(program: Program) -> str:
    def complete(condition: str, *words: str) -> str:
        return shlex.join(["complete", "-c", "spvpass", "-n", condition, *words])

    lines = ["# Completes the commands and flags of spvpass."]
    for command in program.commands:
        chosen = f"__fish_seen_subcommand_from {command.name}"
        offer = ["-f", "-a", command.name, "-d", command.summary]
        lines.append(complete("__fish_use_subcommand", *offer))
        if command.words:
            lines.append(complete(chosen, "-a", " ".join(command.words)))
        for flag in command.flags:
            words = ["-d", flag.summary]
            for each in flag.spellings:
                words += ["-l" if each.startswith("--") else "-s", each.lstrip("-")]
            if flag.argument:
                words += ["-r" if flag.takes_path else "-x", "-a", " ".join(flag.words)]
            lines.append(complete(chosen, *words))
    return "\n".join([*lines, ""])
