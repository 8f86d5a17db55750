from catalog.values import Reply
from engine.core.context import Context
from engine.core.hooks import Hooks, Results
from engine.core.memory import Memory
from engine.core.replies import present
from engine.graph.edges import relations_named
from engine.graph.entities import named_in


def _add_relations(ctx: Context, results: Results) -> None:
    if relations := relations_named(ctx, results.query, ctx.now if results.as_of is None else results.as_of):
        results.extra["relations"] = relations
        results.weak = False


def _details(ctx: Context, memory: Memory) -> Reply:
    return present(entities=[entity.name for entity in named_in(ctx, memory.content, memory.namespace)])


HOOKS = Hooks(on_results=_add_relations, details=_details)
