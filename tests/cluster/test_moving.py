import json
import sqlite3
import zipfile
from contextlib import closing

from tests.installation import Installation
from tests.released import FORMAT_1

#: An account, a row that has been deleted since, and text that COPY gives a meaning to.
CHANGES = r"""
INSERT INTO auth_user (id, password, is_superuser, username, last_name, email, is_staff, is_active, date_joined,
    first_name) VALUES (70, 'hash', 1, 'zoë', '\N', '', 1, 1, '2026-01-02 03:04:05.000006', 'a' || char(9, 10) || '\');
UPDATE sqlite_sequence SET seq = 90 WHERE name = 'auth_user';
"""


def contents(backup, folder):
    """Every row and every media file."""
    with zipfile.ZipFile(backup) as archive:
        media = {name: archive.read(name) for name in archive.namelist() if name.startswith("media/")}
        path = archive.extract("botprize.sqlite3", folder / backup.stem)
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        tables = [row["name"] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {table: list(map(plain, database.execute(f"SELECT * FROM {table}"))) for table in tables}
    rows["sqlite_sequence"] = {row["name"]: row["seq"] for row in rows["sqlite_sequence"] if row["seq"]}
    return rows, media


def plain(row):
    """PostgreSQL keeps the keys of a JSON object in an order of its own."""
    return {key: json.loads(value) if str(value).startswith(("{", "[")) else value for key, value in dict(row).items()}


def changed(installation, script):
    with closing(sqlite3.connect(installation.home / "botprize.sqlite3")) as database:
        database.executescript(script)


def test_an_installation_moves_to_postgresql_and_a_bucket_and_back_unchanged(stores, embedded, tmp_path):
    before, after, bad = (tmp_path / f"{name}.zip" for name in ("before", "after", "bad"))
    embedded.run("restore", FORMAT_1 / "backup.zip")
    changed(embedded, CHANGES)
    embedded.run("backup", before)
    changed(embedded, "UPDATE auth_user SET last_name = hex(zeroblob(200))")
    embedded.run("backup", bad)

    moved = Installation(tmp_path / "moved", **stores)
    moved.run("restore", FORMAT_1 / "backup.zip")
    assert "--overwrite" in moved.run("restore", before, check=False).stderr
    note = moved.run("restore", before, "--overwrite").stderr
    schema = next(word for word in note.split() if word.startswith("replaced_")).rstrip(".")
    assert moved.query(f"SELECT slug FROM {schema}.judging_study") == [("cup",)]
    assert "nothing was restored" in moved.run("restore", bad, "--overwrite", check=False).stderr
    moved.run("backup", after)

    rows, media = contents(before, tmp_path)
    assert media
    assert contents(after, tmp_path) == (rows, media)
    embedded.run("restore", after, "--overwrite")
    embedded.run("token", "takes new rows")
