"""Earlier releases told a match's kind from its round and its import, and stored no `kind`."""

import hashlib
import json
import zipfile
from collections import Counter

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from botprize.archives.study_export import export_study
from botprize.archives.study_import import import_study
from judging.domain.actors import OPERATOR
from judging.models import Import, Match
from tests.factories import running_study
from tests.recordings.crowds import add_ready_clips

MATCHES = "tables/judging.match.jsonl"


@pytest.fixture(autouse=True)
def _media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def study_of_every_kind():
    study = running_study("botprize-2014")
    add_ready_clips(study, 1)
    record = Import.objects.create(study=study, state=Import.State.COMPLETE)
    Match.objects.create(study=study, kind=Match.Kind.IMPORTED, source=record)
    return study


def kinds():
    return dict(Match.objects.values_list("key", "kind"))


@pytest.mark.slow
def test_an_upgrade_names_the_kind_of_every_match(transactional_db):
    study_of_every_kind()
    before = kinds()
    MigrationExecutor(connection).migrate([("judging", "0012_earlier_incidents")])
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    assert kinds() == before
    assert Counter(before.values()).keys() == {"live", "imported", "clip"}


def test_an_archive_without_kinds_gets_them(db, tmp_path):
    with transaction.atomic():
        export_study(study_of_every_kind(), tmp_path / "new.zip")
        before = kinds()
        transaction.set_rollback(True)
    with zipfile.ZipFile(tmp_path / "new.zip") as new:
        members = {name: new.read(name) for name in new.namelist()}
    rows = [json.loads(line) for line in members[MATCHES].splitlines()]
    assert all(row.pop("kind") for row in rows)
    members[MATCHES] = "\n".join(map(json.dumps, rows)).encode()
    manifest = json.loads(members["manifest.json"])
    manifest["sha256"][MATCHES] = hashlib.sha256(members[MATCHES]).hexdigest()
    members["manifest.json"] = json.dumps(manifest)
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as old:
        for name, content in members.items():
            old.writestr(name, content)
    import_study(tmp_path / "old.zip", by=OPERATOR)
    assert kinds() == before


def test_the_database_refuses_a_kind_that_does_not_fit(db):
    with pytest.raises(IntegrityError):
        running_study().matches.update(kind=Match.Kind.CLIP)
