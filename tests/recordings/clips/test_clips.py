import io
import json

import av
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from botprize.base.errors import StudyError
from judging.domain import studies
from judging.domain.actors import OPERATOR
from recordings.clips.domain import crowds, game_logs
from recordings.models import Clip, Footage
from tests.factories import open_round, rostered_study, running_study
from tests.pages import soup, text_of
from tests.recordings.crowds import answer, clip_study, join
from tests.recordings.factories import SPEECH, run_jobs
from tests.recordings.video.making import make_video

pytestmark = pytest.mark.usefixtures("media")
S, API = "/admin/studies/cup/", "/api/v1/studies/cup/"


def small(study):
    crowds.change_crowd(study, {"height": 360}, by=OPERATOR)
    return study


def video(name="Bolthead0.mp4", **options):
    return SimpleUploadedFile(name, make_video(**options))


@pytest.mark.slow
def test_a_clip_goes_up_by_api_and_comes_to_a_viewer_without_its_name(api, client):
    study = small(rostered_study("third-person", (0, 1, 1)))
    assert (
        api.post(f"{API}clips/", {"player": "Bolthead0", "file": video(title="Bolthead0")}).json()["state"] == "waiting"
    )
    run_jobs("encode")
    assert [clip["state"] for clip in api.get(f"{API}clips/").json()["results"]] == ["ready"]
    assert api.post(f"{API}schedule/", {"seed": 1}, format="json").status_code == 409
    open_round(study, 1)
    assert client.get(api.get(API).json()["crowd_url"]).status_code == 200
    served = client.get(soup(client.get(join(client, study))).select_one("video")["src"]).getvalue()
    assert (av.open(io.BytesIO(served)).streams.video[0].height, b"Bolthead" in served) == (360, False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"player": "Nobody"}, "roster"),
        ({"context": "Moon"}, "no context"),
        ({"file": SimpleUploadedFile("empty.mp4", b"")}, "empty.mp4"),
        ({"file": SimpleUploadedFile("talk.mp4", SPEECH.read_bytes())}, "talk.mp4"),
    ],
)
def test_a_bad_upload_names_its_cause_and_stores_nothing(api, stored_files, fields, cause):
    rostered_study("third-person", (0, 1, 1))
    refused = api.post(f"{API}clips/", {"player": "Bolthead0", "file": video()} | fields)
    assert (refused.status_code, cause in refused.json()["detail"], stored_files()) == (400, True, [])


def test_a_cut_reads_its_matchs_log_in_its_own_time(organiser):
    study = small(running_study("botprize-2014"))
    match = study.matches.first()
    seat = match.seats.get(player__name="Bolthead0")
    organiser.post(f"{S}footage/upload/", {"file": video(seconds=4), "match": match.key})
    run_jobs("preview")
    [cut] = (link["href"] for link in soup(organiser.get(f"{S}footage/")).select("#footage a"))
    assert "before the end" in text_of(organiser.post(cut, {"player": seat.player_id, "start": 3, "end": 9}))
    organiser.post(cut, {"player": seat.player_id, "start": 1, "end": 3})
    run_jobs("encode")
    clip = Clip.objects.get()
    log = f"time,player,event\n11.5,{seat.alias},stuck\n12,Someone,jump\n30,{seat.alias},stuck\n".encode()
    organiser.post(
        f"{S}clips/{clip.match.key}/log/", {"file": SimpleUploadedFile("log.csv", log), "offset": 0, "whole": 1}
    )
    organiser.post(f"{S}clips/{clip.match.key}/log/", {"offset": -10})
    assert clip.duration_ms == pytest.approx(2000, abs=70)
    assert dict(game_logs.events_in([clip]))[clip] == [(500, "stuck"), (1000, "jump (another player)")]
    assert "2 events in this clip" in text_of(organiser.get(f"{S}clips/{clip.match.key}/"))


def test_a_mask_takes_the_old_video_down_and_is_refused_once_a_clip_was_shown(organiser, client):
    study = clip_study()
    page = f"{S}clips/{Clip.objects.first().match.key}/"
    mask = {"left": 10, "top": 0, "width": 30, "height": 20, "muted": 1}
    organiser.post(f"{page}disguise/", mask)
    assert (Clip.objects.first().mask, Clip.objects.filter(video="").count()) == ([0.1, 0, 0.3, 0.2], 1)
    join(client, study)
    assert "cannot change" in text_of(organiser.post(f"{page}disguise/", mask | {"everywhere": 1}, follow=True))
    assert Clip.objects.filter(video="").count() == 1


def test_a_deleted_clip_takes_its_files_and_a_retired_one_is_not_given(organiser, client, api):
    study = clip_study(each=1)
    gone, retired = Clip.objects.all()
    assert api.delete(f"{API}clips/{gone.match.key}/").status_code == 204
    organiser.post(f"{S}clips/{retired.match.key}/retire/")
    assert (Footage.objects.count(), client.post(api.get(API).json()["crowd_url"]).status_code) == (1, 409)
    with pytest.raises(StudyError, match="cannot change"):
        studies.change_study(study, {"protocol": "comparison"}, by=OPERATOR)


def test_peaks_count_viewers_and_not_marks(organiser, client):
    study = clip_study(each=1)
    Clip.objects.filter(pk=Clip.objects.last().pk).update(is_retired=True)
    for moments in [7000] * 20, [2000], [2300]:
        marks = [{"at_ms": at, "polarity": "botlike", "note": f"<b>{at}"} for at in moments]
        answer(client, join(client, study), marks=json.dumps(marks))
    page = soup(organiser.get(f"{S}clips/{Clip.objects.first().match.key}/"))
    assert [peak.text for peak in page.select("#peaks summary")] == [
        "0:02 Botlike, 2 viewers",
        "0:07 Botlike, 1 viewer",
    ]
    assert "<b>2000" in [note.text for note in page.select("#peaks q")]
    assert "Marked moments" in organiser.get(f"{S}report/?format=text").text


@pytest.mark.parametrize("page", ["", "roster/", "links/", "ballots/", "clips/", "viewers/", "footage/", "coding/"])
def test_pages_cost_the_same_queries_however_many_viewers(organiser, client, page, django_assert_max_num_queries):
    study = clip_study(each=6)
    allowed = 35
    for numbers in range(2), range(2, 12):
        for number in numbers:
            answer(client, join(client, study, f"?PROLIFIC_PID=p{number}"))
        with django_assert_max_num_queries(allowed) as queries:
            assert organiser.get(S + page).status_code == 200
        allowed = len(queries)


def test_a_later_upload_gets_the_others_mask_and_a_repeated_file_is_pointed_out(api, organiser):
    clip_study()
    Clip.objects.update(mask=[0, 0, 0.5, 0.1])
    content = make_video()
    for player in "Bolthead0", "Hazelwood0":
        added = api.post(f"{API}clips/", {"player": player, "file": SimpleUploadedFile("twice.mp4", content)})
        assert added.json()["state"] == "waiting"
    assert Clip.objects.last().mask == [0, 0, 0.5, 0.1]
    assert "twice.mp4" in soup(organiser.get(f"{S}clips/")).select(".notice")[-1].text
