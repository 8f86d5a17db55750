"""Runs one tool call: check, authorise, transact, reply."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from catalog.errors import FeatureOffError, StorageError, UnknownToolError
from catalog.tool import Tool
from catalog.validation import check_arguments
from catalog.values import Json, Reply, with_notes
from engine.core.caller import Caller
from engine.core.context import Context
from engine.core.receipts import Receipt
from engine.core.replies import fit
from engine.core.services import Services
from engine.service.authorisation import authorise
from engine.service.operations import operation_of, parameters_of


def dispatch(services: Services, caller: Caller, name: str, given: Mapping[str, Json], key: str | None = None) -> Reply:
    services.last_call = time.monotonic()
    tool = _served(services, name)
    checked = check_arguments(tool, given)
    arguments = checked.arguments
    namespace = str(arguments["namespace"]) if "namespace" in arguments else None
    authorise(caller, tool, namespace)
    parameters = parameters_of(tool, arguments, datetime.fromtimestamp(services.clock(), caller.zone))
    writes = tool.effect != "read"
    key = str(arguments.get("idempotency_key") or key or "")
    receipt = Receipt.of(key, caller.name, namespace or caller.namespace, name, arguments) if writes and key else None
    # The everyday calls do not wait for what earlier reads deferred. Any other may be about to report on it.
    if not tool.always_load:
        with suppress(StorageError):
            services.write_deferred()

    with services.database.write() if writes else services.database.read() as db:
        if receipt and (earlier := receipt.earlier_reply(db)) is not None:
            return earlier
        # The clock is read under the write lock, so that times follow the order of commits.
        ctx = Context(db, caller, services.clock(), services, namespace, tool, arguments, notes=list(checked.notes))
        reply = operation_of(tool)(ctx, **parameters)
        ctx.settle()
        reply |= ctx.additions
        reply = with_notes(reply if "page" in parameters else fit(reply), ctx.notes)
        if receipt:
            receipt.record(db, reply, ctx.now)

    if writes:
        services.indexes.wake()
    for finish in ctx.after_commit:
        reply |= finish() or {}
    return reply


def _served(services: Services, name: str) -> Tool:
    tool = services.catalog.get(name)
    if tool.operation is None:
        raise UnknownToolError(f"{name} is run by the toolserver, not the engine.", hint="Call it over MCP.")
    for feature in tool.requires:
        if not feature.is_on(services.settings):
            raise FeatureOffError(f"{name} requires {feature.name}, which is off in the engine.", hint=feature.hint)
    return tool
