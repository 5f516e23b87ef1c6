import pytest

from recordings.tagging.tagger import Tagger
from tests.recordings.tagging.scoring import READ, WRITTEN


@pytest.fixture(scope="session")
def tagger():
    """Has learnt every built-in remark but the held-out ones."""
    return Tagger(built_in=[*WRITTEN, *READ])
