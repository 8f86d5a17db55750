"""JSON values, and their size on the wire."""

import json
from collections.abc import Mapping, Sequence
from typing import TypeAlias

Json: TypeAlias = "Mapping[str, Json] | Sequence[Json] | str | int | float | bool | None"
Reply: TypeAlias = dict[str, Json]

BYTES_PER_TOKEN = 3
REPLY_BYTES = 8000
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def compact(value: Json) -> str:
    return _COMPACT.encode(value)


def size(value: Json) -> int:
    return len(compact(value).encode())


def is_vector(value: Json) -> bool:
    """Whether it is a list of finite numbers, found without a Python step for each."""
    try:
        return isinstance(value, list) and set(map(type, value)) <= {int, float} and sum(map(abs, value)) < 1e300
    except OverflowError:
        return False


def tokens(value: Json) -> int:
    """A cautious estimate that needs no tokenizer."""
    return -(-size(value) // BYTES_PER_TOKEN)


def with_notes(reply: Reply, notes: Sequence[str]) -> Reply:
    """The reply, with remarks for the caller added to its `note`."""
    if not notes:
        return reply
    earlier = [str(reply["note"])] if "note" in reply else []
    return {**reply, "note": " ".join(dict.fromkeys([*earlier, *notes]))}
