"""The kinds of record that need more than an insert to join a store that has data of its own."""

from collections.abc import Sequence
from dataclasses import fields as fields_of
from typing import Any

from sqlalchemy import delete, func, select, update

from catalog.errors import InvalidArgumentError, quoted
from catalog.files import FILE_BYTES, check_size
from catalog.validation import check_arguments
from engine.assistant.insight.triggers import KINDS
from engine.assistant.policy import LIMITS
from engine.assistant.skills import lookup
from engine.assistant.skills.guards import Guards
from engine.core.policy import Policy
from engine.core.quotas import forget_usage
from engine.exchange.transfer import import_quotas
from engine.exchange.transfer.import_step import Run
from engine.exchange.transfer.jsonl_kinds import Entry, insert_rows
from engine.memory.files.references import ref_of
from engine.memory.files.uploads import decoded
from engine.storage.sql import among
from engine.storage.tables.conversation import conversation_turns as turns
from engine.storage.tables.graph import edges, entities, entity_names
from engine.storage.tables.memories import memories
from engine.storage.tables.skills import skills
from engine.storage.tables.tasks import tasks
from engine.storage.tables.transfer import import_rows

_LIVE = ("active", "pending")


def match_entities(run: Run, entries: Sequence[Entry]) -> None:
    """An entity is the one that has one of its names."""
    n = entity_names.c
    keys = {name["key"] for entry in entries for name in entry.parts["names"]}
    query = select(n.namespace, n.key, entities.c.id).select_from(entity_names.join(entities)).where(among(n.key, keys))
    owners = {(namespace, key): id for namespace, key, id in run.ctx.db.execute(query)}
    for entry in entries:
        names = [(entry.row["namespace"], name["key"]) for name in entry.parts["names"]]
        if not entry.present and (owner := next((owners[name] for name in names if name in owners), None)):
            entry.row["id"], entry.present = owner, True
        for name in names:
            owners.setdefault(name, entry.row["id"])


def keep_given_names(run: Run, entries: Sequence[Entry]) -> None:
    """A name that a caller gave outlasts the memories that mention it, in whichever store it was given."""
    for entry in entries:
        if given := [name["key"] for name in entry.parts["names"] if name["origin"] == "given"]:
            these = (entity_names.c.namespace == entry.row["namespace"], entity_names.c.key.in_(given))
            run.ctx.db.execute(update(entity_names).where(*these).values(origin="given"))


def match_edges(run: Run, entries: Sequence[Entry]) -> None:
    """Upkeep keeps one inferred edge for a pair, and two entities of the file may have become one."""
    e = edges.c
    sources = {entry.row["source_seq"] for entry in entries} | {entry.row["target_seq"] for entry in entries}
    query = select(e.source_seq, e.target_seq).where(among(e.source_seq, sources - {None}), e.origin == "inferred")
    inferred = {frozenset(row) for row in run.ctx.db.execute(query)}
    for entry in entries:
        ends = frozenset((entry.row["source_seq"], entry.row["target_seq"]))
        if None not in ends and (len(ends) == 1 or (entry.row["origin"] == "inferred" and ends in inferred)):
            entry.present = True


def order_turns(run: Run, entries: Sequence[Entry]) -> None:
    """Where a namespace had turns of its own, the two rings become one, by time."""
    for namespace in {entry.row["namespace"] for entry in entries}:
        ring = select(turns.c.id, turns.c.position).where(turns.c.namespace == namespace)
        rows = run.ctx.db.execute(ring.order_by(turns.c.at, turns.c.position)).all()
        if [row.position for row in rows] != list(range(rows[0].position, rows[0].position + len(rows))):
            for position, row in enumerate(rows, 1):
                run.ctx.db.execute(update(turns).where(turns.c.id == row.id).values(position=position))


def save_tasks(run: Run, entries: Sequence[Entry]) -> None:
    """A parent may come in a later step, so each task starts without one, and is adopted once both are there."""
    db, waiting = run.ctx.db, import_rows.c
    insert_rows(db, tasks, [entry.row | {"parent_id": None} for entry in entries])
    mine = (waiting.job_id == run.job_id, waiting.rank == -1)
    orphans = [
        {"job_id": run.job_id, "rank": -1, "position": entry.staged.position, "kind": "", "line": 0, "size": 0}
        | {"fields": {"id": entry.row["id"], "parent_id": entry.row["parent_id"]}}
        for entry in entries
        if entry.row["parent_id"]
    ]
    if orphans:
        insert_rows(db, import_rows, orphans)
    pairs = db.execute(select(waiting.position, waiting.fields).where(*mine)).all()
    stored = set(db.scalars(select(tasks.c.id).where(among(tasks.c.id, {pair["parent_id"] for _, pair in pairs}))))
    ready = {position: pair for position, pair in pairs if pair["parent_id"] in stored}
    for pair in ready.values():
        ancestor = pair["parent_id"]
        while ancestor not in (None, pair["id"]):
            ancestor = db.scalar(select(tasks.c.parent_id).where(tasks.c.id == ancestor))
        if ancestor is None:
            db.execute(update(tasks).where(tasks.c.id == pair["id"]).values(parent_id=pair["parent_id"]))
        else:
            run.report.remark("A task that would have been its own ancestor was left without a parent.")
    db.execute(delete(import_rows).where(*mine, among(waiting.position, ready)))


def check_trigger(_run: Run, fields: dict[str, Any]) -> None:
    try:
        KINDS[fields["kind"]].message.format(**{"due": "", "content": "", "subject": "", **fields["figures"]})
    except KeyError as missing:
        raise InvalidArgumentError(f"lacks {missing}.", field="figures") from None


def name_trigger_subjects(run: Run, entries: Sequence[Entry]) -> None:
    """A subject may hold its memory's id, by which upkeep knows not to raise it again."""
    about = [(entry.row, id) for entry in entries if (id := entry.staged.fields.get("memory_id"))]
    targets = run.resolve(memories, {id for _, id in about})
    for row, id in about:
        row["subject"] = row["subject"].replace(id, targets[id].id)


def check_policy(run: Run, fields: dict[str, Any]) -> None:
    settings = fields["settings"]
    for unknown in settings.keys() - {field.name for field in fields_of(Policy)}:
        raise InvalidArgumentError(f"has the unknown setting {quoted(unknown)}.", field="settings")
    settings = check_arguments(run.ctx.services.catalog.get("policy_set"), settings).arguments
    if run.ctx.caller.is_restricted and settings.keys() & set(LIMITS):
        settings = {name: value for name, value in settings.items() if name not in LIMITS}
        run.report.remark("The policies' quotas and rate limits were left out: this key may not set them.")
    fields["settings"] = settings


def apply_policies(run: Run, _entries: Sequence[Entry]) -> None:
    forget_usage(run.ctx)


def check_attachment(_run: Run, fields: dict[str, Any]) -> None:
    data = decoded(fields["data"])
    check_size(len(data), FILE_BYTES, "data")
    if (fields["ref"], fields["size"]) != (ref_of(data), len(data)):
        raise InvalidArgumentError("does not match ref and size, so it is damaged.", field="data")


def charge_attachments(run: Run, entries: Sequence[Entry]) -> None:
    import_quotas.charge(
        run, "bytes of attachments", ((entry.row["namespace"], entry.row["size"]) for entry in entries)
    )


def name_earlier_passages(run: Run, entries: Sequence[Entry]) -> None:
    for entry in entries:
        targets = run.resolve(memories, entry.row["earlier"].keys())
        entry.row["earlier"] = {targets[id].id if id in targets else id: n for id, n in entry.row["earlier"].items()}


def check_skill(run: Run, fields: dict[str, Any]) -> None:
    if fields["state"] in _LIVE and not run.options.trust_skills:
        draft = lookup.Draft(**{part.name: fields.get(part.name) for part in fields_of(lookup.Draft)})  # type: ignore[arg-type]
        Guards(run.ctx, "skill_import", draft.skill_id).check_draft(draft)


def save_skills(run: Run, entries: Sequence[Entry]) -> None:
    """Every version is kept, with its outcomes. One that would be in force waits for a person's approval.

    Only the owner's word spares it that, and never where it would displace a skill of this store.
    """
    ctx = run.ctx
    for row in (entry.row for entry in entries):
        name = row["skill_id"]
        latest = ctx.db.scalar(select(func.max(skills.c.version)).where(skills.c.skill_id == name)) or 0
        row["version"] = max(row["version"], latest + 1)
        if row["state"] == "active" and (not run.options.trust_skills or lookup.versions(ctx, name, "active")):
            row["state"] = "pending"
        if row["state"] == "pending":
            lookup.move(ctx, name, ["pending"], "replaced")
            run.report.remark("Imported skills stay unseen until `recallery skills review` approves them.")
        insert_rows(ctx.db, skills, [row])
        if row["state"] in _LIVE:
            reason = "pending" if row["state"] == "pending" else "defined"
            stamp = {"version": row["version"], "body_sha256": lookup.sha256(row["body"])}
            Guards(ctx, "skill_import", name).accept(reason, lookup.provenance(ctx) | stamp)
