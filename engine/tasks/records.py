"""A task, and reading tasks."""

from dataclasses import dataclass, fields

from sqlalchemy import ColumnElement, case, select

from catalog.errors import NotFoundError, quoted
from catalog.values import Reply
from engine.core.context import Context
from engine.core.replies import Page, fit, present
from engine.storage.sql import count_rows
from engine.storage.tables.tasks import tasks

DEFAULT_PRIORITY = "medium"
CLOSED = ("done", "cancelled")
UNFINISHED = tasks.c.status.in_(["open", "in_progress", "blocked"])
_RANK = case({"urgent": 0, "high": 1, DEFAULT_PRIORITY: 2}, value=tasks.c.priority, else_=3)


@dataclass(frozen=True)
class Task:
    id: str
    namespace: str
    status: str
    priority: str
    due: float | None
    parent_id: str | None
    created_at: float
    updated_at: float
    title: str
    notes: str | None


_SELECT = select(*(tasks.c[field.name] for field in fields(Task)))


def require(ctx: Context, id: str, field: str = "id") -> Task:
    row = ctx.db.execute(_SELECT.where(tasks.c.id == id, ctx.caller.permitted(tasks.c.namespace))).first()
    if row is None:
        raise NotFoundError(f"no task has the id {quoted(id)}.", field=field, hint="task_list gives the ids.")
    return Task(*row)


def most_pressing(ctx: Context, *where: ColumnElement[bool], limit: int, offset: int = 0) -> list[Task]:
    """Overdue first, then by priority, due date and age. Closed tasks come last, the latest first."""
    t = tasks.c
    closed = case((UNFINISHED, 0.0), else_=-t.updated_at)
    overdue_first = case((t.due <= ctx.now, 0), else_=1)
    order = (~UNFINISHED, closed, overdue_first, _RANK, t.due.is_(None), t.due, t.created_at, t.id)
    return [Task(*row) for row in ctx.db.execute(_SELECT.where(*where).order_by(*order).offset(offset).limit(limit))]


def browse(
    ctx: Context,
    *,
    page: Page,
    id: str | None = None,
    status: str | None = None,
    parent: str | None = None,
    limit: int = 20,
) -> Reply:
    if id:
        task = require(ctx, id)
        times = {"created_at": ctx.full_time(task.created_at), "updated_at": ctx.full_time(task.updated_at)}
        subtasks = [brief(ctx, child) for child in most_pressing(ctx, tasks.c.parent_id == id, limit=limit)]
        whole = brief(ctx, task) | present(notes=task.notes, subtasks=subtasks, **times)
        return fit({"tasks": [whole], "total": 1}, page.room)
    where = [tasks.c.parent_id == require(ctx, parent, "parent").id if parent else ctx.searched(tasks.c.namespace)]
    if status != "all":
        where.append(UNFINISHED if status is None else tasks.c.status == status)
    total = count_rows(ctx.db, tasks, *where)
    items = [brief(ctx, task) for task in most_pressing(ctx, *where, limit=limit, offset=page.offset)]
    return page.fill("tasks", items, {"total": total}, more=total > page.offset + limit)


def brief(ctx: Context, task: Task) -> Reply:
    return present(
        id=task.id,
        title=task.title,
        status=task.status,
        priority=task.priority,
        due=ctx.brief_time(task.due),
        overdue=task.due is not None and task.due <= ctx.now and task.status not in CLOSED,
        parent=task.parent_id,
        namespace=ctx.foreign(task.namespace),
    )
