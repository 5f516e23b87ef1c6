"""Stored judgements, hits, choices and other answers as DataFrames, in the shapes of `Evidence`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import pandas as pd
from django.db.models import Case, F, Model, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, NullIf
from pandas.api.types import union_categoricals

from judging.models import BallotAnswer, Choice, Hit, Judgement, Match, Role
from judging.questions.specs import REASON

ROWS_PER_BATCH = 20_000
_NUMBERS = {"value": "int64", "vote": "int64", "at": "int64", "experience": "float64", "number": "float64"}


def judgement_frame(judgements: QuerySet[Judgement], *, reasons_by_player: bool) -> pd.DataFrame:
    return _whole(judgement_batches(judgements, reasons_by_player=reasons_by_player))


def judgement_batches(judgements: QuerySet[Judgement], *, reasons_by_player: bool) -> Iterator[pd.DataFrame]:
    """Yield the rows of one query in batches. There is always a first batch, which may be empty.

    `reasons_by_player` says that a ballot asks for a reason for each player, which costs a look-up for every row.
    """
    judge = "ballot__assignment__judge"
    own = BallotAnswer.objects.filter(ballot=OuterRef("ballot"), seat=OuterRef("seat"), key=REASON).values("text")
    asked = [Subquery(own[:1])] if reasons_by_player else []
    in_trial = Q(seat__match__kind=Match.Kind.TRIAL)
    return _batches(
        judgements,
        {
            "judge": F(f"{judge}__name"),
            # Ratings of one clip are alike, whichever trial it was shown in, so they are clustered by the clip.
            "match": Case(When(in_trial, then="seat__clip_name"), default=_match_name("seat__match")),
            "player": F("seat__player__name"),
            "kind": _kind("seat__player"),
            "measure": F("measure"),
            "value": F("value"),
            "context": F("seat__match__context__name"),
            "trial": Case(When(in_trial, then="seat__match__key")),
            "round": F("seat__match__round__number"),
            "experience": F(f"{judge}__experience"),
            "judge_group": F(f"{judge}__judge_group"),
            "reason": Coalesce(NullIf("reason", Value("")), *asked, "ballot__reason", output_field=TextField()),
            "version": F("seat__player__version"),
            "notes": F("seat__player__notes"),
        },
    )


def choice_frame(choices: QuerySet[Choice]) -> pd.DataFrame:
    judge, match = "ballot__assignment__judge", "ballot__assignment__match"
    columns: dict[str, Combinable] = {
        "judge": F(f"{judge}__name"),
        "trial": _match_name(match),
        **{side: F(f"{side}__player__name") for side in ("a", "b")},
        **{f"{side}_kind": _kind(f"{side}__player") for side in ("a", "b")},
        **{f"{side}_clip": F(f"{side}__clip_name") for side in ("a", "b")},
        "choice": F("outcome"),
        "context": F(f"{match}__context__name"),
        "round": F(f"{match}__round__number"),
        "experience": F(f"{judge}__experience"),
        "judge_group": F(f"{judge}__judge_group"),
        "reason": F("ballot__reason"),
    }
    return _whole(_batches(choices, columns))


def answer_frame(answers: QuerySet[BallotAnswer]) -> pd.DataFrame:
    judge, match = "ballot__assignment__judge", "ballot__assignment__match"
    columns: dict[str, Combinable] = {
        "judge": F(f"{judge}__name"),
        "match": _match_name(match),
        "player": F("seat__player__name"),
        "kind": _kind("seat__player"),
        "question": F("key"),
        "number": F("number"),
        "text": F("text"),
        "context": F(f"{match}__context__name"),
        "round": F(f"{match}__round__number"),
        "judge_group": F(f"{judge}__judge_group"),
    }
    return _whole(_batches(answers, columns))


def hit_frame(hits: QuerySet[Hit]) -> pd.DataFrame:
    columns: dict[str, Combinable] = {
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
        "experience": F("shooter__player__experience"),
        "judge_group": F("shooter__player__judge_group"),
        "version": F("target__player__version"),
        "notes": F("target__player__notes"),
    }
    # Order by the sender's id, so that a tie between simultaneous hits does not depend on which request came first.
    return _whole(_batches(hits, columns, first_by="sender_id"))


def _match_name(match: str) -> Case:
    return Case(When(**{f"{match}__source": None}, then=f"{match}__key"), default=f"{match}__imported_name")


def _kind(player: str) -> Case:
    return Case(
        When(**{f"{player}__role": Role.BOT}, then=Value("bot")),
        When(**{f"{player}__isnull": False}, then=Value("human")),
    )


def _batches(rows: QuerySet[Model], columns: Mapping[str, Combinable], first_by: str = "pk") -> Iterator[pd.DataFrame]:
    records = rows.order_by(first_by, "pk").values_list(*columns.values()).iterator(chunk_size=ROWS_PER_BATCH)
    yield _batch_frame(list(islice(records, ROWS_PER_BATCH)), list(columns))
    while batch := list(islice(records, ROWS_PER_BATCH)):
        yield _batch_frame(batch, list(columns))


def _batch_frame(records: list[tuple[object, ...]], columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(records, columns=columns, dtype=object)
    # Categorical columns take a fraction of the memory of plain strings.
    texts = {name: frame[name].fillna("").astype("str").astype("category") for name in columns if name not in _NUMBERS}
    return frame.assign(**texts).astype({name: _NUMBERS[name] for name in columns if name in _NUMBERS})


def _whole(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    read = list(batches)
    return pd.DataFrame({name: _joined([batch[name] for batch in read]) for name in read[0].columns})


def _joined(batches: "list[pd.Series[Any]]") -> "pd.Series[Any]":
    if batches[0].name in _NUMBERS:
        return pd.concat(batches, ignore_index=True)
    return pd.Series(union_categoricals(batches, sort_categories=True))
