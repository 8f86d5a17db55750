"""Where a server listens, and which Host and Origin it answers. The engine and `recallery serve` share this."""

import ipaddress
import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from catalog.errors import ForbiddenError, SettingsError, quoted

if TYPE_CHECKING:
    from starlette.types import ASGIApp
    from uvicorn import Config

LOOPBACK = "127.0.0.1"


@lru_cache(64)
def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _address(host)) else host == "localhost"


def host_of(url: str) -> str:
    """In lower case and with no port. Empty if the URL is malformed."""
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True)
class Listening:
    host: str = LOOPBACK
    port: int = 0
    tls_cert: str | None = None
    tls_key: str | None = None
    allowed_hosts: Sequence[str] = ()
    allowed_origins: Sequence[str] = ()

    def bind(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family, backlog=2048)
        except (OSError, TypeError) as error:
            raise SettingsError(
                f"Cannot listen on {self.host} port {self.port}: {error}.", hint="Choose another --host or --port."
            ) from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def url(self, listener: socket.socket) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.tls_cert else 'http'}://{host}:{listener.getsockname()[1]}"

    def configure(self, app: "ASGIApp", *, grace_seconds: int | None = None) -> "Config":
        """`grace_seconds` is how long a stop waits for open requests."""
        from uvicorn import Config

        hint = "Pass a PEM certificate chain as --tls-cert, and its unencrypted private key as --tls-key."
        if self.tls_key and not self.tls_cert:
            raise SettingsError("--tls-key needs --tls-cert.", hint=hint)
        config = Config(
            app,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=grace_seconds,
            ssl_certfile=self.tls_cert,
            ssl_keyfile=self.tls_key,
        )
        try:
            config.load()
        except OSError as error:
            raise SettingsError(f"The TLS certificate cannot be loaded: {error}.", hint=hint) from error
        return config

    @property
    def warning(self) -> str | None:
        if self.tls_cert or is_loopback(self.host):
            return None
        return "Keys and memories cross the network unencrypted. Use --tls-cert and --tls-key, or a TLS proxy."

    def check(self, headers: Mapping[str, str]) -> None:
        """Keeps web pages out, including one whose own name has been pointed at this machine."""
        given = headers.get("host", "")
        if not self._answers_to(host := host_of(f"//{given}")):
            raise ForbiddenError(
                f"This server does not answer to the host name {quoted(given)}.",
                field="Host",
                hint="If the name is its own, start it with --allow-host NAME.",
            )
        origin = headers.get("origin")
        if origin is None or origin.lower() in (allowed.lower().rstrip("/") for allowed in self.allowed_origins):
            return
        same_site = origin.lower().partition("://")[2] == given.lower()
        if not (same_site or (is_loopback(host) and is_loopback(host_of(origin)))):
            raise ForbiddenError(
                f"Requests from the web origin {quoted(origin)} are refused.",
                field="Origin",
                hint="If you trust it, start the server with --allow-origin ORIGIN.",
            )

    def _answers_to(self, host: str) -> bool:
        if is_loopback(host) or (host and host in (host_of(f"//{name}") for name in self.allowed_hosts)):
            return True
        # Only a name can be rebound, so any address will do for a server that is open to the network.
        own = (self.host.lower(), socket.gethostname().lower())
        return not is_loopback(self.host) and (_address(host) is not None or host in own)
