"""Turns a profile's name, such as `core+graph`, or a user's file into the tools to list."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from catalog.errors import SettingsError, quoted
from catalog.loader import Catalog, read_yaml
from catalog.tool import TIERS, Tool

BUILT_IN = ("core", "admin", "power", "all")
_HERE = Path(__file__).parent
_FILE_HINT = "A profile file has the lists `tiers`, `domains` and `tools`, and a number `budget`; each is optional."


@dataclass(frozen=True)
class Profile:
    name: str
    tools: Sequence[Tool]
    has_admin_tier: bool
    budget: int | None


def load_profile(name: str, catalog: Catalog, *, allow_file: bool = False) -> Profile:
    """Only the user's own setting may pass `allow_file`: a request must never make the server read a path."""
    if allow_file and name.lower().endswith((".yaml", ".yml")):
        return _from_file(Path(name).expanduser(), catalog)
    base, *added = (part.strip() for part in name.lower().split("+"))
    _check_names("profile", [base], BUILT_IN)
    spec = read_yaml(_HERE / f"{base}.yaml")
    tiers = [*spec["tiers"], *(part for part in added if part in TIERS)]
    domains = [part for part in added if part not in TIERS]
    return _select(name, catalog, tiers, domains, [], None if added else spec["budget"])


def _from_file(path: Path, catalog: Catalog) -> Profile:
    try:
        spec = read_yaml(path)
    except (OSError, yaml.YAMLError) as error:
        raise SettingsError(f"The profile file {path} cannot be read: {error}", hint=_FILE_HINT) from error
    if not isinstance(spec, dict):
        raise SettingsError(f"The profile file {path} is not a YAML mapping.", hint=_FILE_HINT)
    _check_names("profile key", list(spec), ["tiers", "domains", "tools", "budget"])
    tiers, domains, tools = (spec.get(key) or [] for key in ("tiers", "domains", "tools"))
    budget = spec.get("budget")
    if not all(isinstance(names, list) for names in (tiers, domains, tools)) or not isinstance(budget, int | None):
        raise SettingsError(f"The profile file {path} has a value of the wrong kind.", hint=_FILE_HINT)
    return _select(str(path), catalog, tiers, domains, tools, budget)


def _select(
    name: str, catalog: Catalog, tiers: list[str], domains: list[str], names: list[str], budget: int | None
) -> Profile:
    # Admin tools come with their tier alone, because the tier is what grants the scope to call them.
    addable = [tool for tool in catalog.for_agents() if tool.tier != "admin" or "admin" in tiers]
    _check_names("tier", tiers, TIERS)
    _check_names("domain", domains, sorted({tool.domain for tool in addable}))
    _check_names("tool", names, [tool.name for tool in addable])
    tools = [
        tool
        for tool in addable
        # The discovery tools are in every profile, or a client could not reach the rest.
        if tool.tier in tiers or tool.domain in domains or tool.name in names or tool.operation is None
    ]
    return Profile(name, tools, "admin" in tiers, budget)


def _check_names(kind: str, names: Sequence[str], valid: Sequence[str]) -> None:
    for name in names:
        if name not in valid:
            raise SettingsError(
                f"Unknown {kind} {quoted(name)}. Valid: {', '.join(valid)}.",
                hint="A profile is a name, with any domains added after it, as in core+graph.",
            )
