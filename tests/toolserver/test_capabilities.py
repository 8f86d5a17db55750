"""The probe and its gating, against a catalog that has gated tools."""

from pathlib import Path
from types import SimpleNamespace

import anyio
import pytest

from catalog.errors import FeatureOffError, UnknownToolError
from catalog.loader import load_catalog
from catalog.tool import Scope
from profiles.loader import load_profile
from settings.model import Settings
from toolserver.capabilities import Gate, Probe
from toolserver.gateway import Gateway
from toolserver.registry import Registry

pytestmark = pytest.mark.anyio
CATALOG = load_catalog(Path(__file__).with_name("gated_catalog"))


class CountingEngine:
    def __init__(self):
        self.answer = {"version": "9", "operations": ["note", "transcribe", "recent"], "features": {"sound": True}}
        self.probes = 0
        self.calls = []

    async def probe(self):
        self.probes += 1
        await anyio.lowlevel.checkpoint()
        return self.answer

    async def ask(self, path, body=None):
        return None

    async def call(self, tool, arguments, defaults):
        self.calls.append(tool)
        return {}

    def remarks(self):
        return []


@pytest.fixture
def remote():
    return CountingEngine()


@pytest.fixture
def connect(remote, clock):
    def connect(local_settings=None):
        gateway = Gateway(remote, Settings(), Scope.WRITE, Gate(Probe(remote.probe, clock), local_settings))
        return Registry(CATALOG, load_profile("power", CATALOG), gateway)

    return connect


async def listed(registry, profile=None):
    return {tool.name for tool in await registry.list_tools(profile)} - {"discover_tools"}


async def discovered(registry):
    return {tool["name"] for tool in (await registry.call("discover_tools", {"query": "tool"}))["tools"]}


async def test_an_answer_is_kept_for_sixty_seconds(connect, remote, clock):
    registry = connect()
    assert await listed(registry) == {"note", "transcribe", "recent"}
    remote.answer = {**remote.answer, "features": {"sound": False}}
    clock.advance(59)
    assert "transcribe" in await listed(registry)
    assert remote.probes == 1
    clock.advance(2)
    assert "transcribe" not in await listed(registry)
    assert remote.probes == 2


async def test_an_unreachable_engine_hides_nothing_and_is_asked_again_after_ten_seconds(connect, remote, clock):
    registry, remote.answer = connect(), None
    assert await listed(registry) == await discovered(registry) == {"note", "transcribe", "recent"}
    clock.advance(9)
    await listed(registry)
    assert remote.probes == 1
    clock.advance(2)
    await listed(registry)
    assert remote.probes == 2


async def test_a_call_that_succeeds_ends_a_cached_failure_but_not_an_answer(connect, remote):
    registry, answer, remote.answer = connect(), remote.answer, None
    await listed(registry)
    remote.answer = answer
    for _ in range(2):
        await registry.call("note", {})
        await listed(registry)
    assert remote.probes == 2


async def test_a_profile_with_no_gated_tool_and_a_core_call_make_no_request(connect, remote):
    registry = connect()
    assert await listed(registry, "core") == {"note"}
    await registry.call("note", {})
    assert remote.probes == 0


async def test_lists_at_the_same_time_share_one_request(connect, remote):
    registry = connect()
    async with anyio.create_task_group() as group:
        for _ in range(5):
            group.start_soon(listed, registry)
    assert remote.probes == 1


@pytest.mark.parametrize(
    ("change", "hidden", "error", "hint"),
    [
        ({"features": {"sound": False}}, "transcribe", FeatureOffError, "RECALLERY_SOUND"),
        ({"operations": ["note", "transcribe"]}, "recent", UnknownToolError, "Upgrade"),
    ],
)
async def test_a_tool_that_is_ruled_out_is_hidden_and_sends_nothing(connect, remote, change, hidden, error, hint):
    registry = connect()
    remote.answer |= change
    assert await listed(registry) == await discovered(registry) == {"note", "transcribe", "recent"} - {hidden}
    with pytest.raises(error) as caught:
        await registry.call(hidden, {})
    assert hint in caught.value.hint
    assert remote.calls == []


@pytest.mark.parametrize("engine_is_up", [True, False])
async def test_with_a_local_engine_a_feature_must_be_on_here_too(connect, remote, engine_is_up):
    remote.answer = remote.answer if engine_is_up else None
    assert "transcribe" not in await listed(connect(SimpleNamespace(sound=False)))
    assert remote.probes == 0
    assert "transcribe" in await listed(connect(SimpleNamespace(sound=True)))
