"""The tools that settle conflicts, by retiring the statement that lost."""

from catalog.errors import InvalidArgumentError, WrongStateError
from catalog.values import Reply
from engine.core.context import Context
from engine.core.memory import Memory
from engine.core.replies import present, preview
from engine.knowledge.conflicts import lookup
from engine.knowledge.conflicts.disputes import disputed_spans, narrowed
from engine.knowledge.conflicts.lookup import IS_OPEN, Conflict
from engine.knowledge.conflicts.pairs import LINKED, Finding
from engine.knowledge.conflicts.reviewing import judged, set_status
from engine.memory import storing, writing
from engine.memory.retiring import SETTLED, retire
from engine.storage.tables.conflicts import conflicts
from engine.text.passages import Span
from engine.text.statements import statement_spans

_QUOTED_CHARS = 200
_SHOWN = 10
_JOINTS = (", ", " and ", " but ")


def resolve(ctx: Context, *, id: str, strategy: str, content: str | None = None) -> Reply:
    ((conflict, older, newer, finding),) = judged(ctx, [lookup.require(ctx, id)])
    if (content is None) == (strategy == "merge"):
        raise InvalidArgumentError("goes with the strategy merge, which needs it.", field="content")
    for memory in (older, newer):
        if (state := memory.state_on(ctx.now)) != "active":
            raise WrongStateError(
                f"the conflict is {conflict.standing}: {memory.id} is {'in the trash' if state == 'trash' else state}.",
                field="id",
                hint=f"To decide again, first memory_restore {memory.id}.",
            )
    if strategy == "reopen":
        return _reopen(ctx, conflict, finding)
    leaves_both = strategy in ("dismiss", "keep_both")
    if finding is None and not conflict.is_open and (not leaves_both or conflict.has_a_loser):
        raise WrongStateError(
            f"the conflict is {conflict.standing}: {older.id} and {newer.id} no longer disagree.",
            field="id",
            hint="To decide again, first memory_restore the changed memory, with a revision from memory_history.",
        )
    if leaves_both:
        status = "dismissed" if strategy == "dismiss" else "resolved"
        set_status(ctx, conflict, status, strategy)
        return {"id": id, "status": status}
    winner = _merged(ctx, older, newer, content) if content else older if strategy == "keep_a" else newer
    values = (conflict.older_value, conflict.newer_value)
    sides = zip((older, newer), _disputed(conflict, older, newer, finding), values, strict=True)
    losers = [
        (memory, narrowed(memory.content, spans, value)) for memory, spans, value in sides if memory.id != winner.id
    ]
    left = _settle(ctx, conflict, strategy, winner, losers)
    for (loser, _), now in zip(losers, left, strict=True):
        revision = f" with revision={loser.revision}" if now.state == "active" else ""
        ctx.notes.append(f"memory_restore of {loser.id}{revision} undoes it.")
        if winner.expires_at is not None and loser.expires_at is None:
            expiry = ctx.brief_time(winner.expires_at)
            ctx.notes.append(f"{winner.id} expires {expiry}, and {loser.id} will not return.")
    ctx.settle()
    if (after := lookup.require(ctx, id)).is_open:
        ctx.notes.append(f"The two also disagree on {after.reason}, so the conflict is open again.")
    return {"id": id, "status": after.standing, "kept": winner.id} | _losses(
        losers, [m for m in left if m.state != "active"]
    )


def _reopen(ctx: Context, conflict: Conflict, finding: Finding | None) -> Reply:
    """Takes back a `keep_both` or a `dismiss`."""
    if finding is None:
        raise WrongStateError("the two memories no longer disagree.", field="id", hint="Restore the changed one.")
    set_status(ctx, conflict, "open")
    return {"id": conflict.id, "status": "open"}


def _disputed(
    conflict: Conflict, older: Memory, newer: Memory, finding: Finding | None
) -> tuple[list[Span], list[Span]]:
    """The statements that the conflict's `reason` speaks of, which is what its caller has seen."""
    stored = (conflict.older_value, conflict.newer_value)
    if finding is None or finding.kind == LINKED:
        return disputed_spans(conflict, older, newer)
    if conflict.is_open and (finding.older_value, finding.newer_value) != stored:
        return disputed_spans(conflict, older, newer)
    return [finding.spans[0]], [finding.spans[1]]


def _merged(ctx: Context, older: Memory, newer: Memory, content: str) -> Memory:
    draft = writing.Draft(
        content,
        importance=max(older.importance, newer.importance),
        tags=[*older.tags, *newer.tags],
        type=newer.type,
        domain=newer.domain or older.domain,
        metadata={**older.metadata, **newer.metadata},
        due=newer.due or older.due,
    )
    return storing.save(ctx, draft, newer.namespace, lasting=None in (older.expires_at, newer.expires_at))


def _settle(
    ctx: Context, conflict: Conflict, strategy: str, winner: Memory, losers: list[tuple[Memory, list[Span]]]
) -> list[Memory]:
    """Returns what is left of the losers."""
    left = []
    for loser, spans in losers:
        now, winner = retire(ctx, loser, spans, winner, f"Conflict {conflict.id} was {SETTLED}{winner.id}")
        left.append(now)
    set_status(ctx, conflict, "resolved", strategy)
    return left


def _losses(losers: list[tuple[Memory, list[Span]]], superseded: list[Memory]) -> Reply:
    gone = [(loser.id, loser.content[slice(*span)]) for loser, spans in losers for span in spans[:_SHOWN]]
    return {
        "superseded": [memory.id for memory in superseded],
        "retired": [{"id": id, "statement": preview(statement, _QUOTED_CHARS)} for id, statement in gone],
    }


def _is_clear(finding: Finding, older: Memory, newer: Memory) -> bool:
    """Whether the newer says that it is a change, and the older's statement says nothing else."""
    single = not any(joint in older.content[slice(*finding.spans[0])] for joint in _JOINTS)
    trusted = newer.certainty is None or newer.certainty >= (older.certainty or 0.5)
    return finding.succession and single and trusted and not older.pinned and newer.expires_at is None


def auto_resolve(ctx: Context, *, dry_run: bool = True) -> Reply:
    query = lookup.select_conflicts().where(ctx.searched(conflicts.c.namespace), IS_OPEN)
    found = lookup.load(ctx, query.order_by(conflicts.c.older_seq, conflicts.c.newer_seq))
    clear: list[tuple[Conflict, Memory, Span]] = []
    gone: set[tuple[int, Span]] = set()
    waiting: list[set[tuple[int, Span]]] = []
    # Each is judged anew, since an earlier version's rules may have raised it.
    for conflict, older, newer, finding in judged(ctx, found):
        was, now = _disputed(conflict, older, newer, finding)
        statements = {(older.seq, was[0]), (newer.seq, now[0])}
        if finding and was[0] == finding.spans[0] and gone.isdisjoint(statements) and _is_clear(finding, older, newer):
            gone.add((older.seq, was[0]))
            clear.append((conflict, older, was[0]))
        else:
            waiting.append(statements)
    shown: list[Reply] = []
    for conflict, older, span in clear[:_SHOWN]:
        emptied = all((older.seq, other) in gone for other in statement_spans(older.content))
        entry: Reply = {"id": conflict.id, "reason": conflict.reason, "kept": conflict.newer_id}
        shown.append(entry | _losses([(older, [span])], [older] if emptied else []))
    # A memory's last statement goes first, so that the spans of the others stay right.
    for conflict, _, span in [] if dry_run else sorted(clear, key=lambda plan: (plan[1].seq, -plan[2][0])):
        older, newer = lookup.sides(ctx, conflict)
        _settle(ctx, conflict, "keep_b", newer, [(older, [span])])
    if dry_run and clear:
        ctx.notes.append("Pass dry_run=false to apply.")
    count: Reply = {"would_resolve" if dry_run else "resolved": len(clear)}
    return present(dry_run=dry_run) | count | present(left_open=sum(map(gone.isdisjoint, waiting)), conflicts=shown)
