"""Studies made from designs, with real videos."""

from functools import cache

from django.core.files.base import ContentFile

from botprize.designs import building
from botprize.designs.describing import describe
from botprize.designs.files import exporting, sources
from judging.domain.actors import OPERATOR
from recordings.models import Clip
from tests.recordings.video.making import make_video

TOP = 'name = "Fun"\nslug = "fun"\nprotocol = "{}"\n'
LIVE, WATCHED = TOP.format("comparison"), TOP.format("third-person")
PLAYERS = '[[players]]\nname = "Hazelwood"\nrole = "human"\n[[players]]\nname = "Bolthead"\nrole = "bot"\n'
CLIPS = f"""{WATCHED}contexts = ["Low gravity"]
{PLAYERS}
[[clips]]
file = "clips/one.mp4"
player = "Hazelwood"
context = "Low gravity"
muted = true
log = "clips/one.csv"
log_offset = -0.5
[[clips]]
file = "clips/two.mp4"
player = "Bolthead"
end = 0.5
mask = [0, 0, 0.25, 0.1]
[[clips]]
file = "clips/two.mp4"
player = "Bolthead"
practice = true
start = 0.5
end = 1
"""


@cache
def clip_files():
    videos = {name: make_video(seconds=1, sound=False, title=name) for name in ("one.mp4", "two.mp4")}
    return videos | {"one.csv": b"time_ms,event\n600,jump\n"}


def imported(text, files=None, slug="", by=OPERATOR):
    upload = ContentFile(text.encode() if isinstance(text, str) else text, "fun.toml")
    clips = [ContentFile(content, name) for name, content in (files or {}).items()]
    with sources.from_upload(upload, clips, slug=slug) as found:
        return building.import_design(*found, by=by)


def study_with_clips():
    """Its finished videos are stand-ins."""
    study = imported(CLIPS, clip_files())
    for clip in clips_of(study):
        clip.duration_ms = 1_000
        clip.video.save("video.mp4", ContentFile(b"pictures"))
    return study


def clips_of(study):
    return list(Clip.objects.filter(match__study=study))


def exported(study):
    study.refresh_from_db()
    return exporting.as_toml(describe(study)).decode()
