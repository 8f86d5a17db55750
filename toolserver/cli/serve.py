"""`recallery serve`: MCP over HTTP, and the options that it shares with `recallery engine run`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from engine.client.listening import LOOPBACK, Listening
from settings.model import load_settings

commands = typer.Typer()
PORT = 8751


class Transport(StrEnum):
    HTTP = "http"
    SSE = "sse"


Host = Annotated[str | None, typer.Option(help=f"The address to listen on; {LOOPBACK} if unset, 0.0.0.0 for all.")]
TlsCert = Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="A PEM certificate chain, for HTTPS.")]
TlsKey = Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="The certificate's private key.")]
AllowHost = Annotated[list[str] | None, typer.Option(help="A DNS name that clients use for it. Repeat for several.")]
AllowOrigin = Annotated[list[str] | None, typer.Option(help="An Origin header to accept. Repeat for several.")]


def listening(
    host: str | None,
    port: int,
    tls_cert: Path | None,
    tls_key: Path | None,
    hosts: list[str] | None,
    origins: list[str] | None,
) -> Listening:
    # The engine has another working folder.
    cert, key = (str(path.absolute()) if path else None for path in (tls_cert, tls_key))
    return Listening(host or LOOPBACK, port, cert, key, hosts or (), origins or ())


@commands.command()
def serve(
    transport: Annotated[Transport, typer.Option(help="Streamable HTTP at /mcp, or the older SSE at /sse.")] = (
        Transport.HTTP
    ),
    host: Host = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = PORT,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    allow_host: AllowHost = None,
    allow_origin: AllowOrigin = None,
) -> None:
    """Serve MCP to remote clients, each with its own API key as a bearer token."""
    from toolserver.remote import serve_remote

    serve_remote(load_settings(), transport.value, listening(host, port, tls_cert, tls_key, allow_host, allow_origin))
