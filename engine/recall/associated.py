"""Recall, widened along the links between memories."""

from catalog.values import Reply
from engine.core.context import Context
from engine.core.replies import Page
from engine.graph.links import linked
from engine.memory import records
from engine.recall.search import Search
from engine.recall.searches import present_results, results_of


def associated(ctx: Context, *, query: str, page: Page, hops: int = 1, limit: int | None = None) -> Reply:
    results, shown = results_of(ctx, Search(query, limit=limit), page)
    # What is linked to a poor hit is further still from the question.
    for link in [] if results.weak else linked(ctx, results.memories[:limit], hops):
        shown.append(records.brief(ctx, link.memory) | {"via": link.via_id, "relation": link.relation})
    return present_results(results, shown, page)
