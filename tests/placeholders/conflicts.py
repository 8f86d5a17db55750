def conflict_id(client):
    client.store("The ledger is kept in PostgreSQL.")
    return client.call("store", content="The ledger is kept in MySQL.")["conflicts"][0]["id"]
