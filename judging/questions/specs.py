"""A ballot's question as a plain value, and the questions with which the protocols start."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from judging.measures import CONFIDENCE, FPA, RATING, TPA, AnswerType, Measure

#: A text question with this key is exported beside the judgements, and viewers' answers to it are tagged.
REASON = "reason"
#: The key of the one question that sets a ballot's players against each other.
CHOICE = "choice"


class About(StrEnum):
    PLAYER = auto()
    MATCH = auto()


class BallotKind(StrEnum):
    """Which ballots ask a question."""

    LIVE = auto()
    #: The ballot of a viewer, on one clip or on several side by side.
    CLIP = auto()
    #: No ballot asks it. It only describes the scale of imported answers.
    IMPORTED = auto()


@dataclass(frozen=True, kw_only=True)
class QuestionSpec(Measure):
    ballot: BallotKind
    about: About = About.PLAYER
    required: bool = True
    #: "Can't tell" is offered. It satisfies a required question, and is never scored.
    cant_tell: bool = False
    options: tuple[str, ...] = ()
    #: Words for every point of a scale, in place of words for its two ends.
    labels: tuple[str, ...] = ()
    #: A choice or a ranking may call players equal.
    ties: bool = False

    @property
    def is_judgement(self) -> bool:
        """Whether its answers are rows of the judgement table."""
        return self.is_numeric and self.about == About.PLAYER


# A study that has never changed its questions stores none, and asks its protocol's. So these must never change.
LIVE_RATING = QuestionSpec(**vars(replace(RATING, text="How human did each player seem?")), ballot=BallotKind.LIVE)
OPPONENT_RATING = replace(LIVE_RATING, text="How human did your opponent seem?")
LIVE_VOTE = QuestionSpec(**vars(replace(FPA, text="Is each player a human or a bot?")), ballot=BallotKind.LIVE)
LIVE_REASON = QuestionSpec(
    key=REASON,
    type=AnswerType.TEXT,
    text="What made you think so?",
    ballot=BallotKind.LIVE,
    about=About.MATCH,
    required=False,
)
CLIP_VOTE = QuestionSpec(**vars(replace(TPA, text="Is this player a human or a bot?")), ballot=BallotKind.CLIP)
CLIP_RATING = replace(LIVE_RATING, text="How human did they seem?", ballot=BallotKind.CLIP)
CLIP_CONFIDENCE = QuestionSpec(
    key=CONFIDENCE,
    text="How sure are you?",
    low=1,
    high=5,
    low_label="a guess",
    high_label="certain",
    ballot=BallotKind.CLIP,
    about=About.MATCH,
)
CLIP_REASON = replace(LIVE_REASON, ballot=BallotKind.CLIP)
CLIP_CHOICE = QuestionSpec(
    key=CHOICE,
    type=AnswerType.CHOICE,
    text="Which player seems the most human?",
    humanness=True,
    ballot=BallotKind.CLIP,
    about=About.MATCH,
)
