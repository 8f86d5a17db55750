import pytest
from sqlalchemy import event

SAME_FORM = [
    ("Staging listens on port 8443.", "staging  listens on port 8443"),
    ("Alice’s café opens at nine.", "Alice's cafe\u0301 opens at nine"),
    ("ALWAYS RUN THE TESTS", "Always run the tests."),
    ("数据库在上海。", "数据库在上海"),
]
SAME_WORDS = [
    ("The user prefers dark mode in the editor.", "User prefers dark mode in editor!"),
    ("We don't deploy from laptops.", "We do not deploy from laptops"),
    ("On Fridays, we water the plants.", "We water the plants on Fridays."),
    ("Our wiki runs on PostgreSQL.", "The wiki runs on postgresql"),
]
DIFFERENT = [
    ("The limit is 1.5 GB.", "The limit is 15 GB."),
    ("Store it at -5 degrees.", "Store it at 5 degrees."),
    ("The link carries 5 Mb a second.", "The link carries 5 MB a second."),
    ("Alice owns the importer.", "Alicia owns the importer."),
    ("Carol reports to Bob.", "Bob reports to Carol."),
    ("Dan eats fish.", "Dan never eats fish."),
    ("No, deploy on Monday.", "No deploy on Monday."),
    ("Erin likes jazz.", "Erin liked jazz."),
    ("Rotate keys before the release.", "Rotate keys after the release."),
    ("The parser is in C++.", "The parser is in C."),
    ("Alert when load > 4.", "Alert when load < 4."),
    ("The backup is done.", "The backup is done?"),
    ("Ship it to US first.", "Ship it to us first."),
    ("A few users complained.", "Few users complained."),
    ("Frank takes vitamin A daily.", "Frank takes vitamin daily."),
    ("Copy with cp -R here.", "Copy with cp -r here."),
    ("Stage with git add .", "Stage with git add"),
    ("Logs are in /var/App.", "Logs are in /var/app."),
    ("if a:\n  b\n  c", "if a:\n  b\nc"),
    ("ฉันชอบกินข้าวผัด", "พรุ่งนี้ฝนจะตกหนัก"),
    ("👍", "👎"),
]


def consolidate(engine, **arguments):
    return engine.call("think", steps=["consolidate"], **arguments).get("merged", 0)


def superseded(engine):
    return {memory["content"] for memory in engine.call("memory_list", state="superseded", limit=99)["memories"]}


def test_think_merges_differences_of_form_and_deduplicate_those_of_wording(engine):
    engine.call("store", memories=[text for pair in SAME_FORM + SAME_WORDS + DIFFERENT for text in pair])
    assert consolidate(engine, dry_run=True) == len(SAME_FORM)
    assert superseded(engine) == set()
    consolidate(engine)
    assert superseded(engine) == {later for _, later in SAME_FORM}
    preview = engine.call("memory_deduplicate")
    assert [(pair["duplicate_of"]["content"], pair["content"]) for pair in preview["duplicates"]] == SAME_WORDS
    assert engine.call("memory_deduplicate", dry_run=False)["merged"] == len(SAME_WORDS)
    assert superseded(engine) == {later for _, later in SAME_FORM + SAME_WORDS}


@pytest.mark.parametrize(
    "apart",
    [
        {"namespace": "other"},
        {"at": "2026-01-01"},
        {"type": "working"},
        {"metadata": {"row": 2}},
        {"due": "2027-01-01"},
    ],
)
def test_the_same_words_stay_apart_when_their_fields_differ(engine, apart):
    engine.store("Water the plants.", metadata={"row": 1}, due="tomorrow")
    engine.store("water the plants", **apart)
    assert consolidate(engine) == engine.call("memory_deduplicate", dry_run=False)["merged"] == 0


def test_the_keeper_gains_what_the_copy_had_and_a_restored_copy_stays(engine):
    keeper = engine.store("Water the plants.", tags=["home"], ttl_seconds=60)
    consolidate(engine)
    copy = engine.store("water the plants", tags=["chore"], pinned=True)
    assert consolidate(engine, dry_run=True) == consolidate(engine) == 1
    kept = engine.call("memory_get", id=keeper)
    assert (kept["tags"], kept["pinned"], kept.get("expires_at")) == (["home", "chore"], True, None)
    engine.call("memory_restore", id=copy)
    assert consolidate(engine) == 0


def test_a_correction_makes_and_unmakes_a_duplicate(engine):
    first, second = engine.call("store", memories=["Lisbon", "Porto"])["ids"]
    consolidate(engine)
    engine.call("correct", id=first, content="Faro")
    engine.store("Lisbon")
    assert consolidate(engine) == 0
    engine.call("correct", id=second, content="Faro")
    assert consolidate(engine) == 1


def test_a_dry_run_counts_across_batches_and_the_next_cycle_reads_nothing_again(engine):
    engine.call("store", memories=["First note.", *(f"Note {number}" for number in range(120)), "first note"])
    assert consolidate(engine, dry_run=True) == consolidate(engine) == 1
    statements = []
    with engine.services.database.read() as db:
        event.listen(db.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    consolidate(engine)
    assert statements
    assert not any("likenesses" in statement for statement in statements)
