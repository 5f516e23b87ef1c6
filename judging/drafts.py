"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden name beside `path`. What is written there takes its place, unless the block fails or is stopped."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        if draft.exists():
            draft.replace(path)
    finally:
        if draft.is_file():
            draft.unlink()
