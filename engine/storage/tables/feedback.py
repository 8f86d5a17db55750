from sqlalchemy import Column, Double, Index, Integer, Table, Text

from engine.storage.tables.base import memory_key, metadata, namespace_key

# One row counts every time that one signal was given about one wording of a memory, for one query.
feedback = Table(
    "feedback",
    metadata,
    Column("id", Text, primary_key=True),
    namespace_key(),
    memory_key(),
    # That of the text which was judged.
    Column("digest", Text, nullable=False),
    Column("signal", Text, nullable=False),
    # The query's telling words, stemmed and sorted. Empty for a signal that holds for any query.
    Column("terms", Text, nullable=False),
    Column("times", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("query", Text),
    Column("note", Text),
    Index(None, "memory_seq"),
)
