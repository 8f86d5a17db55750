"""Entities: the people and things that relations join, found by name."""

from dataclasses import dataclass

from sqlalchemy import select

from catalog.errors import InvalidArgumentError
from engine.core.context import Context
from engine.storage.sql import among, insert_missing
from engine.storage.tables.graph import entities
from engine.text.languages import unaccented
from engine.text.terms import split_words

_LONGEST_NAME = 8
_MOST_WORDS = 2000


@dataclass(frozen=True)
class Entity:
    seq: int
    namespace: str
    name: str


def _words(text: str) -> list[str]:
    return [unaccented(word) for word in split_words(text).in_order]


def ensure_entity(ctx: Context, name: str, field: str) -> Entity:
    key, namespace = " ".join(_words(name)), ctx.namespace_to_write()
    if not key:
        raise InvalidArgumentError("must be a name with a letter or a digit in it.", field=field)
    insert_missing(
        ctx.db, entities, [{"namespace": namespace, "key": key, "name": name.strip(), "created_at": ctx.now}]
    )
    query = select(entities.c.seq, entities.c.namespace, entities.c.name)
    return Entity(*ctx.db.execute(query.where(entities.c.key == key, entities.c.namespace == namespace)).one())


def named_in(ctx: Context, text: str, namespace: str | None = None) -> list[Entity]:
    """The known entities that a text names, in one namespace or else in those that the call searches."""
    words = _words(text)[:_MOST_WORDS]
    keys = {" ".join(words[at : at + n]) for at in range(len(words)) for n in range(1, _LONGEST_NAME + 1)}
    where = entities.c.namespace == namespace if namespace else ctx.searched(entities.c.namespace)
    query = select(entities.c.seq, entities.c.namespace, entities.c.name).where(among(entities.c.key, keys), where)
    return [Entity(*row) for row in ctx.db.execute(query.order_by(entities.c.seq))]
