import pytest

from tests.harness import HOUR

ALLERGY = "A Inês não pode comer marisco nem amendoins."
QUESTION = "does Inês have any food allergies"
GERMAN = ["Die Rechnung ist noch nicht bezahlt", "Wir haben den Server nach Köln verlegt", "Der Hund ist beim Tierarzt"]
COMMAND = """`recallery call embed_migrate '{"model":"granite"}'`"""


@pytest.fixture
def default(start_engine, shared_model):
    engine = start_engine(embedder="auto")
    engine.store("Inês likes eating out on Fridays.")
    return engine


def note(client, **arguments):
    return client.call("recall", query=QUESTION, **arguments).get("note", "")


@pytest.mark.parametrize("text", [ALLERGY, "伊内丝对花生过敏"])
def test_recall_says_once_that_the_model_cannot_read_part_of_the_store(default, text):
    assert note(default) == ""
    default.store("Shelf 1 holds the spare cables.")
    assert note(default) == ""
    default.store(text)
    default.store("Shelf 2 holds the printer paper.")
    said = note(default)
    assert "not in English" in said
    assert f"Switch: {COMMAND}" in said
    assert note(default) == ""


def test_it_is_said_again_in_another_chat_after_a_briefing_and_after_an_hour(default):
    default.store(ALLERGY)
    assert note(default)
    assert note(default.as_caller(session_id=default.call("session_start")["session_id"]))
    default.call("briefing")
    assert [bool(note(default)) for _ in range(2)] == [True, False]
    default.clock.advance(HOUR)
    assert note(default)


def test_only_the_memories_that_are_searched_count(default):
    default.store(ALLERGY, namespace="home")
    assert note(default, namespace="default") == ""
    assert note(default.as_caller(name="ana", patterns=["default"])) == ""
    assert "The engine's owner can switch" in note(default.as_caller(name="rui", patterns=["home"], namespace="home"))


def test_one_stray_text_among_many_is_not_mentioned(default):
    default.call("store", memories=[ALLERGY, *(f"Shelf {number} holds the spare cables." for number in range(40))])
    assert note(default) == ""
    assert "not_english" not in default.call("health")


def test_recall_says_nothing_to_a_user_who_chose_the_english_model(semantic):
    semantic.store(ALLERGY)
    assert note(semantic) == ""


def test_health_and_the_briefing_warn_when_most_of_the_store_is_unread(default):
    default.store(GERMAN[0])
    health = default.call("health")
    assert (health["warnings"], health["english_only"], health["not_english"]) == ([], True, 0.5)
    default.call("store", memories=[*GERMAN[1:], "明天下午在北京开会"])
    assert COMMAND in default.call("health")["warnings"][0]
    assert COMMAND in default.call("session_start")["briefing"]["warning"]


def test_the_advice_ends_with_the_english_model(default):
    default.call("store", memories=GERMAN)
    assert default.call("embed_migrate", model="lite", wait_seconds=45)["state"] == "done"
    health = default.call("health")
    assert (note(default), health["warnings"], "english_only" in health) == ("", [], False)
