import pytest

from catalog.loader import load_catalog
from catalog.values import tokens
from profiles.loader import BUILT_IN, load_profile

BUDGETS = {"core": 1700, "admin": 5000, "power": 13000, "all": 16500}


@pytest.mark.parametrize("name", BUILT_IN)
def test_profile_is_within_its_budget_with_every_feature_on(name):
    profile = load_profile(name, load_catalog())
    shares = sorted(((tokens(tool.listing()), tool.name) for tool in profile.tools), reverse=True)
    assert profile.budget == BUDGETS[name]
    assert tokens([tool.listing() for tool in profile.tools]) <= profile.budget, shares
    assert len(profile.tools) <= 128
