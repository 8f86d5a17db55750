import subprocess

import pytest

from tests.toolserver.in_process import registry_for
from toolserver.project import project_namespace

pytestmark = pytest.mark.anyio


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def repository(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", str(folder))
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def test_clones_share_a_namespace_and_namesakes_do_not(tmp_path):
    remotes = [
        "git@example.com:team/app.git",
        "https://me:pw@example.com/Team/app",
        "ssh://git@example.com:22/team/app.git/",
        "git@example.com:other/app.git",
    ]
    *same, namesake = (project_namespace(repository(tmp_path / str(n) / "app", url)) for n, url in enumerate(remotes))
    assert len(set(same)) == 1
    assert same[0].startswith("app-")
    assert namesake != same[0]


def test_without_a_remote_the_first_commit_decides(tmp_path):
    first, namesake = repository(tmp_path / "a" / "app"), repository(tmp_path / "b" / "app")
    git(first, "worktree", "add", str(tmp_path / "tree"))
    git(tmp_path, "clone", str(first), "copy")
    assert project_namespace(first) == project_namespace(tmp_path / "tree") == project_namespace(tmp_path / "copy")
    assert project_namespace(first) != project_namespace(namesake)
    assert project_namespace(tmp_path) is None


async def test_what_each_setting_writes_to_and_searches(engine, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    monkeypatch.chdir(repository(tmp_path / "app", "git@example.com:team/app.git"))
    clients = {name: registry_for(engine, namespace=name) for name in (None, "@project", "work")}
    for name, client in clients.items():
        await client.call("store", {"content": f"note of {name}"})

    async def seen(name, **arguments):
        reply = await clients[name].call("recall", {"query": "note", "limit": 9, **arguments})
        return {hit["content"].split()[-1]: hit.get("namespace") for hit in reply["memories"]}

    assert await seen(None) == {"None": None, "@project": project_namespace(tmp_path / "app"), "work": "work"}
    assert await seen("@project") == {"None": "default", "@project": None}
    assert await seen("work") == {"work": None}
    assert len(await seen("work", namespace="*")) == 3
    assert await seen("work", namespace="never-written") == {}
