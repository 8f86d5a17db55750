from sqlalchemy import JSON, BigInteger, Column, Double, Table, Text

from engine.storage.tables.base import metadata, namespace_key

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    namespace_key(),
    Column("state", Text, nullable=False, index=True),
    Column("done", BigInteger, nullable=False),
    Column("total", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("data", JSON, nullable=False),
    Column("error", Text),
)
