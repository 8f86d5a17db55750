"""Drop plain graph."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_index(op.f("ix_edges_source_seq"), table_name="edges")
    op.drop_index(op.f("ix_edges_target_seq"), table_name="edges")
    op.drop_table("edges")
    op.drop_table("entities")
