"""Decides which of several studies' questions are one measure."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from analysis.reports.across.names import Names, in_study
from analysis.reports.wording import listed, title
from judging.measures import RATING, STANDARD_MEASURES, ItemScore, Measure


@dataclass
class JointMeasures:
    #: By its key in the joint report. A score of several items is here, and its items are not.
    measures: dict[str, Measure] = field(default_factory=STANDARD_MEASURES.copy)
    keys: Names = field(default_factory=lambda: defaultdict(dict))
    caveats: list[str] = field(default_factory=list)


def joint_measures(studies: Mapping[str, Mapping[str, Measure]]) -> JointMeasures:
    """`rating`, `fpa` and `tpa` mean the same everywhere. Another key does only if scale and wording are the same."""
    by_key: dict[str, dict[str, Measure]] = defaultdict(dict)
    for slug, measures in studies.items():
        for key in (key for key, measure in measures.items() if not measure.score):
            by_key[key][slug] = measures[key]
    joint = JointMeasures()
    for key, asked in by_key.items():
        if key in STANDARD_MEASURES or len({_meaning(each, studies[slug]) for slug, each in asked.items()}) == 1:
            joint.measures[key] = _common(key, list(asked.values()))
            joint.caveats += _on_pooling(key, asked)
            for slug in asked:
                joint.keys[slug][key] = key
            continue
        for slug, measure in asked.items():
            joint.keys[slug][key] = own = in_study(key, slug)
            joint.measures[own] = replace(measure, key=own)
        joint.caveats.append(
            f"The question “{key}” differs in its scale or its wording between {listed(asked)}, so each study's is a "
            "measure of its own."
        )
    return joint


def _meaning(measure: Measure, others: Mapping[str, Measure]) -> tuple[object, ...]:
    items = sorted(measure.items) if isinstance(measure, ItemScore) else []
    scale = measure.ends, measure.is_vote, measure.humanness
    return measure.key, scale, measure.text, *(_meaning(others[item], others) for item in items)


def _common(key: str, asked: list[Measure]) -> Measure:
    first = asked[0]
    if any(each.ends != first.ends for each in asked):
        return STANDARD_MEASURES[key]
    wordings = {(each.text, each.low_label, each.high_label) for each in asked}
    return first if len(wordings) == 1 else replace(first, text="", low_label="", high_label="")


def _on_pooling(key: str, asked: Mapping[str, Measure]) -> Iterator[str]:
    if len({each.ends for each in asked.values()}) > 1:
        scales = listed(f"{each.ends[0]} to {each.ends[1]} in {slug}" for slug, each in asked.items())
        yield (
            f"The ratings were asked on different scales ({scales}). Over several studies they are moved onto "
            f"{RATING.low} to {RATING.high}, which leaves each study's ratios as they were."
        )
    if len({each.text for each in asked.values()} - {""}) > 1:
        yield f"{title(STANDARD_MEASURES[key])}: the studies worded the question differently. It counts as one measure."
