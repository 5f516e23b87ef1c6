"""A ranking of the players by their Bradley–Terry strengths, and a test of every two."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from analysis.stats.choices import bradley_terry
from analysis.stats.choices.choice_sample import ChoiceSample
from analysis.stats.choices.wins import with_holm
from analysis.stats.constants import Status
from analysis.stats.engine import limits
from analysis.stats.engine.clustering import Codes, renumber
from analysis.stats.engine.inference import NO_VARIANCE, Floats, TTest, t_columns
from analysis.stats.engine.shares import Mask, Shares
from analysis.stats.engine.tidy import Row

COLUMNS = {
    **dict.fromkeys(("player", "kind"), "str"),
    **dict.fromkeys(("strength", "ci_low", "ci_high"), "float64"),
    "rank": "Int64",
    "status": "str",
}
DIFFERENCE_COLUMNS = {
    **dict.fromkeys(("a", "b"), "str"),
    **dict.fromkeys(("difference", "ci_low", "ci_high", "p", "p_holm"), "float64"),
    "status": "str",
    **dict.fromkeys(("t", "df"), "float64"),
}
#: Strengths that differ by less than this share a rank.
EQUAL = 1e-9
#: Contrasts are tested this many at a time, which bounds the memory.
BATCH = 500


def strengths(sample: ChoiceSample) -> tuple[list[Row], list[Row]]:
    """A row for each player, the strongest first, and one for each two players who have a strength."""
    inside, linked = _largest_comparable_set(sample.pairs, len(sample.players))
    members = np.flatnonzero(inside)
    named: list[Row] = [{"player": name, "kind": sample.kind(code)} for code, name in enumerate(sample.players)]
    statuses = np.where(inside, Status.TOO_MANY_PLAYERS, np.where(linked, Status.SEPARATED, Status.DISCONNECTED))
    unranked = [row | {"status": status} for row, status in zip(named, statuses.tolist(), strict=True)]
    if not 0 < len(members) <= limits.MAX_RANKED_PLAYERS:
        return unranked, []

    rows = sample.pairs.comparisons
    cells = sample.pairs if inside.all() else Shares(rows.where(inside[rows.a] & inside[rows.b]))
    place = np.cumsum(inside) - 1
    model = bradley_terry.fit(place[cells.a], place[cells.b], cells.rows, cells.share)
    first, second = np.triu_indices(len(members), 1)
    each = np.eye(len(members))
    tests = list(_tests(cells, model, np.hstack([each, each[:, first] - each[:, second]]), members))

    ranks = 1 + (model.strength > model.strength[:, None] + EQUAL).sum(axis=1)
    ranked = [
        named[members[i]] | {"strength": model.strength[i], "rank": ranks[i]} | tests[i]
        for i in np.argsort(ranks, kind="stable")
    ]
    names = [sample.players[player] for player in members]
    differences: list[Row] = [
        {"a": names[a], "b": names[b], "difference": model.strength[a] - model.strength[b], **test}
        for a, b, test in zip(first, second, tests[len(members) :], strict=True)
    ]
    return ranked + [unranked[player] for player in np.flatnonzero(~inside)], with_holm(differences)


def _largest_comparable_set(cells: Shares, players: int) -> tuple[Mask, Mask]:
    """The players whose strengths are finite beside one another's, and all whom any comparisons link to those."""
    # It is imported here because it loads scipy.linalg, which a report without choices need not wait for.
    from scipy.sparse.csgraph import connected_components

    scored, conceded = cells.share > 0, cells.share < 1
    arrows = np.concatenate([cells.a[scored], cells.b[conceded]]), np.concatenate([cells.b[scored], cells.a[conceded]])
    graph = sparse.csr_array((np.ones(len(arrows[0])), arrows), shape=(players, players))
    strong = connected_components(graph, connection="strong")[1]
    sizes = np.bincount(strong)[strong]
    if sizes.max() == 1:
        return np.zeros(players, dtype=bool), np.ones(players, dtype=bool)
    # Players are numbered by name, so between sets of one size this finds the one with the first name.
    member = sizes.argmax()
    weak = strong if sizes.max() == players else connected_components(graph, connection="weak")[1]
    return strong == strong[member], weak == weak[member]


def _tests(cells: Shares, model: bradley_terry.Fit, contrasts: Floats, members: Codes) -> Iterator[Row]:
    """Test each column of weights on the members' strengths."""
    lone_judge = _judges_of_players(cells)[members] == 1
    lone_clip = np.array([np.ptp(cells.clips_by_player[player].group) == 0 for player in members.tolist()])
    for start in range(0, contrasts.shape[1], BATCH):
        batch = contrasts[:, start : start + BATCH]
        variances, dfs = cells.of_contrasts(model.influence @ batch, model.fitted)
        for used, estimate, variance, df in zip(batch.T != 0, model.strength @ batch, variances, dfs, strict=True):
            if lone_judge[used].any() or not math.isfinite(df):
                yield {"status": Status.ONE_JUDGE.value}
            elif variance < NO_VARIANCE:
                yield {"status": Status.ZERO_VARIANCE.value}
            else:
                status = Status.ONE_CLIP if lone_clip[used].any() else Status.OK
                yield {**t_columns(TTest(estimate, variance, df)), "status": status.value}


def _judges_of_players(cells: Shares) -> Codes:
    judge, cell = cells.judges.group, cells.judges.cell
    players = int(cells.b.max()) + 1
    met = renumber(np.concatenate([judge * players + cells.a[cell], judge * players + cells.b[cell]]))[1]
    return np.bincount(met % players)
