import pytest

from catalog.loader import load_catalog
from catalog.values import REPLY_BYTES, size
from tests.examples import example_for, settings_for

CATALOG = load_catalog()


@pytest.mark.parametrize("tool", [tool for tool in CATALOG if tool.operation], ids=lambda tool: tool.name)
def test_example_runs(start_engine, tool):
    engine = start_engine(**settings_for(tool))
    reply = engine.call(tool.name, **example_for(tool, engine))
    assert reply
    assert size(reply) <= REPLY_BYTES
