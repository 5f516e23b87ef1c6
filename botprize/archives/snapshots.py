"""Copies of the embedded database: on request, before a migration, and when a round closes."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

logger = logging.getLogger(__name__)

KEPT = 10


def database_file() -> Path | None:
    path = Path(connection.settings_dict["NAME"])
    return path if connection.vendor == "sqlite" and path.is_file() else None


def copy_database(source: Path, target: Path) -> None:
    """One step of SQLite's backup reads one moment of the database, and holds up no writer."""
    with closing(sqlite3.connect(source, timeout=30)) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def take(occasion: str) -> None:
    """Keep the latest few of each occasion, so that a day's rounds do not push out the copy before an upgrade."""
    if source := database_file():
        _folder().mkdir(exist_ok=True)
        target = _folder() / f"{timezone.now():%Y%m%dT%H%M%S%fZ}-{occasion}.sqlite3"
        partial = target.with_suffix(".partial")
        try:
            copy_database(source, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        for old in sorted(_folder().glob(f"*-{occasion}.sqlite3"))[:-KEPT]:
            old.unlink(missing_ok=True)


def after_round(**kwargs: Any) -> None:
    try:
        take("round")
    except (OSError, sqlite3.Error) as error:
        logger.warning("The round has closed, but the database could not be copied: %s", error)


def start_afresh() -> None:
    """After a withdrawal, since every earlier copy holds what was erased."""
    if earlier := list(_folder().glob("*")):
        for old in earlier:
            old.unlink(missing_ok=True)
        take("withdrawal")


def _folder() -> Path:
    folder: Path = settings.HOME / "snapshots"
    return folder
