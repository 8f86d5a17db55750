import pytest

from tests.processes import Installation
from tests.sharing.servers import shared_engine


@pytest.fixture(scope="package")
def host(tmp_path_factory):
    """The installation that runs the shared engine."""
    return Installation(tmp_path_factory.mktemp("host") / "home")


@pytest.fixture(scope="package")
def url(host):
    with shared_engine(host, "--allow-host", "memory.test", "--allow-origin", "app://editor") as url:
        yield url
