"""Sums up the questionnaire for a report. No single reply leaves this module, and free text is never read."""

from collections import Counter
from statistics import fmean, stdev

from analysis.reports.inputs.filters import passing
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import FEWEST_DESCRIBED, Participants, ReplySummary
from judging.domain.voting.counting import Counted
from judging.formats.evidence import Evidence
from judging.models import Question, Role, Study

#: An answer that fewer people gave is counted with the other rare ones.
FEWEST_IN_A_COUNT = 3


def participants(study: Study, evidence: Evidence, options: Options) -> Participants | None:
    """Describe the people whose answers the report counts. `evidence` is unfiltered, and has the real names."""
    if not (questions := list(study.questions.exclude(kind=Question.Kind.TEXT))):
        return None
    hits = evidence.hits[evidence.hits["judge_kind"] == "human"]
    tables = evidence.judgements, evidence.choices, evidence.answers, hits
    if not (people := {name for table in tables for name in passing(table, options.filters)["judge"].unique()}):
        return None
    repliers = set(study.participants.filter(replies__isnull=False).values_list("name", flat=True))
    # Two reports that differ by a few people would give away those people's replies, by subtraction.
    differing = people ^ _everyone_counted(study) if options.filters or options.include_excluded else set()
    if len(people) < FEWEST_DESCRIBED or 0 < len(differing & repliers) < FEWEST_DESCRIBED:
        return Participants(len(people), is_withheld=True)
    return Participants(len(people), tuple(_summary(question, people) for question in questions))


def _everyone_counted(study: Study) -> set[str]:
    counted = Counted(study)
    voters = counted.ballots().order_by().values_list("assignment__judge__name", flat=True).distinct()
    shooters = counted.hits().exclude(shooter__player__role=Role.BOT).order_by()
    return {*voters, *shooters.values_list("shooter__player__name", flat=True).distinct()}


def _summary(question: Question, people: set[str]) -> ReplySummary:
    replies = question.replies.exclude(value="").values_list("participant__name", "value")
    values = [value for name, value in replies if name in people]
    if len(values) < FEWEST_DESCRIBED:
        return ReplySummary(question.text, len(values))
    if question.kind == Question.Kind.NUMBER:
        # The least and the greatest are not given, since each is one person's answer.
        numbers = [float(value) for value in values]
        return ReplySummary(question.text, len(values), mean=round(fmean(numbers), 1), sd=round(stdev(numbers), 1))
    counts = sorted(Counter(values).items(), key=lambda item: (-item[1], item[0]))
    shown = [(option, count) for option, count in counts if count >= FEWEST_IN_A_COUNT]
    # The rest can be worked out from the total, so it must not be too few either.
    if shown and 0 < len(values) - sum(count for _, count in shown) < FEWEST_IN_A_COUNT:
        shown.pop()
    return ReplySummary(question.text, len(values), counts=tuple(shown))
