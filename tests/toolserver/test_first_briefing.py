import socket

import pytest

from tests.processes import call

pytestmark = [pytest.mark.anyio, pytest.mark.slow]


async def test_the_briefing_comes_while_the_model_is_still_being_fetched(installation, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    # It takes connections and never answers.
    with socket.create_server(("127.0.0.1", 0)) as hub:
        installation.variables |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "models"),
            "HF_HUB_ETAG_TIMEOUT": "600",
        }
        async with installation.connect(embedder="auto") as client:
            await call(client, "store", content="We decided to use Redis for the job queue.", importance=0.9)
            last = await call(client, "store", content="Final: the job queue is a Postgres table.")
            briefing = (await call(client, "session_start", topic="job queue"))["briefing"]
            assert [entry["id"] for entry in briefing["topic"]] == [last["id"]]
            assert "Postgres table" in installation.run("briefing", "--topic", "job queue", embedder="auto").stdout
            assert (await call(client, "call_read_tool", name="health", arguments={}))["loading"]


async def test_a_topic_is_matched_by_its_meaning_though_no_engine_was_running(installation, shared_model):
    installation.run("store", "Kofi picks up the children from school", embedder="auto")
    installation.run("engine", "stop")
    said = installation.run("briefing", "--topic", "who collects the kids", embedder="auto").stdout
    assert "## On this topic\n- Kofi picks up" in said
