"""Random data keys, and the envelope in which a passphrase protects them.

A key's id is the salt that SQLCipher leaves readable at the start of a file, so each file names its own key. A key is
saved before any file uses it and is never dropped, which is why no kill can part a database from its key.
"""

import json
import secrets
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from catalog.errors import SettingsError, StorageError
from engine.storage.durable import replacing
from settings.encryption import from_extra

ID_BYTES = 16
# The second recommendation of RFC 9106. Each envelope records the costs that it was made with.
COSTS = {"iterations": 3, "lanes": 4, "memory_cost": 65536}
_MOST = {"iterations": 64, "lanes": 64, "memory_cost": 2**21}
_FORMAT = 1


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

    salt: str
    costs: dict[str, int]
    wrapping_key: bytes = field(repr=False)
    keys: Sequence[DataKey] = ()

    @classmethod
    def new(cls, passphrase: str, keys: Sequence[DataKey] = ()) -> "KeyRing":
        salt = secrets.token_hex(16)
        return cls(salt, COSTS, _derive(passphrase, salt, COSTS), keys)

    @classmethod
    def open(cls, envelope: bytes, passphrase: str, origin: Path) -> "KeyRing":
        """Raises `SettingsError` for a wrong passphrase, and `StorageError` for a damaged envelope."""
        wrong = from_extra("cryptography.exceptions").InvalidTag
        try:
            outer = json.loads(envelope)
            if outer["format"] > _FORMAT:
                raise SettingsError(f"The keys in {origin} have a newer format.", hint="Upgrade Recallery.")
            salt, costs = outer["salt"], {name: min(outer["argon2id"][name], most) for name, most in _MOST.items()}
            wrapping_key = _derive(passphrase, salt, costs)
            inner = _aes(wrapping_key).decrypt(bytes.fromhex(outer["nonce"]), bytes.fromhex(outer["keys"]), None)
        except wrong:
            raise SettingsError(
                f"The passphrase does not open {origin}.", hint="Nothing was changed. Check the passphrase."
            ) from None
        except (ValueError, KeyError, TypeError, OverflowError):
            raise lost_keys(f"The keys in {origin} are damaged.") from None
        return cls(salt, costs, wrapping_key, [DataKey(**key) for key in json.loads(inner)])

    @classmethod
    def load(cls, path: Path, passphrase: str) -> "KeyRing":
        try:
            return cls.open(path.read_bytes(), passphrase, path)
        except OSError as error:
            raise lost_keys(f"The keys in {path} cannot be read: {error.strerror}.") from error

    def find(self, key_id: str | None) -> DataKey | None:
        return next((key for key in self.keys if key.id == key_id), None)

    def envelope(self, keys: Sequence[DataKey]) -> bytes:
        nonce = secrets.token_bytes(12)
        sealed = _aes(self.wrapping_key).encrypt(nonce, json.dumps([asdict(key) for key in keys]).encode(), None)
        outer = {"format": _FORMAT, "argon2id": self.costs, "salt": self.salt, "nonce": nonce.hex()}
        return json.dumps(outer | {"keys": sealed.hex()}).encode()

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


def lost_keys(message: str) -> StorageError:
    return StorageError(
        message, hint="Nothing was changed. Put that file back, or run `recallery restore`: a backup has its own key."
    )


def _derive(passphrase: str, salt: str, costs: dict[str, int]) -> bytes:
    # Keyboards and systems differ in how they compose an accented letter.
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogatepass")
    argon2 = from_extra("cryptography.hazmat.primitives.kdf.argon2")
    return bytes(argon2.Argon2id(salt=bytes.fromhex(salt), length=32, **costs).derive(typed))


def _aes(key: bytes) -> Any:
    return from_extra("cryptography.hazmat.primitives.ciphers.aead").AESGCM(key)
