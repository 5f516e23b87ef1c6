"""Writes a clip's MP4 file. Its settings depend only on the study's format, so they cannot reveal the source."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from recordings.video import canvas, soundtrack
from recordings.video.settings import Format

_QUALITY = 22
#: The ceiling on the bit rate, which keeps a busy scene playing on a phone: 4.1 Mbit/s at 720p and 30 frames.
_BITS_PER_PIXEL = 0.15
_AUDIO_BITS_PER_SECOND = 128_000


class Encoder:
    def __init__(self, target: OutputContainer, format_: Format) -> None:
        self._target, self._fps = target, format_.fps
        self._video = _add_video_track(target, format_)
        self._audio = target.add_stream("aac", soundtrack.RATE, layout=soundtrack.LAYOUT)
        self._audio.bit_rate = _AUDIO_BITS_PER_SECOND
        self.frames = 0

    def add(self, pixels: NDArray[np.uint8], audio: soundtrack.Soundtrack) -> None:
        """Write one frame and the audio that goes with it."""
        frame = av.VideoFrame.from_ndarray(pixels, canvas.PIXELS)
        frame.pts, frame.time_base = self.frames, Fraction(1, self._fps)
        self._target.mux(self._video.encode(frame))
        first, end = (number * soundtrack.RATE // self._fps for number in (self.frames, self.frames + 1))
        block = av.AudioFrame.from_ndarray(audio.between(first, end), soundtrack.SAMPLES, soundtrack.LAYOUT)
        block.pts, block.time_base, block.sample_rate = first, Fraction(1, soundtrack.RATE), soundtrack.RATE
        self._target.mux(self._audio.encode(block))
        self.frames += 1

    def finish(self) -> None:
        self._target.mux(self._video.encode(None))
        self._target.mux(self._audio.encode(None))


def open_mp4(path: Path) -> OutputContainer:
    """This needs a path, because FFmpeg opens the file a second time to move the index to the front."""
    return av.open(str(path), "w", format="mp4", container_options={"movflags": "+faststart", "fflags": "+bitexact"})


@contextmanager
def open_encoder(path: Path, format_: Format) -> Iterator[Encoder]:
    with open_mp4(path) as target:
        encoder = Encoder(target, format_)
        yield encoder
        encoder.finish()


def _add_video_track(target: OutputContainer, format_: Format) -> av.VideoStream:
    ceiling = round(format_.width * format_.height * max(format_.fps, 30) * _BITS_PER_PIXEL)
    options = {
        "preset": "veryfast",
        "profile": "high",
        "crf": str(_QUALITY),
        "maxrate": str(ceiling),
        "bufsize": str(2 * ceiling),
        "g": str(format_.fps),
        "sc_threshold": "0",
    }
    track = target.add_stream("h264", format_.fps, options)
    track.width, track.height, track.pix_fmt = format_.width, format_.height, canvas.PIXELS
    track.thread_type = "AUTO"
    codec = track.codec_context
    codec.colorspace = codec.color_primaries = codec.color_trc = canvas.BT709
    codec.color_range, codec.sample_aspect_ratio = canvas.LIMITED_RANGE, Fraction(1)
    return track
