from itertools import count

import pytest


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to 1.csv, 2.csv, … and return the path."""
    numbers = count(1)

    def save(content):
        path = tmp_path / f"{next(numbers)}.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
