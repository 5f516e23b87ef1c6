"""What counts in a study, as DataFrames."""

from collections import Counter
from collections.abc import Iterator, Mapping

import pandas as pd
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from analysis import export, frames
from analysis.reports.build import prepared
from analysis.reports.facts import StudyFacts
from analysis.reports.material import Material
from analysis.reports.options import NO_OPTIONS, Options
from judging.domain import rights
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.formats.evidence import JUDGEMENT_COLUMNS, Evidence
from judging.formats.last_tags import with_last_tags
from judging.models import Ballot, Hit, Import, Judgement, Match, Study
from judging.models.matches import PRACTICE
from recordings.domain import screening

_EXCLUSIONS = ("ballots excluded by an organiser", "ballots of excluded judges", "hits by excluded judges")


def study_facts(study: Study) -> StudyFacts:
    return StudyFacts(
        name=study.name,
        protocol=study.protocol,
        instructions=study.instructions,
        margin=study.margin,
        margin_locked=study.margin_locked,
        closed=study.closed_at is not None,
    )


def study_evidence(study: Study, *, by: Actor, include_excluded: bool = False) -> Evidence:
    """Everything that counts in a study, under real names. Late and replaced ballots never do."""
    rights.require(study, Right.ANALYSE, by=by)
    imports, played = _played(study)
    matches = played.filter(voided_because="")
    hits = Hit.objects.filter(match__in=matches)
    left_out = sum((Counter(record.left_out) for record in imports), Counter[str]())
    uncounted = _uncounted_ballots(Ballot.objects.filter(assignment__match__in=matches))
    left_out += Counter({"ballots that came late": uncounted["late"]})
    left_out += Counter({"ballots replaced by a correction": uncounted["replaced"]}) + _set_aside(study, played)
    left_out += Counter({"hits that came after the study closed": hits.filter(came_after_close=True).count()})
    overruled = hits.filter(_answered_on_a_ballot(), came_after_close=False)
    left_out += Counter({"hits overruled by the judge's ballot": overruled.count()})
    if not include_excluded:
        left_out += _exclusions(uncounted, _counted_hits(played, include_excluded=True))
    return Evidence(
        judgements=frames.judgement_frame(_counted_judgements(played, include_excluded=include_excluded)),
        hits=frames.hit_frame(_counted_hits(played, include_excluded=include_excluded)),
        left_out=dict(left_out),
        caveats=(*dict.fromkeys(caveat for record in imports for caveat in record.caveats), *screening.summary(study)),
        simulated=study.simulated,
    )


def has_exclusions(evidence: Evidence) -> bool:
    return any(evidence.left_out.get(reason) for reason in _EXCLUSIONS)


def filter_choices(study: Study, *, by: Actor) -> dict[str, list[str]]:
    """The values that each filter could take, by its column."""
    rights.require(study, Right.ANALYSE, by=by)
    groups = study.participants.exclude(judge_group="").order_by("judge_group").values_list("judge_group", flat=True)
    return {
        "context": list(study.contexts.order_by("name").values_list("name", flat=True)),
        "round": [str(number) for number in study.rounds.exclude(number=PRACTICE).values_list("number", flat=True)],
        "judge_group": list(groups.distinct()),
    }


def judgement_table(study: Study, *, by: Actor, options: Options = NO_OPTIONS) -> pd.DataFrame:
    """The table for export: last tags included, and only those further columns that hold something."""
    evidence = study_evidence(study, by=by, include_excluded=options.include_excluded)
    table = with_last_tags(prepared(Material(evidence), options).evidence).judgements
    if options.pseudonyms:
        # Rows in the order of the real names would give them away.
        table = table.sort_values(list(JUDGEMENT_COLUMNS), ignore_index=True)
    return export.whole(study, table)


def judgement_pieces(study: Study, *, by: Actor, options: Options = NO_OPTIONS) -> Iterator[pd.DataFrame]:
    """The rows of `judgement_table`, in memory that does not grow with their number."""
    if options.pseudonyms:
        # Each pseudonym depends on all of its person's rows, and the order on all the pseudonyms.
        return iter([judgement_table(study, by=by, options=options)])
    rights.require(study, Right.ANALYSE, by=by)
    _, played = _played(study)
    judgements = _counted_judgements(played, include_excluded=options.include_excluded)
    hits = _counted_hits(played, include_excluded=options.include_excluded)
    return export.in_pieces(study, judgements, hits, options.filters)


def _played(study: Study) -> tuple[list[Import], QuerySet[Match]]:
    # Read once, so that an import which completes meanwhile is in every table or in none.
    imports = list(study.imports.filter(state=Import.State.COMPLETE))
    return imports, study.matches.filter(Q(source=None) | Q(source__in=imports)).exclude(round__number=PRACTICE)


def _counted_judgements(played: QuerySet[Match], *, include_excluded: bool) -> QuerySet[Judgement]:
    current = Judgement.objects.filter(
        ballot__assignment__match__in=played.filter(voided_because=""), ballot__state=Ballot.State.CURRENT
    )
    if include_excluded:
        return current
    return current.filter(ballot__excluded_because="", ballot__assignment__judge__excluded_because="")


def _counted_hits(played: QuerySet[Match], *, include_excluded: bool) -> QuerySet[Hit]:
    in_time = Hit.objects.filter(match__in=played.filter(voided_because=""), came_after_close=False)
    hits = in_time.exclude(_answered_on_a_ballot())
    if include_excluded:
        return hits
    return hits.filter(shooter__player__excluded_because="").exclude(_ballot_is_excluded())


def _set_aside(study: Study, played: QuerySet[Match]) -> Counter[str]:
    void = played.exclude(voided_because="")
    return Counter(
        {
            "void matches": void.count(),
            "ballots on void matches": Ballot.objects.filter(
                assignment__match__in=void, state=Ballot.State.CURRENT
            ).count(),
            "participants who withdrew": study.participants.exclude(withdrawn_at=None).count(),
        }
    )


def _shooters_ballots() -> QuerySet[Ballot]:
    own = Ballot.objects.filter(assignment__match=OuterRef("match"), assignment__judge=OuterRef("shooter__player"))
    return own.filter(state=Ballot.State.CURRENT, assignment__match__source=None)


def _answered_on_a_ballot() -> Exists:
    """The form is filled in after the match and at leisure, so it outranks the gun."""
    return Exists(_shooters_ballots().filter(judgements__seat=OuterRef("target")))


def _ballot_is_excluded() -> Exists:
    return Exists(_shooters_ballots().exclude(excluded_because=""))


def _uncounted_ballots(ballots: QuerySet[Ballot]) -> dict[str, int]:
    """In one pass, which takes seconds where there are a million."""
    current, by_kept_judge = Q(state=Ballot.State.CURRENT), Q(assignment__judge__excluded_because="")
    return ballots.aggregate(
        late=Count("pk", filter=Q(state=Ballot.State.LATE)),
        replaced=Count("pk", filter=Q(state=Ballot.State.SUPERSEDED)),
        excluded=Count("pk", filter=current & by_kept_judge & ~Q(excluded_because="")),
        of_excluded_judges=Count("pk", filter=current & ~by_kept_judge),
    )


def _exclusions(uncounted: Mapping[str, int], hits: QuerySet[Hit]) -> Counter[str]:
    by_excluded = hits.exclude(shooter__player__excluded_because="").count()
    counts = uncounted["excluded"], uncounted["of_excluded_judges"], by_excluded
    return Counter(dict(zip(_EXCLUSIONS, counts, strict=True)))
