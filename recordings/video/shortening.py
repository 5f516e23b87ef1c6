"""Copies the beginning of a clip into a file of its own, without encoding it again."""

import shutil
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO

import av

from recordings.video.encoder import open_mp4


def write_beginning(clip: BinaryIO, out: IO[bytes], duration_ms: int) -> None:
    """The same clip and length always give the same bytes, so a player can fetch them in several ranges."""
    end = Fraction(duration_ms, 1000)
    with TemporaryDirectory() as folder:
        with av.open(clip, "r", format="mp4") as source, open_mp4(path := Path(folder) / "clip.mp4") as target:
            unfinished = {track: target.add_stream_from_template(track) for track in source.streams}
            for packet in source.demux():
                if not unfinished:
                    break
                if packet.pts is None or (track := unfinished.get(packet.stream)) is None:
                    continue
                # Later frames may depend on this one, so the picture ends here, at most a few frames early. The sound
                # goes on to the exact end, and gives the file its length.
                if (room := int(end / packet.time_base) - packet.pts) <= 0:
                    del unfinished[packet.stream]
                    continue
                packet.stream, packet.duration = track, min(packet.duration or room, room)
                target.mux(packet)
        with path.open("rb") as written:
            shutil.copyfileobj(written, out)
