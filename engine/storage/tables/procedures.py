from sqlalchemy import Column, Double, Integer, Table

from engine.storage.tables.base import memory_key, metadata

# How a procedural memory has worked out. One that was never tried has no row.
procedure_results = Table(
    "procedure_results",
    metadata,
    memory_key(primary_key=True),
    Column("uses", Integer, nullable=False),
    # The sum of the outcomes, each from 0 to 1.
    Column("successes", Double, nullable=False),
    Column("used_at", Double, nullable=False),
)
