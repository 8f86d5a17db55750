from engine.service.dispatch import dispatch

CANARY = "zqcanary7731"


def names(engine):
    return [entry["name"] for entry in engine.call("namespace_list")["namespaces"]]


def test_creating_twice_is_harmless(engine):
    assert engine.call("namespace_create", name="team") == {"namespace": "team", "created": True}
    assert engine.call("namespace_create", namespace="team")["created"] is False
    assert names(engine) == ["team"]
    assert engine.refuse("namespace_create", namespace="*").field == "namespace"


def test_deleting_is_a_dry_run_unless_told_otherwise(engine):
    memory = engine.store("Tea.", namespace="team")
    assert engine.call("namespace_delete", namespace="team")["would_delete"]["memories"] == 1
    for arguments in ({"namespace": "*"}, {"namespace": ""}, {"namespace": "tea"}, {"namespace": "team", "tags": "x"}):
        engine.refuse("namespace_delete", dry_run=False, **arguments)
    assert engine.recall("tea") == [memory]


def test_deleting_leaves_no_trace_and_spares_the_others(engine):
    kept = engine.store("Tea is kept.", namespace="team-b")
    doomed = engine.as_caller(namespace="team")

    def retried(tool, **arguments):
        return dispatch(engine.services, doomed.caller, tool, arguments, key=f"{tool}-once")

    memory = retried("store", content=f"Tea for {CANARY}.", tags=[CANARY])["id"]
    retried("correct", id=memory, content=f"Coffee for {CANARY}.")
    retried("relate", source=CANARY, relation="likes", target="Tea")
    retried("session_start", topic=CANARY)
    task = retried("task_add", title=CANARY)["id"]
    retried("task_update", id=task, notes="Soon.")
    retried("task_delete", id=task)
    retried("category_learn", category=CANARY, words=["tea", "coffee"])
    engine.catch_up()
    assert engine.holding(CANARY)

    assert engine.call("namespace_delete", namespace="team", dry_run=False)["deleted"]["sessions"] == 1
    assert engine.holding(CANARY) == []
    assert names(engine) == ["team-b"]
    assert engine.recall("tea coffee") == [kept]
    events = [entry["event"] for entry in engine.call("audit_query", namespace="team")["entries"]]
    assert (events[0], events[-1]) == ("namespace_delete", "store")


def test_a_search_of_a_misspelt_namespace_says_so(engine):
    lunch = engine.store("Lunch is at noon.", namespace="work")
    note = engine.call("recall", query="lunch", namespace="wrok")["note"]
    assert note == "Nothing has been stored in the namespace 'wrok'."
    engine.call("forget", ids=[lunch])
    for namespace in ("work", "*", None):
        assert "note" not in engine.call("recall", query="lunch", namespace=namespace)
