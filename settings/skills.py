"""The `RECALLERY_SKILLS_*` settings."""

from pydantic import BaseModel


class SkillSettings(BaseModel):
    pass
