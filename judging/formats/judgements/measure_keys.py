"""Turns what a file or an option calls a measure into its key, and spots a misspelt standard one."""

import re

from rapidfuzz.distance import OSA

from botprize.base.errors import InputError
from judging.formats.judgements.synonyms import SYNONYMS
from judging.formats.names import quoted
from judging.formats.tables.cell_parsing import without_full_width
from judging.measures import MAX_KEY, STANDARD_MEASURES
from judging.questions.fields import RESERVED_KEYS
from judging.questions.specs import REASON

#: The standard keys by their other spellings, without gaps.
_SPELLINGS = {key: key for key in STANDARD_MEASURES} | {
    word: key for key in STANDARD_MEASURES for word in SYNONYMS[key]
}
_KEY = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_KEY - 1}}}")


def key_of(text: str) -> str:
    """Turn "Aim skill" into aim_skill. Raises InputError for what cannot be a key."""
    key = re.sub(r"[\s-]+", "_", without_full_width(text).strip().casefold())
    if not _KEY.fullmatch(key):
        problem = f"{quoted(text)} is not understood" if text else "The cell is empty"
        raise InputError(
            f"{problem}. Write rating, fpa or tpa, or a key of your own, of up to {MAX_KEY} letters from a to z, "
            "digits and underscores."
        )
    if key in (*RESERVED_KEYS, REASON):
        raise InputError(f"{quoted(text)} is not understood. Write rating, fpa or tpa, or another key of your own.")
    return key


def standard_key(key: str) -> str | None:
    """The standard measure of which this is another spelling, as "first_person" is of fpa."""
    return _SPELLINGS.get(key.replace("_", ""))


def nearly_standard(key: str) -> str | None:
    """The standard measure that is within a typing error of this key."""
    letters = key.replace("_", "")
    return next(
        (meant for word, meant in _SPELLINGS.items() if OSA.distance(letters, word) <= 1 + (len(word) > 6)), None
    )
