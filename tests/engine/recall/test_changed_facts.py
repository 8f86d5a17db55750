"""A fact that has changed: shown at the store, and given in force at a recall, whether or not anybody settled it."""

import pytest

from catalog.values import BYTES_PER_TOKEN, size
from tests.harness import DAY

UNRELATED = [
    "The printer on the third floor jams.",
    "Salaries are reviewed every April.",
    "Logs are kept for 14 days.",
    "The spare key is under the blue pot.",
    "Lentil soup needs cumin.",
    "The bus to the coast leaves hourly.",
]


@pytest.fixture
def store(semantic, any_size):
    semantic.call("store", memories=UNRELATED)
    return semantic


def in_turn(store, *texts, **fields):
    replies = []
    for text in texts:
        store.catch_up()
        store.clock.advance(DAY)
        replies.append(store.call("store", content=text, **fields))
    return replies


def hits(store, query, **arguments):
    found = store.call("recall", query=query, **arguments)["memories"]
    return [(hit["id"], hit.get("maybe_outdated_by")) for hit in found]


def test_a_store_shows_the_statement_that_it_may_outdate_and_recall_never_gives_that_alone(store):
    old, new = in_turn(
        store,
        "The changelog is Petra's job. Version 0.2.0 ships on January 15.",
        "The 0.2.0 release slipped to February 3.",
    )
    assert "related" not in old
    assert new["related"] == [{"id": old["id"], "at": "2026-03-12", "statement": "Version 0.2.0 ships on January 15."}]
    assert new["id"] in new["if_outdated"]
    assert hits(store, "when does 0.2.0 ship") == [(new["id"], None), (old["id"], new["id"])]
    assert hits(store, "when does 0.2.0 ship", limit=1) == [(new["id"], None)]
    assert hits(store, "whose job is the changelog")[0][0] == old["id"]


def test_the_later_note_goes_first_unless_the_past_is_asked_for(store):
    old, new = in_turn(
        store, "Inês works at Norvik as a designer.", "Inês left Norvik and started at Heron Labs last week."
    )
    assert [id for id, _ in hits(store, "Where does Inês work?")] == [new["id"], old["id"]]
    old, new = in_turn(store, "The API allows 100 requests a minute.", "Bumped the API's rate limit to 500 rpm.")
    assert hits(store, "How many requests does the API allow?") == [(new["id"], None), (old["id"], new["id"])]
    assert hits(store, "How many requests did the API allow at first?") == [(old["id"], new["id"]), (new["id"], None)]


def test_a_look_alike_that_adds_a_fact_does_not_go_first(store):
    old, _ = in_turn(store, "Noor works at Norvik as a designer.", "Noor now also works at the library on Saturdays.")
    assert hits(store, "Where does Noor work as a designer?")[0][0] == old["id"]


def test_a_retired_statement_still_leads_to_the_fact_in_force(store):
    (old,) = in_turn(store, "Our regular babysitter is Tamsin.")
    (second,) = in_turn(store, "Kofi has taken over from Tamsin.", updates=old["id"])
    assert hits(store, "who is our babysitter") == [(second["id"], None)]
    (third,) = in_turn(store, "Kofi moved away, so it is Yara from now on.", updates=second["id"])
    assert hits(store, "who is our babysitter") == [(third["id"], None)]
    store.call("forget", ids=[third["id"]])
    assert store.call("recall", query="who is our babysitter")["weak"]


def test_wording_that_was_only_corrected_does_not_crowd_out_a_retired_statement(store):
    (old,) = in_turn(store, "The flat has a balcony. Our regular babysitter is Tamsin.")
    (new,) = in_turn(store, "Kofi has taken over from Tamsin.", updates=old["id"])
    store.call("correct", id=old["id"], content="The flat has two balconies.")
    for number in range(4):
        (draft,) = in_turn(store, f"Babysitter {number}")
        store.call("correct", id=draft["id"], content=f"Shelf {number} holds the spare cables.")
    assert hits(store, "who is our babysitter")[0] == (new["id"], None)


def test_a_later_note_stays_inside_the_filters_and_the_namespace(store):
    (old,) = in_turn(store, "The staging database is PostgreSQL 14.", tags=["old"])
    (elsewhere,) = in_turn(store, "The staging database was upgraded to PostgreSQL 17.", namespace="other")
    assert elsewhere.keys() == {"id"}
    assert (old["id"], None) in hits(store, "staging database version", namespace="*")
    in_turn(store, "The staging database was upgraded to PostgreSQL 16.")
    assert hits(store, "staging database version", tags=["old"]) == [(old["id"], None)]


def test_a_short_fact_among_unrelated_notes_is_a_short_reply(store):
    in_turn(store, "Staging listens on port 8443.", "The dog is called Pepper.", "We switched to oat milk.")
    reply = store.call("recall", query="which port does staging use")
    assert len(reply["memories"]) == 1
    assert size(reply) / BYTES_PER_TOKEN <= 100


def test_batches_and_chat_turns_are_shown_nothing(semantic):
    semantic.store("The standup is at 9:30.")
    assert "related" not in semantic.call("store", memories=["The standup is on Zoom."])
    assert "related" not in semantic.call("store", content="Ana: the standup ran late", type="episodic")
    assert "related" in semantic.call("store", content="The standup is shorter on Fridays.")


def test_a_script_that_the_model_cannot_read_is_matched_by_its_words(semantic):
    _, old, new = in_turn(
        semantic, "明日は雨が降るらしいです。", "会議は月曜日の十時からです。", "会議は水曜日の十時に変更になりました。"
    )
    assert "related" not in old
    assert [entry["id"] for entry in new["related"]] == [old["id"]]


def test_a_conflict_changes_the_order_only_when_its_sentence_is_asked_about(semantic):
    old, new = in_turn(
        semantic,
        "Staging listens on port 8443. The staging logs are kept in the Frankfurt bucket.",
        "Staging listens on port 9443. The staging logs are noisy.",
    )
    assert "conflicts" in new
    assert semantic.recall("which port does staging listen on")[0] == new["id"]
    assert semantic.recall("which bucket are the staging logs kept in")[0] == old["id"]


def test_a_later_note_that_shares_only_a_name_neither_marks_nor_passes_the_hit(store):
    old, _ = in_turn(store, "Sam's birthday is in May.", "Sam moved to Leeds.")
    assert hits(store, "when is Sam's birthday")[0] == (old["id"], None)


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("Car: a 2014 Honda Jazz.", "Sold the Jazz. Picked up a used Leaf.", "what car do I drive"),
        ("We run background jobs on Celery.", "Ripped out Celery, Dramatiq is simpler", "what runs background jobs"),
    ],
)
def test_a_later_note_that_gives_up_the_old_value_by_name_goes_first(store, old, new, query):
    old, new = in_turn(store, old, new)
    assert hits(store, query)[:2] == [(new["id"], None), (old["id"], new["id"])]


@pytest.mark.parametrize(
    ("first", "later", "query"),
    [
        (
            "PAY-4417 is blocked by the tax service.",
            "PAY-4418 is now blocked by the tax service.",
            "what blocks PAY-4417",
        ),
        ("The desk of Ada is by the window.", "The desk of Ben is by the window.", "where is the desk of Ada"),
    ],
)
def test_a_later_look_alike_about_another_code_or_name_does_not_go_first(store, first, later, query):
    first, _ = in_turn(store, first, later)
    assert hits(store, query)[0] == (first["id"], None)


@pytest.mark.parametrize(
    ("summary", "outdates"),
    [
        ("Settled the billing database. Refunds are next.", False),
        ("Billing and refunds moved to a hosted database.", True),
    ],
)
def test_a_chats_summary_outdates_a_note_of_that_chat_only_if_it_tells_of_a_change(store, summary, outdates):
    session = store.call("session_start")["session_id"]
    note = store.store("We chose PostgreSQL for billing because refunds need transactions.", session_id=session)
    store.clock.advance(60)
    ended = store.call("session_end", session_id=session, summary=summary)
    found = dict(hits(store, "which database handles payments, and why?"))
    assert found[note] == (ended["summary_id"] if outdates else None)
