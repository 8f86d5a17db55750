"""Short ways to write and look at skills."""

from sqlalchemy import select

from engine.storage.tables.system import audit_log

BODY = "Before a rebase, make a backup branch. Afterwards run the tests, and only then push."
SKILL = {"skill_id": "git.rebase", "body": BODY, "applies_to": ["git"]}


def define(client, **fields):
    return client.call("skill_define", **SKILL | fields)


def guard_against(client, **fields):
    """The name of the guard that refuses the skill."""
    return client.refuse("skill_define", **SKILL | fields).message.removeprefix("refused by the ").split(" guard")[0]


def surfaced(client, **arguments):
    return [skill["skill_id"] for skill in client.call("skill_surface", **arguments)["skills"]]


def approve(client, skill_id="git.rebase"):
    (shown,) = client.call("skill_inspect", state="pending", skill_id=skill_id)["skills"]
    return client.call("skill_review", skill_id=skill_id, decision="approve", digest=shown["digest"])


def audited(engine, outcome):
    engine.services.write_deferred()
    with engine.services.database.read() as db:
        return db.scalars(select(audit_log.c.detail).where(audit_log.c.outcome == outcome).order_by("seq")).all()
