"""Reads what a study played, showed and asked, for the paragraph on its procedure."""

from django.db.models import Count, Exists, Max, Min, OuterRef, Q

from analysis.datasets.study_questions import with_end_labels
from analysis.reports import wording
from analysis.reports.inputs.report_data import AskedQuestion, ClipFacts, MatchFacts, Procedure
from judging.domain.voting import ballot_questions
from judging.domain.voting.counting import Counted
from judging.models import Match, Seat, Study
from judging.models.matches import PRACTICE
from judging.questions.specs import BallotKind, QuestionSpec
from recordings.clips.domain.viewers.counted_viewings import counted_viewings
from recordings.models import Clip, Crowd, Recording, TrialClip


def procedure(study: Study) -> Procedure:
    counted = Counted(study)
    matches, clips = _matches(study, counted), _clips(study)
    held = {BallotKind.LIVE: matches, BallotKind.CLIP: clips}
    asked = [question for question in ballot_questions.questions_of(study) if held.get(question.ballot)]
    return Procedure(matches, clips, tuple(map(_question, asked)), has_imports=bool(counted.imports))


def _question(question: QuestionSpec) -> AskedQuestion:
    scale = wording.scale(with_end_labels(question)) if question.is_numeric and not question.is_vote else ""
    return AskedQuestion(question.key, question.text, scale, on_clips=question.ballot == BallotKind.CLIP)


def _matches(study: Study, counted: Counted) -> MatchFacts | None:
    answered = Exists(counted.ballots().filter(assignment__match=OuterRef("pk")))
    shot_in = Exists(counted.hits().filter(match=OuterRef("pk")))
    played = counted.matches().filter(answered | shot_in, kind=Match.Kind.LIVE)
    found = played.aggregate(
        count=Count("pk"),
        rounds=Count("round", distinct=True),
        shortest=Min("round__minutes"),
        longest=Max("round__minutes"),
    )
    if not found["count"]:
        return None
    return MatchFacts(
        count=found["count"],
        rounds=found["rounds"],
        minutes=(found["shortest"], found["longest"]),
        had_practice=study.matches.filter(round__number=PRACTICE, assignments__ballots__isnull=False).exists(),
        recorded=played.filter(Exists(Recording.objects.filter(assignment__match=OuterRef("pk")))).count(),
    )


def _clips(study: Study) -> ClipFacts | None:
    viewings = counted_viewings(study)
    in_trials = TrialClip.objects.filter(viewing__in=viewings).values("clip")
    shown = Clip.objects.filter(Q(pk__in=viewings.values("clip")) | Q(pk__in=in_trials), is_practice=False)
    found = shown.aggregate(
        count=Count("pk"),
        silent=Count("pk", filter=Q(muted=True)),
        shortest=Min("duration_ms"),
        longest=Max("duration_ms"),
    )
    if not found["count"]:
        return None
    crowd = Crowd.objects.filter(study=study).first() or Crowd()
    by_viewer = viewings.filter(clip__is_practice=False).order_by().values("viewer").annotate(answered=Count("pk"))
    each = by_viewer.aggregate(fewest=Min("answered"), most=Max("answered"))
    return ClipFacts(
        count=found["count"],
        players=Seat.objects.filter(match__in=shown.values("match")).order_by().values("player").distinct().count(),
        durations_ms=(found["shortest"], found["longest"]),
        muted=found["silent"],
        height=crowd.height,
        answered_each=(each["fewest"], each["most"]),
        trial_size=crowd.trial_size if study.protocol_spec.has_trials else None,
        play_together=crowd.playback == Crowd.Playback.TOGETHER,
        practice_clips=Clip.objects.filter(match__study=study, is_practice=True, is_retired=False).count(),
        must_watch=crowd.must_watch,
        attention_checks=crowd.checks,
    )
