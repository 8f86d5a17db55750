from sqlalchemy import BigInteger, Column, Double, Index, Table, Text

from engine.storage.tables.base import metadata, namespace_key

conversation_turns = Table(
    "conversation_turns",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    # Counts up within a namespace.
    Column("position", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Column("role", Text, nullable=False),
    Column("content", Text, nullable=False),
    Index(None, "namespace", "position"),
)
