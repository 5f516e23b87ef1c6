"""A study's tagged remarks, as the report takes them."""

import pandas as pd
from django.urls import reverse

from analysis.reports.facts import Remarks
from judging.domain.actors import Actor
from judging.models import Study
from recordings.domain import remarks

COLUMNS = ["judge", "match", "player", "kind", "factor", "polarity", "status", "text", "link", "start_ms"]


def study_remarks(study: Study, *, by: Actor, base_url: str = "") -> Remarks | None:
    """None for a study with no tags. Quotes link to the review page under `base_url`, or nowhere without one."""
    factors = dict(study.factors.filter(adopted=True).values_list("key", "name"))
    rows = [
        vars(remark)
        | {
            # A theme is no factor until it is adopted.
            "factor": remark.factor if remark.factor in factors else "",
            "link": base_url and f"{base_url}{reverse('review:review', args=[remark.recording])}#u{remark.utterance}",
        }
        | ({} if remark.may_quote else {"text": "", "link": ""})
        for remark in remarks.remarks_of(study, by=by)
        if remark.polarity
    ]
    if not rows:
        return None
    kinds = {person.name: person.kind for person in study.participants.filter(seats__isnull=False).distinct()}
    heard = [(judge, player, kinds[player]) for judge, player in sorted(remarks.opponents_heard(study, by=by))]
    return Remarks(
        factors, pd.DataFrame(rows, columns=COLUMNS), pd.DataFrame(heard, columns=["judge", "player", "kind"])
    )
