"""Where media are kept. Names are random, so that a file's name tells nothing."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction


class DurableStorage(FileSystemStorage):
    """A saved file is on the disk, as a committed row is. Browsers drop their copy once it is acknowledged."""

    def _save(self, name: str, content: File[Any]) -> str:
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            self.delete(name)
            raise
        path = Path(self.path(saved))
        _flush(path, os.O_RDWR)
        if os.name == "posix":
            _flush(path.parent, os.O_RDONLY)
        return saved


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def saved(content: IO[bytes] | File[Any], suffix: str = "") -> Iterator[str]:
    """Save a file, and remove it again if the block fails. Enter this outside the transaction, to keep that short."""
    token = secrets.token_hex(16)
    content.seek(0)
    name = default_storage.save(f"{token[:2]}/{token[2:]}{suffix}", content)
    try:
        yield name
    except BaseException:
        default_storage.delete(name)
        raise


def digest(file: File[Any]) -> str:
    sha256 = hashlib.sha256()
    for piece in file.chunks():
        sha256.update(piece)
    return sha256.hexdigest()


def discard(name: str | None) -> None:
    """Remove a file once the present transaction, which stops referring to it, has committed."""
    if name:
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
