from sqlalchemy import Column, Double, ForeignKey, Table, Text, UniqueConstraint

from engine.storage.tables.base import Serial, metadata, namespace_key

entities = Table(
    "entities",
    metadata,
    Column("seq", Serial, primary_key=True),
    namespace_key(),
    Column("key", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    UniqueConstraint("key", "namespace"),
)

edges = Table(
    "edges",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    Column("source_seq", Serial, ForeignKey("entities.seq", ondelete="CASCADE"), nullable=False, index=True),
    Column("relation", Text, nullable=False),
    Column("target_seq", Serial, ForeignKey("entities.seq", ondelete="CASCADE"), nullable=False, index=True),
    Column("weight", Double, nullable=False),
    Column("since", Double),
    Column("until", Double),
    Column("created_at", Double, nullable=False),
)
