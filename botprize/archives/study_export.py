"""Writes one study as it stood at one moment, a row at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import connection, transaction

from botprize.archives import container, study_tables
from botprize.archives.backups import file_fields
from judging.models import Study

KIND = "botprize-study"


def export_study(study: Study, path: Path) -> None:
    with container.writing(path, KIND) as writer, _one_moment():
        coders = study_tables.rows_of("recordings.coding", study).values("coder")
        writer.add(
            "coders.json", [json.dumps(dict(User.objects.filter(pk__in=coders).values_list("pk", "username"))).encode()]
        )
        for label in study_tables.PATHS:
            rows = study_tables.rows_of(label, study).values().iterator(chunk_size=2_000)
            writer.add(f"tables/{label}.jsonl", (json.dumps(row, default=_as_text).encode() + b"\n" for row in rows))
        for model, field in file_fields():
            named = study_tables.rows_of(model._meta.label_lower, study).exclude(**{field: ""})
            for name in named.values_list(field, flat=True).iterator():
                writer.add(f"media/{name}", container.pieces_of(default_storage.open(name)), pack=False)


def _as_text(value: date) -> str:
    # Django's own encoder drops microseconds.
    return value.isoformat()


@contextmanager
def _one_moment() -> Iterator[None]:
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would begin IMMEDIATE, and keep every ballot waiting.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
