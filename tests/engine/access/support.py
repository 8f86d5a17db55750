from engine.client.protocol import Defaults
from engine.core.policy import GLOBAL
from engine.service.authentication import holder_of
from engine.service.authorisation import caller_for
from engine.storage.sql import upsert
from engine.storage.tables.system import policies
from tests.harness import Client


def sign_in(engine, key, **defaults):
    return Client(engine, caller_for(holder_of(engine.services, key), Defaults(**defaults)))


def member(engine, name, **grant):
    """A client with a new key."""
    return sign_in(engine, engine.call("key_create", name=name, **grant)["key"])


def set_limits(engine, namespace=GLOBAL, **limits):
    with engine.services.database.write() as db:
        upsert(db, policies, [{"namespace": namespace, "settings": limits}])
