import re

import pytest
import yaml

from catalog.errors import InvalidArgumentError
from tests.skills import BODY, SKILL
from toolserver.cli import skill_files


@pytest.mark.parametrize("more", [{}, {"description": "Für: rebases\n---\nonly"}, {"body": f"\n{BODY}\r\n---\n\n"}])
def test_a_skill_survives_the_round_trip(tmp_path, more):
    skill = SKILL | {"skill_type": "rule", "triggers": ["a, b", 'say "c"']} | more
    path = tmp_path / "SKILL.md"
    path.write_bytes(skill_files.render("git-rebase", skill).encode())
    assert skill_files.read(path, "imported") == skill


@pytest.mark.parametrize("skill_id", ["git.safe__rebase_", "a." + "long_" * 39])
def test_the_front_matter_follows_the_specification(skill_id):
    skill = SKILL | {"skill_id": skill_id, "skill_type": "rule", "triggers": ["t" * 200] * 20}
    front = yaml.safe_load(skill_files.render(skill_files.folder_name(skill_id), skill).split("---\n")[1])
    assert front.keys() == {"name", "description", "metadata"}
    assert re.fullmatch(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", front["name"])
    assert 1 <= len(front["description"]) <= 1024
    assert all(isinstance(value, str) for value in front["metadata"].values())


@pytest.mark.parametrize(
    "content",
    [
        b"No front matter",
        b"---\nname: [\n---\nbody",
        b"---\nname: a\n---\nbody",
        b"---\n- a\n---\nbody",
        b"\xff\xfe",
        b"---\nname: a\ndescription: b\nmetadata: {recallery-triggers: '7'}\n---\nbody",
    ],
)
def test_a_malformed_file_is_refused(tmp_path, content):
    (tmp_path / "SKILL.md").write_bytes(content)
    with pytest.raises(InvalidArgumentError):
        skill_files.read(tmp_path / "SKILL.md", "imported")
