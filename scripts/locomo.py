"""Reads LoCoMo (Maharana et al., ACL 2024) from a zip file or a folder that the user supplies."""

import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

TUNING = ("26", "30", "41", "42", "43")


@dataclass(frozen=True)
class Turn:
    label: str
    text: str
    at: datetime


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    evidence: frozenset[str]


@dataclass(frozen=True)
class Conversation:
    name: str
    sessions: Sequence[Sequence[Turn]]
    questions: Sequence[Question]

    @property
    def turns(self) -> list[Turn]:
        return [turn for session in self.sessions for turn in session]


def read_conversations(source: Path) -> list[Conversation]:
    if source.is_dir():
        files = {path.stem: path.read_bytes() for path in source.rglob("*.json")}
    else:
        with zipfile.ZipFile(source) as archive:
            files = {Path(name).stem: archive.read(name) for name in archive.namelist() if name.endswith(".json")}
    return [_conversation(name, json.loads(files[name])) for name in sorted(files) if name.isdigit()]


def _conversation(name: str, raw: dict[str, Any]) -> Conversation:
    numbers = sorted(int(key[8:]) for key in raw if re.fullmatch(r"session_\d+", key))
    sessions = [list(_turns(raw[f"session_{n}"], raw[f"session_{n}_date_time"])) for n in numbers]
    labels = {turn.label for session in sessions for turn in session}
    questions = []
    for entry in raw["qa"]:
        # A few labels are malformed, as in D:11:26, or come several to a string.
        cited = {f"D{int(s)}:{int(t)}" for s, t in re.findall(r"D:?(\d+):(\d+)", " ".join(entry.get("evidence", [])))}
        if entry["category"] <= 4 and cited & labels:
            questions.append(Question(entry["question"], entry["category"], frozenset(cited & labels)))
    return Conversation(name, sessions, questions)


def _turns(raw: list[dict[str, str]], started: str) -> Iterator[Turn]:
    start = datetime.strptime(started, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
    for second, turn in enumerate(raw):
        photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
        yield Turn(turn["dia_id"], f"{turn['speaker']}: {turn['text']}{photo}", start + timedelta(seconds=second))
