from engine.core.ids import new_id


def key_id(client):
    return client.call("key_create", name=f"agent-{new_id()}")["id"]


def namespace_id(client):
    return client.call("namespace_create", namespace=client.caller.namespace)["namespace"]
