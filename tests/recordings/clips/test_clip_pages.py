import io

import av
import pytest
from django.core.files.base import ContentFile

from judging.domain.actors import OPERATOR
from recordings import erasure
from recordings.clips.admin import marks_chart
from recordings.clips.domain import clips, game_logs
from recordings.models import Clip
from tests.pages import soup
from tests.recordings.crowds import clip_study
from tests.recordings.factories import run_jobs
from tests.recordings.video.making import make_video

S = "/admin/studies/cup/"
pytestmark = pytest.mark.usefixtures("media")


def test_clips_are_named_after_their_players(organiser):
    players = clips.players_of(clip_study())
    links = soup(organiser.get(f"{S}clips/")).select("#clips .player a")
    assert [link.text for link in links] == [f"{player.name}, clip {n}" for player in players for n in (1, 2)]
    assert links[3].text in soup(organiser.get(links[3]["href"])).title.text


def test_a_thumbnail_follows_its_video_through_a_mask_and_an_erasure(organiser):
    study = clip_study(each=0, is_open=False, height=360)
    subject, source = clips.Subject(clips.players_of(study)[0]), ContentFile(make_video(seconds=1), "a.mp4")
    [clip] = clips.upload_clips(study, [source], subject, muted=True, by=OPERATOR)
    run_jobs("encode")
    path = soup(organiser.get(f"{S}clips/")).select_one("img.thumbnail")["src"]

    def picture():
        with av.open(io.BytesIO(organiser.get(path).content)) as jpeg:
            return next(jpeg.decode(video=0)).to_ndarray(format="gray")

    assert (picture().shape, picture().max() > 30) == ((144, 256), True)
    organiser.post(f"{S}clips/{clip.match.key}/disguise/", {"left": 0, "top": 0, "width": 100, "height": 100})
    assert organiser.get(path).status_code == 404
    run_jobs("encode")
    assert picture().max() < 10
    assert "no-store" in organiser.get(path)["Cache-Control"]
    erasure.erase_videos(Clip.objects.all())
    assert organiser.get(path).status_code == 404
    assert not soup(organiser.get(f"{S}clips/")).select("img.thumbnail")


def test_a_damaged_video_has_no_thumbnail_and_leaves_no_message(organiser):
    clip_study(each=1)
    response = organiser.get(f"{S}clips/{Clip.objects.first().match.key}/thumbnail/")
    assert (response.status_code, "messages" in response.cookies) == (204, False)


def test_the_chart_has_a_time_axis_and_names_each_kind_of_event(organiser):
    clip_study(each=1)
    match = Clip.objects.first().match
    game_logs.attach_log(match, ContentFile(b"time,event\n1,<shot>\n2.5,jump\n5,jump\n", "log.csv"), by=OPERATOR)
    page = soup(organiser.get(f"{S}clips/{match.key}/"))
    assert [tick.text for tick in page.select(".time-axis text")] == ["0:00", "0:02", "0:04", "0:06", "0:08", "0:10"]
    rows = [(row.text.strip(), [line["x1"] for line in row.select("line")]) for row in page.select(".event-row")]
    assert rows == [("jump (2)", ["25.0%", "50.0%"]), ("<shot> (1)", ["10.0%"])]


def test_the_rarest_events_share_a_row():
    rows = marks_chart.event_rows([(n, f"kind {n}") for n in range(20)], 1000)
    assert (len(rows), rows[-1].name, sum(row.count for row in rows)) == (8, "13 rarer kinds", 20)


def test_the_links_and_codes_for_a_platform_can_be_copied(organiser):
    clip_study(completion_code="C0DE", screen_out_code="0UT")
    link, prolific, *codes = (
        each.text for each in soup(organiser.get(f"{S}viewers/")).select(".copyable > :first-child")
    )
    assert (prolific.startswith(link + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&"), codes) == (True, ["C0DE", "0UT"])


def test_a_fault_in_a_folded_setting_unfolds_it(organiser):
    clip_study()
    page = soup(organiser.post(f"{S}viewers/admission/", {"hold_minutes": 0, "joins_limit": 5, "id_parameter": "id"}))
    assert [fold.summary.text for fold in page.select(".fold[open]")] == ["Limits on idle viewers and on joining"]
