"""Checks files against what a study already holds, refusing repeats and conflicts and warning of likely mistakes."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import pandas as pd
from django.db.models import Model, Q, QuerySet

from botprize.base.errors import InputError
from judging.domain.importing import import_scales, import_versions
from judging.domain.importing.import_rows import appears_in
from judging.domain.voting.counting import Counted
from judging.formats import similar_names
from judging.formats.choices.choice_rows import by_player
from judging.formats.evidence import Evidence
from judging.formats.option_names import either
from judging.models import Choice, Import, Judgement, Match, Role, Study

#: File names, by a hash of their bytes or of what was read from them.
Files = Mapping[str, str]


class RepeatedImportError(InputError):
    """The study holds these answers already."""


def checked(
    study: Study, evidence: Evidence, files: Files, fingerprints: Files, replacing: Collection[Import] = ()
) -> Evidence:
    """Return the evidence as it is to be stored, or raise InputError. Imports in `replacing` are ignored."""
    kept = [record for record in Counted(study).imports if record not in replacing]
    source = ", ".join(files.values())
    if evidence.simulated != study.simulated:
        data, other = ("simulated", "real") if evidence.simulated else ("real", "simulated")
        raise InputError(f"These data are {data} and “{study.slug}” is {other}. Import them into a new study.")
    import_scales.fit(study, evidence, source, replacing)
    evidence, roles = import_versions.named_for(study, evidence, kept), _roles(study, kept)
    _refuse_repeated_files(study, kept, {**files, **fingerprints})
    _refuse_known_matches(study, kept, evidence, source)
    _refuse_changed_kinds(roles, evidence, source)
    caveats = (
        *evidence.caveats,
        *_near_names(study, kept, roles, evidence),
        *_overlap(kept, roles, evidence),
        *_choice_overlap(kept, roles, evidence),
    )
    return replace(evidence, caveats=caveats)


def repeated_in(earlier: Import, files: Files) -> list[str]:
    """Return the hashes that these files share with an earlier import."""
    return sorted(files.keys() & (earlier.files | earlier.fingerprints).keys())


def _refuse_repeated_files(study: Study, kept: list[Import], files: Files) -> None:
    for earlier in kept:
        for key in repeated_in(earlier, files):
            raise RepeatedImportError(
                f"{files[key]} was imported into “{study.slug}” on {earlier.created_at:%Y-%m-%d}, as "
                f"{(earlier.files | earlier.fingerprints)[key]}, and its judgements would count twice. "
                + either(
                    "Leave it out, or have it replace that import (--replace).",
                    page="Discard the file, or choose below that it replaces that import.",
                )
            )


def _refuse_known_matches(study: Study, kept: list[Import], evidence: Evidence, source: str) -> None:
    played_here = set(study.matches.exclude(kind=Match.Kind.IMPORTED).values_list("key", flat=True))
    logged = study.matches.filter(source__in=kept, hits__isnull=False)
    known = (played_here & {*evidence.judgements["match"].unique(), *evidence.choices["trial"].unique()}) | (
        set(logged.values_list("imported_name", flat=True).distinct()) & set(evidence.hits["match"].unique())
    )
    if known:
        raise InputError(
            f"{source}: “{study.slug}” already holds the match “{min(known)}”, whose judgements "
            "would count twice. Import into a new study."
        )


def _refuse_changed_kinds(roles: Mapping[str, str], evidence: Evidence, source: str) -> None:
    hits = evidence.hits
    for pairs in (*(table[["player", "kind"]] for table in _tables(evidence)), hits[["judge", "judge_kind"]]):
        for name, kind in pairs.drop_duplicates().itertuples(index=False):
            if name in roles and (known := "bot" if roles[name] == Role.BOT else "human") != kind:
                raise InputError(
                    f"{source}: “{name}” is a {kind} here, but a {known} in the study. "
                    "A player cannot be both: correct the kind, or give them different names."
                )


def _near_names(study: Study, kept: list[Import], roles: Mapping[str, str], evidence: Evidence) -> Iterator[str]:
    """Warn of each new name in the files that looks like another spelling of a name in the study."""
    contexts = study.contexts.filter(Q(source=None) | Q(matches__source__in=kept))
    seated = study.participants.filter(seats__isnull=False).values_list("name", flat=True).distinct()
    players = (roles.keys() & set(seated)) | {name for name, role in roles.items() if role != Role.JUDGE}
    judges = {name for name, role in roles.items() if role == Role.JUDGE}
    for column, known, find in (
        ("player", players, similar_names.similar_players),
        ("judge", judges, similar_names.written_alike),
        ("context", set(contexts.values_list("name", flat=True).distinct()), similar_names.written_alike),
    ):
        brought = {name for table in _tables(evidence) for name in table[column].unique()} - {""}
        new, old = brought - known, known - brought
        pairs = [pair for pair in find(new | old) if (pair[0] in new) != (pair[1] in new)] if old else []
        yield from similar_names.caveats(pairs, f"{column}s")


def _overlap(kept: list[Import], roles: Mapping[str, str], evidence: Evidence) -> Iterator[str]:
    """Warn of judgements that repeat earlier ones. Judging twice is allowed, but this usually means a second export."""
    if roles.keys().isdisjoint(evidence.judgements["judge"].unique()):
        return
    fields = {
        "judge": "ballot__assignment__judge__name",
        "match": "seat__match__imported_name",
        "context": "seat__match__context__name",
        "player": "seat__player__name",
        "measure": "measure",
    }
    if count := _repeats(evidence.judgements, Judgement.objects.filter(seat__match__source__in=kept), fields):
        yield (
            f"An import repeats the judge, player and match of an earlier one in {count:,} of its judgements. Both are "
            "counted, so a later export of the same answers would count them twice."
        )


def _choice_overlap(kept: list[Import], roles: Mapping[str, str], evidence: Evidence) -> Iterator[str]:
    if roles.keys().isdisjoint(evidence.choices["judge"].unique()):
        return
    fields = {
        "judge": "ballot__assignment__judge__name",
        "trial": "a__match__imported_name",
        "context": "a__match__context__name",
        "a": "a__player__name",
        "b": "b__player__name",
    }
    if count := _repeats(evidence.choices, Choice.objects.filter(a__match__source__in=kept), fields):
        yield (
            f"An import repeats the judge, players and trial of an earlier one in {count:,} of its choices. Both are "
            "counted, so a later export of the same answers would count them twice."
        )


def _repeats(table: pd.DataFrame, stored: QuerySet[Model], fields: Mapping[str, str]) -> int:
    """Count the table's rows that match a stored one in these columns, each given with its field."""
    earlier = pd.DataFrame(stored.values_list(*fields.values()).distinct().iterator(), columns=list(fields)).fillna("")
    return len(table[list(fields)].astype("str").merge(earlier.astype("str")))


def _tables(evidence: Evidence) -> list[pd.DataFrame]:
    """The tables that name judges, players and contexts."""
    return [evidence.judgements, evidence.hits, *by_player(evidence.choices)]


def _roles(study: Study, kept: list[Import]) -> dict[str, str]:
    people = study.participants.filter(Q(source=None) | Q(source__in=kept) | appears_in(kept))
    return dict(people.values_list("name", "role"))
