"""What is refused, and what is pointed out, when files meet what a study already holds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd
from django.db.models import Q

from judging.errors import InputError
from judging.formats import near_names
from judging.formats.evidence import Evidence
from judging.models import Import, Judgement, Role, Study

#: File names, by a digest of their bytes or by a fingerprint of their judgements.
Files = Mapping[str, str]


def checked(study: Study, evidence: Evidence, files: Files, fingerprints: Files) -> Evidence:
    """Return the evidence with any further caveats, or raise InputError."""
    source = ", ".join(files.values())
    if evidence.simulated != study.simulated:
        data, other = ("simulated", "real") if evidence.simulated else ("real", "simulated")
        raise InputError(f"These data are {data} and “{study.slug}” is {other}. Import them into a new study.")
    if (evidence.judgements["value"] % 1 != 0).any():
        raise InputError(
            f"{source}: on the scale of 0 to 4 some ratings fall between the points, and a study stores whole ones. "
            "`botprize analyse` takes the file as it is. To import it, give each answer a whole value with --value."
        )
    _refuse_repeated_files(study, {**files, **fingerprints})
    _refuse_known_matches(study, evidence, source)
    _refuse_changed_kinds(study, evidence, source)
    return replace(evidence, caveats=(*evidence.caveats, *_near_names(study, evidence), *_overlap(study, evidence)))


def _refuse_repeated_files(study: Study, files: Files) -> None:
    for earlier in study.imports.filter(state=Import.State.COMPLETE):
        known = earlier.files | earlier.fingerprints
        for key in files.keys() & known.keys():
            raise InputError(
                f"{files[key]} was imported into “{study.slug}” on {earlier.created_at:%Y-%m-%d}, as "
                f"{known[key]}. Leave it out, or its judgements would count twice."
            )


def _refuse_known_matches(study: Study, evidence: Evidence, source: str) -> None:
    played_here = set(study.matches.filter(source=None).values_list("key", flat=True))
    logged = study.matches.filter(source__state=Import.State.COMPLETE, hits__isnull=False)
    known = (played_here & set(evidence.judgements["match"].unique())) | (
        set(logged.values_list("imported_name", flat=True).distinct()) & set(evidence.hits["match"].unique())
    )
    if known:
        raise InputError(
            f"{source}: “{study.slug}” already holds the match “{min(known)}”, whose judgements "
            "would count twice. Import into a new study."
        )


def _refuse_changed_kinds(study: Study, evidence: Evidence, source: str) -> None:
    roles = _roles(study)
    hits = evidence.hits
    for pairs in (evidence.judgements[["player", "kind"]], hits[["player", "kind"]], hits[["judge", "judge_kind"]]):
        for name, kind in pairs.drop_duplicates().itertuples(index=False):
            if name in roles and (known := "bot" if roles[name] == Role.BOT else "human") != kind:
                raise InputError(
                    f"{source}: “{name}” is a {kind} here, but a {known} in the study. "
                    "A player cannot be both: correct the kind, or give them different names."
                )


def _near_names(study: Study, evidence: Evidence) -> Iterator[str]:
    """Pairs of one name that the files bring and one that only the study has."""
    roles = _roles(study)
    seated = study.participants.filter(seats__isnull=False).values_list("name", flat=True).distinct()
    players = (roles.keys() & set(seated)) | {name for name, role in roles.items() if role != Role.JUDGE}
    judges = {name for name, role in roles.items() if role == Role.JUDGE}
    for column, known, find in (
        ("player", players, near_names.near_players),
        ("judge", judges, near_names.written_alike),
        ("context", set(study.contexts.values_list("name", flat=True)), near_names.written_alike),
    ):
        brought = {*evidence.judgements[column].unique(), *evidence.hits[column].unique()} - {""}
        new, old = brought - known, known - brought
        pairs = [pair for pair in find(new | old) if (pair[0] in new) != (pair[1] in new)] if old else []
        yield from near_names.caveats(pairs, f"{column}s")


def _overlap(study: Study, evidence: Evidence) -> Iterator[str]:
    """Judging twice is allowed, so this cannot be refused, but it is mostly a later export of the same answers."""
    if _roles(study).keys().isdisjoint(evidence.judgements["judge"].unique()):
        return
    fields = {
        "judge": "ballot__assignment__judge__name",
        "match": "seat__match__imported_name",
        "context": "seat__match__context__name",
        "player": "seat__player__name",
        "measure": "measure",
    }
    stored = Judgement.objects.filter(seat__match__study=study, seat__match__source__state=Import.State.COMPLETE)
    earlier = pd.DataFrame(stored.values_list(*fields.values()).distinct().iterator(), columns=list(fields)).fillna("")
    if count := len(evidence.judgements[list(fields)].astype("str").merge(earlier.astype("str"))):
        yield (
            f"An import repeats the judge, player and match of an earlier one in {count:,} of its judgements. Both are "
            "counted, so a later export of the same answers would count them twice."
        )


def _roles(study: Study) -> dict[str, str]:
    people = study.participants.filter(Q(source=None) | Q(source__state=Import.State.COMPLETE))
    return dict(people.values_list("name", "role"))
