from engine.core.context import background
from engine.skills.defining import admit_for_review
from engine.skills.records import Draft

FEATURES = {"skill_writes": {"skills_write_enabled": True}}


def skill_id(client):
    """By the way in that needs no open gate."""
    draft = Draft(
        "deploy.canary", "Send a twentieth of the traffic to the new build, and watch its errors.", ["deploy"]
    )
    with background(client.services) as ctx:
        admit_for_review(ctx, draft)
    client.call("skill_review", skill_id=draft.skill_id, decision="approve", digest=draft.digest)
    return draft.skill_id
