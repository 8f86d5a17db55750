from alembic.autogenerate import compare_metadata

from engine.storage import schema


def test_migrations_build_the_declared_tables(engine):
    with engine.services.database.read() as db:
        assert compare_metadata(schema.comparing(db), schema.all_tables()) == []


def test_format_versions_form_one_line():
    versions = schema.format_versions()
    assert versions == [f"{number:04}" for number in range(1, len(versions) + 1)]
