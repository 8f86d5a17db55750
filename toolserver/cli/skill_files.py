"""Skills as Agent Skills folders: a SKILL.md of YAML front matter and Markdown (https://agentskills.io/specification)."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from catalog.errors import InvalidArgumentError
from catalog.values import Reply, compact

FILE_NAME = "SKILL.md"
_LONGEST_NAME = 64
_LARGEST_FILE = 100_000
_PARTS = re.compile(r"---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)(.*)", re.DOTALL | re.MULTILINE)


def folder_name(skill_id: str, *, distinct: bool = False) -> str:
    """The format allows only letters, digits and single hyphens, so two ids can need a suffix to stay apart."""
    name = re.sub(r"[^a-z0-9]+", "-", skill_id).strip("-")
    if distinct or len(name) > _LONGEST_NAME:
        return f"{name[: _LONGEST_NAME - 9].rstrip('-')}-{hashlib.sha256(skill_id.encode()).hexdigest()[:8]}"
    return name


def _summary(skill: Mapping[str, Any]) -> str:
    """The format requires a description that says what the skill does and when to use it."""
    opening = re.split(r"(?<=[^\d][.!?])\s", " ".join(skill["body"].split()).lstrip("# "))[0][:300]
    return f"{opening} Use for: {'; '.join(skill.get('triggers') or skill['applies_to'])}"[:1024]


def render(name: str, skill: Mapping[str, Any]) -> str:
    # Metadata values must be strings.
    metadata = {
        "recallery-id": skill["skill_id"],
        "recallery-type": skill["skill_type"],
        "recallery-applies-to": " ".join(skill["applies_to"]),
    }
    if "triggers" in skill:
        metadata["recallery-triggers"] = compact(skill["triggers"])
    front = {"name": name, "description": skill.get("description") or _summary(skill), "metadata": metadata}
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=2000)}---\n{skill['body']}"


def read(path: Path, prefix: str) -> Reply:
    """The arguments that define the file's skill. One from elsewhere gets the id `prefix.name`."""
    front, body = _split(path)
    name, description, metadata = front.get("name"), front.get("description"), front.get("metadata")
    if not (name and isinstance(name, str) and description and isinstance(description, str)):
        raise _malformed("its front matter must have a name and a description")
    own = (
        {key: value for key, value in metadata.items() if isinstance(value, str)} if isinstance(metadata, dict) else {}
    )
    topic = name.replace("-", "_")
    skill: dict[str, Any] = {
        "skill_id": own.get("recallery-id", f"{prefix}.{topic}"),
        "body": body if "recallery-id" in own else body.strip(),
        "skill_type": own.get("recallery-type", "procedure"),
        "applies_to": own.get("recallery-applies-to", topic if topic[0].isalpha() else prefix).split(),
        "triggers": _triggers(own.get("recallery-triggers", "[]")),
    }
    return skill if description == _summary(skill) else skill | {"description": description}


def _split(path: Path) -> tuple[Mapping[str, object], str]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise _malformed("it is far longer than a skill may be")
        parts = _PARTS.match(path.read_bytes().decode("utf-8-sig"))
        # Every scalar stays text: `name: 404` is a name.
        front = yaml.load(parts[1], Loader=yaml.BaseLoader) if parts else None
    except OSError as error:
        raise _malformed(f"it cannot be read: {error.strerror}") from error
    # A parser's own message would quote the file, which has not been scanned.
    except (UnicodeError, yaml.YAMLError, RecursionError):
        raise _malformed("it must be UTF-8, with valid YAML front matter") from None
    if not (parts and isinstance(front, dict)):
        raise _malformed("it must start with YAML front matter between two lines of ---")
    return front, parts[2]


def _triggers(text: str) -> list[str]:
    try:
        triggers = json.loads(text)
    except (ValueError, RecursionError):
        triggers = None
    if not (isinstance(triggers, list) and all(isinstance(trigger, str) for trigger in triggers)):
        raise _malformed("recallery-triggers must be a JSON list of texts")
    return triggers


def _malformed(why: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"{why}.", field=FILE_NAME, hint="Mend the file and import again.")
