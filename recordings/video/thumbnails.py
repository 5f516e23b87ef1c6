"""A small still picture of a finished clip."""

from fractions import Fraction
from typing import BinaryIO

import av

from botprize.base.errors import InputError

#: Twice the height at which a list shows it, for dense screens.
HEIGHT = 144


def thumbnail_of(clip: BinaryIO) -> bytes:
    """A JPEG of the key frame before the middle, as a clip may open on black. Only that frame is decoded."""
    try:
        with av.open(clip, "r", format="mp4") as container:
            container.seek((container.duration or 0) // 2)
            frame = next(container.decode(video=0))
    except (av.FFmpegError, StopIteration) as error:
        raise InputError("The clip's video is damaged.") from error
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height = round(HEIGHT * frame.width / frame.height), HEIGHT
    encoder.pix_fmt, encoder.time_base, encoder.qmax = "yuvj420p", Fraction(1), 5
    small = frame.reformat(encoder.width, HEIGHT, "yuvj420p", dst_colorspace="ITU601", interpolation="AREA")
    return b"".join(map(bytes, [*encoder.encode(small), *encoder.encode(None)]))
