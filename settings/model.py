"""Every setting. Each comes from a `RECALLERY_*` variable, else from config.toml in the home."""

import hashlib
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from catalog.errors import SettingsError, quoted
from settings.encryption import EncryptionSettings
from settings.home import Home
from settings.skills import SkillSettings

_DEFAULT_HOME = "~/.recallery"
# Ignoring one of these would put memories somewhere that the user did not intend.
_UNSUPPORTED = ("database_url", "url")


class EngineSettings(SkillSettings, EncryptionSettings):
    """Read once, when the engine starts."""

    embedder: str = Field(
        "auto", description="The embedding model: `auto`, `minilm`, `multilingual`, `lite`, a hub name or a folder."
    )
    idle_exit_seconds: float = Field(
        1800, gt=0, description="An engine that a client started exits after this long with no call or job."
    )

    @field_validator("embedder")
    @classmethod
    def _absolute_folder(cls, value: str) -> str:
        return absolute_if_path(value)

    def digests(self) -> dict[str, str]:
        """Lets two processes compare their settings without writing a secret to a file."""
        return {
            name: hashlib.sha256(str(getattr(self, name)).encode()).hexdigest()[:12]
            for name in EngineSettings.model_fields
        }


class Settings(BaseSettings, EngineSettings):
    model_config = SettingsConfigDict(env_prefix="RECALLERY_", env_ignore_empty=True, validate_default=True)

    home: Path = Field(Path(_DEFAULT_HOME), description="The folder that holds the store. Not read from config.toml.")
    profile: str = Field("core", description="The tools to list: a name, `core+DOMAIN`, or a YAML file.")
    namespace: str | None = Field(None, description="The namespace to write to and search: a name, or `@project`.")
    read_only: bool = Field(False, description="Refuse every tool that changes something.")
    timeout_seconds: float = Field(50, gt=0, description="How long a call waits for the engine.")

    @field_validator("home")
    @classmethod
    def _absolute_home(cls, value: Path) -> Path:
        return value.expanduser().absolute()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The constructor's values are those of config.toml, which the environment overrides.
        return env_settings, init_settings

    @property
    def files(self) -> Home:
        return Home(self.home)


def absolute_if_path(value: str) -> str:
    """The engine has another working folder, so a relative path must be settled where the user gave it."""
    return str(Path(value).expanduser().absolute()) if value.startswith(("~", ".")) else value


def load_settings() -> Settings:
    home = Home(Path(os.environ.get("RECALLERY_HOME") or _DEFAULT_HOME).expanduser())
    configured = _read_config(home.config)
    for name in _UNSUPPORTED:
        if configured.get(name) or os.environ.get(f"RECALLERY_{name.upper()}"):
            raise SettingsError(f"RECALLERY_{name.upper()} is set, but this version does not support it.")
    for name in configured:
        if name not in Settings.model_fields or name == "home":
            valid = ", ".join(sorted(Settings.model_fields.keys() - {"home"}))
            raise SettingsError(f"{home.config} has the unknown setting {quoted(name)}.", hint=f"Valid: {valid}.")
    try:
        return Settings(**configured)
    except ValidationError as error:
        first = error.errors()[0]
        raise SettingsError(f"{first['msg']}.", field=f"RECALLERY_{first['loc'][0]}".upper()) from None


def _read_config(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise SettingsError(f"{path} cannot be read: {error}.", hint="It must be TOML, in UTF-8.") from error
    return {key.lower().removeprefix("recallery_"): value for key, value in values.items()}
