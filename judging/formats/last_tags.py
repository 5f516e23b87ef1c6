"""Turns judging-gun hits into votes. A judge may change their mind, so only their last tag on a player counts."""

from collections import Counter
from dataclasses import replace

from judging.formats.evidence import JUDGEMENT_COLUMNS, Evidence
from judging.formats.judgements.merging import spread_properties, stack_judgements
from judging.measures import FPA

BY_BOTS = "hits by bots"
ON_UNKNOWN = "hits on an unknown target"
OVERRULED = "hits overruled by a later tag"
ON_OWN_NAME = "last tags on the judge's own name"

# Aliases change when a new match starts within a sitting, so they tell its matches apart.
_ENCOUNTER = ["match", "judge", "judge_alias", "player", "alias"]
_DESCRIPTIONS = ("round", "experience", "judge_group", "version", "notes")


def with_last_tags(evidence: Evidence) -> Evidence:
    """Add one `fpa` judgement for each last tag, and count every other hit in `left_out`.

    The hits are kept, so call this once: a second call would add the same tags again.
    """
    hits = evidence.hits
    if hits.empty:
        return evidence
    by_humans = hits[hits["judge_kind"] == "human"]
    on_known = by_humans[by_humans["player"] != ""]
    last = on_known.sort_values("at", kind="stable").drop_duplicates(_ENCOUNTER, keep="last")
    tags = last[last["judge"].astype("str") != last["player"].astype("str")]
    left_out = Counter(evidence.left_out) + Counter(
        {
            BY_BOTS: len(hits) - len(by_humans),
            ON_UNKNOWN: len(by_humans) - len(on_known),
            OVERRULED: len(on_known) - len(last),
            ON_OWN_NAME: len(last) - len(tags),
        }
    )
    columns = [*JUDGEMENT_COLUMNS, *(name for name in _DESCRIPTIONS if name in tags)]
    votes = tags.assign(measure=FPA.key, value=tags["vote"])[columns]
    judgements = spread_properties(stack_judgements([evidence.judgements, votes]))
    return replace(evidence, judgements=judgements, left_out=dict(left_out))
