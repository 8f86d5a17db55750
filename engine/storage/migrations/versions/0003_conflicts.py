"""Conflicts."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "conflicts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("older_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("newer_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("older_value", sa.Text(), nullable=False),
        sa.Column("newer_value", sa.Text(), nullable=False),
        sa.Column("succession", sa.Boolean(), nullable=False),
        sa.Column("taught", sa.Boolean(), nullable=False),
        sa.Column("strategy", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("settled_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["newer_seq"], ["memories.seq"], name=op.f("fk_conflicts_newer_seq"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["older_seq"], ["memories.seq"], name=op.f("fk_conflicts_older_seq"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_conflicts")),
        sa.UniqueConstraint("older_seq", "newer_seq", name=op.f("uq_conflicts_older_seq_newer_seq")),
    )
    op.create_index(op.f("ix_conflicts_newer_seq"), "conflicts", ["newer_seq"], unique=False)
    op.create_index(op.f("ix_conflicts_status_namespace"), "conflicts", ["status", "namespace"], unique=False)
    op.create_index(op.f("ix_conflicts_taught_namespace"), "conflicts", ["taught", "namespace"], unique=False)
    op.create_table(
        "category_words",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("conflict_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["conflict_id"], ["conflicts.id"], name=op.f("fk_category_words_conflict_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_category_words")),
        sa.UniqueConstraint("namespace", "category", "word", name=op.f("uq_category_words_namespace_category_word")),
    )
    op.create_index(op.f("ix_category_words_conflict_id"), "category_words", ["conflict_id"], unique=False)
