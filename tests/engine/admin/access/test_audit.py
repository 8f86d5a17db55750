import pytest
from prometheus_client.parser import text_string_to_metric_families

from catalog.errors import UnauthorizedError
from engine.core import audit_log as core_audit_log
from engine.storage.sql import count_rows
from engine.storage.tables.system import audit_log
from tests.engine.admin.access.support import member, sign_in
from tests.harness import DAY, eventually


def entries(client, **filters):
    return client.call("audit_query", **filters)["entries"]


def logged(engine):
    with engine.services.database.read() as db:
        return count_rows(db, audit_log)


def test_a_write_is_logged_under_the_namespace_that_it_changed(engine):
    memory = engine.store("Tea.", namespace="team")
    member(engine, "ana").call("forget", ids=[memory])
    assert entries(engine, by="ana") == [
        {
            "at": "2026-03-11T12:00:00+00:00",
            "by": "ana",
            "event": "forget",
            "namespace": "team",
            "outcome": "ok",
            "detail": {"forgotten": 1, "ids": [memory]},
        }
    ]


def test_the_log_holds_no_text_of_the_callers(engine):
    ana, text = member(engine, "ana"), "zq-canary-7731"
    memory = ana.store(text, tags=[text], source=text)
    ana.recall(text)
    ana.call("correct", id=memory, content=f"{text}!", reason=text)
    ana.refuse("forget", ids=[text])
    ana.refuse(text)
    engine.call("memory_purge", ids=[memory, text])
    found = entries(engine)
    assert {entry["event"] for entry in found} >= {"store", "recall", "correct", "forget", "memory_purge"}
    assert text not in str(found)


def test_reads_and_refusals_are_counted_and_not_written_one_by_one(engine):
    reader = member(engine, "ana", scope="read")
    tally = engine.services.shared(core_audit_log.Tally)
    eventually(lambda: tally.pruned_at)
    before = logged(engine)
    for _ in range(20):
        reader.call("memory_list")
        engine.call("memory_list")
        reader.refuse("store", content="Tea.")
        with pytest.raises(UnauthorizedError):
            sign_in(engine, "wrong")
    assert logged(engine) == before
    counted = {(e.get("by"), e["event"], e["outcome"]): e["detail"].get("times") for e in entries(engine)}
    assert counted == {
        ("owner", "key_create", "ok"): None,
        ("ana", "memory_list", "ok"): 20,
        ("ana", "store", "forbidden"): 20,
        (None, "authenticate", "unauthorized"): 20,
    }
    assert len(entries(engine, outcome="refused")) == 2
    assert len(entries(engine, by="owner")) == 1


def test_the_counts_reach_the_log_by_themselves(engine, clock):
    member(engine, "ana").recall("tea")
    clock.advance(30)
    assert eventually(lambda: logged(engine) == 2)


def test_invented_namespaces_do_not_flood_the_log(engine):
    ana = member(engine, "ana", namespaces=["ana"])
    eventually(lambda: engine.services.shared(core_audit_log.Tally).pruned_at)
    for n in range(200):
        ana.refuse("memory_list", namespace=f"guess-{n}")
    assert len(entries(engine, by="ana", limit=1000, max_tokens=100_000)) == 51


def test_paging_is_not_shifted_by_new_entries(engine, clock):
    ids = []
    for n in range(5):
        clock.advance(DAY)
        ids.append(engine.store(f"Note {n}."))
    first = engine.call("audit_query", limit=3)
    assert len(entries(engine, since="2026-03-13", until="2026-03-14")) == 2
    engine.store("Meanwhile.")
    rest = engine.call("audit_query", limit=3, cursor=first["cursor"])
    assert [entry["detail"]["ids"][0] for entry in first["entries"] + rest["entries"]] == ids[::-1]
    assert "cursor" not in rest


def test_counted_events_take_their_place_in_time(engine, clock):
    ana = member(engine, "ana")
    eventually(lambda: engine.services.shared(core_audit_log.Tally).pruned_at)
    ana.recall("tea")
    clock.advance(1)
    ana.store("Tea.")
    assert [entry["event"] for entry in entries(engine, by="ana")] == ["store", "recall"]


def test_retention_is_bounded_by_age_and_by_count(engine, clock, monkeypatch):
    engine.store("Old.")
    clock.advance(91 * DAY)
    eventually(lambda: entries(engine, event="store") == [])
    monkeypatch.setattr(core_audit_log, "KEPT_ENTRIES", 2)
    ids = [engine.store(f"Note {n}.") for n in range(4)]
    clock.advance(600)
    eventually(lambda: logged(engine) == 2)
    assert entries(engine, event="store")[0]["detail"]["ids"] == ids[-1:]


def test_a_restricted_admin_sees_only_their_namespaces(engine):
    lead = member(engine, "lead", scope="admin", namespaces=["team"])
    engine.store("Ours.", namespace="team")
    engine.store("Theirs.", namespace="other")
    assert [(e["namespace"], "detail" in e) for e in entries(lead, event="store")] == [("team", False)]


def test_metrics_count_calls_and_page_whole(engine):
    engine.store("Tea.", namespace="zq-private")
    engine.refuse("memory_get", id="nothing")
    text, cursor = "", None
    while cursor is not None or not text:
        reply = engine.call("metrics", max_tokens=300, cursor=cursor)
        text, cursor = text + reply["text"], reply.get("cursor")
    families = text_string_to_metric_families(text[: text.index("# HELP recallery_call_seconds")])
    samples = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert samples["recallery_calls_total", "ok", "store"] == 1
    assert samples["recallery_calls_total", "memory_get", "not_found"] == 1
    assert samples["recallery_memories", "active"] == 1
    assert "zq-private" not in text
