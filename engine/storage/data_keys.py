"""Random data keys, and the ring that keeps them under a passphrase.

A key's id is the salt that SQLCipher leaves readable at the start of a file, so each file names its own key. A key is
saved before any file uses it and is never dropped, which is why no kill can part a database from its key.
"""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from engine.storage.durable import replacing
from settings.envelope import Seal, lost_keys, unwrap

ID_BYTES = 16
# The second recommendation of RFC 9106. Each envelope records the costs that it was made with.
COSTS = {"iterations": 3, "lanes": 4, "memory_cost": 65536}


@dataclass(frozen=True)
class DataKey:
    id: str
    secret: str = field(repr=False)
    created_at: float

    @classmethod
    def new(cls, now: float | None = None) -> "DataKey":
        return cls(secrets.token_hex(ID_BYTES), secrets.token_hex(32), now or time.time())

    @property
    def literal(self) -> str:
        """The form in which SQLCipher takes a key and a salt as they are, with no derivation of its own."""
        return f"x'{self.secret}{self.id}'"


@dataclass(frozen=True)
class KeyRing:
    """An opened envelope."""

    seal: Seal
    keys: Sequence[DataKey] = ()

    @classmethod
    def new(cls, passphrase: str, keys: Sequence[DataKey] = ()) -> "KeyRing":
        return cls(Seal.derive(passphrase, secrets.token_hex(16), COSTS), keys)

    @classmethod
    def open(cls, envelope: bytes, passphrase: str, origin: Path) -> "KeyRing":
        seal, contents = unwrap(envelope, passphrase, origin)
        return cls(seal, [DataKey(**key) for key in json.loads(contents)])

    @classmethod
    def load(cls, path: Path, passphrase: str) -> "KeyRing":
        try:
            return cls.open(path.read_bytes(), passphrase, path)
        except OSError as error:
            raise lost_keys(f"The keys in {path} cannot be read: {error.strerror}.") from error

    def find(self, key_id: str | None) -> DataKey | None:
        return next((key for key in self.keys if key.id == key_id), None)

    def envelope(self, keys: Sequence[DataKey]) -> bytes:
        return self.seal.wrap(json.dumps([asdict(key) for key in keys]).encode())

    def add_key(self, path: Path, now: float | None = None) -> "Cipher":
        """Makes a key, and saves it with the others."""
        key = DataKey.new(now)
        ring = replace(self, keys=[*self.keys, key])
        with replacing(path) as partial:
            partial.write_bytes(ring.envelope(ring.keys))
        return Cipher(ring, key)


@dataclass(frozen=True)
class Cipher:
    """The key of one database, and the ring that it is on."""

    ring: KeyRing
    key: DataKey
