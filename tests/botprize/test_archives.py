import json
import re
import shutil
import zipfile

import httpx
import pytest
from django.apps import apps
from django.db import transaction

from analysis.domain import results
from analysis.reports.formats import render
from botprize.archives import study_tables
from botprize.archives.study_export import export_study
from botprize.archives.study_import import import_study
from botprize.base.errors import InputError
from botprize.installation import database, doctor, scratch
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import game_reports, matches
from judging.domain.participants import consent, questionnaires
from judging.models import Study
from recordings.models import Chunk, RecordingNumber
from tests.factories import assignment_of, cast, running_study
from tests.installation import Installation
from tests.recordings.crowds import add_ready_clips, answer, join
from tests.recordings.factories import STUCK, code, coder_of, configure, transcript
from tests.released import FORMAT_1, first_formats_table

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def full_study(client):
    study = running_study("botprize-2014", simulated=True)
    for judge in "Juniper0", "Juniper1":
        cast(assignment_of(study, judge), 1, 0, 1, 0, reason="Zoë =1+1")
    match = assignment_of(study).match
    alias = match.seats.get(player__name="Juniper2").alias
    game_reports.record_hits(
        match, [game_reports.ReportedHit(str(n), alias, f"Player {n}", "bot", n) for n in range(1, 6)], by=OPERATOR
    )
    matches.replay_match(assignment_of(study, number=2).match, "A crash.", now=False, by=OPERATOR)
    code(transcript(study), 0, coder_of(study), STUCK)
    add_ready_clips(study, 1)
    answer(
        client, join(client, study, "?PROLIFIC_PID=p1"), reason="Odd.", marks='[{"at_ms": 5, "polarity": "botlike"}]'
    )
    asked = questionnaires.add_question(study, questionnaires.STANDARD["experience"], by=OPERATOR)
    questionnaires.record_replies(assignment_of(study).judge, {asked: 2.5})
    consent.publish_text(study, "Text.", by=OPERATOR)
    consent.record_consent(assignment_of(study).judge, 1, takes_part=True, recorded=True, quoted=True)
    study.refresh_from_db()
    return study


def all_of(study):
    return {
        "table": b"".join(results.study_csv(study, by=OPERATOR, for_spreadsheet=False)),
        "report": json.loads(render(results.study_report(study, by=OPERATOR), "json")),
        "rows": {
            label: study_tables.rows_of(label, study).count() for label in study_tables.PATHS if "audit" not in label
        },
        "links": sorted(study.participants.exclude(link_token=None).values_list("link_token", flat=True)),
        "files": [chunk.file.read() for chunk in Chunk.objects.filter(part__recording__study=study)],
    }


@pytest.fixture
def exported(db, client, tmp_path):
    """An archive of a study that is no longer in the database, and all that the study held."""
    with transaction.atomic():
        study = full_study(client)
        export_study(study, tmp_path / "study.zip")
        held = all_of(study)
        transaction.set_rollback(True)
    return tmp_path / "study.zip", held


def test_every_model_is_archived_or_left_out_for_a_reason():
    own = {model._meta.label_lower for model in apps.get_models() if model._meta.app_label in database.OWN_APPS}
    assert own == study_tables.PATHS.keys() | study_tables.LEFT_OUT.keys()


def test_an_imported_study_is_identical_under_other_row_ids_and_comes_once(exported):
    path, held = exported
    running_study(slug="earlier")
    assert all_of(import_study(path, by=OPERATOR)) == held
    with pytest.raises(InputError, match="already a study"):
        import_study(path, by=OPERATOR)
    Study.objects.filter(slug="cup").update(slug="renamed")
    with pytest.raises(InputError, match="clashes"):
        import_study(path, by=OPERATOR)


def rewritten(path, changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | changes(members)).items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (None, "cut off"),
        (
            lambda old: {"tables/judging.hit.jsonl": old["tables/judging.hit.jsonl"].replace(b"false", b"true")},
            "checksum",
        ),
        (lambda old: {"media/extra": b""}, "altered"),
        (lambda old: {"media/../../outside": b""}, "never writes"),
        (lambda old: {"media/large": bytes(5 * 10**7)}, "past the limit"),
        (lambda old: {"manifest.json": old["manifest.json"].replace(b'"version": 1', b'"version": 2')}, "newer"),
        (lambda old: {"manifest.json": b"[]"}, "damaged"),
    ],
)
def test_a_bad_archive_is_refused_and_nothing_is_stored(exported, settings, changes, cause):
    path, _ = exported
    files = sorted(settings.MEDIA_ROOT.rglob("*"))
    if changes:
        rewritten(path, changes)
    else:
        path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match=cause):
        import_study(path, by=OPERATOR)
    assert (Study.objects.count(), sorted(settings.MEDIA_ROOT.rglob("*"))) == (0, files)


def test_the_first_archive_format_still_opens(db):
    assert all_of(import_study(FORMAT_1 / "study.zip", by=OPERATOR))["table"] == first_formats_table()


def test_recordings_keep_their_numbers_through_an_archive_or_get_them_from_an_earlier_release(exported):
    with zipfile.ZipFile(exported[0]) as archive:
        rows = [json.loads(line) for line in archive.open("tables/recordings.recording.jsonl")]
    with transaction.atomic():
        imported = import_study(exported[0], by=OPERATOR).recordings
        assert list(imported.values_list("key", "number")) == [(row["key"], row["number"]) for row in rows]
        transaction.set_rollback(True)
    numbers = import_study(FORMAT_1 / "study.zip", by=OPERATOR).recordings.values_list("number", flat=True)
    assert sorted(numbers) == sorted(RecordingNumber.objects.values_list("number", flat=True)) != []


def test_the_first_backup_format_opens_and_a_backup_of_a_running_server_restores_elsewhere(installation, tmp_path):
    installation.run("restore", FORMAT_1 / "backup.zip")
    api = installation.serve().api
    assert api.get("studies/cup/judgements.csv").content == first_formats_table()
    link = api.get("studies/cup/links/").json()["results"][0]["url"].removeprefix(installation.url)
    installation.run("backup", "backup.zip")
    installation.run("export_study", "cup", "-o", "study.zip")
    assert "Stop it first" in installation.run("restore", "backup.zip", "--overwrite", check=False).stderr

    (tmp_path / "elsewhere").mkdir()
    with Installation(tmp_path / "elsewhere") as elsewhere:
        elsewhere.run("import_study", tmp_path / "study.zip")
        assert "--overwrite" in elsewhere.run("restore", tmp_path / "backup.zip", check=False).stderr
        elsewhere.run("restore", tmp_path / "backup.zip", "--overwrite")
        assert httpx.get(elsewhere.serve().url + link).status_code == 200
        assert len({(each.home / "secret-key").read_text() for each in (installation, elsewhere)}) == 1
        assert "All media files are there" in elsewhere.run("doctor").stdout


def test_an_upgrade_keeps_a_snapshot_and_a_newer_database_is_refused(installation):
    installation.run("migrate", "judging", "0001")
    installation.run("token", "upgrades")
    [snapshot] = re.findall(r"snapshots/\S+-upgrade.sqlite3", installation.run("doctor").stdout)
    installation.query("INSERT INTO django_migrations (app, name, applied) VALUES ('judging', '9999_x', '2030-01-01')")
    assert "newer release" in installation.run("token", "refused", check=False).stderr
    installation.run("restore", snapshot, "--overwrite")
    assert installation.query("SELECT count(*) FROM judging_apitoken") == [(0,)]


def test_the_doctor_finds_missing_media_and_a_missing_certificate(db, client):
    configure(full_study(client), capture="microphone")
    Chunk.objects.get().file.delete(save=False)
    found = {finding.text.split()[0]: finding for finding in doctor.findings() if finding.level != "ok"}
    assert ("--tls" in found["A"].text, any(finding.level == "fault" for finding in doctor.findings())) == (True, True)


@pytest.mark.parametrize(
    ("version", "races"), [((3, 40, 1), True), ((3, 44, 6), False), ((3, 51, 2), True), ((3, 51, 3), False)]
)
def test_the_doctor_knows_which_sqlite_has_the_race(version, races):
    assert doctor.has_wal_race(version) is races


def test_a_restore_keeps_media_that_have_lost_their_database_and_a_backup_without_its_media_fails(embedded):
    orphan = embedded.home / "media" / "ab" / "orphan"
    orphan.parent.mkdir(parents=True)
    orphan.write_text("A recording")
    embedded.run("restore", FORMAT_1 / "backup.zip")
    assert [path.read_text() for path in embedded.home.glob("replaced-*/media/ab/orphan")] == ["A recording"]

    shutil.rmtree(embedded.home / "media")
    (embedded.home / "scratch-killed").mkdir()
    (embedded.folder / ".copy.zip.123").touch()
    assert "It lacks" in (done := embedded.run("backup", "copy.zip", check=False)).stderr
    assert (done.returncode, [*embedded.home.glob("scratch-*"), *embedded.folder.glob(".copy*")]) == (1, [])

    (embedded.home / "restore-unfinished").write_text("somewhere")
    assert "stopped part of the way" in embedded.run("token", "refused", check=False).stderr


def test_a_working_folder_that_is_in_use_is_not_cleared():
    with scratch.folder() as folder:
        scratch.clear_abandoned()
        assert folder.is_dir()
    assert not folder.exists()


def test_stopped_work_leaves_neither_its_folder_nor_its_lock():
    with pytest.raises(SystemExit), scratch.folder() as folder:
        raise SystemExit
    assert not list(folder.parent.glob(f"{folder.name}*"))
