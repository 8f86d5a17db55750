"""JSON values, and their size on the wire."""

import json
from collections.abc import Mapping, Sequence
from typing import TypeAlias

Json: TypeAlias = "Mapping[str, Json] | Sequence[Json] | str | int | float | bool | None"
Reply: TypeAlias = dict[str, Json]

BYTES_PER_TOKEN = 3
REPLY_BYTES = 8000


def compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def size(value: Json) -> int:
    return len(compact(value).encode())


def tokens(value: Json) -> int:
    """A cautious estimate that needs no tokenizer."""
    return -(-size(value) // BYTES_PER_TOKEN)


def with_notes(reply: Reply, notes: Sequence[str]) -> Reply:
    """The reply, with remarks for the caller added to its `note`."""
    if not notes:
        return reply
    earlier = [str(reply["note"])] if "note" in reply else []
    return {**reply, "note": " ".join(dict.fromkeys([*earlier, *notes]))}
