"""The error that carries a time to wait."""

from catalog.errors import RecalleryError


class RateLimitedError(RecalleryError):
    code = "rate_limited"
    status = 429

    def __init__(
        self, message: str, *, hint: str | None = None, field: str | None = None, retry_after: int = 1
    ) -> None:
        super().__init__(message, hint=hint, field=field)
        self.retry_after = retry_after
