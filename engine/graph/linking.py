"""The tools that link two memories and part them."""

from sqlalchemy import delete

from catalog.errors import InvalidArgumentError, NotFoundError, WrongStateError
from catalog.values import Reply
from engine.conflicts.detection import open_linked, review
from engine.conflicts.records import involving
from engine.core.context import Context
from engine.core.memory import Memory
from engine.core.replies import present
from engine.graph.links import CONTRADICTS, SUPERSEDES, add_link
from engine.graph.vocabulary import relation_name
from engine.memory import editing, records, writing
from engine.storage.tables.graph import memory_links


def link(ctx: Context, *, source_id: str, target_id: str, relation: str = "related_to") -> Reply:
    source, target = records.require(ctx, source_id, "source_id"), records.require(ctx, target_id, "target_id")
    records.refuse_trashed(ctx, source, "source_id")
    records.refuse_trashed(ctx, target, "target_id")
    if source.seq == target.seq:
        raise InvalidArgumentError("is the same memory as source_id.", field="target_id")
    if (relation := relation_name(relation)) == SUPERSEDES:
        _supersede(ctx, source, target)
    else:
        add_link(ctx, source, target, relation)
    conflict_id = open_linked(ctx, source, target) if relation == CONTRADICTS else None
    return present(source_id=source.id, relation=relation, target_id=target.id, conflict_id=conflict_id)


def _supersede(ctx: Context, new: Memory, old: Memory) -> None:
    if new.namespace != old.namespace:
        raise InvalidArgumentError(
            "is in another namespace; a memory supersedes only one of its own.", field="target_id"
        )
    if old.superseded_by == new.id:
        return
    # This also rules out a circle, in which no memory would be left to recall.
    if new.state != "active":
        raise WrongStateError(f"is {new.state}.", field="source_id", hint="memory_restore makes it active.")
    writing.supersede(ctx, old, new, f"Superseded by {new.id}")
    # The successor takes the old memory's place, and so its standing as a rule.
    if old.pinned:
        writing.revise(ctx, new, f"Supersedes {old.id}", pinned=True)
    ctx.notes.append(f"Recall no longer returns {old.id}; memory_unlink undoes it.")


def unlink(ctx: Context, *, source_id: str, target_id: str, relation: str | None = None) -> Reply:
    source, target = records.require(ctx, source_id, "source_id"), records.require(ctx, target_id, "target_id")
    named = {} if relation is None else {"relation": relation_name(relation)}
    between = delete(memory_links).filter_by(source_seq=source.seq, target_seq=target.seq, **named)
    removed = ctx.db.execute(between).rowcount
    if named.get("relation", SUPERSEDES) == SUPERSEDES and target.superseded_by == source.id:
        if target.state == "superseded":
            editing.restore(ctx, id=target.id)
            ctx.notes.append(f"{target.id} is active again.")
        else:
            writing.revise(ctx, target, f"No longer superseded by {source.id}", superseded_by=None)
        removed += 1
    if not removed:
        raise NotFoundError("has no such link from source_id.", field="target_id", hint="memory_get lists its links.")
    review(ctx, [conflict for conflict in involving(ctx, [source.seq]) if conflict.other_id(source.id) == target.id])
    return {"unlinked": removed}
