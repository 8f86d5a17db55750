"""Runs `recallery briefing`. A client may do so at the start of every chat, and Typer would double the time."""

from collections.abc import Sequence
from functools import partial
from getopt import GetoptError, getopt

from catalog.values import compact
from engine.client.protocol import PERSONAL
from toolserver.briefing import briefing_text, printable
from toolserver.cli.calling import as_client, call
from toolserver.gateway import PROJECT

# Enough to load the model from disk. A briefing must not wait for a download.
_MODEL_SECONDS = 3.0


def run_briefing(arguments: Sequence[str]) -> bool:
    """False if the arguments ask for help or are wrong, which is for Typer to answer."""
    try:
        options, others = getopt(list(arguments), "n:", ["topic=", "namespace=", "json"])
    except GetoptError:
        return False
    if not others:
        given = {"--namespace" if name == "-n" else name: value for name, value in options}
        print_briefing(given.get("--topic"), given.get("--namespace"), "--json" in given)
    return not others


def print_briefing(topic: str | None, namespace: str | None, as_json: bool) -> None:
    ask = partial(call, "briefing", needs_model=bool(topic), patience=_MODEL_SECONDS)
    if namespace in (PROJECT, PERSONAL):
        # As the client with that setting gets it, with the rules of `default`.
        reply = ask({"topic": topic}, settings=as_client(namespace))
    else:
        reply = ask({"topic": topic, "namespace": namespace})
    print(compact(reply) if as_json else printable(briefing_text(reply)), flush=True)
