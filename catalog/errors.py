"""The one error tree. Domain code raises these; the service and the toolserver each translate them once."""

from collections.abc import Mapping
from typing import ClassVar

from catalog.values import Json, Reply


class RecalleryError(Exception):
    code: ClassVar[str] = "internal"
    status: ClassVar[int] = 500
    default_hint: ClassVar[str] = "Try again. If it keeps failing, see engine.log in the Recallery home."

    def __init__(self, message: str, *, hint: str | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint or self.default_hint
        self.field = field

    @property
    def cause(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message

    def describe(self) -> str:
        """The cause and one hint line, as a model or a person reads them."""
        return f"{self.cause}\nHint: {self.hint}"

    def to_wire(self) -> Reply:
        return {"error": {"code": self.code, "message": self.message, "hint": self.hint, "field": self.field}}

    @staticmethod
    def from_wire(error: Mapping[str, Json]) -> "RecalleryError":
        kinds = {kind.code: kind for kind in RecalleryError.__subclasses__()}
        kind = kinds.get(str(error.get("code")), RecalleryError)
        hint, field = (str(error.get(key) or "") or None for key in ("hint", "field"))
        return kind(str(error.get("message")), hint=hint, field=field)


class InvalidArgumentError(RecalleryError):
    code = "invalid_argument"
    status = 400
    default_hint = "Change that argument and call again; load_tools shows the full schema."


class SettingsError(RecalleryError):
    code = "settings"
    status = 400
    default_hint = "Change the setting in the environment or in config.toml in the Recallery home."


class UnauthorizedError(RecalleryError):
    code = "unauthorized"
    status = 401
    default_hint = "Send the engine's token as `Authorization: Bearer TOKEN`."


class ForbiddenError(RecalleryError):
    code = "forbidden"
    status = 403
    default_hint = "whoami shows what this connection may do."


class NotFoundError(RecalleryError):
    code = "not_found"
    status = 404
    default_hint = "Take ids from a search, or from memory_list."


class UnknownToolError(RecalleryError):
    code = "unknown_tool"
    status = 404
    default_hint = "discover_tools finds a tool from a description of the task."


class WrongStateError(RecalleryError):
    code = "wrong_state"
    status = 409
    default_hint = "Read it again, then repeat the change if it still applies."


class TooLargeError(RecalleryError):
    code = "too_large"
    status = 413
    default_hint = "Send it in smaller parts."


class RateLimitedError(RecalleryError):
    code = "rate_limited"
    status = 429

    def __init__(
        self, message: str, *, hint: str | None = None, field: str | None = None, retry_after: int = 1
    ) -> None:
        super().__init__(message, hint=hint, field=field)
        self.retry_after = retry_after


class FeatureOffError(RecalleryError):
    code = "feature_off"
    status = 501


class UnavailableError(RecalleryError):
    code = "unavailable"
    status = 503
    default_hint = "Try again shortly; `recallery engine status` shows the engine's state."


class StorageError(RecalleryError):
    code = "storage"
    status = 507
    default_hint = "Check that the Recallery home is writable and that its disk has room."


def quoted(value: object, limit: int = 60) -> str:
    """A caller's value made safe for a message: short, on one line, and encodable."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")
