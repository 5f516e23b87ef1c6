"""Stores the judgements, hits and choices of one import as database rows, in many short transactions."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

import pandas as pd
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from botprize.base.progress import Progress
from judging.domain.importing import import_states
from judging.domain.importing.import_trials import runs_of_trials, trials_of
from judging.domain.write_backoff import BATCH, WriteBackoff
from judging.formats.choices.choice_rows import by_player
from judging.formats.evidence import Evidence
from judging.models import Assignment, Ballot, Choice, Context, Hit, Import, Judgement, Match, Participant, Role, Seat

Row = TypeVar("Row", bound=Model)
Key = TypeVar("Key")


def appears_in(imports: Collection[Import]) -> Q:
    """Whether a participant judges or plays in one of these imports, whichever import first brought them."""
    seats = Seat.objects.filter(player=OuterRef("pk"), match__source__in=imports)
    return Q(Exists(seats)) | Q(Exists(Assignment.objects.filter(judge=OuterRef("pk"), match__source__in=imports)))


class RowWriter:
    def __init__(self, record: Import, evidence: Evidence, judgements: pd.DataFrame, progress: Progress) -> None:
        """`judgements` are those of the evidence, on the study's scales."""
        self.record, self.study, self.progress = record, record.study, progress
        self.judgements = judgements.assign(alias="")
        self.hits, self.choices = evidence.hits, evidence.choices
        #: The tables that name judges, players and contexts.
        self._named = [self.judgements, self.hits, *by_player(self.choices)]
        self.written = 0
        self._backoff = WriteBackoff()

    @contextmanager
    def batch(self) -> Iterator[None]:
        with transaction.atomic():
            import_states.require("store", self.record)
            yield

    def write(self) -> None:
        self.people = self._write_people()
        self.contexts = self._write_contexts()
        self.matches = self._write_matches()
        self.seats = self._write_seats()
        self._write_ballots()
        self._write_hits()
        self._write_choices()

    def update_details(self, people: QuerySet[Participant]) -> None:
        """Give people who appeared only in a replaced import the role and details that the new files state."""
        blank = {"experience": None, "judge_group": "", "version": "", "notes": ""}
        for stored in people.values("pk", "name", "role", *blank):
            described = self._described.get(stored["name"])
            if described and stored != stored | blank | described:
                Participant.objects.filter(pk=stored["pk"]).update(**blank | described)

    def _write_people(self) -> dict[str, int]:
        kinds = dict(_distinct(["player", "kind"], *self._named))
        kinds |= dict(_distinct(["judge", "judge_kind"], self.hits))
        kinds.pop("", None)
        judges = dict.fromkeys(name for (name,) in _distinct(["judge"], *self._named))
        known = {person.name: person for person in self.study.participants.all()}
        details = self._details()
        roles = dict.fromkeys(kinds, Role.HUMAN) | dict.fromkeys(judges, Role.JUDGE)
        roles |= {name: Role.BOT for name, kind in kinds.items() if kind == "bot"}
        described = {name: {"role": role, **details.get(name, {})} for name, role in roles.items()}
        self._described = {name: fields for name, fields in described.items() if name in known}
        new = (
            (name, Participant(study=self.study, source=self.record, name=name, **fields))
            for name, fields in described.items()
            if name not in known
        )
        return {name: person.pk for name, person in known.items()} | self._insert(new)

    def _details(self) -> dict[str, dict[str, Any]]:
        details: dict[str, dict[str, Any]] = {}
        for column, owner in {
            "experience": "judge",
            "judge_group": "judge",
            "version": "player",
            "notes": "player",
        }.items():
            tables = [table.dropna(subset=column) for table in (self.judgements, self.choices) if column in table]
            for name, value in _distinct([owner, column], *tables):
                if value != "":
                    details.setdefault(name, {})[column] = value
        return details

    def _write_contexts(self) -> dict[str, int]:
        contexts = dict(self.study.contexts.values_list("name", "pk"))
        return contexts | self._insert(
            (name, Context(study=self.study, source=self.record, name=name))
            for (name,) in _distinct(["context"], *self._named)
            if name and name not in contexts
        )

    def _write_matches(self) -> dict[tuple[str, str], int]:
        match_keys = _distinct(["match", "context"], self.judgements, self.hits)
        return self._insert(((name, context), self._match(name, context)) for name, context in match_keys)

    def _match(self, name: str, context: str) -> Match:
        return Match(
            study=self.study,
            kind=Match.Kind.IMPORTED,
            source=self.record,
            imported_name=name,
            context_id=self.contexts.get(context),
        )

    def _write_seats(self) -> dict[tuple[str, str, str, str], int]:
        shooters = self.hits.assign(player=self.hits["judge"], alias=self.hits["judge_alias"])
        seats = _distinct(["match", "context", "player", "alias"], self.judgements, self.hits, shooters)
        return self._insert(
            (
                (match, context, player, alias),
                Seat(
                    match_id=self.matches[match, context], position=position, player_id=self.people[player], alias=alias
                ),
            )
            for position, (match, context, player, alias) in enumerate(seats, start=1)
            if player
        )

    def _write_ballots(self) -> None:
        assignments = self._insert(
            ((match, context, judge), Assignment(match_id=self.matches[match, context], judge_id=self.people[judge]))
            for match, context, judge in _distinct(["match", "context", "judge"], self.judgements)
        )
        ballots = self._insert((key, _ballot(pk)) for key, pk in assignments.items())
        columns = ["match", "context", "judge", "player", "measure", "value", "reason"]
        self._append(
            Judgement(
                ballot_id=ballots[match, context, judge],
                seat_id=self.seats[match, context, player, ""],
                measure=measure,
                value=value,
                reason=reason,
            )
            for match, context, judge, player, measure, value, reason in _rows(columns, self.judgements)
        )

    def _write_hits(self) -> None:
        columns = ["match", "context", "judge", "judge_alias", "player", "alias", "vote", "at"]
        self._append(
            Hit(
                match_id=self.matches[match, context],
                shooter_id=self.seats[match, context, judge, judge_alias],
                target_id=self.seats[match, context, player, alias] if player else None,
                voted_human=bool(vote),
                at=int(at),
            )
            for match, context, judge, judge_alias, player, alias, vote, at in _rows(columns, self.hits)
        )

    def _write_choices(self) -> None:
        # A trial takes five rows or more besides its choices. Storing a run of them at a time keeps progress moving.
        for rows in runs_of_trials(self.choices):
            self._write_trials(rows)

    def _write_trials(self, rows: pd.DataFrame) -> None:
        trials, seats, choices = trials_of(rows)
        matches = self._insert(enumerate(self._match(*names) for names in _rows(["name", "context"], trials)))
        assignments = self._insert(
            (trial, Assignment(match_id=matches[trial], judge_id=self.people[judge]))
            for trial, judge in enumerate(trials["judge"])
        )
        ballots = self._insert((trial, _ballot(assignments[trial], why)) for trial, why in enumerate(trials["reason"]))
        seat_ids = self._insert(
            enumerate(
                Seat(match_id=matches[trial], position=position, player_id=self.people[player], clip_name=clip)
                for trial, position, player, clip in _rows(["trial", "position", "player", "clip"], seats)
            )
        )
        self._append(
            Choice(ballot_id=ballots[trial], a_id=seat_ids[a], b_id=seat_ids[b], outcome=outcome)
            for trial, a, b, outcome in _rows(["trial", "a", "b", "choice"], choices)
        )

    def _insert(self, keyed_rows: Iterable[tuple[Key, Row]]) -> dict[Key, int]:
        """Store rows that later ones refer to, and return their ids by key."""
        ids: dict[Key, int] = {}
        remaining = iter(keyed_rows)
        while batch := dict(islice(remaining, BATCH)):
            self._store(list(batch.values()))
            ids.update((key, row.pk) for key, row in batch.items())
        return ids

    def _append(self, rows: Iterator[Row]) -> None:
        total = len(self.judgements) + len(self.hits) + len(self.choices)
        while batch := list(islice(rows, BATCH)):
            self._store(batch)
            self.written += len(batch)
            self.progress(f"Storing {total:,} rows", self.written / total)

    def _store(self, rows: list[Row]) -> None:
        with self.batch():
            type(rows[0])._default_manager.bulk_create(rows)
        self._backoff.pause()


def _ballot(assignment: int, reason: str = "") -> Ballot:
    submission = secrets.token_hex(16)
    return Ballot(assignment_id=assignment, submission_id=submission, state=Ballot.State.CURRENT, reason=reason)


def _rows(columns: list[str], table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return table.reindex(columns=columns, fill_value="").itertuples(index=False, name=None)


def _distinct(columns: list[str], *tables: pd.DataFrame) -> list[tuple[Any, ...]]:
    return list(dict.fromkeys(row for table in tables for row in _rows(columns, table[columns].drop_duplicates())))
