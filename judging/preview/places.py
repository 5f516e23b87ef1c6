"""How far a preview has come. It travels in the address, so that neither the server nor the browser keeps it."""

from dataclasses import astuple, dataclass, replace
from enum import StrEnum, auto
from typing import Any

from django.core import signing

_SALT = "preview"
#: Well within what proxies allow in a request's first line.
_MAX_LENGTH = 3_000


class Stage(StrEnum):
    START = auto()
    CONSENT = auto()
    DECLINED = auto()
    BEFORE = auto()
    SCREENED_OUT = auto()
    BALLOTS = auto()
    CORRECTION = auto()
    AFTER = auto()
    END = auto()


@dataclass(frozen=True)
class Place:
    stage: str = Stage.START
    #: How many ballots lie behind.
    done: int = 0
    may_record: bool = True
    #: When the last ballot was sent, or else when this stage began, in seconds since 1970.
    since: float = 0
    #: The code of the last ballot's receipt, or "" if there is none to show.
    receipt: str = ""
    #: Its answers as seat, key and value, and the digest of the questions that they answer.
    answers: tuple[tuple[int, str, Any], ...] = ()
    digest: str = ""


def packed(place: Place) -> str:
    """If the answers are too long for an address, their texts are shortened, and at worst they are all left out."""
    shortened = tuple((seat, key, _shortened(value)) for seat, key, value in place.answers)
    for answers in place.answers, shortened, ():
        text = signing.Signer(salt=_SALT).sign_object(astuple(replace(place, answers=answers)), compress=True)
        if len(text) <= _MAX_LENGTH:
            break
    return text


def unpacked(text: str) -> Place:
    """An address that has been cut or changed starts the preview again."""
    try:
        return Place(*signing.Signer(salt=_SALT).unsign_object(text))
    except signing.BadSignature:
        return Place()


def _shortened(value: Any) -> Any:
    return f"{value[:60]}…" if isinstance(value, str) and len(value) > 60 else value
