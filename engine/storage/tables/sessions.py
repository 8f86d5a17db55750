from sqlalchemy import JSON, Column, Double, Index, Integer, Table, Text

from engine.storage.tables.base import metadata, namespace_key

sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    Column("topic", Text),
    Column("metadata", JSON, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("active_at", Double, nullable=False),
    Column("idle_timeout", Integer, nullable=False),
    Column("ended_at", Double, index=True),
    Column("end_reason", Text),
    Column("summary_id", Text),
    Index(None, "namespace", "started_at"),
)
