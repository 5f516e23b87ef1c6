"""The processor time and the peak memory of encoding clips, each in a process of its own.

Run with `python -m tests.benchmarks.clips`, on Linux. The footage is a textured scene that pans without pause.
"""

import io
import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import av
import numpy as np

from recordings.video.clips import encode_clip
from recordings.video.settings import Edit, Format
from tests.recordings.video.making import write_video

LOOP_SECONDS = 2
CASES = {
    "The first 10 s, at 720p": (Format(), Edit(0, 10_000)),
    "The last 10 s, at 720p": (Format(), Edit(290_000)),
    "The first 10 s, at 360p": (Format(360), Edit(0, 10_000)),
    "The first 100 s, at 360p": (Format(360), Edit(0, 100_000)),
}


def write_footage(path, seconds=300):
    """720p with sound. One short loop is repeated packet by packet, which is far quicker than encoding it all."""
    scene = np.random.default_rng(0).integers(0, 255, (45, 80, 3), dtype=np.uint8).repeat(16, 0).repeat(16, 1)
    loop = write_video(
        seconds=LOOP_SECONDS,
        width=1280,
        height=720,
        kind="mov",
        sound="pcm_s16le",
        draw=lambda number, *_: np.roll(scene, 7 * number, axis=1),
        options={"preset": "veryfast"},
    )
    with av.open(str(path), "w", format="mov") as target:
        copies = []
        for offset in range(0, seconds, LOOP_SECONDS):
            with av.open(io.BytesIO(loop)) as source:
                copies = copies or [target.add_stream_from_template(track) for track in source.streams]
                for packet in filter(lambda packet: packet.size, source.demux()):
                    packet.pts += round(offset / packet.time_base)
                    packet.dts += round(offset / packet.time_base)
                    packet.stream = copies[packet.stream.index]
                    target.mux(packet)


def measure(path, format_, edit):
    started = time.process_time()
    with path.open("rb") as file, TemporaryFile() as out:
        encode_clip(file, out, path.name, format_, edit)
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return time.process_time() - started, int(peak) / 1024


def main():
    with TemporaryDirectory() as folder:
        write_footage(path := Path(folder, "match.mov"))
        for name, case in CASES.items():
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                seconds, megabytes = pool.submit(measure, path, *case).result()
            print(f"| {name} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
