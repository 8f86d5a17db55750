"""The upkeep cycle, and the record of its last run."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import select

from catalog.values import Reply
from engine.assistant.decay.archiving import totals
from engine.core.context import Context, TimeLimit
from engine.core.policy import policies_for
from engine.core.replies import present
from engine.storage.sql import upsert
from engine.storage.tables.insight import upkeep_cycles
from engine.storage.tables.system import namespaces

# Well inside the time that a client waits for a reply.
CYCLE_SECONDS = 30.0


def think(ctx: Context, *, steps: Sequence[str] = (), dry_run: bool = False) -> Reply:
    """One namespace at a time, so that the report kept for each says nothing of the others."""
    every = ctx.services.hooks.upkeep
    chosen = [step for name, step in every.items() if name in steps or not steps]
    names = ctx.db.scalars(select(namespaces.c.name).where(ctx.searched(namespaces.c.name))).all()
    reports, limit = [], TimeLimit(time.monotonic() + CYCLE_SECONDS)
    for namespace in names or [ctx.own_namespace]:
        inside = replace(ctx, asked_namespace=namespace, changes={}, additions={}, time_limit=limit)
        report: Reply = {}
        for step in chosen:
            report |= step(inside, dry_run)
            inside.let_others_write()
        if not dry_run:
            record_cycle(inside, report, automatic=False, complete=len(chosen) == len(every) and not limit.cut_short)
        reports.append(report)
    if limit.cut_short:
        ctx.notes.append("Stopped for time. Call think again to go on, or leave the rest to idle upkeep.")
    return present(dry_run=dry_run, more=limit.cut_short) | summed(reports)


def record_cycle(ctx: Context, report: Reply, *, automatic: bool, complete: bool) -> None:
    """Keeps the counts alone, so that no report can outlive a text that it quotes."""
    if ctx.namespace_exists():
        counts = {name: value for name, value in report.items() if isinstance(value, int)}
        row = {"namespace": ctx.namespace, "at": ctx.now, "automatic": automatic, "report": counts}
        upsert(ctx.db, upkeep_cycles, [row | ({"completed_at": ctx.now} if complete else {})])


def summed(reports: Iterable[Reply]) -> Reply:
    whole: dict[str, Any] = {}
    for report in reports:
        for name, value in report.items():
            adds_up = name in whole and isinstance(value, int | list) and not isinstance(value, bool)
            whole[name] = whole[name] + value if adds_up else value
    return whole


def next_runs(ctx: Context) -> dict[str, float]:
    """When each namespace is due, unless its policy turns automatic upkeep off."""
    rows = ctx.db.execute(
        select(namespaces.c.name, namespaces.c.created_at, upkeep_cycles.c.completed_at)
        .outerjoin(upkeep_cycles, upkeep_cycles.c.namespace == namespaces.c.name)
        .where(ctx.searched(namespaces.c.name))
    ).all()
    policies = policies_for(ctx.db, [row.name for row in rows])
    return {
        name: _next_run(completed_at or created_at, interval, ctx.now)
        for name, created_at, completed_at in rows
        if (interval := policies[name].upkeep_interval_secs)
    }


def _next_run(last: float, interval: float, now: float) -> float:
    """A run that lies ahead was timed by a wrong clock, or is now."""
    return now if last > now + interval else last + interval


def status(ctx: Context) -> Reply:
    cycles = ctx.db.execute(select(upkeep_cycles).where(ctx.searched(upkeep_cycles.c.namespace))).all()
    last: Reply = {}
    if cycles:
        latest = max(cycles, key=lambda cycle: cycle.at)
        report = summed(cycle.report for cycle in cycles if cycle.at == latest.at)
        last = present(at=ctx.full_time(latest.at), automatic=latest.automatic, report=report)
    due = min(next_runs(ctx).values(), default=None)
    return present(last_cycle=last, decay=totals(ctx), next_run=ctx.full_time(due and max(due, ctx.now)))
