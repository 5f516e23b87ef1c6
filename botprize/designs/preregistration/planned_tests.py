"""The tests that the report will run on a design, in words."""

from collections.abc import Iterable, Iterator, Sequence

from botprize.designs.schema import CROWD, Values
from judging.measures import CONFIDENCE, FPA, TPA
from judging.protocols import PROTOCOLS
from judging.questions.forced_choices import forced_choice_among
from judging.questions.specs import CHOICE, LIVE_VOTE, QuestionSpec


def sentences(top: Values, questions: Sequence[QuestionSpec]) -> Iterator[str]:
    """`top` is the registered form, with the defaults of the settings at the top of a design."""
    protocol = PROTOCOLS[top["protocol"]]
    has_humans = bool(top.get("humans")) or protocol.judges_are_judged
    if protocol.has_gun and FPA.key not in [question.key for question in questions]:
        # The gun votes whatever the ballot asks.
        questions = [*questions, LIVE_VOTE]
    yield "Tests are two-sided at 5%, and intervals are 95%."
    if forced_choice_among(questions):
        yield from _on_choices(top, has_humans=has_humans)
    if any(question.is_judgement for question in questions):
        yield from _on_judgements(top, questions, has_humans=has_humans)
    yield from _on_remarks(top, has_clips=protocol.has_clips)


def _on_choices(top: Values, *, has_humans: bool) -> Iterator[str]:
    yield (
        f"For `{CHOICE}`, each answer becomes comparisons of two players, with a tie as half a win. Each pair's share "
        "is tested against one half, with a variance clustered by judge and by each player's clips, and Holm's "
        "correction over the pairs."
    )
    if has_humans:
        yield (
            f"The margin is {top['margin']:g}. A bot is non-inferior if the interval of its share against the humans "
            f"lies above {top['margin'] / 2:g}, inferior if below, and otherwise inconclusive."
        )
    yield "Players are ranked by Bradley–Terry strengths, and any preference for the side shown first is tested."


def _on_judgements(top: Values, questions: Sequence[QuestionSpec], *, has_humans: bool) -> Iterator[str]:
    judged = [question for question in questions if question.is_judgement]
    humanness = _keys(question for question in judged if question.humanness)
    yield (
        f"For {_keys(judged)}, a player's score is the mean of the judges' means. Its interval is Korn and Graubard's, "
        "from a variance clustered by judge, and by match or clip too where several judges saw the same ones."
    )
    if scores := _keys(question for question in judged if question.score):
        yield f"For {scores}, an answer is the mean of the items, after any reversal. Cronbach's alpha is reported."
    if len(top.get("bots", [])) > 1:
        yield (
            "Each pair of bots is compared on each measure. The design picks the primary test, never the result: a "
            "t-test clustered by judge and by match where judges shared matches or clips; else a paired t-test on "
            "judges' means where both bots had the same judges; Welch's where they shared none; else a t-test "
            "clustered by judge. Holm's correction runs over one measure's pairs."
        )
    if humanness and has_humans:
        yield (
            f"For {humanness}, relative humanness is a bot's score over the mean of the humans' scores in the same "
            f"context, counted from the scale's bot end, with Fieller's interval. The margin is {top['margin']:g}. A "
            "bot is non-inferior if the interval lies above it, inferior if below, and otherwise inconclusive."
        )
    elif not forced_choice_among(questions):
        lack = "no human plays" if humanness else "no question measures humanness"
        yield f"The margin is {top['margin']:g}, but as {lack}, there is no ratio to the humans' score and no verdict."
    if {FPA.key, TPA.key} <= {question.key for question in judged}:
        yield "Humanness (H) is the mean of a player's first-person and third-person scores."
    if humanness and (others := _keys(each for each in judged if not each.humanness and each.key != CONFIDENCE)):
        yield f"The answers to {others} are related to humanness, and get no verdict."
    if humanness and has_humans and any(each.key == CONFIDENCE and each.is_numeric for each in questions):
        yield "Confidence is related to the accuracy of the answers."
    yield "No judge is weighted by accuracy. The judges' agreement is reported."


def _on_remarks(top: Values, *, has_clips: bool) -> Iterator[str]:
    if "capture" in top.get("think_aloud", {}) and len(top.get("bots", [])) > 1:
        yield (
            "For each factor of the codebook, bots are compared by a sign-flip test on each judge's humanlike less "
            "botlike remarks, with Holm's correction over the factors."
        )
    if has_clips and (CROWD.defaults() | top.get("crowd", {}))["marking"] != "off":
        yield (
            "Where clips have game logs, the events before viewers' botlike marks must pass two one-sided tests, by "
            "circular shifts and over viewers, with Holm's correction over the events."
        )


def _keys(questions: Iterable[QuestionSpec]) -> str:
    """An item is analysed as part of its score."""
    return ", ".join(f"`{key}`" for key in dict.fromkeys(question.score or question.key for question in questions))
