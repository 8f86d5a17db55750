"""Entities and edges."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "entities",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("seq", name=op.f("pk_entities")),
        sa.UniqueConstraint("id", name=op.f("uq_entities_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "edges",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("source_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("target_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("weight", sa.Double(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("memory_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=True),
        sa.Column("denies", sa.Boolean(), nullable=False),
        sa.Column("since", sa.Double(), nullable=True),
        sa.Column("until", sa.Double(), nullable=True),
        sa.Column("starts_at", sa.Double(), nullable=False),
        sa.Column("written_at", sa.Double(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["memory_seq"], ["memories.seq"], name=op.f("fk_edges_memory_seq"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["source_seq"], ["entities.seq"], name=op.f("fk_edges_source_seq"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["target_seq"], ["entities.seq"], name=op.f("fk_edges_target_seq"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq", name=op.f("pk_edges")),
        sa.UniqueConstraint("id", name=op.f("uq_edges_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_edges_memory_seq"), "edges", ["memory_seq"], unique=False)
    op.create_index(
        op.f("ix_edges_source_seq_relation_starts_at"), "edges", ["source_seq", "relation", "starts_at"], unique=False
    )
    op.create_index(
        op.f("ix_edges_source_seq_target_seq_relation_denies_starts_at"),
        "edges",
        ["source_seq", "target_seq", "relation", "denies", "starts_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_edges_target_seq_relation_starts_at"), "edges", ["target_seq", "relation", "starts_at"], unique=False
    )
    op.create_table(
        "entity_names",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("entity_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("short_key", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["entity_seq"], ["entities.seq"], name=op.f("fk_entity_names_entity_seq"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", "namespace", name=op.f("pk_entity_names")),
    )
    op.create_index(op.f("ix_entity_names_entity_seq"), "entity_names", ["entity_seq"], unique=False)
    op.create_index(op.f("ix_entity_names_short_key"), "entity_names", ["short_key"], unique=False)
    op.create_table(
        "mentions",
        sa.Column("memory_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("entity_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("defines", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["entity_seq"], ["entities.seq"], name=op.f("fk_mentions_entity_seq"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["memory_seq"], ["memories.seq"], name=op.f("fk_mentions_memory_seq"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("memory_seq", "entity_seq", "key", name=op.f("pk_mentions")),
    )
    op.create_index(
        op.f("ix_mentions_entity_seq_key_memory_seq"), "mentions", ["entity_seq", "key", "memory_seq"], unique=False
    )
