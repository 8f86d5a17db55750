"""Makes the store say what a rules file says now, when the file is imported again.

Each of a file's memories has a mark in its metadata. The key names the file, by a hash of its path, and the value is a
hash of the rule as the file had it. So an export keeps the marks, two files can share a memory, and a text that
differs from its mark has been corrected here.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from sqlalchemy import Text, cast, select

from catalog.values import Json, compact
from engine.core.ids import id_from
from engine.core.memory import Memory
from engine.exchange.transfer.import_step import Run, Staged
from engine.exchange.transfer.items import MemoryItem, RulesItem
from engine.exchange.transfer.rules.wording import words_in
from engine.memory import lookup, writing
from engine.memory.retiring import REPLACED
from engine.memory.undoing import UNDONE
from engine.storage.sql import among
from engine.storage.tables.memories import memories, revisions

MARK = "imported_from_"
_GONE = "Its file no longer has it"
# The share of their words that an edited rule has in common with the one that it replaces.
_ALIKE = 0.4
_MOST_PAIRS = 250_000
_NAMED = 10
_m = memories.c


@dataclass(frozen=True)
class _Rule:
    content: str
    # Without its headings, its lead-in and its number.
    body: str
    state: str
    # Whether this import adds it.
    new: bool = False


@dataclass(frozen=True)
class _Earlier:
    """A memory that the file may have given before."""

    memory: Memory
    hash: str
    # Its first text.
    said: str
    # Version 0.1.0 noted a file's name, but not its path.
    unmarked: bool

    @property
    def corrected(self) -> bool:
        return _hash(self.memory.content) != self.hash


@dataclass
class _Plan:
    key: str
    # By the rule's hash, the memory that stands for it.
    same: dict[str, _Earlier] = field(default_factory=dict)
    gone: list[_Earlier] = field(default_factory=list)
    # Those that are gone from the file but stay: the user's by a pin or a correction, or not this file's alone.
    spared: list[Memory] = field(default_factory=list)
    shared: list[Memory] = field(default_factory=list)
    # How many unmarked ones may be of another file with this name.
    doubtful: int = 0


def stage(run: Run, item: RulesItem, check: Callable[[MemoryItem], Sequence[Staged]]) -> list[Staged]:
    """The rules that are new, and then a row that sees to all the others."""
    namespace, key = run.destination(None), MARK + lookup.digest_of(item.origin)[:12]
    rules: dict[str, _Rule] = {}
    rows: dict[str, Sequence[Staged]] = {}
    for memory, body in zip(item.memories, item.bodies, strict=True):
        if (hash := _hash(memory.content)) not in rules:
            marked = replace(memory, metadata={**memory.metadata, key: hash}, source_id=run.job_id + hash)
            if staged := check(marked):
                rules[hash], rows[hash] = _Rule(memory.content, body, memory.state), staged
    plan = _plan(run, namespace, key, item.name, rules)
    new = [row for hash in rules if hash not in plan.same for row in rows[hash]]
    if not (plan.same or plan.gone or plan.spared or plan.shared or plan.doubtful):
        return new
    listed = [[rule.content, rule.body, rule.state, hash not in plan.same] for hash, rule in rules.items()]
    metadata = item.memories[0].metadata if rules else {}
    fields = {"namespace": namespace, "key": key, "name": item.name, "metadata": metadata, "rules": listed}
    return [*new, Staged(Updates.name, item.line, fields)]


def _hash(content: str) -> str:
    return lookup.digest_of(content)[:12]


def _plan(run: Run, namespace: str, key: str, name: str | None, rules: Mapping[str, _Rule]) -> _Plan:
    plan, earlier = _Plan(key), _earlier(run, namespace, key, name)
    unmarked = [old for old in earlier if old.unmarked]
    # An active memory is the better one to stand for a rule.
    earlier.sort(key=lambda old: (old.unmarked, old.memory.state != "active"))
    if any(not old.unmarked and not (old.hash in rules and rules[old.hash].new) for old in earlier):
        # An earlier import of this path has claimed those that were its own.
        others = {old.memory.id for old in unmarked}
    else:
        doubtful = _of_other_files(unmarked, rules)
        plan.doubtful = sum(old.memory.state == "active" and old.hash not in rules for old in doubtful)
        others = {old.memory.id for old in doubtful}
    earlier = [old for old in earlier if old.memory.id not in others]
    left = [old for old in earlier if old.hash not in rules or plan.same.setdefault(old.hash, old) is not old]
    moved = _moved(left, {hash: rule for hash, rule in rules.items() if hash not in plan.same})
    plan.same |= moved
    matched = {old.memory.id for old in moved.values()}
    for old in (old for old in left if old.memory.id not in matched):
        memory = old.memory
        in_others = any(other.startswith(MARK) and other != key for other in memory.metadata)
        if memory.state_on(run.ctx.now) != "active":
            continue
        if in_others or not (old.unmarked or memory.metadata.get("document") == memory.source is not None):
            plan.shared.append(memory)
        elif memory.pinned or old.corrected:
            plan.spared.append(memory)
        else:
            plan.gone.append(old)
    return plan


def _earlier(run: Run, namespace: str, key: str, name: str | None) -> list[_Earlier]:
    db, ours = run.ctx.db, cast(_m.metadata, Text).contains(key) | (_m.source == (name or ""))
    found = lookup.load(db, lookup.select_memories().where(_m.namespace == namespace, ours).order_by(_m.seq))
    first = select(*revisions.c["memory_seq", "content", "fields"]).where(revisions.c.revision == 1)
    firsts = {row[0]: row[1:] for row in db.execute(first.where(among(revisions.c.memory_seq, [m.seq for m in found])))}
    earlier = []
    for memory in found:
        said, fields = firsts.get(memory.seq, (memory.content, vars(memory)))
        if key in memory.metadata:
            hash = str(memory.metadata[key])
            earlier.append(_Earlier(memory, hash, memory.content if _hash(memory.content) == hash else said, False))
        elif _is_unmarked_import(memory, said, fields):
            earlier.append(_Earlier(memory, _hash(said), said, True))
    return earlier


def _is_unmarked_import(memory: Memory, said: str, first: Mapping[str, Any]) -> bool:
    """Only an import makes an id of a memory's first text, tags and metadata."""
    made = id_from(memory.namespace, compact([first["tags"], first["metadata"]]), said, "")
    return memory.id == made and not any(key.startswith(MARK) for key in memory.metadata)


def _of_other_files(unmarked: Sequence[_Earlier], rules: Mapping[str, _Rule]) -> list[_Earlier]:
    """The memories of one import share their time. They are this file's if it still has at least half of them."""
    others = []
    pairs = {pair for rule in rules.values() for pair in pairwise(words_in(rule.content))} if unmarked else set()
    for _, group in groupby(unmarked, lambda old: old.memory.created_at):
        found = list(group)
        if 2 * sum(old.hash in rules or _is_within(old.said, pairs) for old in found) < len(found):
            others += found
    return others


def _is_within(said: str, pairs: set[tuple[str, str]]) -> bool:
    """Whether the file has its words, however it is cut now. The headings that lead it may have changed."""
    own = set(pairwise(words_in(said.partition(": ")[2] or said)))
    return bool(own) and own <= pairs


def _moved(left: Sequence[_Earlier], rules: Mapping[str, _Rule]) -> dict[str, _Earlier]:
    """Rules that are as they were, under another heading or lead-in."""
    if len(left) * len(rules) > _MOST_PAIRS:
        return {}
    # A pinned rule is never reworded by an edit of its file.
    free = [old for old in left if old.unmarked or not old.memory.pinned]
    pairs = [
        (hash, old)
        for hash, rule in rules.items()
        for old in free
        if old.said.endswith(rule.body) and _ends_a_lead(old.said.removesuffix(rule.body))
    ]
    hashes, ids = Counter(hash for hash, _ in pairs), Counter(old.memory.id for _, old in pairs)
    return {hash: old for hash, old in pairs if hashes[hash] == ids[old.memory.id] == 1}


def _ends_a_lead(text: str) -> bool:
    return not text or text.rstrip("*_ \n").endswith((":", "：", ".", ")"))


class Updates:
    """One step makes all the changes, so that one undo takes them back."""

    name = "item:rules"

    def verify(self, run: Run, rows: Sequence[Staged]) -> None:
        for row in rows:
            _report(run, row.fields["name"], *_planned(run, row.fields))

    def load(self, run: Run, rows: Sequence[Staged]) -> None:
        for row in rows:
            plan, rules = _planned(run, row.fields)
            _report(run, row.fields["name"], plan, rules)
            for hash, old in plan.same.items():
                _refresh(run, old, rules[hash], {**row.fields["metadata"], plan.key: hash}, plan.key)
            for memory in plan.shared:
                metadata = {key: value for key, value in memory.metadata.items() if key != plan.key}
                writing.revise(run.ctx, memory, _GONE, metadata=metadata)
            _retire(run, plan, rules)


def _planned(run: Run, fields: dict[str, Any]) -> tuple[_Plan, dict[str, _Rule]]:
    rules = {_hash(content): _Rule(content, *rest) for content, *rest in fields["rules"]}
    return _plan(run, fields["namespace"], fields["key"], fields["name"], rules), rules


def _comes_back(old: _Earlier, rule: _Rule) -> bool:
    """What an import or an undo took away does. What the user forgot or replaced does not."""
    reason = old.memory.reason or ""
    return rule.state == "active" != old.memory.state and (reason.startswith(_GONE) or reason == UNDONE)


def _refresh(run: Run, old: _Earlier, rule: _Rule, metadata: Mapping[str, Json], key: str) -> None:
    memory = old.memory
    is_own = old.unmarked or memory.metadata.get("document") == metadata.get("document")
    changes: writing.Changes = {"metadata": {**memory.metadata, **(metadata if is_own else {key: metadata[key]})}}
    if not old.corrected:
        changes["content"] = rule.content
    if _comes_back(old, rule):
        changes.update({"state": "active", "superseded_by": None})
    elif memory.state != "active" and not old.unmarked:
        return
    writing.revise(run.ctx, memory, "Its file was imported again", **changes)


def _retire(run: Run, plan: _Plan, rules: Mapping[str, _Rule]) -> None:
    added = [old.memory for hash, old in plan.same.items() if rules[hash].new and old.memory.state == "active"]
    words = [(set(words_in(new.content)), new) for new in added if len(added) * len(plan.gone) <= _MOST_PAIRS]
    for old in plan.gone:
        memory, own = old.memory, set(words_in(old.memory.content))
        shares = ((len(own & its) / max(len(own | its), 1), new) for its, new in words)
        share, successor = max(shares, key=lambda pair: pair[0], default=(0.0, None))
        changes: writing.Changes = {"state": "archived", "metadata": {**memory.metadata, plan.key: old.hash}}
        if successor and share >= _ALIKE:
            changes.update({"state": "superseded", "superseded_by": successor.id})
        replaced = f". {REPLACED}{changes['superseded_by']}" if "superseded_by" in changes else ""
        writing.revise(run.ctx, memory, _GONE + replaced, **changes)


def _report(run: Run, name: str, plan: _Plan, rules: Mapping[str, _Rule]) -> None:
    report = run.report
    known = [(old, rules[hash]) for hash, old in plan.same.items() if not rules[hash].new]
    back = sum(_comes_back(*pair) for pair in known)
    report.count("memories", new=back, present=len(known) - back)
    report.retired = len(plan.gone)
    for found, why in (
        (plan.spared, "they were pinned or corrected here"),
        (plan.shared, "they also came from elsewhere"),
    ):
        if found:
            ids = ", ".join(memory.id for memory in found[:_NAMED]) + (" and more" if len(found) > _NAMED else "")
            report.remark(f"The file no longer has these rules, which stay because {why}: {ids}.")
    if plan.doubtful:
        report.remark(
            f"Memories that an earlier version imported from a file named {name} stay, since it may be another "
            f"file: {plan.doubtful:,}. The filter source={name} lists them."
        )
