"""Adding, changing and deleting tasks."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, insert, update

from catalog.errors import InvalidArgumentError
from catalog.values import Reply
from engine.core.context import Context
from engine.core.ids import new_id
from engine.core.replies import present
from engine.storage.sql import count_rows
from engine.storage.tables.tasks import tasks
from engine.tasks.records import CLOSED, DEFAULT_PRIORITY, UNFINISHED, Task, brief, require


def add(
    ctx: Context,
    *,
    title: str,
    priority: str = DEFAULT_PRIORITY,
    status: str = "open",
    due: float | None = None,
    parent: str | None = None,
    notes: str | None = None,
) -> Reply:
    namespace = (
        require(ctx, parent, "parent").namespace if parent and not ctx.asked_namespace else ctx.namespace_to_write()
    )
    task = Task(new_id(), namespace, status, priority, due, parent, ctx.now, ctx.now, title, notes)
    _check_parent(ctx, task)
    ctx.db.execute(insert(tasks), vars(task))
    return {"id": task.id}


def change(
    ctx: Context,
    *,
    id: str,
    status: str | None = None,
    title: str | None = None,
    priority: str | None = None,
    due: float | None = None,
    parent: str | None = None,
    notes: str | None = None,
    clear: Sequence[str] = (),
) -> Reply:
    if not (status or title or priority or parent or notes or clear) and due is None:
        raise InvalidArgumentError("Nothing to change was given.", hint="Pass status, title, priority, due or parent.")
    old = require(ctx, id)
    task = replace(
        old,
        status=status or old.status,
        title=title or old.title,
        priority=priority or old.priority,
        due=due if due is not None or "due" in clear else old.due,
        parent_id=parent if parent or "parent" in clear else old.parent_id,
        notes=notes if notes or "notes" in clear else old.notes,
        updated_at=ctx.now,
    )
    _check_parent(ctx, task)
    ctx.db.execute(update(tasks).where(tasks.c.id == id).values(vars(task)))
    if status in CLOSED and (left := count_rows(ctx.db, tasks, tasks.c.parent_id == id, UNFINISHED)):
        ctx.notes.append(f"Subtasks still unfinished: {left}.")
    return brief(ctx, task)


def remove(ctx: Context, *, id: str) -> Reply:
    task = require(ctx, id)
    moved = ctx.db.execute(update(tasks).where(tasks.c.parent_id == id).values(parent_id=task.parent_id)).rowcount
    ctx.db.execute(delete(tasks).where(tasks.c.id == id))
    return present(deleted=1, subtasks_moved_up=moved or None)


def _check_parent(ctx: Context, task: Task) -> None:
    ancestor_id = task.parent_id
    seen = {task.id}
    while ancestor_id:
        if ancestor_id in seen:
            raise InvalidArgumentError("is this task, or one of its own subtasks.", field="parent")
        seen.add(ancestor_id)
        ancestor = require(ctx, ancestor_id, "parent")
        if ancestor.namespace != task.namespace:
            raise InvalidArgumentError(f"is in another namespace, {ancestor.namespace}.", field="parent")
        ancestor_id = ancestor.parent_id
