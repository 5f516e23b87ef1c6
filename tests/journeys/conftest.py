import pytest


@pytest.fixture(autouse=True)
def _one_web_process(request, monkeypatch):
    """A browser's requests do not race, and each further process takes seconds to start."""
    if "launch_chromium" in request.fixturenames:
        monkeypatch.setenv("BOTPRIZE_WEB_PROCESSES", "1")
