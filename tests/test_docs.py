import re
from pathlib import Path

import pytest

from catalog.loader import load_catalog
from scripts.write_reference import pages
from settings.model import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_references_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/write_reference.py"


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_what_exists(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists()
    for script in re.findall(r"scripts/\w+\.py", text):
        assert (ROOT / script).exists()
    assert set(re.findall(r"recallery call ([a-z_]+)", text)) <= load_catalog().tools.keys()
    for name in re.findall(r"RECALLERY_([A-Z_]*[A-Z])\b(?!_?\*)", text):
        assert name.lower() in Settings.model_fields
