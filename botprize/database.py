"""Brings the database up to date, so that no command needs a step before it."""

from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from botprize import home
from judging.errors import InputError


def prepare() -> None:
    home.create()
    try:
        with home.setup_lock():
            if connection.vendor == "sqlite":
                # The mode is stored in the file. Setting it on each connection would need a lock each time.
                connection.cursor().execute("PRAGMA journal_mode=WAL")
            if _has_pending_migrations():
                call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        raise InputError(
            f"The database {connection.settings_dict['NAME']} cannot be opened: {error}. "
            "Check BOTPRIZE_HOME and DATABASE_URL."
        ) from error


def _has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
