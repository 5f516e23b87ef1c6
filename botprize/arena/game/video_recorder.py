"""Saves a player's view as video, a frame for each tic. People and bots are filmed alike."""

from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from botprize.arena.world import TICS_A_SECOND


class VideoRecorder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: OutputContainer | None = None
        # Reuse one pixel converter. Otherwise the encoder would set up a new one for each frame.
        self._converter = VideoReformatter()

    def add(self, pixels: NDArray[np.uint8]) -> None:
        if self._file is None:
            self._file = av.open(str(self._path), "w", format="mp4")
            # The maximum bit rate keeps the longest match within the server's upload limit of 4 GB.
            options = {"preset": "ultrafast", "crf": "24", "maxrate": "8M", "bufsize": "16M", "threads": "1"}
            # A key frame at each second lets `cut` copy a part without encoding it again.
            options["g"] = str(TICS_A_SECOND)
            height, width, _ = pixels.shape
            self._track = self._file.add_stream("h264", TICS_A_SECOND, options, width=width, height=height)
            self._track.pix_fmt = "yuv420p"
        frame = self._converter.reformat(av.VideoFrame.from_ndarray(pixels, "rgb24"), format="yuv420p")
        self._file.mux(self._track.encode(frame))

    def close(self) -> None:
        if self._file:
            self._file.mux(self._track.encode(None))
            self._file.close()
            self._file = None


def cut(film: Path, span: range, clip: Path) -> None:
    """Copy these frames of a film, the first of which must be on a whole second."""
    with av.open(str(film)) as source, av.open(str(clip), "w", format="mp4") as target:
        video = source.streams.video[0]
        track = target.add_stream_from_template(video)
        for number, packet in enumerate(islice(source.demux(video), span.start, span.stop)):
            packet.pts = packet.dts = round(number / (TICS_A_SECOND * packet.time_base))
            packet.stream = track
            target.mux(packet)
