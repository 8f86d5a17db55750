"""Memory links."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "memory_links",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("source_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("target_seq", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_seq"], ["memories.seq"], name=op.f("fk_memory_links_source_seq"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["target_seq"], ["memories.seq"], name=op.f("fk_memory_links_target_seq"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_memory_links")),
        sa.UniqueConstraint(
            "source_seq", "target_seq", "relation", name=op.f("uq_memory_links_source_seq_target_seq_relation")
        ),
    )
    op.create_index(op.f("ix_memory_links_target_seq"), "memory_links", ["target_seq"], unique=False)
