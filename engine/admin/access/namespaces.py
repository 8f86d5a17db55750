"""Creating a namespace, and erasing one with all that it holds."""

from collections.abc import Iterable

from sqlalchemy import Table, delete, select

from catalog.errors import NotFoundError, quoted
from catalog.values import Reply
from engine.core.context import EVERY_NAMESPACE, Context
from engine.core.erasing import never_bring_back
from engine.core.hooks import Results
from engine.core.replies import present
from engine.memory import purging, writing
from engine.storage.schema import all_tables
from engine.storage.sql import count_rows
from engine.storage.tables.chats import capture_ledger
from engine.storage.tables.memories import memories
from engine.storage.tables.system import audit_log, namespaces, policies


def create(ctx: Context) -> Reply:
    existed = ctx.namespace_exists()
    return {"namespace": ctx.namespace_to_write(), "created": not existed}


def note_if_unknown(ctx: Context, results: Results) -> None:
    """A search of a misspelt namespace would otherwise look as if nothing were known."""
    name = ctx.asked_namespace
    if name and name != EVERY_NAMESPACE and not results.memories and not ctx.namespace_exists():
        ctx.notes.append(f"Nothing has been stored in the namespace {quoted(name)}.")


def erase(ctx: Context, *, dry_run: bool = True) -> Reply:
    name = ctx.namespace
    counts = {table: count_rows(ctx.db, table, table.c.namespace == name) for table in _erasable(ctx)}
    held: Reply = {table.name: count for table, count in counts.items() if count}
    if not held and not ctx.namespace_exists():
        raise NotFoundError(f"there is no namespace {quoted(name)}.", field="namespace", hint="See namespace_list.")
    if dry_run:
        ctx.notes.append("Pass dry_run=false to erase them. It cannot be undone.")
        return {"dry_run": True, "namespace": name, "would_delete": held}

    ids = _ids_ever_held(ctx, counts)
    doomed = ctx.db.execute(select(memories.c.seq, memories.c.content).where(memories.c.namespace == name)).all()
    writing.erase(ctx, [row.seq for row in doomed])
    for table in counts:
        # A row that refers to another goes with it.
        if all(key.parent.nullable for key in table.foreign_keys):
            never_bring_back(ctx, table, table.c.namespace == name)
        ctx.db.execute(delete(table).where(table.c.namespace == name))
    never_bring_back(ctx, namespaces, namespaces.c.name == name)
    ctx.db.execute(delete(namespaces).where(namespaces.c.name == name))
    texts = list(dict.fromkeys(row.content for row in doomed))
    # A reply about a category has its name and words, and no id.
    backups = purging.erase_traces(ctx, texts, ids | {"category"})
    if backups:
        ctx.notes.append("Manual backups may still hold its text; they are in the backups folder of the engine's home.")
    return {"namespace": name, "deleted": held, **present(backups=None if ctx.caller.is_restricted else backups)}


def _ids_ever_held(ctx: Context, tables: Iterable[Table]) -> set[str]:
    """A reply that is kept for retries may quote a record deleted since, which only the audit log still names."""
    logged = ctx.db.scalars(select(audit_log.c.detail).where(audit_log.c.namespace == ctx.namespace))
    ids = {id for detail in logged for id in detail.get("ids", ())}
    for table in tables:
        if "id" in table.c:
            ids.update(map(str, ctx.db.scalars(select(table.c.id).where(table.c.namespace == ctx.namespace))))
    return ids


def _erasable(ctx: Context) -> list[Table]:
    """Those that refer to others come first. The audit log and the ledger have no text, and must outlive the rest."""
    # A restricted admin may not lift the namespace's limits, and so not by deleting it either.
    spared = {audit_log, capture_ledger, *([policies] if ctx.caller.is_restricted else [])}
    return [table for table in reversed(all_tables().sorted_tables) if "namespace" in table.c and table not in spared]
