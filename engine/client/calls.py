"""Calls to the engine over HTTP, retried under one idempotency key until they go through."""

import secrets
import time
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import anyio
from anyio import to_thread

from catalog.errors import RecalleryError, UnavailableError
from catalog.values import Json, Reply, compact
from engine.client.local import STUCK_HINT, LocalEngine
from engine.client.protocol import IDEMPOTENCY_HEADER, Address, Defaults
from settings.model import Settings

if TYPE_CHECKING:
    import httpx

PROBE_SECONDS = 3.0
_LONGEST_RETRY_AFTER = 8.0
_ATTEMPTS = 30
_BUSY_ATTEMPTS = 3


class EngineClient:
    def __init__(self, settings: Settings) -> None:
        self.engine = LocalEngine(settings)
        self._timeout = settings.timeout_seconds
        self._introduced: Address | None = None

    @cached_property
    def _http(self) -> "httpx.AsyncClient":
        # Imported on the first call, so that tools/list does not wait for it.
        import httpx

        # Plain HTTP on loopback: no proxy applies, and there is no certificate to load trust roots for.
        return httpx.AsyncClient(trust_env=False, verify=False)

    async def aclose(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    async def call(self, tool: str, arguments: Mapping[str, Json], defaults: Defaults) -> Reply:
        import httpx

        headers = {**defaults.headers(), IDEMPOTENCY_HEADER: secrets.token_hex(16)}
        deadline = time.monotonic() + self._timeout
        busy = 0
        for attempt in range(_ATTEMPTS):
            address = self.engine.known() or await to_thread.run_sync(self.engine.ensure, abandon_on_cancel=True)
            try:
                left = max(deadline - time.monotonic(), 1.0)
                response = await self._send(address, f"/v1/tools/{tool}", arguments, headers, left)
            except httpx.TimeoutException:
                raise UnavailableError(
                    f"The engine did not answer within {self._timeout:g} s. A write may still be carried out.",
                    hint=STUCK_HINT,
                ) from None
            except httpx.TransportError:
                response = None
            # A refused token means that another home's engine now has the port.
            if response is None or response.status_code == 401:
                self.engine.forget()
                pause = min(0.02 * 2**attempt, 1.0)
            elif (asked := _retry_after(response)) is not None and (busy := busy + 1) < _BUSY_ATTEMPTS:
                pause = asked
            else:
                return _reply(response)
            if time.monotonic() + pause > deadline:
                break
            await anyio.sleep(pause)
        raise UnavailableError("The engine cannot be reached.", hint=STUCK_HINT)

    async def ask(self, path: str, body: Mapping[str, Json] | None = None) -> Reply | None:
        """One short attempt that starts no engine. None if there is no answer."""
        try:
            address = self.engine.known() or self.engine.find()
        except RecalleryError:
            return None
        if address is None:
            return None
        import httpx

        try:
            with anyio.fail_after(PROBE_SECONDS):
                return _reply(await self._send(address, path, body, {}, PROBE_SECONDS))
        except (httpx.TransportError, TimeoutError, RecalleryError):
            return None

    def remarks(self) -> list[str]:
        """What to tell the user about the engine that answered. Said once for each engine."""
        address = self.engine.known()
        if address is None or address == self._introduced:
            return []
        self._introduced = address
        if differing := self.engine.differences(address):
            return [
                f"The running engine was started with another {', '.join(differing)}. "
                "To apply yours, put it in config.toml in the Recallery home and run `recallery engine restart`."
            ]
        return []

    async def _send(
        self, address: Address, path: str, body: Mapping[str, Json] | None, headers: Mapping[str, str], timeout: float
    ) -> "httpx.Response":
        return await self._http.request(
            "GET" if body is None else "POST",
            address.url + path,
            content=None if body is None else compact(body).encode(),
            headers={**headers, "authorization": f"Bearer {address.token}", "content-type": "application/json"},
            timeout=timeout,
        )


def _retry_after(response: "httpx.Response") -> float | None:
    try:
        seconds = float(response.headers["retry-after"])
    except (KeyError, ValueError):
        return None
    return seconds if response.is_error and 0 <= seconds <= _LONGEST_RETRY_AFTER else None


def _reply(response: "httpx.Response") -> Reply:
    try:
        body = response.json()
    except ValueError:
        body = None
    if isinstance(body, dict) and response.is_success:
        return body
    if isinstance(body, dict) and isinstance(body.get("error"), dict):
        raise RecalleryError.from_wire(body["error"])
    raise UnavailableError(f"The engine's address answered with HTTP {response.status_code}, and not as an engine.")
