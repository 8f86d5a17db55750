"""Checks a call's arguments, on both sides of the engine's HTTP hop."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from catalog.errors import InvalidArgumentError, quoted
from catalog.repair import Repair
from catalog.tool import Argument, Tool
from catalog.values import Json, Reply, is_vector, size

_MAX_DEPTH = 32
# After a NUL, the group is what `with_surrogates_spelt_out` wrote.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff](?:(?<=\x00)u(d[89a-f][0-9a-f]{2}))?")
# In JSON: an escaped backslash or a whole pair, which stay; half of a pair, as an escape or as if it were UTF-8.
_HALF_A_PAIR = re.compile(
    rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u(d[89a-f][0-9a-f]{2})|(\xed[\xa0-\xbf][\x80-\xbf])", re.I
)
# How Python spells the bytes of a file's name that it cannot decode.
_RAW_BYTES = re.compile("[\udc80-\udcff]")
_FLAG = Argument("dry_run", "boolean")
_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a JSON object",
}


class Checked(NamedTuple):
    arguments: Reply
    notes: Sequence[str]


def check_arguments(tool: Tool, given: Mapping[str, Json], *, opens_files: bool = False) -> Checked:
    """Repairs, then validates. The error names the field and what it accepts.

    The side that `opens_files` stores no path, so there a path may have bytes that are not UTF-8.
    """
    repair = Repair()
    arguments = repair.members(tool.arguments, given)
    if repair.unknown and tool.strict:
        raise _unknown_key(tool, repair.unknown[0])
    # Whoever asks for a trial must not get the real thing.
    if "dry_run" in repair.unknown and tool.effect != "read" and repair.value(_FLAG, given["dry_run"], ""):
        raise _unknown_key(tool, "dry_run")
    for argument in repair.empty:
        if tool.bulk and argument.group == "filters":
            raise InvalidArgumentError("is empty.", field=argument.name, hint="Give it a value, or leave it out.")
    path = tool.path_argument.name if opens_files and tool.path_argument else None
    for name, value in arguments.items():
        check_storable(_RAW_BYTES.sub("?", value) if name == path and isinstance(value, str) else value, name)
    hint = f"{quoted(repair.unknown[0])} is not an argument of {tool.name}" if repair.unknown else None
    _check_object(tool.arguments, arguments, "", hint)
    _check_members(tool.arguments, arguments, "")
    ignored = ", ".join(quoted(key, 40) for key in repair.unknown[:5])
    return Checked(arguments, [f"Ignored unknown arguments: {ignored}."] if ignored else [])


def _check_object(arguments: Sequence[Argument], values: Mapping[str, Json], path: str, hint: str | None) -> None:
    """The rules of the enforced schema. `hint` says what may have been given in place of a missing argument."""
    for argument in arguments:
        if argument.name in values:
            _check_shape(argument, values[argument.name], path + argument.name, hint)
    for argument in arguments:
        if argument.required and argument.name not in values:
            raise InvalidArgumentError(
                f"is required; it must be {_accepted(argument)}.",
                field=path + argument.name,
                hint=hint and f"{hint}; pass {argument.name}.",
            )


def _check_shape(argument: Argument, value: Json, path: str, hint: str | None) -> None:
    if not _fits(argument, value):
        raise InvalidArgumentError(f"must be {_accepted(argument)}.", field=path)
    if isinstance(value, dict):
        _check_object(argument.fields, value, path + ".", hint)
    elif isinstance(value, list) and (each := argument.items):
        # A batch of vectors has a million numbers, and checking each by itself takes seconds.
        if each.type == "number" and each.minimum is None and each.maximum is None and is_vector(value):
            return
        for at, item in enumerate(value):
            _check_shape(each, item, f"{path}[{at}]", hint)


def _fits(argument: Argument, value: Json) -> bool:
    if argument.enum and value not in argument.enum:
        return False
    match argument.type, value:
        case ("string", str(text)):
            return len(text) <= (argument.max_bytes or argument.max_length)
        case (_, bool()):
            return argument.type == "boolean"
        case ("integer", int(number)) | ("number", int(number) | float(number)):
            least, most = argument.minimum, argument.maximum
            return (least is None or least <= number) and (most is None or number <= most)
        case ("array", list(items)):
            return len(items) <= argument.max_items
    return argument.type == "object" and isinstance(value, dict)


def _unknown_key(tool: Tool, key: str) -> InvalidArgumentError:
    import difflib

    names = [argument.name for argument in tool.arguments]
    near = difflib.get_close_matches(key[:100], names, n=1)
    return InvalidArgumentError(
        f"{tool.name} has no argument {quoted(key)}, so nothing was changed.",
        hint=f"Did you mean {near[0]}?" if near else f"It takes: {', '.join(names)}.",
    )


def check_storable(value: Json, path: str, depth: int = 0) -> None:
    """Refuses what JSON can carry but UTF-8, a database or a strict JSON reader cannot."""
    if depth > _MAX_DEPTH:
        raise InvalidArgumentError(f"is nested more than {_MAX_DEPTH} levels deep.", field=path)
    if isinstance(value, str):
        if found := _UNSTORABLE.search(value):
            code = int(found[1], 16) if found[1] else ord(found[0])
            raise InvalidArgumentError(
                f"has a character that is not text (U+{code:04X} at position {found.start()}).",
                field=path,
                hint="Send the text as UTF-8, without NUL characters or unpaired surrogates.",
            )
    elif isinstance(value, int | float):
        if not abs(value) < 1e300:
            raise InvalidArgumentError("must be a finite number, between -1e300 and 1e300.", field=path)
    elif value is not None and not is_vector(value):
        for member in [*value.keys(), *value.values()] if isinstance(value, Mapping) else value:
            check_storable(member, path, depth + 1)


def with_surrogates_spelt_out(message: bytes) -> bytes:
    """For the MCP SDK, whose parser refuses a whole message over an unpaired surrogate, and does not say where it is.

    Each becomes a NUL and its number. That gets through, and `check_storable` then names the field.
    """

    def spelt_out(found: re.Match[bytes]) -> bytes:
        if found[2]:
            return rb"\u0000u%x" % ord(found[2].decode(errors="surrogatepass"))
        return rb"\u0000u" + found[1].lower() if found[1] else found[0]

    suspect = rb"\ud" in message or rb"\uD" in message or b"\xed" in message
    return _HALF_A_PAIR.sub(spelt_out, message) if suspect else message


def _check_members(arguments: Sequence[Argument], values: Mapping[str, Json], path: str) -> None:
    for argument in arguments:
        if argument.name in values:
            _check_value(argument, values[argument.name], path + argument.name)


def _check_value(argument: Argument, value: Json, path: str) -> None:
    """The rules that JSON Schema has no plain keyword for."""
    if isinstance(value, str) and not value.strip():
        raise InvalidArgumentError("is blank; it must be some text.", field=path)
    if argument.required and value == []:
        raise InvalidArgumentError("is empty; it must list at least one item.", field=path)
    if argument.max_bytes and (len(value.encode()) if isinstance(value, str) else size(value)) > argument.max_bytes:
        raise InvalidArgumentError(f"must be {_accepted(argument)}.", field=path, hint="Shorten it, or split it.")
    if argument.items and isinstance(value, list) and not is_vector(value):
        for at, item in enumerate(value):
            _check_value(argument.items, item, f"{path}[{at}]")
    elif isinstance(value, dict):
        _check_members(argument.fields, value, path + ".")


def _accepted(argument: Argument) -> str:
    kind = _TYPE_NAMES[argument.type]
    if argument.enum:
        return "one of: " + ", ".join(argument.enum)
    if argument.time:
        return "an ISO date or date-time, Unix seconds, an age like 7d, or a phrase like yesterday"
    if argument.max_bytes:
        return f"{kind} of at most {argument.max_bytes:,} bytes in UTF-8"
    if argument.minimum is not None and argument.maximum is not None:
        return f"{kind} from {argument.minimum:,} to {argument.maximum:,}"
    if argument.type == "array":
        return f"{kind} of at most {argument.max_items:,} items"
    return f"{kind} of at most {argument.max_length:,} characters" if argument.type == "string" else kind
