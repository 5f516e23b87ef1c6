"""Which matches, ballots and hits count, and why the rest do not. Every page, counter, export and report asks here."""

from collections import Counter
from enum import StrEnum

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Value, When

from judging.measures import FPA
from judging.models import Assignment, Ballot, BallotAnswer, Choice, Hit, Import, Judgement, Match, Study
from judging.models.matches import PRACTICE


class LeftOut(StrEnum):
    """Why something is not counted, as a report says it."""

    LATE = "ballots that came late"
    CORRECTED = "ballots replaced by a correction"
    VOID_MATCH = "void matches"
    ON_VOID_MATCH = "ballots on void matches"
    WITHDRAWN = "participants who withdrew"
    HIT_AFTER_CLOSE = "hits that came after the study closed"
    HIT_OVERRULED = "hits overruled by the judge's ballot"
    EXCLUDED = "ballots excluded by an organiser"
    JUDGE_EXCLUDED = "ballots of excluded judges"
    HIT_JUDGE_EXCLUDED = "hits by excluded judges"
    HIT_BALLOT_EXCLUDED = "hits by a judge whose ballot on the match is excluded"


#: The reasons that an analyst can lift, to see whether a result depends on them.
EXCLUSIONS = (LeftOut.EXCLUDED, LeftOut.JUDGE_EXCLUDED, LeftOut.HIT_JUDGE_EXCLUDED, LeftOut.HIT_BALLOT_EXCLUDED)


def loaded_matches(study: Study) -> QuerySet[Match]:
    """The study's matches, without those of an import that has not finished or was removed."""
    return study.matches.filter(~Q(kind=Match.Kind.IMPORTED) | Q(source__state=Import.State.COMPLETE))


def ballot_counts(path: str = "") -> Q:
    """Whether a ballot counts, given that its match does. `path` leads to the ballot, as in "ballot__"."""
    return _is_current(path) & Q(**{f"{path}excluded_because": "", f"{path}assignment__judge__excluded_because": ""})


def has_counted_ballot(assignment: str = "pk") -> Exists:
    """Whether the assignment in this field of the outer query has a ballot that counts, given that its match does."""
    return Exists(Ballot.objects.filter(ballot_counts(), assignment=OuterRef(assignment)))


def has_answered() -> Q:
    """Whether an assignment's judge has answered in time, on the form or with the gun, even if it is excluded."""
    ballots = Ballot.objects.filter(_is_current(), assignment=OuterRef("pk"))
    hits = Hit.objects.filter(match=OuterRef("match"), shooter__player=OuterRef("judge"), came_after_close=False)
    return Q(Exists(ballots)) | Q(Exists(hits))


class Counted:
    """What counts in one study.

    Its imports are read once, so that one which completes or is removed meanwhile is in every table or in none.
    """

    def __init__(self, study: Study, *, include_excluded: bool = False) -> None:
        self.study, self.include_excluded = study, include_excluded
        self.imports = list(study.imports.filter(state=Import.State.COMPLETE))
        loaded = study.matches.filter(~Q(kind=Match.Kind.IMPORTED) | Q(source__in=self.imports))
        self._without_practice = loaded.exclude(round__number=PRACTICE)

    def matches(self) -> QuerySet[Match]:
        return self._without_practice.filter(voided_because="")

    def assignments(self) -> QuerySet[Assignment]:
        """The assignments whose remarks count. They need no ballot, but excluding the ballot excludes the remarks."""
        assignments = Assignment.objects.filter(match__in=self.matches())
        if self.include_excluded:
            return assignments
        excluded = Ballot.objects.filter(_is_current(), assignment=OuterRef("pk")).exclude(excluded_because="")
        return assignments.filter(judge__excluded_because="").exclude(Exists(excluded))

    def ballots(self) -> QuerySet[Ballot]:
        return Ballot.objects.filter(self._ballot_counts(""), assignment__match__in=self.matches())

    def judgements(self) -> QuerySet[Judgement]:
        return Judgement.objects.filter(self._ballot_counts("ballot__"), ballot__assignment__match__in=self.matches())

    def answers(self) -> QuerySet[BallotAnswer]:
        return BallotAnswer.objects.filter(
            self._ballot_counts("ballot__"), ballot__assignment__match__in=self.matches()
        )

    def choices(self) -> QuerySet[Choice]:
        return Choice.objects.filter(self._ballot_counts("ballot__"), ballot__assignment__match__in=self.matches())

    def hits(self) -> QuerySet[Hit]:
        """The hits that count, from which each judge's last vote on each player is derived."""
        reasons = ["", *EXCLUSIONS] if self.include_excluded else [""]
        return self._hits().alias(reason=_why_a_hit_is_left_out()).filter(reason__in=reasons)

    def left_out(self) -> dict[str, int]:
        """How many things each reason leaves out. Practice is not listed, as it was never meant to count."""
        void = self._without_practice.exclude(voided_because="")
        found = self._uncounted_ballots()
        found[LeftOut.VOID_MATCH] = void.count()
        found[LeftOut.ON_VOID_MATCH] = Ballot.objects.filter(_is_current(), assignment__match__in=void).count()
        found[LeftOut.WITHDRAWN] = self.study.participants.exclude(withdrawn_at=None).count()
        found |= dict(self._hits().order_by().values_list(_why_a_hit_is_left_out()).annotate(Count("pk")))
        lifted = EXCLUSIONS if self.include_excluded else ()
        own = Counter({reason.value: found.get(reason, 0) for reason in LeftOut if reason not in lifted})
        return dict(sum((Counter(record.left_out) for record in self.imports), Counter[str]()) + own)

    def _ballot_counts(self, path: str) -> Q:
        return _is_current(path) if self.include_excluded else ballot_counts(path)

    def _hits(self) -> QuerySet[Hit]:
        return Hit.objects.filter(match__in=self.matches())

    def _uncounted_ballots(self) -> dict[str, int]:
        """Count every reason in one query, as each pass over a million ballots takes seconds."""
        by_kept_judge = Q(assignment__judge__excluded_because="")
        conditions = {
            LeftOut.LATE: Q(state=Ballot.State.LATE),
            LeftOut.CORRECTED: Q(state=Ballot.State.SUPERSEDED),
            LeftOut.EXCLUDED: _is_current() & by_kept_judge & ~Q(excluded_because=""),
            LeftOut.JUDGE_EXCLUDED: _is_current() & ~by_kept_judge,
        }
        ballots = Ballot.objects.filter(assignment__match__in=self.matches())
        counts = ballots.aggregate(**{reason.name: Count("pk", filter=met) for reason, met in conditions.items()})
        return {LeftOut[name]: count for name, count in counts.items()}


def _is_current(path: str = "") -> Q:
    return Q(**{f"{path}state": Ballot.State.CURRENT})


def _why_a_hit_is_left_out() -> Case:
    """The first reason that applies, or ""."""
    shooters_ballots = Ballot.objects.filter(
        _is_current(),
        assignment__match=OuterRef("match"),
        assignment__judge=OuterRef("shooter__player"),
    ).exclude(assignment__match__kind=Match.Kind.IMPORTED)
    conditions: dict[LeftOut, Q | Exists] = {
        LeftOut.HIT_AFTER_CLOSE: Q(came_after_close=True),
        # The form is filled in after the match and at leisure, so it outranks the gun.
        LeftOut.HIT_OVERRULED: Exists(
            shooters_ballots.filter(
                Q(judgements__seat=OuterRef("target"), judgements__measure=FPA.key)
                | Q(answers__seat=OuterRef("target"), answers__key=FPA.key)
            )
        ),
        LeftOut.HIT_JUDGE_EXCLUDED: ~Q(shooter__player__excluded_because=""),
        LeftOut.HIT_BALLOT_EXCLUDED: Exists(shooters_ballots.exclude(excluded_because="")),
    }
    return Case(*(When(met, then=Value(reason.value)) for reason, met in conditions.items()), default=Value(""))
