import pytest

from botprize.arena import cli
from tests.installation import Installation


@pytest.fixture(scope="session")
def venue(tmp_path_factory):
    """One real server for all of the arena's tests, whose commands find it as a user's would."""
    with Installation(tmp_path_factory.mktemp("venue")) as venue:
        token = venue.serve().api.headers["Authorization"].split()[1]
        venue.environment |= {"BOTPRIZE_URL": venue.url, "BOTPRIZE_TOKEN": token}
        yield venue


@pytest.fixture
def arena(capsys):
    """Runs `botprize arena` in this process, which saves a second, and returns what it printed."""

    def run(*arguments, server=None):
        connection = ["--url", server.url, f"--token={server.environment['BOTPRIZE_TOKEN']}"] if server else []
        cli.main([*map(str, arguments), *connection])
        return capsys.readouterr()

    return run
