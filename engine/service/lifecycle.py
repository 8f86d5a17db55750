"""Listens, announces the address, and exits when asked to or when idle."""

import logging
import os
import secrets
import signal
import socket
import time
from collections.abc import Callable

import uvicorn

from engine.client.protocol import Address
from engine.service.app import Activity, build_app
from engine.service.assembly import open_services
from settings.model import Settings
from settings.version import version

log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, is_done: Callable[[], bool]) -> None:
        super().__init__(config)
        self._is_done = is_done

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._is_done()


def serve(settings: Settings, *, auto: bool) -> None:
    home = settings.files
    # chromadb reads a .env in the working folder when it is imported.
    os.chdir(home.root)
    os.umask(0o077)
    activity = Activity()

    def on_signal(*_: object) -> None:
        activity.stop_asked = True

    # uvicorn raises a signal again once it has shut down. Caught, it still lets the index be closed cleanly.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)

    with open_services(home, settings) as services, socket.create_server(("127.0.0.1", 0)) as listener:

        def is_done() -> bool:
            if activity.running or services.busy:
                activity.last = time.monotonic()
            idle = auto and time.monotonic() - activity.last > settings.idle_exit_seconds
            # Without its home, an engine could only acknowledge writes that nobody will find again.
            return activity.stop_asked or idle or not home.database.exists()

        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        token = secrets.token_urlsafe(32)
        app = build_app(services, token, activity)
        config = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_keep_alive=30
        )
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            Address(os.getpid(), url, token, version(), auto, settings.digests()).write(home.address)
        except OSError as error:
            raise home.unwritable(error) from error
        log.info("Recallery %s serves %s at %s", version(), home.root, url)
        try:
            _Server(config, is_done).run([listener])
        finally:
            home.address.unlink(missing_ok=True)
    log.info("Stopped")
