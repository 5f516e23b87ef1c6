"""Studies of clips, and viewers who use them as a browser without scripts would."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from judging.domain import links
from judging.domain.actors import OPERATOR
from judging.models import Match, Seat
from recordings.clips.domain import clips, crowds
from recordings.models import Clip, Footage, Viewer
from tests.factories import open_round, rostered_study
from tests.pages import filled_ballot, soup


def add_ready_clips(study, each=2, **fields):
    """Clips whose video is a stand-in, for tests that do not play it."""
    for player in clips.players_of(study):
        for _ in range(each):
            match = Match.objects.create(study=study, kind=Match.Kind.CLIP)
            Seat.objects.create(match=match, position=1, alias=clips.ALIAS, player=player)
            footage = Footage.objects.create(study=study, file_name=f"{player.name}.mp4", sha256=match.key)
            clip = Clip.objects.create(match=match, footage=footage, duration_ms=10_000, **fields)
            clip.video.save("video.mp4", ContentFile(b"pictures"))


def clip_study(each=2, is_open=True, protocol="third-person", sizes=(0, 1, 1), **rules):
    study = rostered_study(protocol, sizes)
    crowds.change_crowd(study, rules, by=OPERATOR)
    add_ready_clips(study, each)
    if is_open:
        open_round(study, 1)
    study.refresh_from_db()
    return study


def trial_study(sizes=(0, 1, 2), **options):
    return clip_study(protocol="side-by-side", sizes=sizes, **options)


def crowd_link(study, query=""):
    return f"/crowd/{links.crowd_token(study)}/{query}"


def start_form(response):
    form = soup(response).select_one("#continue")
    return form["action"], {field["name"]: field["value"] for field in form.select("[type=hidden]")}


def join(client, study, query=""):
    """Return the viewer's private link."""
    client.cookies.clear()
    return client.post(*start_form(client.get(crowd_link(study, query)))).url


def answer(client, link, vote="bot", **fields):
    return client.post(link, filled_ballot(client.get(link), vote_1=vote, **fields))


def pick(client, link, choice=1, **fields):
    return client.post(link, filled_ballot(client.get(link), choice=choice, **fields))


def finish(client, link, **fields):
    while soup(page := client.get(link)).select("#ballot"):
        assert answer(client, link, **fields).status_code == 302
    return page


def let_places_lapse():
    Viewer.objects.update(seen_at=timezone.now() - timedelta(days=1))
