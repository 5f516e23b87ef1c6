"""Checks of an installation. Each finding says what to do."""

import shutil
import sqlite3
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from botprize.archives.backups import file_fields
from recordings.models import Job, ThinkAloud

LOW_DISK_BYTES = 2 * 10**9
OVERDUE = timedelta(minutes=2)


class Finding(NamedTuple):
    #: "ok", "warning", or "fault" where data are lost or at risk.
    level: str
    text: str


def findings() -> Iterator[Finding]:
    for check in _database, _disk, _media, _worker, _models, _network:
        yield from check()


def has_wal_race(version: tuple[int, ...]) -> bool:
    is_patched = (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    return version < (3, 51, 3) and not is_patched


def _database() -> Iterator[Finding]:
    if connection.vendor != "sqlite":
        yield Finding("ok", "The database answers, and is up to date.")
        return
    with connection.cursor() as cursor:
        verdict = cursor.execute("PRAGMA quick_check(1)").fetchone()[0]
    if verdict == "ok":
        yield Finding("ok", "The database is sound, and up to date.")
    else:
        yield Finding(
            "fault", f"The database is damaged: {verdict}. Stop the server, and restore a backup or a snapshot."
        )
    if has_wal_race(sqlite3.sqlite_version_info):
        yield Finding(
            "warning",
            f"SQLite {sqlite3.sqlite_version} has a rare race in its write-ahead log. "
            "Use a Python with SQLite 3.51.3 or later, or keep backups.",
        )


def _disk() -> Iterator[Finding]:
    free = shutil.disk_usage(settings.HOME).free
    advice = " Free some space: a full disk takes no ballots." if free < LOW_DISK_BYTES else ""
    yield Finding("warning" if advice else "ok", f"The data folder's disk has {free / 10**9:.1f} GB free.{advice}")


def _media() -> Iterator[Finding]:
    named = {
        name for model, field in file_fields() for name in model._default_manager.values_list(field, flat=True)
    } - {""}
    if missing := sorted(name for name in named if not default_storage.exists(name)):
        yield Finding("fault", f"Media files missing: {len(missing):,}, such as {missing[0]}. Copy them from a backup.")
    else:
        yield Finding("ok", f"All media files are there ({len(named):,}).")
    root = Path(settings.MEDIA_ROOT)
    if stray := sorted({path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()} - named):
        yield Finding(
            "warning",
            f"Media files that belong to nothing: {len(stray):,}, such as {stray[0]}. "
            "Unless an upload is under way, they are left from a crash or a restore, and can be deleted.",
        )


def _worker() -> Iterator[Finding]:
    now = timezone.now()
    late = Q(state=Job.State.WAITING, due_at__lt=now - OVERDUE) | Q(
        state=Job.State.RUNNING, lease_until__lt=now - OVERDUE
    )
    is_busy = Job.objects.filter(state=Job.State.RUNNING, lease_until__gt=now).exists()
    if Job.objects.filter(late).exists() and not is_busy:
        yield Finding(
            "warning", "Jobs are waiting and no worker takes them. Run `botprize serve` or `botprize worker`."
        )
    else:
        yield Finding("ok", "No job is waiting in vain for a worker.")
    if failed := Job.objects.filter(state=Job.State.FAILED).count():
        yield Finding("warning", f"Failed jobs: {failed:,}. The Recordings, Coding and Clips pages give their reasons.")


def _models() -> Iterator[Finding]:
    from recordings.speech import store

    wanted = {
        model or settings.WHISPER_MODEL
        for model in ThinkAloud.objects.exclude(capture="off").values_list("model", flat=True)
    }
    for model in sorted(wanted or {settings.WHISPER_MODEL}):
        if store.is_stored(model):
            yield Finding("ok", f"Whisper {model} is on this machine.")
        else:
            yield Finding(
                "warning",
                f"Whisper {model} is not here. Before going offline, run `botprize fetch_models --model {model}`.",
            )


def _network() -> Iterator[Finding]:
    is_secure = settings.PUBLIC_URL.startswith("https://") or (settings.HOME / "tls" / "certificate.pem").exists()
    if settings.PUBLIC_URL.startswith("http://"):
        yield Finding("warning", "BOTPRIZE_URL is plain HTTP, so private links travel unencrypted. Use https://.")
    elif not is_secure and ThinkAloud.objects.exclude(capture="off").exists():
        yield Finding("warning", "A study records, and microphones need HTTPS. Start the server with --tls.")
    else:
        yield Finding("ok", f"Links use {settings.PUBLIC_URL or 'the address that the organiser browses to'}.")
