"""The whole installation in one file: the embedded database, its media, the secret and the certificate."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.db import connection, models
from django.utils import timezone

from botprize import database, home
from botprize.archives import container, snapshots
from judging.errors import InputError

KIND = "botprize-backup"
DATABASE = "botprize.sqlite3"
_SQLITE = b"SQLite format 3\0"


def file_fields() -> Iterator[tuple[type[models.Model], str]]:
    for model in apps.get_models():
        yield from ((model, field.name) for field in model._meta.fields if isinstance(field, models.FileField))


def write_backup(path: Path) -> list[str]:
    """Return the media that the database names but that are not there."""
    _require_embedded()
    missing = []
    with TemporaryDirectory(dir=settings.HOME) as folder, container.writing(path, KIND) as writer:
        snapshots.copy_database(settings.HOME / DATABASE, copy := Path(folder, DATABASE))
        writer.add(DATABASE, container.pieces_of(copy.open("rb")))
        writer.add(home.SECRET_FILE, [settings.SECRET_KEY.encode()])
        for certificate in sorted(settings.HOME.glob("tls/*.pem")):
            writer.add(f"tls/{certificate.name}", [certificate.read_bytes()])
        # The copy says which files belong to its moment, and a stored file never changes.
        for name in _media_named_in(copy):
            try:
                with Path(settings.MEDIA_ROOT, name).open("rb") as file:
                    writer.add(f"media/{name}", container.pieces_of(file), pack=False)
            except FileNotFoundError:
                missing.append(name)
    return missing


def restore(path: Path, *, overwrite: bool) -> Path | None:
    """Put a backup, or a snapshot of the database alone, in place. Return the folder that holds what it replaced."""
    _require_embedded()
    with home.sole_use(), TemporaryDirectory(dir=settings.HOME) as folder:
        had_data = _holds_data(settings.HOME / DATABASE)
        if had_data and not overwrite:
            raise InputError(f"{settings.HOME} already holds studies or accounts. Add --overwrite to set them aside.")
        unpacked = Path(folder)
        _unpack(path, unpacked)
        _check_database(unpacked / DATABASE, path)
        aside = settings.HOME / f"replaced-{timezone.now():%Y%m%dT%H%M%S%fZ}"
        aside.mkdir()
        arriving = sorted((entry.name for entry in unpacked.iterdir()), key=lambda name: name == DATABASE)
        for name in f"{DATABASE}-wal", f"{DATABASE}-shm", *arriving:
            if (settings.HOME / name).exists():
                (settings.HOME / name).rename(aside / name)
        for name in arriving:
            (unpacked / name).rename(settings.HOME / name)
        if not had_data:
            shutil.rmtree(aside)
    return aside if had_data else None


def _require_embedded() -> None:
    if connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]) != settings.HOME / DATABASE:
        raise InputError("This is for the embedded database. With DATABASE_URL, use pg_dump, or export_study.")


def _media_named_in(copy: Path) -> Iterator[str]:
    with closing(sqlite3.connect(copy)) as rows:
        for model, column in file_fields():
            # Both names come from the models.
            query = f"SELECT {column} FROM {model._meta.db_table} WHERE {column} != ''"  # noqa: S608
            yield from (name for (name,) in rows.execute(query))


def _holds_data(path: Path) -> bool:
    if not path.exists() or not path.stat().st_size:
        return False
    try:
        with closing(sqlite3.connect(path)) as rows:
            query = "SELECT 1 FROM judging_study UNION SELECT 1 FROM auth_user WHERE password NOT LIKE '!%'"
            return rows.execute(query).fetchone() is not None
    except sqlite3.Error:
        # A damaged database may still hold something worth rescuing.
        return True


def _unpack(path: Path, folder: Path) -> None:
    if path.is_file() and next(container.pieces_of(path.open("rb")), b"").startswith(_SQLITE):
        shutil.copyfile(path, folder / DATABASE)
        return
    with container.verified(path, KIND) as archive:
        known = (DATABASE, home.SECRET_FILE, "media", "tls")
        archive.extractall(folder, [name for name in archive.namelist() if name.partition("/")[0] in known])
    for secret in folder / home.SECRET_FILE, folder / "tls" / "key.pem":
        if secret.exists():
            secret.chmod(0o600)


def _check_database(unpacked: Path, source: Path) -> None:
    try:
        with closing(sqlite3.connect(unpacked)) as rows:
            [verdict] = rows.execute("PRAGMA integrity_check(1)").fetchone()
            applied = rows.execute("SELECT app, name FROM django_migrations").fetchall()
            rows.execute("SELECT count(*) FROM judging_study")
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise InputError(f"The database in {source} is damaged, or is not botprize's: {verdict}. Use another copy.")
    database.refuse_newer(applied, f"The database in {source}")
