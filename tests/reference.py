"""Other people's data, which the repository may not hold."""

import os
from pathlib import Path

import pytest


def reference_file(name: str) -> Path:
    """Return a file under BOTPRIZE_REFERENCE_DATA, or skip the test where it is not to be had."""
    folder = os.environ.get("BOTPRIZE_REFERENCE_DATA")
    if not folder:
        pytest.skip(f"Set BOTPRIZE_REFERENCE_DATA to a folder that holds {name}.")
    path = Path(folder, name)
    if not path.exists():
        pytest.skip(f"{name} is not in BOTPRIZE_REFERENCE_DATA ({folder}).")
    return path
