"""Recallery's own format: a header, one record on each line, and a last line that counts them."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from sqlalchemy import ColumnElement, FromClause, Select, or_, select

from catalog.errors import InvalidArgumentError, quoted
from catalog.values import compact
from engine.core.context import EVERY_NAMESPACE, Context
from engine.exchange.transfer import decoding
from engine.exchange.transfer.items import Problem, Source
from engine.exchange.transfer.jsonl_kinds import Kind
from engine.exchange.transfer.jsonl_rows import Layout, Part
from engine.exchange.transfer.jsonl_tables import BY_NAME, KINDS
from engine.storage.sql import among
from settings.version import version

VERSION = 2
_FORMAT = "recallery"
_AT_ONCE = 200
_OWNER = "_owner"


@dataclass(frozen=True)
class ExportLine:
    line: int
    kind: Kind
    fields: dict[str, Any]


def write(ctx: Context, file: BinaryIO) -> dict[str, int]:
    """Returns how many records of each kind it wrote."""
    header = {"format": _FORMAT, "version": VERSION, "written_by": version(), "exported_at": ctx.now}
    file.write(_line("header", header))
    counts: Counter[str] = Counter()
    for kind in KINDS:
        for record in _records(ctx, kind):
            file.write(_line(kind.name, record))
            counts[kind.plural] += 1
    file.write(_line("end", {"counts": counts}))
    return dict(counts)


def _line(name: str, fields: Mapping[str, Any]) -> bytes:
    text = compact({"record": name, **fields})
    # Some editors and line readers break a line at these.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return f"{text}\n".encode()


def _records(ctx: Context, kind: Kind) -> Iterator[dict[str, Any]]:
    table = kind.table
    asked = ctx.asked_namespace or ctx.caller.searches
    everything = not ctx.caller.is_restricted and asked in (None, EVERY_NAMESPACE)
    if kind.space is None and not everything:
        return
    query = _query(ctx, kind).order_by(*(table.c[name] for name in kind.order), *table.primary_key)
    if kind.space and not everything:
        query = query.where(ctx.searched(table.c[kind.space]))
    if kind.parts:
        query = query.add_columns(table.c.seq.label(_OWNER))
    at_once = 1 if kind.binary else _AT_ONCE
    for rows in ctx.db.execute(query, execution_options={"yield_per": at_once}).partitions(at_once):
        records = [_record(kind, row) for row in rows]
        if kind.parts:
            owners = {row[-1]: record for row, record in zip(rows, records, strict=True)}
            for name, part in kind.parts.items():
                _add_part(ctx, name, part, owners)
        yield from records


def _add_part(ctx: Context, name: str, part: Part, owners: Mapping[int, dict[str, Any]]) -> None:
    owner = part.table.c[part.owner]
    query = _query(ctx, part).add_columns(owner.label(_OWNER)).where(among(owner, owners), *part.where)
    for row in ctx.db.execute(query.order_by(*part.table.primary_key)):
        if part.single:
            owners[row[-1]][name] = _record(part, row)
        else:
            owners[row[-1]].setdefault(name, []).append(_record(part, row))


def _query(ctx: Context, layout: Layout) -> Select[Any]:
    """The fields, of the rows that are bound to nothing outside the export."""
    columns: dict[str, ColumnElement[Any]] = dict(layout.fields)
    source: FromClause = layout.table
    inside = []
    for reference in layout.references:
        if reference.by_seq:
            own, other = layout.table.c[reference.column], reference.table.alias()
            source = source.outerjoin(other, other.c.seq == own)
            columns[reference.field] = other.c.id.label(reference.field)
            inside.append(or_(own.is_(None), ctx.searched(other.c.namespace)))
    return select(*columns.values()).select_from(source).where(*inside)


def _record(layout: Layout, row: Sequence[Any]) -> dict[str, Any]:
    record = {name: value for name, value in zip(layout.fields, row, strict=False) if value is not None}
    for name in layout.binary:
        if name in record:
            record[name] = b64encode(record[name]).decode()
    return record


def detect(source: Source) -> bool:
    lines = [line for line in decoding.head(source).splitlines() if line.strip()]
    first = next((line for line in lines[:3] if line.lstrip().startswith("{")), "")
    spelt = "".join(first.split())
    return any(f'"record":"{name}"' in spelt for name in ("header", *BY_NAME))


def read(source: Source) -> Iterator[ExportLine | Problem]:
    """Exports that were joined into one file are read one after the other."""
    counts: Counter[str] | None = None
    line = 0
    for found in decoding.json_lines(source):
        if isinstance(found, Problem):
            line = found.line
            yield found
            continue
        opening, (line, fields) = not line, found
        name = fields.pop("record", None)
        if name == "header":
            _check_header(fields)
            if counts is not None:
                yield _cut_short(line)
            counts = Counter()
        elif opening:
            raise InvalidArgumentError(
                "The file does not begin with the header of a Recallery export.",
                hint="Keep an export's first line. For another system's file, leave format out.",
            )
        elif name == "end":
            yield from _miscounted(line, counts or Counter(), fields.get("counts"))
            counts = None
        elif isinstance(name, str) and (kind := BY_NAME.get(name)):
            counts = Counter() if counts is None else counts
            counts[kind.plural] += 1
            yield ExportLine(line, kind, fields)
        else:
            yield Problem(line=line, message=f"record: {quoted(name)} is no kind of record that an export has.")
    if counts is not None:
        yield _cut_short(line + 1)


def _check_header(header: Mapping[str, Any]) -> None:
    number = header.get("version")
    if header.get("format") != _FORMAT or type(number) is not int or number < 1:
        raise InvalidArgumentError("The header is not that of a Recallery export.", hint="Export the store again.")
    if number > VERSION:
        raise InvalidArgumentError(
            f"The file has version {number} of the export format, and this Recallery reads up to {VERSION}.",
            hint="Upgrade Recallery, and import it again.",
        )


def _cut_short(line: int) -> Problem:
    return Problem(line=line, message="the export's last line is missing here, so the file was cut short.")


def _miscounted(line: int, found: Counter[str], declared: object) -> Iterator[Problem]:
    if not isinstance(declared, dict):
        yield Problem(line=line, message="counts: is missing.")
        return
    for plural, count in declared.items():
        if isinstance(count, int) and found[plural] < count:
            message = f"the export counts {count:,} {plural[:40]}, but the file has {found[plural]:,}."
            yield Problem(line=line, message=message)
