"""Whether the context, or a judge's experience, moved the scores: statsmodels' GEE on judges' means."""

import warnings
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from analysis.stats.constants import Status
from analysis.stats.engine import limits
from analysis.stats.engine.clustering import Codes
from analysis.stats.engine.inference import NO_VARIANCE, Floats, TTest, holm, t_columns
from analysis.stats.engine.tidy import Row, tidy
from botprize.base.progress import Progress, silent
from judging.measures import STANDARD_MEASURES

COLUMNS = {
    **dict.fromkeys(("measure", "effect", "level", "baseline"), "str"),
    "judges": "int64",
    **dict.fromkeys(("estimate", "t", "df", "p", "p_holm", "ci_low", "ci_high"), "float64"),
    "status": "str",
}


def effects(
    judgements: pd.DataFrame, measures: Iterable[str] = STANDARD_MEASURES, progress: Progress = silent
) -> pd.DataFrame:
    """Each context against the first by name, and the slope on experience for each kind of player.

    Both allow for the player, and the slopes for the context too. Holm's family is one measure's effects.
    """
    rows: list[Row] = []
    for measure in measures:
        own = judgements[judgements["measure"] == measure]
        if own.empty:
            continue
        means = _judge_means(own)
        progress(f"Fitting the effects of context on {measure}")
        found = list(_context_effects(means, shared=_shares_matches(own)))
        progress(f"Fitting the effects of experience on {measure}")
        found += _experience_effects(means)
        rows += [{"measure": measure, **row} for row in found]
    table = tidy(rows, COLUMNS)
    for _, family in table.dropna(subset="p").groupby("measure"):
        table.loc[family.index, "p_holm"] = holm(family["p"].to_numpy())
    return table


def check_size(judgements: pd.DataFrame, measures: Iterable[str]) -> None:
    """Refuse if any of the models that `effects` would fit is too large."""
    for measure in measures:
        means = _judge_means(judgements[judgements["measure"] == measure])
        usable = _with_two_judges(means[means["context"] != ""])
        if (contexts := usable["context"].nunique()) > 1:
            limits.check_model(usable, usable["player"].nunique() + contexts - 1)
        usable = _with_two_judges(means.dropna(subset="experience"))
        if usable["experience"].nunique() > 1:
            for _, rows in usable.groupby("kind"):
                limits.check_model(rows, rows.groupby(["player", "context"]).ngroups + 1)


def _judge_means(rows: pd.DataFrame) -> pd.DataFrame:
    keys = ["judge", "player", "kind", "context"]
    rows = rows.reindex(columns=[*keys, "value", "experience"])
    return rows.groupby(keys, observed=True).mean().reset_index().astype(dict.fromkeys(keys, "str"))


def _shares_matches(rows: pd.DataFrame) -> bool:
    named = rows[rows["match"] != ""]
    return bool((named.groupby(["match", "player"], observed=True)["judge"].nunique() > 1).any())


def _context_effects(means: pd.DataFrame, *, shared: bool) -> Iterator[Row]:
    named = means[means["context"] != ""]
    if named["context"].nunique() < 2:
        return
    usable = _with_two_judges(named)
    judges = usable.groupby("context")["judge"].nunique()
    fitted = _fit(usable, _dummies(usable["player"]), _dummies(usable["context"])[:, 1:]) if len(judges) > 1 else []
    baseline = min(judges.index) if len(judges) else min(named["context"])
    results = dict(zip(judges.index[1:], fitted, strict=True))
    seen_by = {str(context): set(names) for context, names in named.groupby("context")["judge"]}
    for context in sorted(seen_by.keys() - {baseline}):
        row: Row = {"effect": "context", "level": context, "baseline": baseline}
        row["judges"] = len(seen_by[baseline]) + len(seen_by[context] - seen_by[baseline])
        if context not in results:
            yield row | {"status": Status.ONE_JUDGE.value}
            continue
        # The context with fewer judges sets the degrees of freedom. That is exact if the same judges saw both contexts,
        # and conservative otherwise.
        df = min(judges[context], judges[baseline]) - 1
        yield row | _tested(results[context], df, Status.SHARED_MATCHES if shared else Status.OK)


def _experience_effects(means: pd.DataFrame) -> Iterator[Row]:
    usable = _with_two_judges(means.dropna(subset="experience"))
    if usable["experience"].nunique() < 2:
        return
    for kind, rows in usable.groupby("kind"):
        rows = _with_two_judges(rows)
        judges = rows["judge"].nunique()
        row: Row = {"effect": "experience", "level": kind, "judges": judges}
        if judges < 3:
            yield row | {"status": Status.TOO_FEW_JUDGES.value}
            continue
        allowed_for = _dummies(rows["player"] + "\n" + rows["context"])
        experience = (rows["experience"] - rows["experience"].mean()).to_numpy()
        yield row | _tested(_fit(rows, allowed_for, experience[:, None])[0], judges - 2, Status.OK)


def _with_two_judges(means: pd.DataFrame) -> pd.DataFrame:
    """Drop each player and context that only one judge saw, since its residual is always 0."""
    return means[means.groupby(["player", "context"])["judge"].transform("size") > 1]


def _dummies(column: "pd.Series[str]") -> Floats:
    return pd.get_dummies(column).to_numpy(dtype=float)


def _fit(means: pd.DataFrame, allowed_for: Floats, terms: Floats) -> list[tuple[float, float] | Status]:
    """Each term's estimate and bias-reduced variance, or why there is none."""
    from statsmodels.genmod.generalized_estimating_equations import GEE

    count = terms.shape[1]
    design, values = np.hstack([terms, allowed_for]), means["value"].to_numpy(dtype=float)
    coefficients, _, rank, _ = np.linalg.lstsq(design, values)
    if rank < design.shape[1]:
        return [Status.CONFOUNDED] * count
    if np.allclose(design @ coefficients, values, rtol=0, atol=1e-10):
        return [(float(estimate), 0.0) for estimate in coefficients[:count]]
    judge = pd.factorize(means["judge"])[0]
    if _rests_on_one_judge(design, judge):
        return [Status.TOO_FEW_JUDGES] * count
    with warnings.catch_warnings(action="ignore"):
        fit = GEE(values, design, judge).fit(start_params=coefficients, cov_type="bias_reduced")
    return list(zip(fit.params[:count].tolist(), np.diag(fit.cov_params())[:count].tolist(), strict=True))


def _rests_on_one_judge(design: Floats, judge: Codes) -> bool:
    """Whether some term depends wholly on one judge. The bias-reduced covariance would then divide by zero."""
    basis = np.linalg.qr(design)[0]
    # A judge's leverages sum to at least the largest eigenvalue of their block. So the eigenvalue needs computing only
    # for the few judges whose sum reaches 1.
    suspects = np.flatnonzero(np.bincount(judge, (basis**2).sum(axis=1)) > 1 - 1e-8)
    return any(np.linalg.norm(basis[judge == suspect], 2) > 1 - 1e-8 for suspect in suspects)


def _tested(result: tuple[float, float] | Status, df: float, status: Status) -> Row:
    if isinstance(result, Status):
        return {"status": result.value}
    estimate, variance = result
    if variance < NO_VARIANCE:
        return {"estimate": estimate, "status": Status.ZERO_VARIANCE.value}
    return {"estimate": estimate, **t_columns(TTest(estimate, variance, df)), "status": status.value}
