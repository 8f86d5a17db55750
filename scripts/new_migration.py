"""Writes the migration that takes the latest format to the tables as they are now declared.

uv run scripts/new_migration.py tasks
"""

import subprocess
import sys
from pathlib import Path

from alembic.autogenerate import produce_migrations, render_python_code
from sqlalchemy import create_engine

from engine.storage import schema

TEMPLATE = '''"""{title}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {previous!r}


def upgrade() -> None:
{body}
'''


def main(name: str) -> None:
    versions = schema.format_versions()
    with create_engine("sqlite://").begin() as db:
        schema.upgrade(db)
        changes = produce_migrations(schema.comparing(db), schema.all_tables()).upgrade_ops
    if changes is None or changes.is_empty():
        sys.exit("The tables match the latest format.")
    body = "\n".join(line for line in render_python_code(changes).splitlines() if "# ###" not in line)
    revision, previous = (f"{int(versions[-1]) + 1:04}", versions[-1]) if versions else ("0001", None)
    path = Path(schema.__file__).with_name("migrations") / "versions" / f"{revision}_{name}.py"
    title = name.replace("_", " ").capitalize()
    path.write_text(TEMPLATE.format(title=title, revision=revision, previous=previous, body=body), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", path], check=True)
    print(path)


if __name__ == "__main__":
    main(sys.argv[1])
