import json
import socket

import anyio
import pytest
from anyio import to_thread

from tests.harness import files_holding
from tests.processes import call
from tests.stores import CANARY, OTHER_PASSPHRASE, PASSPHRASE

pytestmark = pytest.mark.slow


def tool(installation, name, arguments=None, **settings):
    done = installation.run("call", name, json.dumps(arguments or {}), **settings)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_enable_change_and_restore_elsewhere(installation, tmp_path):
    id = tool(installation, "store", {"content": f"The code is {CANARY}"})["id"]
    backup = tool(installation, "backup_create")["path"]
    assert "none was given" in installation.run("encryption", "enable").stderr
    assert installation.json("encryption", "enable", input=PASSPHRASE + "\n")["backups_encrypted"] == 1
    assert "no passphrase is set" in installation.run("call", "stats").stderr
    wrong = installation.run("encryption", "change-passphrase", input="wrong\nnew\n")
    assert "does not open" in wrong.stderr
    installation.json("encryption", "change-passphrase", input=OTHER_PASSPHRASE, encryption_key=PASSPHRASE)
    assert tool(installation, "memory_get", {"id": id}, encryption_key=OTHER_PASSPHRASE)
    for secret in (CANARY, PASSPHRASE, OTHER_PASSPHRASE):
        assert not files_holding(installation.home, secret)

    elsewhere = {"home": tmp_path / "elsewhere", "encryption_key": OTHER_PASSPHRASE}
    assert "that it was made under" in installation.run("restore", backup, input="wrong", **elsewhere).stderr
    assert installation.json("restore", backup, input=PASSPHRASE, **elsewhere)["memories"] == 1


@pytest.mark.anyio
async def test_restore_while_a_client_keeps_restarting_the_engine(installation):
    async with installation.connect(profile="admin") as client:
        kept = (await call(client, "store", content="Herons wade"))["id"]
        backup = (await call(client, "backup_create"))["path"]
        await call(client, "store", content="Herons fly")
        assert "There is no file" in installation.run("restore", "missing.db").stderr
        async with anyio.create_task_group() as group:

            async def restore():
                assert (await to_thread.run_sync(installation.json, "restore", backup))["memories"] == 1
                group.cancel_scope.cancel()

            group.start_soon(restore)
            while True:
                await call(client, "recall", query="herons")
        assert [hit["id"] for hit in (await call(client, "recall", query="herons"))["memories"]] == [kept]


def test_a_client_of_a_shared_engine_does_not_change_its_own_home_by_mistake(installation):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        shared = {"url": f"http://127.0.0.1:{listener.getsockname()[1]}", "api_key": "unused"}
        done = installation.run("encryption", "enable", input=PASSPHRASE, **shared)
    assert "names a shared engine" in done.stderr
    assert not installation.home.exists()
