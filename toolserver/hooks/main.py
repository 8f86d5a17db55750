"""Runs one hook, and ends with code 0 and a valid answer in time, whatever happens.

Code 2 would erase the user's prompt, and it is what argument parsers exit with. So this takes its arguments by hand.
Everything that can fail or hang, the larger imports included, happens in a thread that it does not wait for.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from catalog.errors import InvalidArgumentError, RecalleryError, quoted
from settings.start_up import importing
from toolserver.hooks import failures
from toolserver.hooks.dialects import DIALECTS, Job
from toolserver.hooks.payload import Answer, Payload, read_payload

_PAYLOAD_SECONDS = 3.0
_USAGE = f"Run `recallery hook {'|'.join(DIALECTS)} [--recall] [--seconds N]` with the client's payload as its input."


class Run:
    def __init__(self, arguments: Sequence[str]) -> None:
        self._began = time.monotonic()
        self.client, *self._options = arguments or [""]
        self.seconds = _PAYLOAD_SECONDS
        self.job: Job | None = None
        self.output = DIALECTS[self.client].silence if self.client in DIALECTS else ""
        self.failure: str | None = None

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self._began + self.seconds

    def work(self) -> None:
        try:
            self._work()
        except RecalleryError as error:
            from toolserver.cli.hints import describe

            self.failure = describe(error, ["hook"])
        # Its text might quote the chat.
        except BaseException as error:
            self.failure = f"An unexpected {type(error).__name__}."

    def _work(self) -> None:
        if self.client not in DIALECTS:
            raise InvalidArgumentError(f"Unknown client {quoted(self.client)}.", hint=_USAGE)
        flags, seconds = _parse(self._options)
        payload = read_payload(sys.stdin.buffer.read())
        event = DIALECTS[self.client].events.get(payload.event)
        if event is None or not _is_wanted(self.client, event.job, flags, payload):
            return
        self.job, self.seconds = event.job, seconds or event.seconds
        with importing():
            from toolserver.hooks.jobs import do
        if answer := do(event.job, self.client, payload, for_plugin="--plugin" in flags):
            self.output = _worded(self.client, payload, answer)


def run_hook(arguments: Sequence[str]) -> NoReturn:
    try:
        run = Run(arguments)
        worker = threading.Thread(target=run.work, daemon=True)
        worker.start()
        while worker.is_alive() and not run.is_overdue:
            worker.join(0.05)
        late = worker.is_alive()
        failure = f"It did not finish within {run.seconds:g} s." if late else run.failure
        with suppress(OSError), open(1, "w", encoding="ascii", closefd=False) as output:
            output.write(run.output)
        if run.job:
            failures.note(run.client, run.job, failure)
            if late:
                _end_children()
        if failure:
            os.write(2, f"recallery hook: {failure}\n".encode(errors="replace"))
    finally:
        os._exit(0)


def _parse(options: Sequence[str]) -> tuple[set[str], float | None]:
    words = [word for option in options for word in option.split("=", 1)]
    seconds = None
    if "--seconds" in words:
        at = words.index("--seconds")
        with suppress(ValueError, IndexError):
            seconds = float(words[at + 1])
        if not (seconds and 0 < seconds <= 600):
            raise InvalidArgumentError("must be a number above 0, and at most 600.", field="--seconds")
        del words[at : at + 2]
    if unknown := sorted({*words} - {"--recall", "--plugin"}):
        raise InvalidArgumentError(f"Unknown option {quoted(unknown[0])}.", hint=_USAGE)
    return {*words}, seconds


def _is_wanted(client: str, job: Job, flags: set[str], payload: Payload) -> bool:
    # Cursor runs Claude Code's hooks as well as its own, and a yes for one client is no yes for the other.
    if client == "claude-code" and (payload.from_cursor or os.environ.get("CURSOR_VERSION")):
        return False
    # A plugin has all of its hooks from the start, so its options carry the user's yes.
    if "--plugin" in flags and job != "briefing":
        return os.environ.get(f"CLAUDE_PLUGIN_OPTION_{job.upper()}", "").lower() in ("true", "1")
    return job != "recall" or "--recall" in flags


def _worded(client: str, payload: Payload, answer: Answer) -> str:
    if client == "cursor":
        return json.dumps({"additional_context": answer.context})
    specific = {"hookEventName": payload.event, "additionalContext": answer.context}
    return json.dumps({"hookSpecificOutput": specific, **({"systemMessage": answer.notice} if answer.notice else {})})


def _end_children() -> None:
    """Such as a git that hangs. An engine that is starting is for every client, and stays."""
    import psutil

    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if child.cmdline()[-3:] != ["-m", "engine", "--auto"]:
                for process in [*child.children(recursive=True), child]:
                    process.kill()
