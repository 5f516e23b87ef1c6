import pytest
from django.contrib.auth.models import Permission

from botprize.base.errors import StudyError
from botprize.designs import copying
from botprize.privacy.withdrawal import withdraw
from judging.domain import studies
from judging.domain.access import team
from judging.domain.actors import OPERATOR
from judging.domain.participants import consent
from judging.models import Study
from recordings import job_kinds
from recordings.models import Clip, Job
from tests.botprize.designs.making import clips_of, exported, study_with_clips
from tests.factories import assignment_of, cast, running_study
from tests.pages import text_of
from tests.recordings.crowds import add_ready_clips
from tests.recordings.factories import run_jobs, signed_in, transcript


def copy_of(study, slug="again", **options):
    return copying.copy_study(study, slug=slug, by=OPERATOR, **options)


def has_videos(study):
    return [bool(clip.video) for clip in clips_of(study)]


def test_a_copy_has_the_design_and_no_judges_answers_or_locks(api):
    study = running_study(instructions="Play.", is_sealed=True)
    cast(assignment_of(study), 1, 4)
    assert api.post("/api/v1/studies/cup/copy/", {"slug": "again"}, format="json").data["state"] == "preparing"
    copy = Study.objects.get(slug="again")
    assert exported(copy) == exported(study).replace('"cup"', '"again"')
    assert set(copy.participants.values_list("role", flat=True)) == {"human", "bot"}
    assert (studies.has_answers(copy), studies.locked_settings(copy)) == (False, {})
    assert api.post("/api/v1/studies/cup/copy/", {"slug": "again"}, format="json").status_code == 400


def test_a_copy_has_its_own_finished_videos(stored_files, django_capture_on_commit_callbacks):
    study = study_with_clips()
    text, count = exported(study), len(stored_files())
    copy = copy_of(study)
    with django_capture_on_commit_callbacks(execute=True):
        studies.delete_study(study, by=OPERATOR)
    assert (exported(copy), len(stored_files())) == (text.replace('"fun"', '"again"'), count)
    assert [(clip.video.read(), clip.duration_ms) for clip in clips_of(copy)] == [(b"pictures", 1_000)] * 3
    assert not Job.objects.filter(kind=job_kinds.ENCODE_CLIP).exists()


def test_a_withdrawal_follows_a_player_into_copies_of_copies_and_never_back():
    study = study_with_clips()
    between, sibling, agreed = copy_of(study), copy_of(study, "sibling"), copy_of(study, "agreed")
    last = copy_of(between, "last")
    studies.delete_study(between, by=OPERATOR)
    consent.publish_text(agreed, "Agree?", by=OPERATOR)
    consent.record_consent(agreed.participants.get(role="human"), 1, takes_part=True, recorded=True, quoted=True)
    withdraw(sibling.participants.get(role="human"), by=OPERATOR)
    assert has_videos(study) == has_videos(last) == [True] * 3
    withdraw(study.participants.get(role="human"), by=OPERATOR)
    assert has_videos(last) == has_videos(agreed) == [False, True, True]
    assert ("Hazelwood" in exported(last), "Hazelwood" in exported(agreed)) == (False, True)


def test_a_judges_recording_is_not_copied_and_their_withdrawal_reaches_its_clips():
    study = running_study("botprize-2014")
    add_ready_clips(study, 1)
    cut = Clip.objects.filter(match__seats__player__name="Bolthead0")
    cut.update(footage=None, part=transcript(study).parts.get(), start_ms=5_000, end_ms=9_000, muted=True)
    copy = copy_of(study)
    first = clips_of(copy)[0]
    assert (first.footage.file.read(), first.start_ms, first.end_ms) == (b"pictures", 0, None)
    withdraw(study.participants.get(name="Juniper0"), by=OPERATOR)
    assert has_videos(copy) == [False, True]


def test_a_change_while_the_files_are_copied_leaves_no_copy(stored_files):
    study = study_with_clips()
    before = stored_files()

    def withdraw_at_the_end(stage, fraction):
        if fraction > 0.5:
            withdraw(study.participants.get(role="human"), by=OPERATOR)

    with pytest.raises(StudyError, match="changed while it was being copied"):
        copy_of(study, progress=withdraw_at_the_end)
    assert (Study.objects.count(), stored_files()) == (1, before)


def test_whoever_copies_must_be_able_to_add_studies_and_organises_the_one_copy(client):
    user = team.invite(running_study(), "kestrel", "organiser", by=OPERATOR).user
    member, form = signed_in(client, user), {"name": "Again", "slug": "again"}
    assert "may add studies" in text_of(member.post("/admin/studies/cup/copy/", form, follow=True))
    user.user_permissions.add(Permission.objects.get(codename="add_study"))
    assert [member.post("/admin/studies/cup/copy/", form).url for _ in range(2)] == ["/admin/studies/again/"] * 2
    assert list(Study.objects.get(name="Again").memberships.values_list("user", "role")) == [(user.pk, "organiser")]
    assert "already a study" in text_of(member.post("/admin/studies/cup/copy/", form | {"slug": "cup"}))


@pytest.mark.parametrize(("page", "kind"), [("copy", "copy"), ("pilots", "pilot")])
def test_the_worker_copies_a_large_study_once(organiser, monkeypatch, page, kind):
    monkeypatch.setattr(copying, "LARGE_BYTES", 10)
    study_with_clips()
    [waiting] = {organiser.post(f"/admin/studies/fun/{page}/", {"name": "Again", "slug": "again"}).url for _ in "12"}
    assert Study.objects.count() == 1
    for _ in range(2):
        Job.objects.filter(kind=kind).update(state="waiting")
        run_jobs(kind)
    assert has_videos(Study.objects.exclude(slug="fun").get()) == [True] * 3
    assert "is made. Go to the study" in text_of(organiser.get(waiting))
