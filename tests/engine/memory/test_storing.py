import pytest

from engine.storage.sql import upsert
from engine.storage.tables.system import policies
from tests.harness import DAY, HOUR

FACT = "Staging listens on port 8443."


def get(client, id):
    return client.call("memory_get", id=id)


def total(client, **arguments):
    return client.call("memory_list", **arguments)["total"]


def set_policy(engine, namespace, **settings):
    with engine.services.database.write() as db:
        upsert(db, policies, [{"namespace": namespace, "settings": settings}])


@pytest.mark.parametrize("text", ['{"port": 8443}', "  Żółć 東京 🙂\r\n\tcafe\u0301 ", "100% _of_ 'it'; --"])
def test_text_is_kept_exactly(engine, text):
    assert get(engine, engine.store(text))["content"] == text


def test_fields_are_kept(engine):
    fields = {"importance": 0.9, "tags": ["Ops"], "pinned": True, "type": "working", "domain": "work", "source": "user"}
    fields |= {"certainty": 0.4, "valence": -0.5, "metadata": {"a": [1, None]}, "lang": "en"}
    memory = get(engine, engine.store(FACT, at="2026-01-02", **fields))
    assert {name: memory[name] for name in fields} == fields
    assert memory["at"] == "2026-01-02T00:00:00+00:00"


def test_a_batch_keeps_its_order_and_takes_defaults(engine):
    ids = engine.call("store", tags=["all"], memories=["One", {"content": "Two", "tags": ["own"]}, "One"])["ids"]
    assert [(get(engine, id)["content"], get(engine, id)["tags"]) for id in ids[:2]] == [
        ("One", ["all"]),
        ("Two", ["own"]),
    ]
    assert ids[2] == ids[0]


@pytest.mark.parametrize("field", ["replaces", "session_id", "at"])
def test_a_batch_is_all_or_nothing(engine, field):
    error = engine.refuse("store", memories=[{"content": "One"}, {"content": "Two", field: "nonesuch"}])
    assert error.field == f"memories[1].{field}"
    assert total(engine) == 0


def test_a_repeat_adds_its_tags_and_keeps_the_longer_life(engine):
    id = engine.store(FACT, tags=["ops"], ttl_seconds=DAY, importance=0.8)
    assert engine.store(FACT, tags=["OPS", "ports"], ttl_seconds=HOUR) == id
    memory = get(engine, id)
    assert (memory["tags"], memory["importance"]) == (["ops", "ports"], 0.8)
    assert memory["expires_at"] == "2026-03-12T12:00:00+00:00"
    engine.store(FACT)
    assert "expires_at" not in get(engine, id)


def test_a_similar_text_or_another_namespace_is_no_repeat(engine):
    assert len({engine.store(FACT), engine.store(FACT.lower()), engine.store(FACT, namespace="other")}) == 3


def test_what_was_forgotten_can_be_stored_again(engine):
    engine.call("forget", ids=[engine.store(FACT)])
    again = engine.store(FACT)
    assert engine.recall("staging port") == [again]


def test_one_text_at_two_times_is_two_memories(engine):
    ids = [engine.store("Took the pill.", at=day) for day in ("2026-03-01", "2026-03-02", "2026-03-02")]
    engine.call("think")
    engine.call("memory_deduplicate", dry_run=False)
    assert ids[0] != ids[1] == ids[2]
    assert total(engine) == 2


def test_a_successor_takes_the_place_of_what_it_replaces(engine):
    old = engine.store(FACT, pinned=True, namespace="ops")
    new = engine.store("Staging listens on port 9443.", replaces=old)
    assert engine.recall("staging port") == [new]
    assert (get(engine, old)["state"], get(engine, old)["superseded_by"]) == ("superseded", new)
    assert (get(engine, new)["pinned"], get(engine, new)["namespace"]) == (True, "ops")
    assert engine.refuse("store", content="Other.", replaces=new, namespace="default").field == "replaces"


def test_replacing_a_memory_with_itself_leaves_it_active(engine):
    id = engine.store(FACT)
    assert engine.store(FACT, replaces=id) == id
    assert get(engine, id)["state"] == "active"


def test_a_memory_is_in_the_trash_from_the_moment_it_expires(engine, clock):
    id = engine.store(FACT, ttl_seconds=HOUR)
    clock.advance(HOUR - 1)
    assert engine.recall("staging") == [id]
    clock.advance(1)
    assert engine.recall("staging") == []
    assert total(engine, state="trash") == 1
    assert engine.store(FACT) != id


def test_an_idempotency_key_stores_once_even_across_a_restart(engine, clock):
    first = engine.store("Took the pill.", at="1h", idempotency_key="k")
    clock.advance(60)
    engine.restart()
    assert engine.store("Took the pill.", at="1h", idempotency_key="k") == first
    assert engine.refuse("store", content="Other.", idempotency_key="k").field == "idempotency_key"
    assert total(engine) == 1


def test_the_policy_gives_a_life_by_type_but_not_to_a_pin(engine, clock):
    set_policy(engine, "default", ttl_seconds={"working": HOUR})
    doomed = engine.store("Doomed", type="working")
    engine.store("Pinned", type="working", pinned=True)
    engine.store("Own life", type="working", ttl_seconds=DAY)
    engine.store("Other type")
    engine.store("Other namespace", type="working", namespace="other")
    engine.call("memory_update", ids=[engine.store("Pinned later", type="working")], pinned=True)
    clock.advance(HOUR)
    assert [memory["id"] for memory in engine.call("memory_list", state="trash")["memories"]] == [doomed]


def test_the_policy_can_keep_repeats(engine):
    set_policy(engine, "*", dedup_on_store=False)
    assert engine.store(FACT) != engine.store(FACT)
