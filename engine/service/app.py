"""The engine's HTTP routes. Errors become responses here, and nowhere else."""

import hmac
import json
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from catalog.errors import InvalidArgumentError, RecalleryError, TooLargeError, UnauthorizedError
from catalog.tool import Scope
from catalog.values import Reply, compact
from engine.client.protocol import IDEMPOTENCY_HEADER, Defaults
from engine.core.caller import Caller
from engine.core.services import Services
from engine.service.authorisation import caller_for
from engine.service.dispatch import dispatch
from engine.status.health import is_ready
from engine.status.tool_similarity import ToolSimilarity

log = logging.getLogger(__name__)
MAX_BODY_BYTES = 128 * 2**20
Handler = Callable[[Request, Caller], Awaitable[Reply]]


@dataclass
class Activity:
    """What the engine's lifecycle needs to know about its requests."""

    running: int = 0
    last: float = field(default_factory=time.monotonic)
    stop_asked: bool = False


def build_app(services: Services, token: str, activity: Activity) -> Starlette:
    async def call_tool(request: Request, caller: Caller) -> Reply:
        name, key = request.path_params["name"], request.headers.get(IDEMPOTENCY_HEADER)
        return await run_in_threadpool(dispatch, services, caller, name, await _json_body(request), key)

    async def capabilities(_request: Request, caller: Caller) -> Reply:
        return await run_in_threadpool(dispatch, services, caller, "capabilities", {})

    async def tool_similarity(request: Request, _caller: Caller) -> Reply:
        query = str((await _json_body(request)).get("query", ""))
        return await run_in_threadpool(services.shared(ToolSimilarity).to, services, query)

    async def stop(_request: Request, _caller: Caller) -> Reply:
        activity.stop_asked = True
        return {"stopping": True}

    def alive(_request: Request) -> Response:
        return _json({"status": "ok"})

    def ready(_request: Request) -> Response:
        with services.database.read() as db:
            answer = is_ready(services, db)
        return _json({"ready": answer}, 200 if answer else 503)

    def guarded(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            activity.running += 1
            try:
                return await _respond(handler, request, token)
            finally:
                activity.running -= 1
                activity.last = time.monotonic()

        return endpoint

    return Starlette(
        routes=[
            Route("/v1/tools/{name}", guarded(call_tool), methods=["POST"]),
            Route("/v1/capabilities", guarded(capabilities)),
            Route("/v1/tool-similarity", guarded(tool_similarity), methods=["POST"]),
            Route("/v1/engine/stop", guarded(stop), methods=["POST"]),
            Route("/health", alive),
            Route("/health/ready", ready),
        ]
    )


async def _respond(handler: Handler, request: Request, token: str) -> Response:
    try:
        if not hmac.compare_digest(request.headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
            raise UnauthorizedError("The bearer token is missing or wrong.")
        return _json(await handler(request, caller_for(Scope.ADMIN, Defaults.from_headers(request.headers))))
    except RecalleryError as error:
        return _json(error.to_wire(), error.status, {"retry-after": "1"} if error.status == 503 else None)
    except ClientDisconnect:
        return Response(status_code=400)
    except Exception as error:
        log.exception("%s failed", request.url.path)
        return _json(RecalleryError(f"The engine failed on this call ({type(error).__name__}).").to_wire(), 500)


async def _json_body(request: Request) -> Reply:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise TooLargeError(f"The request is larger than {MAX_BODY_BYTES // 2**20} MiB.")
    try:
        arguments = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise InvalidArgumentError("The body is not a JSON object.", hint="Send the tool's arguments as one object.")
    return arguments


def _json(body: Reply, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(compact(body).encode(errors="replace"), status, headers, "application/json")
