"""The checks that a write to the skills must pass. A refusal names its guard, is audited, and quotes no text."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import delete, insert, select

from catalog.errors import FeatureOffError, ForbiddenError, InvalidArgumentError, RateLimitedError, RecalleryError
from catalog.tool import Scope
from catalog.values import Reply
from engine.assistant.skills import audit
from engine.assistant.skills.lookup import Draft, Skill
from engine.core.context import Context
from engine.core.replies import present
from engine.memory.scanning.hostile import SCANNERS
from engine.storage.tables.skills import skill_attempts
from settings.skills import SkillSettings

_TYPES = ("procedure", "reference", "lesson", "pattern", "rule")
_ID = re.compile(r"(?=.{4,200}\Z)[a-z][a-z0-9_]*(?:\.[a-z0-9][a-z0-9_]*)+")
_TOPIC = re.compile(r"[a-z][a-z0-9_]{0,63}")
_ID_FORM = "4-200 characters in two or more dot-separated parts of a-z, 0-9 and _, like git.safe_rebase"
_MINUTE = 60
_HINTS = {
    "credential": "Say where the secret is kept, not its value.",
    "unicode": "Remove that character.",
    "injection": "Describe the task itself, without role labels or orders about other instructions.",
    "url": "Name the resource in words, or ask the user to set RECALLERY_SKILLS_ALLOW_URLS=true.",
    "encoded": "Write it as plain text.",
}


def scanners_off(settings: SkillSettings) -> list[str]:
    return sorted({*settings.skills_disable_scanners, *(["url"] if settings.skills_allow_urls else [])})


def first_part(skill_id: str) -> str:
    return skill_id.partition(".")[0]


@dataclass
class Guards:
    """One attempt to write."""

    ctx: Context
    event: str
    skill_id: str
    _counted: bool = False

    def refusal(
        self,
        guard: str,
        field: str | None,
        why: str,
        hint: str,
        kind: Callable[..., RecalleryError] = InvalidArgumentError,
    ) -> RecalleryError:
        # An id that is malformed or holds a secret is the caller's text, which the trail must not keep.
        sound = _ID.fullmatch(self.skill_id) and not any(scan(self.skill_id) for scan in SCANNERS.values())
        detail = present(skill_id=self.skill_id if sound else None, field=field)
        audit.record_regardless(self.ctx, self.event, "rejected", guard, detail)
        if self._counted:
            # The failure is about to roll back the first count.
            self.ctx.defer(_count_attempt)
        return kind(f"refused by the {guard} guard: {why}.", field=field, hint=hint)

    def accept(self, reason: str, detail: Reply) -> None:
        off = scanners_off(self.ctx.services.settings)
        audit.record(
            self.ctx, self.event, "accepted", reason, present(skill_id=self.skill_id, **detail, scanners_off=off)
        )

    def check_expiry(self) -> None:
        """Dispatch has checked the gate, but a call may have waited for the write lock since."""
        if self.ctx.services.settings.skills_expired(self.ctx.now):
            hint = "The user can move RECALLERY_SKILLS_WRITE_EXPIRES_AT and restart the engine."
            raise self.refusal("gate", None, "the time for writing skills has expired", hint, FeatureOffError)

    def check_rate(self) -> None:
        ctx, limit, c = self.ctx, self.ctx.services.settings.skills_write_rate, skill_attempts.c
        recent = select(c.at).where(c.caller == (ctx.caller.name or ""), c.at > ctx.now - _MINUTE, c.at <= ctx.now)
        oldest = ctx.db.scalar(recent.order_by(c.at.desc()).offset(limit - 1).limit(1))
        if oldest is not None:
            wait = math.ceil(oldest + _MINUTE - ctx.now)
            hint = f"Try again in {wait} s. RECALLERY_SKILLS_WRITE_RATE sets the limit."
            limited = partial(RateLimitedError, retry_after=wait)
            raise self.refusal("rate", None, f"the limit is {limit} skill writes a minute", hint, limited)
        _count_attempt(ctx)
        self._counted = True

    def require(self, holds: object, field: str, form: str) -> None:
        if not holds:
            raise self.refusal("schema", field, f"it must be {form}", "Change that argument and call again.")

    def check_draft(self, draft: Draft) -> None:
        self.require(_ID.fullmatch(draft.skill_id), "skill_id", _ID_FORM)
        self.require(len(draft.body.strip()) >= 50 and len(draft.body) <= 5000, "body", "50 to 5,000 characters")
        topics_fit = 1 <= len(draft.applies_to) <= 10 and all(map(_TOPIC.fullmatch, draft.applies_to))
        self.require(topics_fit, "applies_to", "1 to 10 lower-case identifiers with underscores, like code_review")
        self.require(draft.skill_type in _TYPES, "skill_type", f"one of: {', '.join(_TYPES)}")
        triggers_fit = len(draft.triggers) <= 20 and all(len(trigger) <= 200 for trigger in draft.triggers)
        self.require(triggers_fit, "triggers", "at most 20 phrases of up to 200 characters")
        self.require(len(draft.description or "") <= 1024, "description", "at most 1,024 characters")
        self.require(draft.supersedes is None or _ID.fullmatch(draft.supersedes), "supersedes", _ID_FORM)
        # A list is scanned as one text, so that nothing passes by being split over its items.
        self.scan(
            {
                name: "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
                for name, value in draft.written().items()
            }
        )
        allowed = self.ctx.services.settings.skills_allowed_namespaces
        if allowed and first_part(draft.skill_id) not in allowed:
            why = f"its first part must be one of: {', '.join(allowed)}"
            hint = "Use one of those; RECALLERY_SKILLS_ALLOWED_NAMESPACES lists them."
            raise self.refusal("namespace", "skill_id", why, hint, ForbiddenError)

    def scan(self, texts: Mapping[str, str]) -> None:
        off = scanners_off(self.ctx.services.settings)
        for guard, scan in SCANNERS.items():
            for field, text in texts.items():
                if guard not in off and (found := scan(text)):
                    raise self.refusal(guard, field, f"it has {found}", _HINTS[guard])

    def check_owner(self, displaced: Sequence[Skill], field: str) -> None:
        settings, caller = self.ctx.services.settings, self.ctx.caller
        # Every key of one engine has that engine's origin, so the key's name must match as well.
        runs_store = caller.scope == Scope.ADMIN and not caller.is_restricted
        for skill in displaced:
            own = skill.origin == settings.skills_author_origin and (runs_store or skill.author == caller.name)
            if not (own or settings.skills_allow_cross_origin_replace):
                hint = "Use another id, or ask the user to set RECALLERY_SKILLS_ALLOW_CROSS_ORIGIN_REPLACE=true."
                raise self.refusal("origin", field, "that skill is of another origin or key", hint, ForbiddenError)


def _count_attempt(ctx: Context) -> None:
    ctx.db.execute(delete(skill_attempts).where(skill_attempts.c.at <= ctx.now - _MINUTE))
    ctx.db.execute(insert(skill_attempts), {"caller": ctx.caller.name or "", "at": ctx.now})
