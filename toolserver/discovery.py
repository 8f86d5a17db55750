"""Finding the tools that are not listed, and giving their schemas."""

from collections import Counter
from collections.abc import Sequence

from catalog.errors import InvalidArgumentError, RecalleryError
from catalog.loader import Catalog
from catalog.tool import Scope, Tool
from catalog.values import REPLY_BYTES, Reply, size
from toolserver.gateway import Gateway
from toolserver.tool_ranking import rank_tools

_ROOM = REPLY_BYTES - 600


class Discovery:
    def __init__(self, catalog: Catalog, gateway: Gateway) -> None:
        self._catalog = catalog
        self._gateway = gateway

    async def discover(
        self, query: str | None = None, tier: str | None = None, domain: str | None = None, limit: int | None = None
    ) -> Reply:
        if domain is not None and domain not in self._catalog.domains:
            raise InvalidArgumentError(f"must be one of: {', '.join(self._catalog.domains)}.", field="domain")
        usable = await self._gateway.gate.usable([tool for tool in self._catalog if tool.operation])
        # An admin tool is still worth finding without the scope: the agent can tell its user how to run it.
        tools = [tool for tool in usable if self._gateway.scope > Scope.READ or tool.scope == Scope.READ]
        if not (query or tier or domain):
            counts = Counter(tool.domain for tool in tools)
            summaries = self._catalog.domains
            return {
                "domains": [{"name": name, "tools": n, "description": summaries[name]} for name, n in counts.items()]
            }
        tools = [tool for tool in tools if tier in (None, tool.tier) and domain in (None, tool.domain)]
        if query:
            tools = rank_tools(query, tools, await self._similarity(query))[: limit or 5]
        entries = [self._entry(tool) for tool in tools[:limit]]
        reply: Reply = {"tools": (shown := _fitting(entries))}
        if len(shown) < len(entries):
            reply["note"] = f"{len(entries) - len(shown)} more did not fit; narrow by domain or query."
        elif not shown:
            reply["note"] = "Nothing matched. With no arguments, this lists the domains."
        return reply

    async def load(self, names: Sequence[str]) -> tuple[Reply, list[Tool]]:
        """The reply, and the tools whose schemas it has."""
        entries: list[Reply] = []
        not_found, notes = [], []
        for name in dict.fromkeys(names):
            try:
                tool = self._catalog.get(name)
                await self._gateway.gate.check(tool)
            except RecalleryError as error:
                not_found.append(name[:40])
                notes.append(f"{error.message} {error.hint}")
            else:
                entries.append({**self._entry(tool), "inputSchema": tool.schema("loaded"), "example": tool.example})
        reply: Reply = {"tools": [], "not_found": not_found[:20]}
        notes = notes[:5]
        reply["tools"] = shown = _fitting(entries, _ROOM - size(reply) - size(notes))
        if left := [str(entry["name"]) for entry in entries[len(shown) :]]:
            notes.append(f"{len(left)} did not fit; load them next, from {left[0]} on.")
        if notes:
            reply["note"] = " ".join(notes)
        return reply, [self._catalog.get(str(entry["name"])) for entry in shown]

    def _entry(self, tool: Tool) -> Reply:
        entry: Reply = {"name": tool.name, "tier": tool.tier, "effect": tool.effect, "description": tool.description}
        if tool.scope > self._gateway.scope:
            entry["needs"] = f"{tool.scope.label} scope"
        return entry

    async def _similarity(self, query: str) -> dict[str, float]:
        if await self._gateway.gate.probe.get() is None:
            return {}
        match await self._gateway.engine.ask("/v1/tool-similarity", {"query": query}):
            case {"similarity": dict(scores)}:
                return {str(name): score for name, score in scores.items() if isinstance(score, float)}
        return {}


def _fitting(entries: Sequence[Reply], room: int = _ROOM) -> list[Reply]:
    shown = list(entries)
    while len(shown) > 1 and size(shown) > room:
        shown.pop()
    return shown
