"""The one bridge from the database to DataFrames."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import Any

import pandas as pd
from django.db.models import Case, Count, Exists, F, Model, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, NullIf
from pandas.api.types import union_categoricals

from analysis.reports.build import prepared
from analysis.reports.facts import StudyFacts
from analysis.reports.material import Material
from analysis.reports.options import NO_OPTIONS, Options
from judging.domain import consent, rights
from judging.domain.actors import Actor
from judging.domain.rights import Right
from judging.formats.evidence import JUDGEMENT_COLUMNS, Evidence
from judging.formats.last_tags import with_last_tags
from judging.models import Ballot, Hit, Import, Judgement, Match, Role, Study
from judging.models.matches import PRACTICE
from recordings.domain import screening

_ROWS_A_PIECE = 20_000
_NUMBERS = {"value": "int64", "vote": "int64", "at": "int64", "experience": "float64"}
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
    # Read once, so that an import which completes meanwhile is in every table or in none.
    imports = list(study.imports.filter(state=Import.State.COMPLETE))
    played = study.matches.filter(Q(source=None) | Q(source__in=imports)).exclude(round__number=PRACTICE)
    matches = played.filter(voided_because="")
    judgements = Judgement.objects.filter(ballot__assignment__match__in=matches)
    hits = Hit.objects.filter(match__in=matches)
    left_out = sum((Counter(record.left_out) for record in imports), Counter[str]())
    uncounted = _uncounted_ballots(Ballot.objects.filter(assignment__match__in=matches))
    left_out += Counter({"ballots that came late": uncounted["late"]})
    left_out += Counter({"ballots replaced by a correction": uncounted["replaced"]}) + _set_aside(study, played)
    left_out += Counter({"hits that came after the study closed": hits.filter(came_after_close=True).count()})
    hits = hits.filter(came_after_close=False)
    on_the_form = _answered_on_a_ballot()
    left_out += Counter({"hits overruled by the judge's ballot": hits.filter(on_the_form).count()})
    hits = hits.exclude(on_the_form)
    counted = judgements.filter(ballot__state=Ballot.State.CURRENT)
    if not include_excluded:
        left_out += _exclusions(uncounted, hits)
        counted = counted.filter(ballot__excluded_because="", ballot__assignment__judge__excluded_because="")
        hits = hits.filter(shooter__player__excluded_because="").exclude(_ballot_is_excluded())
    return Evidence(
        judgements=_judgement_frame(counted),
        hits=_hit_frame(hits),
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
    blank = [name for name in table.columns if not (table[name].notna() & (table[name] != "")).any()]
    table = table.drop(columns=[name for name in blank if name not in JUDGEMENT_COLUMNS])
    if "reason" in table and study.consent_texts.exists():
        quotable = table["judge"].isin(consent.agreeing(study, "quoted").values_list("name", flat=True))
        table = table.assign(may_quote=quotable.map({True: "yes", False: "no"}))
    if options.pseudonyms:
        # Rows in the order of the real names would give them away.
        table = table.sort_values(list(JUDGEMENT_COLUMNS), ignore_index=True)
    return table.assign(simulated="yes") if study.simulated else table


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


def _judgement_frame(judgements: QuerySet[Judgement]) -> pd.DataFrame:
    judge = "ballot__assignment__judge"
    return _frame(
        judgements,
        {
            "judge": F(f"{judge}__name"),
            "match": _match_name("seat__match"),
            "player": F("seat__player__name"),
            "kind": _kind("seat__player"),
            "measure": F("measure"),
            "value": F("value"),
            "context": F("seat__match__context__name"),
            "round": F("seat__match__round__number"),
            "experience": F(f"{judge}__experience"),
            "judge_group": F(f"{judge}__judge_group"),
            "reason": Coalesce(NullIf("reason", Value("")), "ballot__reason", output_field=TextField()),
            "version": F("seat__player__version"),
            "notes": F("seat__player__notes"),
        },
    )


def _hit_frame(hits: QuerySet[Hit]) -> pd.DataFrame:
    return _frame(
        hits,
        {
            "match": _match_name("match"),
            "context": F("match__context__name"),
            "judge": F("shooter__player__name"),
            "judge_alias": F("shooter__alias"),
            "judge_kind": _kind("shooter__player"),
            "player": F("target__player__name"),
            "alias": F("target__alias"),
            "kind": _kind("target__player"),
            "vote": F("voted_human"),
            "at": F("at"),
            "round": F("match__round__number"),
            "judge_group": F("shooter__player__judge_group"),
        },
        # Hits of the same instant must not be decided by which batch came first.
        first_by="sender_id",
    )


def _match_name(match: str) -> Case:
    return Case(When(**{f"{match}__source": None}, then=f"{match}__key"), default=f"{match}__imported_name")


def _kind(player: str) -> Case:
    return Case(
        When(**{f"{player}__role": Role.BOT}, then=Value("bot")),
        When(**{f"{player}__isnull": False}, then=Value("human")),
    )


def _frame(rows: QuerySet[Model], columns: Mapping[str, Combinable], first_by: str = "pk") -> pd.DataFrame:
    records = rows.order_by(first_by, "pk").values_list(*columns.values()).iterator(chunk_size=_ROWS_A_PIECE)
    # As categories, a piece takes a fraction of the memory of its rows.
    pieces = [_piece(list(islice(records, _ROWS_A_PIECE)), list(columns))]
    while batch := list(islice(records, _ROWS_A_PIECE)):
        pieces.append(_piece(batch, list(columns)))
    return pd.DataFrame({name: _joined([piece[name] for piece in pieces]) for name in columns})


def _piece(records: list[tuple[object, ...]], columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(records, columns=columns, dtype=object)
    texts = {name: frame[name].fillna("").astype("str").astype("category") for name in columns if name not in _NUMBERS}
    return frame.assign(**texts).astype({name: _NUMBERS[name] for name in columns if name in _NUMBERS})


def _joined(pieces: "list[pd.Series[Any]]") -> "pd.Series[Any]":
    if pieces[0].name in _NUMBERS:
        return pd.concat(pieces, ignore_index=True)
    return pd.Series(union_categoricals(pieces, sort_categories=True))
