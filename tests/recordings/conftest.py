import pytest

from tests.factories import running_study
from tests.recordings.factories import coder_of, configure, transcript


@pytest.fixture
def media(db, settings, tmp_path):
    """The database, with a folder of media for this test alone."""
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def study(media):
    study = running_study("comparison")
    configure(study, capture="microphone", model="tiny", language="en")
    return study


@pytest.fixture
def recording(study):
    return transcript(study)


@pytest.fixture
def coder(study):
    return coder_of(study)


@pytest.fixture
def colleague(study):
    return coder_of(study, "linnet")


@pytest.fixture
def stored_files(settings):
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
