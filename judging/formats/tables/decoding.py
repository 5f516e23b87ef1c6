"""Reads a file within the size limit, and decodes its bytes to text."""

import codecs
import math
from pathlib import Path

import charset_normalizer

from botprize.base.errors import InputError
from judging.formats.limits import MAX_BYTES
from judging.formats.option_names import Option, either

_SAVE_AS = 'Save the table as "CSV UTF-8".'
_SIGNATURES = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"\x1f\x8b": "a compressed file",
    b"%PDF-": "a PDF",
}
# Text holds zero bytes only in UTF-16 or UTF-32. Offered every encoding at once, charset_normalizer takes some short
# UTF-8 tables of Russian or Chinese names for Windows-1252. With a sample of one byte, valid UTF-8 always wins.
_WITH_ZERO_BYTES = (["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"], 4096)
_WITHOUT_ZERO_BYTES = (["utf_8", "utf_16", "cp1252"], 1)


def read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the files inside it.")
    try:
        check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)  # A pipe reports no size.
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check its name and its folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its path and its permissions.") from None


def to_utf8(content: bytes | str, source: str) -> bytes:
    """Return the text as UTF-8, with no byte-order mark and with every line ended by a line feed."""
    check_size(len(content), source)
    text = content.encode(errors="replace") if isinstance(content, str) else _transcode(content, source)
    if b"\0" in text:
        raise _not_text(source, "a binary file")
    text = text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")  # Windows' `copy a+b` ends a file with Ctrl-Z.
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def decode_as(content: bytes, encoding: str, source: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        row = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{source}, row {row}: the text is not {encoding}. Check {Option.ENCODING}.") from None


def check_size(size: int, source: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{source} is over the limit of {MAX_BYTES // 10**6} MB. Remove columns that are not needed.")


def _transcode(content: bytes, source: str) -> bytes:
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            raise _not_text(source, kind)
    has_zero_bytes = b"\0" in content
    # ASCII is UTF-8 already, and copying a large file to text and back would take half as long as parsing it.
    if content.isascii() and not has_zero_bytes:
        return content
    encodings, sample = _WITH_ZERO_BYTES if has_zero_bytes else _WITHOUT_ZERO_BYTES
    # A table of names and digits is nothing like prose, so no reading is rejected for looking odd.
    match = charset_normalizer.from_bytes(
        content, cp_isolation=encodings, steps=1, chunk_size=sample, threshold=math.inf, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(
            f"{source} is binary, damaged, or in an encoding other than UTF-8, UTF-16 and Windows-1252. "
            + either(
                f'Name its encoding with {Option.ENCODING}, or save the table as "CSV UTF-8".',
                page=f'Save the table as "CSV UTF-8". For judgements, you can instead fill in {Option.ENCODING}.',
            )
        )
    return str(match).encode(errors="replace")


def _not_text(source: str, kind: str) -> InputError:
    return InputError(f"{source} is {kind}, not a text table. {_SAVE_AS}")
