"""How long a ballot takes with and without thirty viewers who have stopped reading their video.

Run: python -m tests.benchmarks.paused_viewers
"""

import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx

from tests.installation import Installation
from tests.pages import filled_ballot, soup

PAUSED, BALLOTS, VIDEO_BYTES = 30, 60, 50 * 10**6
SET_UP = f"""
from django.core.files.base import ContentFile
from recordings.models import Clip
from tests.recordings.crowds import clip_study
clip_study(each=1, clips_each=1)
for clip in Clip.objects.all():
    clip.video.save("large.mp4", ContentFile(bytes({VIDEO_BYTES})))
"""


def ballot_times(web, crowd_url):
    for _ in range(BALLOTS):
        link = web.post(crowd_url).next_request.url
        ballot = filled_ballot(web.get(link), vote_1="bot")
        start = time.perf_counter()
        web.post(link, data=ballot, follow_redirects=True).raise_for_status()
        yield 1000 * (time.perf_counter() - start)


def paused_viewer(web, crowd_url):
    """Ask for the whole video, as a browser does, and read none of it."""
    page = web.post(crowd_url, follow_redirects=True)
    path = soup(page).select_one("video")["src"]
    connection = socket.create_connection((page.url.host, page.url.port))
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: {page.url.host}\r\nRange: bytes=0-\r\n\r\n".encode())
    return connection


def main():
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation, ExitStack() as paused:
        installation.environment["PYTHONPATH"] = str(Path(__file__).parents[2])
        installation.serve().run("shell", "-c", SET_UP)
        crowd_url = installation.api.get("studies/cup/").json()["crowd_url"]
        web = httpx.Client(timeout=60)
        list(ballot_times(web, crowd_url))
        for count in 0, PAUSED:
            for _ in range(count):
                paused.enter_context(paused_viewer(web, crowd_url))
            times = list(ballot_times(web, crowd_url))
            p95 = statistics.quantiles(times, n=20)[-1]
            print(f"{count:2} paused viewers: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms")


if __name__ == "__main__":
    main()
