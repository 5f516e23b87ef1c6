import pytest

from tests.factories import running_study
from tests.recordings.factories import coder_of, configure, transcript


@pytest.fixture
def study(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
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
