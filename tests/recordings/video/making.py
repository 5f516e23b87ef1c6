"""Makes small videos whose frames can be told apart, and reads clips back."""

import io
from fractions import Fraction

import av
import numpy as np

FPS = 30
RATE = 44_100
_BITS = 10


def make_video(seconds=2, width=160, height=90, sound=True, title=""):
    """An MP4 whose frames show their numbers, with a beep at the start of every second."""
    return write_video(seconds=seconds, width=width, height=height, sound="aac" if sound else None, title=title)


def write_video(
    *,
    seconds=2,
    width=160,
    height=90,
    kind="mp4",
    codec="libx264",
    pixels="yuv420p",
    sound="aac",
    title="",
    times=None,
    begins=0,
    draw=None,
    options=None,
    container_options=None,
    prepare=lambda track: None,
    out=None,
):
    """`times` are those of the frames, and `begins` is added to every timestamp. Both are in seconds."""
    out = out or io.BytesIO()
    times = [Fraction(number, FPS) for number in range(round(seconds * FPS))] if times is None else times
    with av.open(out, "w", format=kind, container_options=container_options or {}) as target:
        picture = target.add_stream(codec, FPS, {"g": str(FPS), **(options or {})})
        picture.width, picture.height, picture.pix_fmt = width, height, pixels
        picture.codec_context.time_base = Fraction(1, 3000)
        prepare(picture)
        if title:
            target.metadata["title"] = picture.metadata["title"] = picture.metadata["handler_name"] = title
        packets = _beeps(target, sound, seconds, begins) if sound else []
        for number, time in enumerate(times):
            frame = av.VideoFrame.from_ndarray((draw or numbered)(number, width, height), "rgb24")
            frame.pts, frame.time_base = round((time + begins) * 3000), Fraction(1, 3000)
            packets += picture.encode(frame)
        packets += picture.encode(None)
        target.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return out.getvalue() if isinstance(out, io.BytesIO) else None


def numbered(number, width, height):
    """Upright stripes that spell the number in binary."""
    lit = number >> (np.arange(width) * _BITS // width) & 1
    return np.broadcast_to((40 + 180 * lit).astype(np.uint8)[None, :, None], (height, width, 3)).copy()


def number_in(row):
    """Read the stripes in one row of grey pixels."""
    return sum(int(row[len(row) * (2 * bit + 1) // (2 * _BITS)] > 128) << bit for bit in range(_BITS))


def numbers_shown(clip):
    with av.open(io.BytesIO(clip)) as container:
        return [number_in(frame.to_ndarray()[frame.height // 2]) for frame in container.decode(video=0)]


def first_picture(clip):
    with av.open(io.BytesIO(clip)) as container:
        return next(container.decode(video=0)).to_ndarray(format="rgb24").astype(int)


def beeps_heard(clip):
    """The times at which sound follows a silence."""
    with av.open(io.BytesIO(clip)) as container:
        frames = list(container.decode(audio=0))
    loud = np.flatnonzero(np.abs(np.concatenate([frame.to_ndarray()[0] for frame in frames])) > 0.1)
    times = frames[0].time + loud / frames[0].sample_rate
    return times[np.diff(times, prepend=-1) > 0.2].tolist()


def _beeps(target, codec, seconds, begins):
    rate = 48_000 if codec == "libopus" else RATE
    track = target.add_stream(codec, rate, layout="mono")
    time = np.arange(round(seconds * rate)) / rate
    samples = 0.5 * np.sin(2 * np.pi * 880 * time) * (time % 1 < 0.1)
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
    frame.pts, frame.time_base, frame.sample_rate = round(begins * rate), Fraction(1, rate), rate
    return track.encode(frame) + track.encode(None)
