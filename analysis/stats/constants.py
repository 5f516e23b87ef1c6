"""The thresholds, statuses, verdicts and scorings that the result tables use."""

from enum import StrEnum

DEFAULT_MARGIN = 0.8
CONTEST_BAR = 0.5
SIGNIFICANCE = 0.05


class Status(StrEnum):
    """Whether a row's test or interval could be computed and, if not, why."""

    OK = "ok"
    ZERO_VARIANCE = "zero_variance"
    ONE_JUDGE = "one_judge"
    ONE_MATCH = "one_match"
    NO_HUMANS = "no_humans"
    HUMANS_ZERO = "humans_zero"
    UNBOUNDED = "unbounded"
    NO_SHARED_JUDGES = "no_shared_judges"
    # Only in the `comparisons` of several studies
    NO_SHARED_STUDY = "no_shared_study"
    # Only in the `agreement` table
    REPEATED = "repeated"
    NOTHING_SHARED = "nothing_shared"
    INCOMPLETE = "incomplete"
    # Only in the `effects` and `side` tables
    CONFOUNDED = "confounded"
    # Only in the `effects` table
    TOO_FEW_JUDGES = "too_few_judges"
    SHARED_MATCHES = "shared_matches"
    # Only in the `mark_events` table
    NO_MARKS = "no_marks"
    # Only in the `reliability` table
    TOO_FEW_ANSWERS = "too_few_answers"
    # Only in the tables of choices
    ONE_CLIP = "one_clip"
    SEPARATED = "separated"
    DISCONNECTED = "disconnected"
    TOO_MANY_PLAYERS = "too_many_players"


class Verdict(StrEnum):
    NON_INFERIOR = "non_inferior"
    INFERIOR = "inferior"
    INCONCLUSIVE = "inconclusive"


class Scoring(StrEnum):
    STANDARD = "standard"
    BOTPRIZE_2014 = "botprize-2014"
