import pytest

from catalog.errors import UnauthorizedError
from engine.service.dispatch import dispatch
from tests.engine.admin.access.support import member, sign_in
from tests.harness import DAY


def test_a_key_is_shown_once_and_stored_nowhere(engine):
    made, retried = (dispatch(engine.services, engine.caller, "key_create", {"name": "ana"}, "k") for _ in range(2))
    assert retried["id"] == made["id"]
    assert "key" not in retried
    assert made["key"] not in str(engine.call("key_list"))
    assert engine.holding(made["key"]) == []
    assert sign_in(engine, made["key"]).call("whoami")["scope"] == "write"


@pytest.mark.parametrize("by", ["id", "name"])
def test_revoking_holds_from_the_next_request(engine, by):
    made = engine.call("key_create", name="ana")
    memory = sign_in(engine, made["key"]).store("The office closes at six.")
    engine.call("key_revoke", id=made[by])
    with pytest.raises(UnauthorizedError, match="revoked"):
        sign_in(engine, made["key"])
    assert engine.recall("office") == [memory]
    assert engine.refuse("key_revoke", id="nobody").status == 404


def test_a_key_expires(engine, clock):
    key = engine.call("key_create", name="ana", expires="2d")["key"]
    assert sign_in(engine, key).call("whoami")["expires"] == "2026-03-13T12:00:00+00:00"
    clock.advance(2 * DAY)
    with pytest.raises(UnauthorizedError, match="expired"):
        sign_in(engine, key)
    assert [key["state"] for key in engine.call("key_list")["keys"]] == ["expired"]


def test_the_root_key_is_an_admin_but_not_the_owner(start_engine):
    engine = start_engine(root_api_key="short\n")
    root = sign_in(engine, "short")
    assert (root.call("whoami")["name"], root.call("whoami")["scope"]) == ("root", "admin")
    assert "could be guessed" in str(root.call("health")["warnings"])
    assert "could be guessed" not in str(member(engine, "ana").call("health")["warnings"])


@pytest.mark.parametrize("secret", ["", "None", "rcl_0", "ключ"])
def test_with_no_root_key_nothing_stands_in_for_it(engine, secret):
    with pytest.raises(UnauthorizedError):
        sign_in(engine, secret)


@pytest.mark.parametrize(
    "grant",
    [
        {"namespaces": ["*"]},
        {"namespaces": ["team*"]},
        {"namespaces": ["solo*"]},
        {"namespaces": ["team-a", "other"]},
        {"expires": "31d"},
    ],
)
def test_a_key_cannot_mint_a_stronger_one(engine, grant):
    lead = member(engine, "lead", scope="admin", namespaces=["team-*", "solo"], expires="30d")
    assert lead.refuse("key_create", name="more", **grant).status == 403


def test_a_minted_key_inherits_its_makers_limits(engine):
    lead = member(engine, "lead", scope="admin", namespaces=["team-*"], expires="30d")
    made = lead.call("key_create", name="bot")
    assert (made["namespaces"], made["expires"]) == (["team-*"], lead.call("whoami")["expires"])
    assert lead.call("key_create", name="narrow", namespaces=["team-a*"])["namespaces"] == ["team-a*"]
    assert "bot, narrow" in engine.call("key_revoke", id="lead")["note"]


def test_a_restricted_admin_cannot_see_revoke_or_succeed_a_wider_key(engine):
    wide = engine.call("key_create", name="wide")["id"]
    lead = member(engine, "lead", scope="admin", namespaces=["team"])
    assert [key["name"] for key in lead.call("key_list")["keys"]] == ["lead"]
    assert lead.refuse("key_revoke", id=wide).status == 404
    engine.call("key_revoke", id=wide)
    assert lead.refuse("key_create", name="wide").status == 409
    assert engine.call("key_create", name="wide")["key"]


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"name": "Root"}, "name"),
        ({"name": "ANA"}, "name"),
        ({"name": "a\nb"}, "name"),
        ({"namespaces": []}, "namespaces"),
        ({"namespaces": ["a*b"]}, "namespaces"),
        ({"expires": "2020-01-01"}, "expires"),
        ({"expires": "2d", "ttl_seconds": 5}, "expires"),
        ({"namespaces": ["a"], "writes_to": "b"}, "writes_to"),
    ],
)
def test_a_bad_grant_names_its_field(engine, given, field):
    engine.call("key_create", name="ana")
    assert engine.refuse("key_create", **{"name": "ben", **given}).field == field
    assert len(engine.call("key_list")["keys"]) == 1


def test_namespace_in_the_singular_pins_the_key(engine):
    assert engine.call("key_create", name="ana", namespace="ana")["namespaces"] == ["ana"]


def test_a_team_shares_one_namespace_and_each_keeps_their_own(engine):
    ana, ben = (member(engine, name, namespaces=[name, "team"], writes_to=name) for name in ("ana", "ben"))
    private, shared = ana.store("My deploy alias is dd."), ana.store("We deploy on Tuesdays.", namespace="team")
    (hit,) = ben.call("recall", query="deploy", limit=9)["memories"]
    assert (hit["id"], hit["by"], hit["namespace"]) == (shared, "ana", "team")
    assert set(ana.recall("deploy", limit=9)) == {private, shared}
    assert all("by" not in hit for hit in ana.call("recall", query="deploy")["memories"])


@pytest.mark.parametrize("patterns", [["ana"], ["ana", "ana-*"]])
def test_a_key_with_one_evident_namespace_needs_no_setting(engine, patterns):
    memory = member(engine, "ana", namespaces=patterns).store("Tea, not coffee.")
    assert engine.call("memory_get", id=memory)["namespace"] == "ana"


@pytest.mark.parametrize("patterns", [["ana", "team"], ["team", "ana-*"], ["team*"]])
def test_a_key_with_several_namespaces_is_never_guessed_for(engine, patterns):
    ana = member(engine, "ana", namespaces=patterns)
    refusal = ana.refuse("store", content="Tea, not coffee.")
    assert (refusal.status, refusal.field) == (403, "namespace")
    assert "writes_to" not in ana.call("whoami")
    memory = ana.store("Tea, not coffee.", namespace="team")
    assert ana.recall("tea") == [memory]
    ana.call("think")
    assert ana.call("forget", ids=[memory])["forgotten"] == 1


@pytest.mark.parametrize("namespace", ["ben", "default"])
def test_a_configured_namespace_outside_the_key_is_refused_and_whoami_says_so(engine, namespace):
    ana = sign_in(engine, engine.call("key_create", name="ana", namespaces=["ana"])["key"], namespace=namespace)
    assert "whoami" in ana.refuse("recall", query="tea").hint
    assert ana.refuse("store", content="Tea.").status == 403
    assert namespace in ana.call("whoami")["note"]


def test_the_list_shows_usage(engine, clock):
    ana = member(engine, "ana")
    ana.store("Tea.")
    clock.advance(60)
    ana.recall("tea")
    (key,) = engine.call("key_list")["keys"]
    assert (key["calls"], key["last_used"], key["created_by"]) == (2, "2026-03-11T12:01", "owner")
