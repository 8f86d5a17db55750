from tests.credentials import GITHUB
from tests.harness import HOUR


def test_a_correction_keeps_the_id_and_the_old_text_stops_matching(engine, clock):
    id = engine.store("The office is in Lisbon.")
    clock.advance(HOUR)
    assert engine.call("correct", id=id, content="The office is in Porto.", reason="Misheard")["revision"] == 2
    assert engine.recall("Porto", mode="keyword") == [id]
    assert engine.recall("Lisbon", mode="keyword") == []
    history = engine.call("memory_history", id=id)["revisions"]
    assert [(entry["content"], entry["reason"], entry["at"][11:16]) for entry in history] == [
        ("The office is in Lisbon.", "Stored", "12:00"),
        ("The office is in Porto.", "Misheard", "13:00"),
    ]


def test_a_stale_revision_or_a_trashed_memory_is_not_corrected(engine):
    id = engine.store("One")
    engine.call("correct", id=id, content="Two", if_revision=1)
    assert engine.refuse("correct", id=id, content="Three", if_revision=1).field == "if_revision"
    engine.call("forget", ids=[id])
    assert engine.refuse("correct", id=id, content="Three").code == "wrong_state"
    assert engine.call("memory_get", id=id)["content"] == "Two"


def test_an_update_changes_only_what_it_names_and_leaves_a_revision(engine):
    id = engine.store("One", tags=["a", "b"], metadata={"x": 1, "y": 2}, due="tomorrow", ttl_seconds=HOUR)
    engine.call(
        "memory_update", ids=[id], importance=0, add_tags=["c"], remove_tags=["A"], metadata={"x": None}, clear=["due"]
    )
    changed = engine.call("memory_history", id=id)["revisions"][-1]["changed"]
    assert changed == {"importance": 0, "tags": ["b", "c"], "metadata": {"y": 2}, "due": None}
    assert [engine.call("memory_list", tags=[tag])["total"] for tag in "ac"] == [0, 1]


def test_updating_several_is_a_dry_run_first_and_all_or_nothing(engine):
    ids = engine.call("store", memories=["One", {"content": "Two", "tags": [str(n) for n in range(64)]}])["ids"]
    assert engine.call("memory_update", ids=ids, importance=1)["would_update"] == 2
    assert engine.refuse("memory_update", ids=ids, importance=1, add_tags=["x"], dry_run=False).field == "tags"
    assert engine.refuse("memory_update", ids=ids).code == "invalid_argument"
    assert engine.call("memory_list", min_importance=1)["total"] == 0
    assert engine.call("memory_update", ids=ids, importance=1, dry_run=False)["updated"] == 2
    assert engine.call("memory_list", min_importance=1)["total"] == 2


def test_restore_undoes_every_way_of_leaving_recall(engine, clock):
    ids = [engine.store(f"Walrus {name}") for name in ("trashed", "archived", "replaced")]
    ids.append(engine.store("Walrus expired", ttl_seconds=HOUR))
    engine.call("forget", ids=ids[:1])
    engine.call("memory_archive", ids=ids[1:2])
    engine.store("Seal", replaces=ids[2])
    clock.advance(HOUR)
    assert engine.recall("walrus", mode="keyword") == []
    for id in ids:
        engine.call("memory_restore", id=id)
    engine.call("think")
    assert set(engine.recall("walrus", mode="keyword", limit=9)) == set(ids)


def test_restoring_a_revision_is_itself_a_revision(engine):
    id = engine.store("Lisbon", tags=["a"])
    engine.call("correct", id=id, content="Porto")
    engine.call("memory_update", ids=[id], tags=["b"])
    assert engine.call("memory_restore", id=id, revision=1)["revision"] == 4
    assert engine.recall("Lisbon", mode="keyword", tags=["a"]) == [id]
    assert engine.refuse("memory_restore", id=id, revision=9).field == "revision"


def test_an_update_is_no_way_round_the_secret_check(engine):
    id = engine.store("The bot pushes to the mirror.")
    assert engine.refuse("memory_update", ids=[id], metadata={"token": GITHUB}).field == "metadata"
    engine.call("memory_update", ids=[id], metadata={"token": GITHUB}, allow_secret=True)
    assert engine.call("memory_get", id=id)["metadata"] == {"token": GITHUB}
