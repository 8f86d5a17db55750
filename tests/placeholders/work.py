def task_id(client):
    return client.call("task_add", title="Migrate the refunds table")["id"]


def procedure_id(client):
    return client.call("procedure_learn", content="To roll back a release, redeploy the previous tag.")["id"]
