"""The `RECALLERY_SKILLS_*` settings."""

import json
import time
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, field_validator
from pydantic_settings import NoDecode

Scanner = Literal["injection", "credential", "url", "unicode", "encoded"]


def _listed(value: object) -> object:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return [part.strip().lower() for part in value.split(",") if part.strip()]


class SkillSettings(BaseModel):
    skills_write_enabled: bool = Field(False, description="Allow `skill_define` and `recallery skills import`.")
    skills_outcomes_enabled: bool = Field(True, description="Allow `skill_outcome`.")
    skills_write_expires_at: datetime | None = Field(
        None, description="When skill writes and outcomes close: an ISO time, in UTC unless it has an offset."
    )
    skills_allow_urls: bool = Field(False, description="Allow URLs and IP addresses in skills.")
    skills_disable_scanners: Annotated[tuple[Scanner, ...], NoDecode, BeforeValidator(_listed)] = Field(
        (), description="Scanners to turn off, comma-separated: injection, credential, url, unicode, encoded."
    )
    skills_allowed_namespaces: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_listed)] = Field(
        (), description="The first parts that a skill's id may have, comma-separated. Empty allows any."
    )
    skills_author_origin: str = Field(
        "local", min_length=1, max_length=200, description="The origin recorded with each skill written here."
    )
    skills_allow_cross_origin_replace: bool = Field(
        False, description="Allow replacing or superseding a skill of another origin or key."
    )
    skills_write_rate: int = Field(30, ge=1, description="Skill writes and outcomes a minute, for each caller.")
    skills_rule_requires_review: bool = Field(True, description="A `rule` stays unseen until a person approves it.")
    skills_audit_log: str | None = Field(
        None, description="A JSONL file that also gets every skill event. A relative path is in the home."
    )
    skills_multitenant_ack: bool = Field(False, description="Do not warn that several authors share the skills.")

    @field_validator("skills_write_expires_at")
    @classmethod
    def _with_zone(cls, value: datetime | None) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC)

    def skills_expired(self, now: float) -> bool:
        return self.skills_write_expires_at is not None and self.skills_write_expires_at.timestamp() <= now

    @property
    def skill_writes_open(self) -> bool:
        return self.skills_write_enabled and not self.skills_expired(time.time())

    @property
    def skill_outcomes_open(self) -> bool:
        return self.skills_outcomes_enabled and not self.skills_expired(time.time())
