"""Lost files, a clock set back, unstorable JSON, kept invitations and large studies, all on one real server."""

import io
import json
import os
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from django.core.files.base import ContentFile

from recordings.storage.media_files import MISSING
from tests.evolution.runs import play_generation
from tests.faults.voting import Voting
from tests.installation import PASSWORD, Installation, fresh_stores, wait_until
from tests.pages import filled_ballot, soup, text_of
from tests.recordings.video.making import make_video

ROWS = 1_100
#: What the API cannot make, or not without running the speech and tagging models.
PLANT = f"""
from django.core.files.base import ContentFile
from botprize.installation import database
from recordings.models import Coding, Job, Recording, Utterance
from tests.factories import assignment_of, running_study
from tests.recordings.crowds import add_ready_clips
from tests.recordings.factories import coder_of, configure, deliver, transcript

database.prepare()
configure(study := running_study(slug="spoken"), capture="microphone", model="tiny")
deliver(assignment_of(study), b"A voice")
study.recordings.get().audio.save("sound.mp3", ContentFile(b"Sound"))

long = transcript(study := running_study(slug="long"))
lines = (Utterance(recording=long, start_ms=n, end_ms=n + 1, text="A line.") for n in range({ROWS}))
Utterance.objects.bulk_create(lines)

study = running_study(slug="many")
fields = dict(study=study, assignment=assignment_of(study), origin="reason", duration_ms=1)
made = Recording.objects.bulk_create(Recording(number=n, **fields) for n in range({ROWS}))
said = Utterance.objects.bulk_create(Utterance(recording=r, start_ms=0, end_ms=1, text="Stuck.") for r in made)
coder = coder_of(study)
Coding.objects.bulk_create(Coding(utterance=utterance, coder=coder) for utterance in said)
Job.objects.all().delete()
"""
UNSTORABLE = pytest.mark.parametrize(
    "value", ["[" * 5_000 + "]" * 5_000, "9" * 5_000, r'"\ud800"'], ids=["deep", "long", "half"]
)


class Visitor(httpx.Client):
    """Keeps cookies, follows redirects and returns the CSRF token, as a browser on the site's own pages does."""

    def __init__(self, server):
        super().__init__(base_url=server.url, follow_redirects=True, timeout=120, verify=False)

    def post(self, url, **options):
        if "csrftoken" not in self.cookies:
            self.get("/review/login/")
        return super().post(url, headers={"X-CSRFToken": self.cookies["csrftoken"]}, **options)

    def choose_password(self, link, password=PASSWORD):
        self.post(self.get(link).url, data={"new_password1": password, "new_password2": password})
        return self

    def may_open(self, slug):
        return (page := self.get(path := f"/admin/studies/{slug}/report/options/")).is_success and page.url.path == path


@pytest.fixture(scope="module")
def server(tmp_path_factory, pytestconfig):
    path = os.pathsep.join([str(Path(__file__).with_name("hooks")), str(pytestconfig.rootpath)])
    variables = {"PYTHONPATH": path, "BOTPRIZE_WEB_PROCESSES": "1"}
    with fresh_stores() as stores, Installation(tmp_path_factory.mktemp("mishaps"), **stores, **variables) as installed:
        installed.set_up().run("shell", "-c", PLANT)
        yield installed.serve()


@pytest.fixture(scope="module")
def admin(server):
    with Visitor(server) as visitor:
        yield visitor.choose_password(server.link("password"))


@pytest.fixture
def visitor(server):
    with Visitor(server) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def viewer_link(server):
    clip_study(server, "marked", marking="factors")
    with Visitor(server) as visitor:
        return join(server, visitor, "marked")


@contextmanager
def during(server, fault):
    (server.folder / fault).touch()
    try:
        yield
    finally:
        (server.folder / fault).unlink()


def one(server, sql):
    [[value]] = server.query(sql)
    return value


def of_study(slug):
    return f"study_id = (SELECT id FROM judging_study WHERE slug = '{slug}')"


def lose(server, name):
    """Delete a stored file, and return a function that puts it back."""
    with server.media.open(name) as file:
        content = file.read()
    server.media.delete(name)
    return lambda: server.media.save(name, ContentFile(content))


def new_study(server, slug):
    server.api.post("studies/", json={"slug": slug, "name": slug, "protocol": "third-person"}).raise_for_status()


def clip_study(server, slug, **rules):
    """An open study of one clip, whose key is returned."""
    new_study(server, slug)
    api, study = server.api, f"studies/{slug}"
    api.post(f"{study}/participants/", json=[{"name": "Alpha", "role": "bot"}]).raise_for_status()
    api.patch(f"{study}/crowd/", json={"height": 360, **rules}).raise_for_status()
    video = {"file": ("a.mp4", make_video(seconds=1))}
    api.post(f"{study}/clips/", data={"player": "Alpha"}, files=video).raise_for_status()
    wait_until(lambda: listed_clip(server, slug)["state"] == "ready")
    api.post(f"{study}/rounds/1/open/").raise_for_status()
    return one(server, f"SELECT key FROM judging_match WHERE {of_study(slug)}")


def listed_clip(server, slug):
    [clip] = server.api.get(f"studies/{slug}/clips/").json()["results"]
    return clip


def video_of(server, slug):
    footage = f"SELECT id FROM recordings_footage WHERE {of_study(slug)}"
    return one(server, f"SELECT video FROM recordings_clip WHERE footage_id IN ({footage})")


def join(server, visitor, slug):
    return visitor.post(server.api.get(f"studies/{slug}/").json()["crowd_url"]).url


def test_a_clips_lost_video_is_made_again_and_its_viewer_then_answers(server, visitor):
    clip_study(server, "remade")
    source = soup(visitor.get(link := join(server, visitor, "remade"))).select_one("video")["src"]
    lose(server, lost := video_of(server, "remade"))
    if "BOTPRIZE_S3_URL" in server.environment:
        assert (listed_clip(server, "remade")["state"], video_of(server, "remade")) == ("ready", lost)
    assert visitor.get(source).status_code == 404
    wait_until(lambda: video_of(server, "remade") not in ("", lost))
    assert (listed_clip(server, "remade")["state"], visitor.get(source).content[4:8]) == ("ready", b"ftyp")
    visitor.post(link, data=filled_ballot(visitor.get(link), vote_1="bot"))
    assert len(server.api.get("studies/remade/judgements.csv").text.splitlines()) == 2


def test_a_clip_that_has_lost_its_source_too_fails_keeps_its_vote_and_takes_its_video_back(server, visitor, admin):
    page = f"/admin/studies/sourceless/clips/{clip_study(server, 'sourceless')}/"
    ballot = visitor.get(link := join(server, visitor, "sourceless"))
    visitor.post(link, data=filled_ballot(ballot, vote_1="bot"))
    admin.post(f"{page}log/", data={"offset": 0}, files={"file": ("log.jsonl", b'{"time": 0.5, "event": "jump"}')})
    lose(server, one(server, "SELECT file FROM recordings_gamelog"))
    assert "Attach it again" in text_of(admin.get(page))

    lose(server, one(server, f"SELECT file FROM recordings_footage WHERE {of_study('sourceless')}"))
    put_back = lose(server, video_of(server, "sourceless"))
    assert visitor.get(soup(ballot).select_one("video")["src"]).status_code == 404
    wait_until(lambda: listed_clip(server, "sourceless")["state"] == "failed")
    assert listed_clip(server, "sourceless")["error"] == MISSING
    assert len(server.api.get("studies/sourceless/judgements.csv").text.splitlines()) == 2
    put_back()
    admin.post(f"{page}retry/")
    wait_until(lambda: listed_clip(server, "sourceless")["state"] == "ready")


def test_a_lost_recording_is_refused_with_the_reason_and_named_in_its_speakers_download(server, admin):
    [(key, audio)] = server.query(f"SELECT key, audio FROM recordings_recording WHERE {of_study('spoken')}")
    [(part, chunk)] = server.query("SELECT part_id, file FROM recordings_chunk ORDER BY id LIMIT 1")
    for name in audio, chunk:
        lose(server, name)
    page = f"/admin/studies/spoken/recordings/{key}/"
    assert admin.get(f"/review/{key}/audio/").status_code == 404
    assert MISSING in text_of(admin.get(f"{page}parts/{part}/"))
    admin.post(f"{page}transcribe/")

    def job():
        return server.api.get(f"studies/spoken/recordings/{key}/").json()["job"]

    wait_until(lambda: job()["state"] == "failed")
    assert job()["error"] == MISSING
    token = one(server, f"SELECT link_token FROM judging_participant WHERE name = 'Juniper0' AND {of_study('spoken')}")
    with zipfile.ZipFile(io.BytesIO(admin.get(f"/me/{token}/data.zip").content)) as download:
        assert json.loads(download.read("data.json"))["recordings_lost_from_the_server"] == [key]


def test_a_lost_archive_is_said_to_be_gone(server, admin):
    new_study(server, "archived")
    page = admin.post("/admin/studies/archived/archive/").url
    lose(server, wait_until(lambda: one(server, "SELECT result FROM recordings_order")))
    assert "Ask for it again" in text_of(admin.get(f"{page}file/"))


def test_an_individuals_lost_video_is_made_again_or_else_asked_for_again(server, visitor):
    api, settings = server.api, {"preset": "nizorbot", "population": 6, "review_every": 1, "to_score": 0}
    api.post("evolutions/", json={"slug": "nizor", **settings}).raise_for_status()
    play_generation(lambda route: api.get(route).json(), lambda route, body: api.post(route, json=body))
    run = api.get("evolutions/nizor/").json()
    best = run["best"]["id"]

    def film():
        api.post(f"individuals/{best}/clip/", files={"file": ("a.mp4", make_video(seconds=1))}).raise_for_status()

    def shown():
        video = soup(visitor.get(run["review_url"])).select_one("video")
        return video and visitor.get(video["src"]).content[4:8] == b"ftyp"

    def stored(column):
        return one(server, f"SELECT {column} FROM evolution_individual WHERE id = {best}")

    def standing():
        now = api.get("evolutions/nizor/").json()
        return now["best"]["has_clip"], [each["id"] for each in now["clips_wanted"]]

    film()
    wait_until(shown)
    lose(server, stored("video"))
    assert not soup(visitor.get(run["review_url"])).select("video")
    wait_until(shown)
    lose(server, stored("footage"))
    assert (shown(), standing()) == (True, (True, []))
    lose(server, stored("video"))
    assert visitor.get(f"{run['review_url']}clips/{best}/").status_code == 404
    assert ("There is no clip" in text_of(visitor.get(run["review_url"])), standing()) == (True, (False, [best]))
    film()
    wait_until(shown)


def test_a_round_gains_no_time_and_goes_on_counting_down_when_the_clock_is_set_back(server, admin):
    judge = Voting(server, "timed").make_study().judges[0]
    match = judge.matches[0]

    def left_ms():
        return admin.get(f"{judge.path}live/{match['id']}/").json()["clock"]["left_ms"]

    admin.post(f"/admin/studies/timed/rounds/{match['round']}/start/")
    before = left_ms()
    with during(server, "web-clock-set-back"):
        after = left_ms()
        assert 0 < after <= before + 1
        wait_until(lambda: left_ms() < after - 100)


def test_a_job_that_was_planned_before_the_clock_was_set_back_is_not_held_up(server):
    # Only the worker's clock is behind, so each job seems to it to have been planned an hour from now.
    with during(server, "worker-clock-set-back"):
        clip_study(server, "early")
    assert one(server, f"SELECT attempt FROM recordings_job WHERE kind = 'encode' AND {of_study('early')}") == 1


@UNSTORABLE
def test_marks_that_could_not_be_stored_are_refused_and_the_form_keeps_the_rest(server, visitor, viewer_link, value):
    marks = f'[{{"at_ms": 1, "polarity": "botlike", "note": {value}}}]'
    form = filled_ballot(visitor.get(viewer_link), vote_1="bot", reason="My reason", marks=marks)
    refused = visitor.post(viewer_link, data=form)
    assert ("marks cannot be read" in text_of(refused), "My reason" in refused.text) == (True, True)
    assert (refused.status_code, server.query("SELECT 1 FROM judging_ballot WHERE reason = 'My reason'")) == (200, [])


@UNSTORABLE
def test_a_coders_change_that_could_not_be_stored_is_refused(server, admin, value):
    page = f"/review/{one(server, 'SELECT key FROM recordings_recording WHERE ' + of_study('long'))}/"
    line = admin.get(f"{page}sheet/").json()["lines"][0]
    change = f'{{"utterance_id": {line["id"]}, "version": {line["version"]}, "text": {value}}}'
    assert admin.post(f"{page}changes/correct/", content=change).status_code == 400
    assert admin.get(f"{page}sheet/").json()["lines"][0] == line


def test_a_change_to_a_long_transcript_is_answered_with_a_few_lines(server, admin):
    page = f"/review/{one(server, 'SELECT key FROM recordings_recording WHERE ' + of_study('long'))}/"
    sheet = admin.get(f"{page}sheet/?held=").json()
    line = sheet["lines"][7]
    change = {"utterance_id": line["id"], "version": line["version"], "replaces": None, "labels": []}
    sent = admin.post(f"{page}changes/code/?held={sheet['digests']}", json=change).json()["lines"]
    assert [each["state"] for each in sent if each["id"] == line["id"]] == ["coded"]
    assert len(sent) < 10 < ROWS < len(sheet["lines"])


def test_more_recordings_than_a_query_has_variables_are_listed_and_exported(server, admin):
    assert admin.get("/review/?study=many").status_code == 200
    assert admin.get("/admin/studies/many/recordings/").status_code == 200
    assert server.api.get("studies/many/remarks.csv").text.count("Stuck.") == ROWS


def test_no_invitation_or_reset_that_one_studys_organiser_can_get_opens_another_study(server, admin, visitor):
    def invite(by, slug, name, role="analyst"):
        by.post(f"/admin/studies/{slug}/team/invite/", data={"username": name, "role": role})
        return shown_link(by, slug)

    def press(by, slug, action):
        member = f"{of_study(slug)} AND user_id = (SELECT id FROM auth_user WHERE username = 'robin')"
        membership = one(server, f"SELECT id FROM judging_membership WHERE {member}")
        by.post(f"/admin/studies/{slug}/team/{membership}/{action}/").raise_for_status()
        return shown_link(by, slug)

    def shown_link(by, slug):
        shown = soup(by.get(f"/admin/studies/{slug}/team/")).select_one(".invitation code")
        return shown and shown.text

    for slug in "ours", "theirs":
        new_study(server, slug)
    with Visitor(server) as rival, Visitor(server) as robin:
        rival.choose_password(invite(admin, "theirs", "rival", "organiser"))
        kept = invite(rival, "theirs", "robin")
        press(rival, "theirs", "remove")
        own = invite(admin, "ours", "robin")
        assert (visitor.get(kept).status_code, visitor.choose_password(kept).may_open("ours")) == (404, False)
        assert robin.choose_password(own).may_open("ours")

        # Now the account has no role left.
        press(admin, "ours", "remove")
        password = one(server, query := "SELECT password FROM auth_user WHERE username = 'robin'")
        for link in filter(None, [invite(rival, "theirs", "robin"), press(rival, "theirs", "reset")]):
            visitor.choose_password(link, "the other way home")
        assert one(server, query) == password

        expiring = invite(admin, "ours", "wren")
        assert visitor.get(expiring).status_code == 200
        server.query("UPDATE judging_invitation SET expires_at = '2000-01-01 00:00:00'")
        assert visitor.get(expiring).status_code == 404


def test_the_first_link_works_only_until_a_password_is_chosen_and_no_request_is_logged(server, admin, visitor):
    assert soup(admin.get("/admin/")).select("#sign-out")
    assert not soup(visitor.get(server.link("password"))).select("[name=new_password1]")
    assert visitor.get("/a-page-that-is-not-there/").status_code == 404
    assert not [path for path in ("/review/login/", "a-page-that") if path in server.log.read_text("utf-8")]


def test_a_mistyped_home_replaces_no_backup_whichever_database_is_in_use(server, tmp_path):
    with Installation(tmp_path, **server.environment | {"BOTPRIZE_HOME": str(tmp_path / "hmoe")}) as mistyped:
        (good := tmp_path / "good.zip").write_text("The good backup")
        assert "no installation" in mistyped.run("backup", good, check=False).stderr
    assert (list(tmp_path.iterdir()), good.read_text()) == ([good], "The good backup")


@pytest.mark.skipif("BOTPRIZE_TEST_S3_URL" not in os.environ, reason="Needs S3.")
def test_no_sound_is_acknowledged_while_the_bucket_does_not_answer_and_no_restart_is_needed(server):
    voting = Voting(server, "bucket").make_study()
    judge = voting.judges[0]
    address = f"{server.url}{judge.path}recordings/{judge.matches[0]['id']}/"
    with during(server, "bucket-cut-off"):
        about = {"part": "talk", "track": "microphone", "started": 0, "number": 0}
        refused = httpx.put(address, params=about, content=b"Turned away", timeout=120)
    assert (refused.status_code, "audio and video does not answer" in refused.json()["detail"]) == (503, True)
    judge.send_chunks(0)
    voting.verify()


def test_a_fault_at_a_private_link_is_logged_without_the_link_or_the_errors_words(server, visitor):
    query = "SELECT link_token FROM judging_participant WHERE link_token IS NOT NULL AND withdrawn_at IS NULL LIMIT 1"
    token, words = one(server, query), "what a judge wrote"
    (fault := server.folder / "downloads-break").write_text(words)
    try:
        with suppress(httpx.TransportError):
            visitor.get(f"/me/{token}/data.zip", timeout=10)
    finally:
        fault.unlink()
    server.query("ALTER TABLE judging_consenttext RENAME TO hidden")
    try:
        assert visitor.get(f"/me/{token}/").status_code == 500
    finally:
        server.query("ALTER TABLE hidden RENAME TO judging_consenttext")
    log = server.log.read_text("utf-8")
    assert all(told in log for told in ("A download broke off.", "ValueError", "Internal Server Error: /me/…"))
    assert not [secret for secret in (token, words) if secret in log]
