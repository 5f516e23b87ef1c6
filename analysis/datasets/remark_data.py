"""Reads a study's tagged remarks for its report."""

import pandas as pd
from django.db.models import Q
from django.urls import reverse

from analysis.datasets.coder_agreement import anonymous_agreement
from analysis.reports.inputs.report_data import DoubleCoding, Remarks
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Study
from recordings.coding.domain import counted_remarks, remarks
from recordings.coding.domain.counted_remarks import CountedRemarks
from recordings.models import ThinkAloud
from recordings.think_aloud.domain import overlaps, speakers

COLUMNS = ["judge", "match", "player", "kind", "factor", "polarity", "status", "text", "link", "start_ms"]


def study_remarks(study: Study, *, by: Actor, base_url: str = "") -> Remarks | None:
    """Return the remarks that count, or None if the study has no tags.

    Quotations link to their audio under `base_url`, but only for a reader who has the right to hear it.
    """
    tagged = [remark for remark in remarks.remarks_of(study, by=by) if remark.polarity]
    counted = CountedRemarks(study)
    unattributed = counted.unattributed.count()
    if not (tagged or unattributed):
        return None
    factors, hide = dict(study.factors.filter(adopted=True).values_list("key", "name")), speakers.name_hider(study)
    pages = _pages_with_audio(counted, base_url) if base_url and Right.CODE in rights.rights_in(study, by) else {}
    rows = [
        vars(remark)
        | {
            # A theme that a coder proposed does not count as a factor until an organiser adopts it.
            "factor": remark.factor if remark.factor in factors else "",
            "text": hide(remark.text),
            "link": f"{pages[remark.recording]}#u{remark.utterance}" if remark.recording in pages else "",
        }
        | ({} if remark.may_quote else {"text": "", "link": ""})
        for remark in tagged
    ]
    kinds = {person.name: person.kind for person in study.participants.filter(seats__isnull=False).distinct()}
    heard = [(judge, player, kinds[player]) for judge, player in sorted(remarks.opponents_heard(study, by=by))]
    doubled = overlaps.overlapping(study).filter(assignment__in=counted.assignments)
    return Remarks(
        factors,
        pd.DataFrame(rows, columns=COLUMNS),
        pd.DataFrame(heard, columns=["judge", "player", "kind"]),
        double_coding=_double_coding(study, counted),
        unattributed=unattributed,
        overlapping=doubled.order_by().values("assignment").distinct().count(),
    )


def _pages_with_audio(counted: CountedRemarks, base_url: str) -> dict[str, str]:
    keys = counted.recordings.filter(Q(audio__gt="") | Q(sound__audio__gt="")).values_list("key", flat=True)
    return {key: base_url + reverse("review:review", args=[key]) for key in keys}


def _double_coding(study: Study, counted: CountedRemarks) -> DoubleCoding | None:
    if not ThinkAloud.objects.filter(study=study, double_coding=True).exists():
        return None
    twice = counted.utterances.filter(counted_remarks.is_coded_twice())
    return DoubleCoding(counted.utterances.count(), twice.count(), anonymous_agreement(study))
