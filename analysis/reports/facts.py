"""What a report needs to know of a study, beyond its judgements."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class StudyFacts:
    name: str
    protocol: str
    #: What the judges were told. The report quotes it.
    instructions: str
    margin: float
    margin_locked: bool
    #: Results are provisional until the study closes.
    closed: bool


@dataclass(frozen=True, eq=False)
class Remarks:
    """What the judges said aloud, as tags. Text that is absent is "", never NaN."""

    #: The codebook: each factor's name by its key, in order.
    factors: dict[str, str]
    #: One row a tag: judge, match, player ("" when nobody is named), kind, factor ("" for a bare verdict), polarity
    #: (humanlike, botlike or neutral), status (reviewed, suggested or disputed), text, link (to the audio), start_ms.
    tags: "pd.DataFrame"
    #: judge, player and optionally kind: each pair with a reviewed recording, so that a silent judge counts as zero.
    heard: "pd.DataFrame"


@dataclass(frozen=True, eq=False)
class Marks:
    """The moments that viewers marked in clips. Times are milliseconds of the clip.

    Filters find a mark through the judgements, so `viewer` is their `judge` and `clip` is their `match`.
    """

    #: viewer, clip, at_ms, polarity (botlike or humanlike), factor, note.
    marks: "pd.DataFrame"
    #: clip, at_ms, event. Those outside their clip are passed over.
    events: "pd.DataFrame"
    #: clip, player, kind, duration_ms, viewers (how many saw it, whether or not they marked), has_log.
    clips: "pd.DataFrame"
