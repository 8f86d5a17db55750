def trigger_id(client):
    client.store("Renew the staging certificate.", due="tomorrow")
    client.call("think", steps=["triggers"])
    return client.call("trigger_list")["triggers"][0]["id"]
