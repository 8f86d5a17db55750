from sqlalchemy import JSON, Column, Double, Table, Text

from engine.storage.tables.base import Serial, metadata

# Small facts about the store as a whole.
facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

namespaces = Table(
    "namespaces",
    metadata,
    Column("name", Text, primary_key=True),
    Column("created_at", Double, nullable=False),
)

# The reply to each recent write, by its idempotency key.
receipts = Table(
    "receipts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Double, nullable=False, index=True),
    Column("request", Text),
    Column("reply", Text, nullable=False),
)

# Only what was set. The row for the namespace `*` is the global policy.
policies = Table(
    "policies",
    metadata,
    Column("namespace", Text, primary_key=True),
    Column("settings", JSON, nullable=False),
)

# Never holds a user's text.
audit_log = Table(
    "audit_log",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("at", Double, nullable=False, index=True),
    Column("caller", Text),
    Column("namespace", Text),
    Column("event", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("detail", JSON, nullable=False),
    sqlite_autoincrement=True,
)
