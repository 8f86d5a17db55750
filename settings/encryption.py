"""The settings for encryption at rest."""

from pydantic import BaseModel


class EncryptionSettings(BaseModel):
    @property
    def wants_encryption(self) -> bool:
        return False
