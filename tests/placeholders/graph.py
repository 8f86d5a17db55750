from tests.placeholders.memory import memory_id


def entity_id(client):
    client.call("relate", source="Alice", relation="owns", target="billing migration")
    return "billing migration"


def linked_memory_id(client):
    """Linked to MEMORY_ID, which is the same memory each time that it is stored."""
    source = client.store("The staging firewall opens one port.")
    client.call("memory_link", source_id=source, target_id=memory_id(client), relation="supports")
    return source
