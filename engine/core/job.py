"""A piece of long work, as its domain's step function sees it."""

from collections.abc import Mapping
from dataclasses import dataclass

from catalog.values import Json


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    # `*` for a job that concerns the whole store.
    namespace: str
    # running, done, failed or cancelled.
    state: str
    done: int
    total: int
    created_at: float
    updated_at: float
    # What it was asked to do and how far it has come. The step function owns the keys.
    data: Mapping[str, Json]
    error: str | None
