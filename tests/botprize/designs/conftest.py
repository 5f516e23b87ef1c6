import pytest


@pytest.fixture(autouse=True)
def stored_files(db, settings, tmp_path):
    """A folder of media for each test. Call it for the files that are in it."""
    settings.MEDIA_ROOT = tmp_path / "media"
    return lambda: sorted(path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())
