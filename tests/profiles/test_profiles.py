import pytest

from catalog.errors import SettingsError
from catalog.loader import load_catalog
from profiles.loader import BUILT_IN, load_profile

CATALOG = load_catalog()
CORE = """store recall memory_get memory_list correct forget relate think session_start session_end
discover_tools load_tools call_read_tool call_write_tool"""


def names(profile, **options):
    return {tool.name for tool in load_profile(profile, CATALOG, **options).tools}


@pytest.mark.parametrize("name", BUILT_IN)
def test_wire_form(name, snapshot):
    assert [tool.listing() for tool in load_profile(name, CATALOG).tools] == snapshot


def test_core_is_the_fourteen_tools():
    assert names("core") == set(CORE.split())


def test_an_added_domain_brings_its_tools_but_no_admin_ones():
    profile = load_profile("Core + memory", CATALOG)
    assert {"memory_history", "memory_restore"} <= names("core+memory") - names("core")
    assert "memory_purge" not in names("core+memory")
    assert not profile.has_admin_tier


@pytest.mark.parametrize(("name", "valid"), [("everything", "core, admin, power, all"), ("core+grpah", "graph")])
def test_an_unknown_name_lists_the_valid_ones(name, valid):
    with pytest.raises(SettingsError, match=valid):
        names(name)


def test_a_users_file_always_keeps_the_way_to_the_other_tools(tmp_path):
    (tmp_path / "mine.yaml").write_text("tools: [recall, stats]")
    discovery = {"discover_tools", "load_tools", "call_read_tool", "call_write_tool"}
    assert names(str(tmp_path / "mine.yaml"), allow_file=True) == {"recall", "stats"} | discovery
    with pytest.raises(SettingsError, match="Unknown profile"):
        names(str(tmp_path / "mine.yaml"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tools: [recal]", "recal"),
        ("tool: []", "'tool'"),
        ("tiers: core", "wrong kind"),
        ("- a", "mapping"),
        ("{", "read"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.yml").write_text(text)
    with pytest.raises(SettingsError, match=cause):
        names(str(tmp_path / "mine.yml"), allow_file=True)
