from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Table, Text, UniqueConstraint

from engine.storage.tables.base import memory_key, metadata, namespace_key

# One row for a pair of memories, however often it is opened and settled.
conflicts = Table(
    "conflicts",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    memory_key("older_seq"),
    memory_key("newer_seq"),
    Column("status", Text, nullable=False),
    Column("kind", Text, nullable=False),
    # The words in which the two disagree.
    Column("older_value", Text, nullable=False),
    Column("newer_value", Text, nullable=False),
    # Whether the newer text itself says that something changed.
    Column("succession", Boolean, nullable=False),
    # Whether a user chose the kind, which then holds for later pairs that differ in the same words.
    Column("taught", Boolean, nullable=False),
    Column("strategy", Text),
    Column("created_at", Double, nullable=False),
    Column("settled_at", Double),
    UniqueConstraint("older_seq", "newer_seq"),
    Index(None, "newer_seq"),
    Index(None, "status", "namespace"),
    Index(None, "taught", "namespace"),
)

# What a namespace has been taught, beside the built-in categories.
category_words = Table(
    "category_words",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    Column("category", Text, nullable=False),
    Column("word", Text, nullable=False),
    # Set when the word was taken from a conflict's memories, so that it goes when they are purged.
    Column("conflict_id", Text, ForeignKey("conflicts.id", ondelete="CASCADE"), index=True),
    Column("created_at", Double, nullable=False),
    UniqueConstraint("namespace", "category", "word"),
)
