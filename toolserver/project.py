"""The namespace of the git repository that a coding client works in."""

import hashlib
import re
import subprocess
from pathlib import Path


def project_namespace(folder: Path) -> str | None:
    """The same in every worktree and clone, and different for two repositories of one name. None outside git."""
    remotes = _git(folder, "remote").split()
    if remotes:
        remote = _git(folder, "remote", "get-url", "origin" if "origin" in remotes else remotes[0])
        # git@host:team/app.git and https://user:token@host/team/app are one repository.
        if found := re.fullmatch(
            r"(?:[\w+]+://)?(?:[^@/]*@)?([\w.-]{2,})(?::\d+(?=/))?[:/]/*(.+?)(?:\.git)?/*", remote
        ):
            place = f"{found[1]}/{found[2]}".lower()
            name = re.sub(r"[^\w.-]", "-", place.rsplit("/", 1)[-1])[:60].lstrip(".-") or "project"
            return f"{name}-{hashlib.sha256(place.encode()).hexdigest()[:8]}"
    roots = _git(folder, "rev-list", "--max-parents=0", "--first-parent", "HEAD").split()
    return f"project-{roots[-1][:10]}" if roots else None


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=20, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
