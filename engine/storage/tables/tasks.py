from sqlalchemy import Column, Double, ForeignKey, Index, Table, Text

from engine.storage.tables.base import metadata, namespace_key

# Checked at the commit, so that tasks can be copied in any order.
_PARENT = ForeignKey("tasks.id", ondelete="SET NULL", deferrable=True, initially="DEFERRED")

tasks = Table(
    "tasks",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    Column("status", Text, nullable=False),
    Column("priority", Text, nullable=False),
    Column("due", Double),
    Column("parent_id", Text, _PARENT, index=True),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("title", Text, nullable=False),
    Column("notes", Text),
    Index(None, "status", "namespace"),
)
