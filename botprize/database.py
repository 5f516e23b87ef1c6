"""Brings the database up to date, so that no command needs a step before it."""

import sqlite3
from collections.abc import Iterable

from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from botprize import cluster, home, scratch
from botprize.archives import snapshots
from judging.errors import InputError

OWN_APPS = ("judging", "recordings", "analysis", "botprize", "evolution")


def prepare() -> None:
    home.create()
    try:
        with home.setup_lock(), cluster.turn("setup"):
            _refuse_half_restored()
            scratch.clear_abandoned()
            cluster.refuse_disagreement()
            if connection.vendor == "sqlite":
                # The mode is stored in the file. Setting it on each connection would need a lock each time.
                connection.cursor().execute("PRAGMA journal_mode=WAL")
            executor = MigrationExecutor(connection)
            refuse_newer(executor.loader.applied_migrations, f"The database {connection.settings_dict['NAME']}")
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                if executor.loader.applied_migrations:
                    _snapshot_before_upgrade()
                call_command("migrate", interactive=False, verbosity=0)
    except (DatabaseError, sqlite3.Error) as error:
        raise InputError(
            f"The database {connection.settings_dict['NAME']} cannot be opened: {error}. "
            "Check BOTPRIZE_HOME and DATABASE_URL."
        ) from error


def _refuse_half_restored() -> None:
    if (marker := home.restore_marker()).exists():
        raise InputError(
            "A restore was stopped part of the way. Run it again, with --overwrite. "
            f"What it had replaced is in {marker.read_text('utf-8')}."
        )


def _snapshot_before_upgrade() -> None:
    try:
        snapshots.take("upgrade")
    except OSError as error:
        raise InputError(f"The database was not upgraded, as it could not be copied first: {error}.") from error


def refuse_newer(applied: Iterable[tuple[str, str]], subject: str) -> None:
    """An older release would misread, and could damage, what a newer one has stored."""
    known = MigrationLoader(None).disk_migrations
    if unknown := sorted((app, name) for app, name in applied if app in OWN_APPS and (app, name) not in known):
        raise InputError(f"{subject} is from a newer release of botprize ({'.'.join(unknown[0])}). Upgrade first.")
