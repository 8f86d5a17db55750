"""The engine words its hints for a model, with tools and arguments. A person is given commands and options instead."""

import json
import re
import sys
from collections.abc import Sequence

import typer

from catalog.errors import InvalidArgumentError, RecalleryError
from catalog.loader import find_tool
from toolserver.cli.gathering import gather

_PIECES = re.compile(
    r"""
    store\(id="(?P<new>\w+)",\ updates="(?P<old>\w+)"(?P<statement>,\ statement=<[^>]*>)?\)
    # A user's text is in quotes, or is listed after a colon. What is in backticks is a command already.
    | (?<!\w)(?P<quote>['"`])(?:\\.|[^\\])*?(?P=quote)(?!\w) | (?<!Hint):\ (?!store\().*?(?=[.;](?:\s|$)|$)
    | (?P<stop>[.;])(?=\s)
    | (?<!\S)(?:
        (?:(?<=[Pp]ass\ )|(?<=\ or\ )(?=\w+=)|(?<=with\ )(?=\w+=))(?P<argument>[a-z_]+)(?:=(?P<value>[\w-]+))?
        # A name of one word is ordinary English too, unless something is said to call it or to be shown by it.
        | (?P<verb>[Cc]all\ )?
          (?P<tool>[a-z]+(?:_[a-z]+)+ | (?:(?<=[Cc]all\ )|(?<=[Ss]ee\ ))[a-z]+ | [a-z]+(?=\ shows|\ says))
          (?P<id>(?:\ of)?\ [b-df-hj-np-tv-z][b-df-hj-np-tv-z2-9]{10})?
    )(?=[.,;]?(?:\s|$))
    """,
    re.VERBOSE,
)


def in_commands(text: str, typed: Sequence[str] | None = None) -> str:
    """`typed` is what followed `recallery`. No word of its arguments is ever replaced."""
    words = sys.argv[1:] if typed is None else typed
    own = {word for given in words[1:] for word in re.findall(r"\w+", given)}
    # An argument belongs to the tool that its clause has named, or else to the command that was typed.
    subject = words

    def replaced(found: re.Match[str]) -> str:
        nonlocal subject
        if found["new"]:
            quote = ' --statement "A FEW OF ITS WORDS"' if found["statement"] else ""
            return f"`recallery store --id {found['new']} --updates {found['old']}{quote}`"
        if found["stop"]:
            subject = words
        elif found["argument"]:
            return _option(found["argument"], found["value"], subject) or found[0]
        elif found["tool"] and found["tool"] not in own and (tool := find_tool(found["tool"])):
            command = tool.command or f"call {tool.name}"
            subject = command.split()
            verb, id = {"Call ": "Run ", "call ": "run "}.get(found["verb"], ""), found["id"] or ""
            if id and "ID" in subject:
                command, id = command.replace("ID", id.split()[-1]), ""
            return f"{verb}`recallery {command}`{id}"
        return found[0]

    return _PIECES.sub(replaced, text)


def describe(error: RecalleryError, typed: Sequence[str]) -> str:
    hint = error.hint
    if hint == InvalidArgumentError.default_hint and (name := _command(typed)[0]) != "recallery call":
        hint = f"`{name} --help` explains the options."
    return RecalleryError(
        in_commands(error.message, typed), hint=in_commands(hint, typed), field=error.field
    ).describe()


def _option(name: str, value: str | None, typed: Sequence[str]) -> str | None:
    command, options = _command(typed)
    flag = "--" + name.replace("_", "-")
    if command != "recallery call" and flag in options:
        return {None: flag, "true": flag, "false": f"no {flag}"}.get(value, f"{flag} {value}")
    if (name, value) == ("dry_run", "false") and "--yes" in options:
        return "--yes"
    if value is None:
        return None
    member = f'"{name}": {value if value in ("true", "false") or value.isdigit() else json.dumps(value)}'
    return member if command == "recallery call" else f"{member} (through `recallery call`)"


def _command(typed: Sequence[str]) -> tuple[str, set[str]]:
    """Its full name, and its options."""
    command, names = typer.main.get_command(gather(*typed[:1])), ["recallery"]
    for word in typed:
        if inner := getattr(command, "commands", {}).get(word):
            command = inner
            names.append(word)
    return " ".join(names), {option for parameter in command.params for option in parameter.opts}
