"""Builds the choice table from ranks: a ranking of k players becomes its k(k − 1)/2 pairs."""

from collections import Counter
from dataclasses import replace

import numpy as np
import numpy.typing as npt
import pandas as pd

from botprize.base.errors import InputError
from judging.formats.choices.choice_cells import WORDS, Outcome
from judging.formats.choices.rank_layout import ORDINALS, RankLayout
from judging.formats.evidence import Evidence
from judging.formats.judgements.answer_cells import answer_reader
from judging.formats.judgements.judgement_table import no_judgements, read_judgement_table
from judging.formats.judgements.options import RANK, ReadOptions, Scale
from judging.formats.limits import MAX_PLAYERS, MAX_ROWS
from judging.formats.names import quoted
from judging.formats.option_names import columns_as, give_measure
from judging.formats.tables.text_columns import as_text, constant, from_codes, matches

RANKED_ALONE = "ranks with no other to be compared with"

_DESCRIPTIONS = ("judge", "context", "round", "experience", "judge_group", "reason")


def read_ranks(layout: RankLayout, options: ReadOptions) -> Evidence:
    """Return the choices, indexed by their rows in the source. The order of the columns is not the order shown."""
    source = layout.sheet.table.source
    if layout.doubt:
        raise InputError(f"{source}: {layout.doubt}")
    read = _as_numbers(layout, options)
    ranks = read.judgements
    rankings = _ranking_numbers(ranks, layout)
    sizes = np.bincount(rankings)
    _check(ranks, rankings, layout)
    if (pairs := int((sizes * (sizes - 1) // 2).sum())) > MAX_ROWS:
        raise InputError(f"{source}: its rankings make {pairs:,} pairs, and the limit is {MAX_ROWS:,}. Give fewer.")
    if not pairs:
        raise InputError(f"{source} holds no choices: no judge ranks two players at once. Check its match column.")
    places = pd.DataFrame({"ranking": rankings, "row": np.arange(len(ranks))})
    met = places.merge(places, on="ranking").query("row_x < row_y").sort_values(["ranking", "row_x", "row_y"])
    a, b = ranks.iloc[met["row_x"].to_numpy()], ranks.iloc[met["row_y"].to_numpy()]
    lead = (b["value"].to_numpy() - a["value"].to_numpy()) * (-1 if layout.is_reversed else 1)
    # Several judges' rankings of one match are of the same clips.
    clips = a["match"] if "match" in layout.column_of else constant("", a.index)
    numbers = as_text(pd.Series(met["ranking"].to_numpy() + 1, index=a.index))
    columns = {
        **{name: a[name] for name in _DESCRIPTIONS if name in a},
        "trial": numbers,
        "a": a["player"],
        "b": b["player"],
        "a_kind": a["kind"],
        "b_kind": b["kind"],
        **dict.fromkeys(("a_clip", "b_clip"), constant("", a.index) if _counts_trials(layout) else clips),
        "choice": from_codes(WORDS, np.select([lead > 0, lead < 0], [Outcome.A, Outcome.B], Outcome.TIE), a.index),
    }
    if _counts_trials(layout) and matches(a["match"], bool).all():
        columns["trial"] = a["match"]
    return Evidence(
        no_judgements(),
        choices=pd.DataFrame({name: column.array for name, column in columns.items()}, index=a.index),
        knows_sides=False,
        left_out=dict(Counter(read.left_out) + Counter({RANKED_ALONE: int((sizes == 1).sum())})),
        caveats=read.caveats,
        simulated=read.simulated,
    )


def _as_numbers(layout: RankLayout, options: ReadOptions) -> Evidence:
    """Read the ranks as a measure of their own, so that names, kinds and cells meet the checks of any other sheet."""
    scales = {RANK: Scale(0, MAX_PLAYERS)}
    judge = {role: name for role, name in options.columns.items() if role == "judge"}
    numbers = replace(options, measure=RANK, scale=None, scales=scales, scores={}, humanness=(), columns=judge)
    table = layout.sheet.table
    if not table.cells.index.is_unique:  # A DataFrame's index may repeat, and here it tells the rankings apart.
        table = replace(table, cells=table.cells.reset_index(drop=True))
        layout = replace(layout, sheet=replace(layout.sheet, table=table))
    return read_judgement_table(layout, answer_reader({**ORDINALS, **options.values}), numbers)


def _counts_trials(layout: RankLayout) -> bool:
    """Whether the match column only counts a judge's trials, and so does not say that two judges saw the same."""
    index = layout.column_of.get("match")
    return index is not None and any(word.startswith(("trial", "session")) for word in layout.sheet.keywords(index))


def _ranking_numbers(ranks: pd.DataFrame, layout: RankLayout) -> npt.NDArray[np.int64]:
    keys = ranks[[name for name in ("judge", "match", "context", "round") if name in ranks]]
    keys = keys.assign(row=ranks.index) if layout.is_wide else keys
    return np.asarray(keys.groupby(list(keys.columns), observed=True, sort=False).ngroup(), dtype=np.int64)


def _check(ranks: pd.DataFrame, rankings: npt.NDArray[np.int64], layout: RankLayout) -> None:
    source = layout.sheet.table.source
    # A player's column may be empty throughout.
    players = max(ranks["player"].nunique(), len(layout.answers))
    if (beyond := ranks["value"].to_numpy() > players).any():
        row = ranks.iloc[position := int(beyond.argmax())]
        raise InputError(
            f"{source}, row {ranks.index[position]}: {quoted(row['player'])} has the rank {row['value']:g}, but there "
            f"are only {players} players. Correct it or, if these are ratings, {give_measure('rating')}."
        )
    if (again := ranks[["player"]].assign(ranking=rankings).duplicated().to_numpy()).any():
        row = ranks.iloc[position := int(again.argmax())]
        raise InputError(
            f"{source}, row {ranks.index[position]}: {quoted(row['judge'])} ranks {quoted(row['player'])} a second "
            f"time. Name the column that tells their rankings apart, with {columns_as('match')}."
        )
