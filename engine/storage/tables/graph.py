from sqlalchemy import Column, Double, ForeignKey, Index, Table, Text, UniqueConstraint

from engine.storage.tables.base import Serial, memory_key, metadata, namespace_key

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

memory_links = Table(
    "memory_links",
    metadata,
    Column("id", Text, primary_key=True),
    # The source's.
    namespace_key(),
    memory_key("source_seq"),
    Column("relation", Text, nullable=False),
    memory_key("target_seq"),
    Column("created_at", Double, nullable=False),
    UniqueConstraint("source_seq", "target_seq", "relation"),
    Index(None, "target_seq"),
)
