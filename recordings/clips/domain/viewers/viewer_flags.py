"""Flags viewers who may not have tried, and excludes them if the crowd's rules say so."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from judging.domain.actors import Actor
from judging.domain.voting import ballot_questions, exclusions
from judging.measures import TPA
from judging.models import Ballot, Choice, Judgement, Study
from judging.questions.specs import BallotKind
from recordings.clips.domain import crowds
from recordings.clips.domain.viewers import counted_viewings, crowd_queries, viewer_states
from recordings.models import Crowd, Flag, Viewer, Viewing

RULES = Actor("rules", organises=False)
BY_RULE = "By the study's rule on "


def update_flags(crowd: Crowd, viewer: Viewer) -> None:
    """Bring the viewer's flags up to date, and exclude or restore them where that changes what the rules say."""
    answered = crowd_queries.answers_of(viewer.pk)
    before = set(viewer.flags) & set(crowd.excluding)
    viewer.flags = [flag for flag, is_raised in _tests(crowd, viewer, answered).items() if is_raised]
    broken = [Flag(flag).label.lower() for flag in viewer.flags if flag in crowd.excluding]
    # Act only when the outcome changes, so that an organiser's own decision is not overruled by the next answer.
    if bool(broken) == bool(before):
        return
    participant = viewer.participant
    participant.refresh_from_db(fields=["excluded_because"])
    if broken and not participant.excluded_because:
        exclusions.exclude_judge(participant, BY_RULE + " and ".join(broken), by=RULES)
    elif not broken and participant.excluded_because.startswith(BY_RULE):
        exclusions.restore_judge(participant, by=RULES)


def _tests(crowd: Crowd, viewer: Viewer, answered: Sequence[Any]) -> dict[Flag, bool]:
    rushed = unwatched = 0
    for viewing in answered:
        least = viewing.shown_ms * crowd.least_share / 100
        rushed += (viewing.answered_at or viewing.given_at) - viewing.given_at < timedelta(
            milliseconds=least * crowd.plays_in_a_row
        )
        unwatched += viewing.watched_ms is not None and viewing.watched_ms < least
    same = _what_never_varied(crowd.study, viewer) if len(answered) >= crowd.uniform_from else None
    return {
        Flag.RUSHED: 2 * rushed > len(answered),
        Flag.UNWATCHED: 2 * unwatched > len(answered),
        Flag.UNIFORM: same == Flag.UNIFORM,
        Flag.ONE_SIDE: same == Flag.ONE_SIDE,
        Flag.INATTENTIVE: sum(viewing.passed_check is False for viewing in answered) > crowd.checks_allowed,
    }


def _what_never_varied(study: Study, viewer: Viewer) -> Flag | None:
    """It goes by the choice or the vote where one is asked, and otherwise by every number."""
    ballots = Ballot.objects.filter(assignment__judge=viewer.participant_id, state=Ballot.State.CURRENT)
    if choices := set(Choice.objects.filter(ballot__in=ballots).values_list("a__position", "b__position", "outcome")):
        if len(choices) > len({(a, b) for a, b, _ in choices}):
            return None
        return Flag.UNIFORM if all(outcome == Choice.Outcome.TIE for *_, outcome in choices) else Flag.ONE_SIDE
    asked = [each.key for each in ballot_questions.asked_on(study, BallotKind.CLIP) if each.is_judgement]
    given = Judgement.objects.filter(ballot__in=ballots, measure__in=[TPA.key] if TPA.key in asked else asked)
    different = Counter(key for key, _ in given.values_list("measure", "value").distinct())
    # No number at all means "can't tell" throughout.
    return Flag.UNIFORM if all(count == 1 for count in different.values()) else None


def summary(study: Study) -> list[str]:
    """Sentences for the report, on who dropped out, was flagged and was excluded."""
    answered = Viewing.objects.filter(counted_viewings.ANSWERED, viewer__participant__study=study)
    if not answered.exists():
        return []
    answering = viewer_states.with_states(crowds.crowd_of(study)).filter(pk__in=answered.values("viewer"))
    viewers = list(answering.values_list("flags", "state", "participant__excluded_because"))
    reasons = [reason for _, _, reason in viewers if reason]
    by_rule = sum(reason.startswith(BY_RULE) for reason in reasons)
    unfinished = sum(state != viewer_states.State.FINISHED for _, state, _ in viewers)
    flagged = Counter(flag for flags, _, _ in viewers for flag in flags)
    unplayable = Viewing.objects.filter(counted_viewings.SKIPPED, viewer__participant__study=study).count()
    counts = (f"{flag.label.lower()}: {flagged[flag]:,}" for flag in crowds.flags_of(study))
    return [
        f"Viewers who answered: {len(viewers):,}. Unfinished, with their answers counted unless excluded: "
        f"{unfinished:,}. Excluded by the study's rules: {by_rule:,}; by an "
        f"organiser: {len(reasons) - by_rule:,}. Clips passed over as unplayable: {unplayable:,}.",
        f"Viewers flagged for {'; '.join(counts)}.",
    ]
