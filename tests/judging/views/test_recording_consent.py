"""Consent asks about voice and screen only where they are recorded."""

import pytest

from botprize.base.errors import StudyError
from judging.domain import links
from judging.domain.actors import OPERATOR
from judging.domain.participants import consent
from judging.models import Recorded
from tests.factories import assignment_of, running_study
from tests.pages import soup, text_of
from tests.recordings.crowds import clip_study, join, start_form
from tests.recordings.factories import configure, deliver, transcript

VOICE, BOTH, GAME = "My voice may", "My voice and", "My game may"


@pytest.fixture(autouse=True)
def _media(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def asked(client, link):
    box = soup(client.get(link)).select_one("#continue [name=recorded]")
    return box and " ".join(box.parent.text.split()[:3])


def agree(client, link, **fields):
    action, shown = start_form(client.get(link))
    return client.post(action, shown | {"takes_part": "on"} | fields, follow=True)


def consenting(protocol="botprize-2008", sizes=None, **options):
    study = running_study(protocol, sizes)
    consent.publish_text(study, "Text.", by=OPERATOR, **options)
    return study, f"/j/{assignment_of(study).judge.link_token}/"


@pytest.mark.parametrize(
    ("protocol", "capture", "also", "judge", "confederate"),
    [
        ("botprize-2008", "off", "", None, None),
        ("botprize-2008", "microphone", "", VOICE, None),
        ("botprize-2008", "screen", "", BOTH, None),
        ("botprize-2008", "off", "voice", VOICE, None),
        ("botprize-2014", "off", "", GAME, GAME),
        ("botprize-2014", "microphone", "", BOTH, GAME),
    ],
)
def test_each_person_is_asked_about_what_is_recorded_of_them(client, protocol, capture, also, judge, confederate):
    study, link = consenting(protocol, (2, 2, 2), also_recorded=also)
    configure(study, capture=capture)
    assert (asked(client, link), asked(client, f"/c/{links.confederates(study)[0].link_token}/")) == (
        judge,
        confederate,
    )


def test_a_viewer_is_never_asked_about_their_screen(client):
    study = clip_study()
    consent.publish_text(study, "Text.", by=OPERATOR)
    assert asked(client, link := join(client, study)) is None
    configure(study, capture="screen")
    assert asked(client, link) == VOICE


def test_recording_more_asks_again_and_takes_nobody_to_have_agreed(client):
    study, link = consenting()
    judge = assignment_of(study).judge
    action, stale = start_form(client.get(link))
    configure(study, capture="microphone")
    page = client.post(action, stale | {"takes_part": "on", "recorded": "on"}, follow=True)
    assert "not asked about" in text_of(page)
    with pytest.raises(StudyError, match="not agreed"):
        deliver(assignment_of(study), b"sound")
    assert soup(agree(client, link, recorded="on")).select("#recorder")

    configure(study, capture="screen")
    assert [box["name"] for box in soup(client.get(link)).select("#continue [checked]")] == ["takes_part"]
    assert (consent.may_record(judge), consent.may_record(judge, Recorded.SCREEN)) == (True, False)
    assert soup(agree(client, link, recorded="on")).select("#recorder[data-screen]")
    configure(study, capture="microphone")
    assert soup(client.get(link)).select("#ballot")


def test_an_upload_needs_the_organiser_to_have_asked(client, organiser):
    study, link = consenting()
    agree(client, link)
    with pytest.raises(StudyError, match="your own equipment"):
        transcript(study)
    organiser.post("/admin/studies/cup/consent/text/", {"text": "Text.", "also_recorded": "voice"})
    agree(client, link, recorded="on")
    assert transcript(study).assignment == assignment_of(study)
    assert "takes part, voice recorded" in text_of(organiser.get("/admin/studies/cup/consent/"))
