"""A kind of record in a JSONL file, and how its records get into a store that may have them already."""

from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from sqlalchemy import Connection, Table, UniqueConstraint, insert, select

from catalog.errors import ForbiddenError, InvalidArgumentError, quoted
from engine.core.policy import GLOBAL
from engine.exchange.transfer.import_step import Run, Staged, Target
from engine.exchange.transfer.jsonl_rows import Layout, Reference, check_shape, members_of
from engine.storage.sql import among, insert_missing


@dataclass
class Entry:
    """A record with this store's ids in place of the file's."""

    staged: Staged
    row: dict[str, Any]
    parts: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    # Whether the store has it already.
    present: bool = False
    # Why it cannot be stored.
    fault: str | None = None


Step = Callable[[Run, Sequence[Entry]], None]


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind(Layout):
    # The value of a line's `record`. Released names never change.
    name: str
    plural: str
    # The column that names its namespace. None for a kind that belongs to the whole store.
    space: str | None = "namespace"
    # The order in the file, after which the primary key decides.
    order: Sequence[str] = ()
    # A reference to the record that it was derived from. If the store had that one, it has derived its own.
    made_from: str | None = None
    # Raises for a record that its shape does not rule out. It may amend the fields.
    check: Callable[[Run, dict[str, Any]], None] | None = None
    # Marks as present the entries that a row of the store stands in for, where no unique key says so, or faults.
    match: Step | None = None
    # These get the new entries: to count them against quotas, before the insert, in its place, and after it.
    charge: Step | None = None
    prepare: Step | None = None
    save: Step | None = None
    finish: Step | None = None
    # Gets the entries that the store has already.
    join: Step | None = None
    # Whether only the id tells that the store has it, because `save` settles a clash of its other unique keys.
    by_id_alone: bool = False
    # Where an id follows from the namespace: given it, the file's namespace and this store's, the id that it has here.
    moved_id: Callable[[str, str, str], str] | None = None

    @cached_property
    def has_id(self) -> bool:
        return "id" in self.table.c

    def stage(self, run: Run, line: int, fields: dict[str, Any]) -> Staged:
        check_shape(self.model, fields)
        whole_store = self.space is None or (self.name == "policy" and fields[self.space] == GLOBAL)
        if whole_store and run.ctx.caller.is_restricted:
            raise ForbiddenError("concerns the whole store, and this key is limited to some namespaces.")
        local_id = fields.get("id", "")
        if self.space and not whole_store:
            named, fields[self.space] = fields[self.space], run.destination(fields[self.space])
            if self.moved_id:
                local_id = self.moved_id(local_id, named, fields[self.space])
        for layout, record in self._with_parts(fields):
            for name in layout.binary:
                _decoded(record.get(name), name)
        if self.check:
            self.check(run, fields)
        space = fields[self.space] if self.space else None
        defines = (self.table.name, fields["id"], local_id, space) if self.has_id else None
        return Staged(self.name, line, fields, defines)

    def verify(self, run: Run, rows: Sequence[Staged]) -> None:
        entries = self._entries(run, rows, loading=False)
        if self.charge:
            self.charge(run, [entry for entry in entries if not entry.present])

    def load(self, run: Run, rows: Sequence[Staged]) -> None:
        entries = self._entries(run, rows, loading=True)
        if new := [entry for entry in entries if not entry.present]:
            if self.prepare:
                self.prepare(run, new)
            if self.save:
                self.save(run, new)
            else:
                insert_rows(run.ctx.db, self.table, [entry.row for entry in new])
            if self.space:
                run.create_namespaces({entry.row[self.space] for entry in new} - {GLOBAL})
        if self.parts and not self.save:
            self._insert_parts(run.ctx.db, entries)
        if new and self.finish:
            self.finish(run, new)
        if self.join:
            self.join(run, [entry for entry in entries if entry.present])

    def _with_parts(self, fields: dict[str, Any]) -> Iterator[tuple[Layout, dict[str, Any]]]:
        yield self, fields
        for name, part in self.parts.items():
            yield from ((part, member) for member in members_of(fields, name))

    def _entries(self, run: Run, rows: Sequence[Staged], *, loading: bool) -> list[Entry]:
        targets = self._targets(run, rows)
        entries, faulty, outdated = [], [], 0
        for staged in rows:
            fields = staged.fields
            origin = self.made_from and next(r for r in self.references if r.field == self.made_from)
            if origin and (source := targets[origin.table].get(fields.get(origin.field, ""))) and source.kept:
                outdated += 1
                continue
            try:
                entry = Entry(staged, _row(self, fields, targets, loading))
                for name, part in self.parts.items():
                    entry.parts[name] = [_row(part, member, targets, loading) for member in members_of(fields, name)]
            except InvalidArgumentError as error:
                faulty.append(Entry(staged, {}, fault=error.cause))
                continue
            if self.has_id and (own := targets[self.table].get(fields["id"])):
                entry.row["id"], entry.present = own.id, own.stored
            entries.append(entry)
        if self.match:
            self.match(run, entries)
        faulty += [entry for entry in entries if entry.fault]
        for entry in faulty:
            run.reject(entry.staged, str(entry.fault))
        run.forget(self.table, [entry.staged.fields["id"] for entry in faulty if self.has_id])
        entries = [entry for entry in entries if not entry.fault]
        self._match_unique_keys(run.ctx.db, entries)
        present = [entry for entry in entries if entry.present]
        if self.has_id:
            local_ids = {entry.staged.fields["id"]: entry.row["id"] for entry in present}
            run.rename(self.table, {file_id: id for file_id, id in local_ids.items() if id != file_id})
            # One that the file has twice is not thereby the store's own.
            added = {entry.row["id"] for entry in entries if not entry.present}
            run.keep(self.table, [] if loading else [file_id for file_id, id in local_ids.items() if id not in added])
        run.report.count(self.plural, new=len(entries) - len(present), present=len(present) + outdated)
        return entries

    def _targets(self, run: Run, rows: Sequence[Staged]) -> dict[Table, dict[str, Target]]:
        asked: dict[Table, set[str]] = {self.table: {row.fields["id"] for row in rows if self.has_id}}
        for row in rows:
            for layout, record in self._with_parts(row.fields):
                for reference in layout.references:
                    ids = asked.setdefault(reference.table, set())
                    if id := _id_in(record, reference):
                        ids.add(id)
        return {table: run.resolve(table, ids) for table, ids in asked.items()}

    def _match_unique_keys(self, db: Connection, entries: Sequence[Entry]) -> None:
        for key in [("id",)] if self.by_id_alone else _unique_keys(self.table):
            waiting = [e for e in entries if not e.present and all(e.row[name] is not None for name in key)]
            columns = [self.table.c[name] for name in key]
            found: dict[tuple[Any, ...], str] = {}
            # The ids have been looked up already.
            if waiting and key != ("id",):
                alike = [among(column, {entry.row[column.name] for entry in waiting}) for column in columns]
                query = select(self.table.c.get("id", columns[0]), *columns).where(*alike)
                found = {tuple(row[1:]): row[0] for row in db.execute(query)}
            for entry in waiting:
                values = tuple(entry.row[name] for name in key)
                if values not in found:
                    found[values] = entry.row.get("id", "")
                    continue
                entry.present = True
                if self.has_id:
                    entry.row["id"] = found[values]

    def _insert_parts(self, db: Connection, entries: Sequence[Entry]) -> None:
        number_rows(db, self.table, [entry.row for entry in entries])
        for name, part in self.parts.items():
            rows = [
                member | {part.owner: entry.row["seq"]} | {c: entry.row[c] for c in ["namespace"] if c in part.table.c}
                for entry in entries
                if part.merges or not entry.present
                for member in entry.parts[name]
            ]
            insert_missing(db, part.table, rows)


def insert_rows(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    db.execute(insert(table), rows)


def number_rows(db: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Gives each the `seq` that the database chose."""
    found = db.execute(select(table.c.id, table.c.seq).where(among(table.c.id, [row["id"] for row in rows])))
    seqs = {id: seq for id, seq in found}  # noqa: C416
    for row in rows:
        row["seq"] = seqs[row["id"]]


@cache
def _unique_keys(table: Table) -> list[tuple[str, ...]]:
    groups = [table.primary_key.columns, *(index.columns for index in table.indexes if index.unique)]
    groups += [rule.columns for rule in table.constraints if isinstance(rule, UniqueConstraint)]
    return sorted({tuple(column.name for column in group) for group in groups} - {("seq",)}, key=len)


def _id_in(record: Mapping[str, Any], reference: Reference) -> str | None:
    value: str | None = record.get(reference.field)
    return value[len(reference.prefix) :] if value and value.startswith(reference.prefix) else None


def _row(
    layout: Layout, record: Mapping[str, Any], targets: Mapping[Table, Mapping[str, Target]], loading: bool
) -> dict[str, Any]:
    row = {column.name: record.get(name, layout.defaults.get(name)) for name, column in layout.fields.items()}
    for name in layout.binary:
        row[name] = _decoded(row[name], name)
    for reference in layout.references:
        if (id := _id_in(record, reference)) is None:
            continue
        target = targets[reference.table].get(id)
        # One of its own table may still be to come.
        needed = loading and reference.table is not layout.table
        if reference.binding and (target is None or (needed and not target.stored)):
            raise InvalidArgumentError(f"{quoted(id)} is neither in the file nor in the store.", field=reference.field)
        if target:
            row[reference.column] = target.seq if reference.by_seq else reference.prefix + target.id
    return row


def _decoded(text: str | None, name: str) -> bytes | None:
    try:
        return None if text is None else b64decode(text, validate=True)
    except ValueError:
        raise InvalidArgumentError("is not base64.", field=name) from None
