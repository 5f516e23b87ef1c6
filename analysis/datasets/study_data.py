"""Reads the judgements that count in a study, and its settings, for reports and exports."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.datasets import judgement_export, judgement_frames, study_procedure, study_questions
from analysis.reports.build import apply_options
from analysis.reports.inputs.options import NO_OPTIONS, Options
from analysis.reports.inputs.report_data import ReportData, StudyFacts
from analysis.reports.result_warnings import PILOT
from analysis.signals import ask_for_preregistration
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.voting.counting import EXCLUSIONS, Counted
from judging.formats.evidence import ANSWER_COLUMNS, CHOICE_COLUMNS, JUDGEMENT_COLUMNS, Evidence
from judging.formats.last_tags import with_last_tags
from judging.formats.scale_columns import with_ratings_moved
from judging.measures import RATING
from judging.models import Study
from judging.models.matches import PRACTICE
from judging.questions.specs import CHOICE
from recordings.clips.domain.viewers import viewer_flags


def study_facts(study: Study) -> StudyFacts:
    registered: list[Any] = [answer for _, answer in ask_for_preregistration.send(Study, study=study) if answer]
    return StudyFacts(
        name=study.name,
        protocol=study.protocol,
        instructions=study.instructions,
        margin=study.margin,
        margin_locked=study.margin_locked,
        closed=study.closed_at is not None,
        preregistration=registered[0] if registered else None,
        procedure=study_procedure.procedure(study),
    )


def study_evidence(study: Study, *, by: Actor, include_excluded: bool = False) -> Evidence:
    """Return the judgements, hits and choices that count, under real names. Late and replaced ballots never count."""
    rights.require(study, Right.ANALYSE, by=by)
    counted = Counted(study, include_excluded=include_excluded)
    caveats = dict.fromkeys(caveat for record in counted.imports for caveat in record.caveats)
    measures, by_player = study_questions.worded_measures(study), study_questions.asks_reasons_by_player(study)
    judgements = judgement_frames.judgement_frame(counted.judgements(), reasons_by_player=by_player)
    # A pick or a ranking is analysed as its choices.
    answers = judgement_frames.answer_frame(counted.answers().exclude(key=CHOICE))
    return Evidence(
        judgements=with_ratings_moved(judgements, measures[RATING.key], RATING),
        hits=judgement_frames.hit_frame(counted.hits()),
        left_out=counted.left_out() | _cant_tell(answers),
        caveats=(*[PILOT] * study.is_pilot, *caveats, *viewer_flags.summary(study)),
        simulated=study.simulated,
        measures=measures,
        states_scales=True,
        answers=answers,
        other_questions=study_questions.other_questions(study),
        choices=judgement_frames.choice_frame(counted.choices()),
        knows_sides=all(record.knows_sides for record in counted.imports),
    )


def _cant_tell(answers: pd.DataFrame) -> dict[str, int]:
    counts = answers.loc[answers["number"].isna() & (answers["text"] == ""), "question"].value_counts(sort=False)
    return {f"answers of “can't tell” to “{key}”": int(count) for key, count in counts.items() if count}


def has_exclusions(evidence: Evidence) -> bool:
    return any(evidence.left_out.get(reason) for reason in EXCLUSIONS)


def filter_choices(study: Study, *, by: Actor) -> dict[str, list[str]]:
    """The values that each filter could take, by its name in the report's options."""
    rights.require(study, Right.ANALYSE, by=by)
    groups = study.participants.exclude(judge_group="").order_by("judge_group").values_list("judge_group", flat=True)
    players = study.participants.filter(seats__isnull=False).order_by("name").values_list("name", flat=True)
    return {
        "without": [] if study.is_under_seal else list(players.distinct()),
        "context": list(study.contexts.order_by("name").values_list("name", flat=True)),
        "round": [str(number) for number in study.rounds.exclude(number=PRACTICE).values_list("number", flat=True)],
        "judge_group": list(groups.distinct()),
    }


def judgement_table(study: Study, *, by: Actor, options: Options = NO_OPTIONS) -> pd.DataFrame:
    """Return the table for export, with the judging gun's last tags and without empty optional columns."""
    evidence = study_evidence(study, by=by, include_excluded=options.include_excluded)
    table = with_last_tags(apply_options(ReportData(evidence), options).evidence).judgements
    table = with_ratings_moved(table, RATING, evidence.measures[RATING.key])
    if options.pseudonyms:
        # Sort again, because rows in the order of the real names would reveal who is behind each pseudonym.
        table = table.sort_values(list(JUDGEMENT_COLUMNS), ignore_index=True)
    return judgement_export.whole(study, table)


def choice_table(study: Study, *, by: Actor, options: Options = NO_OPTIONS) -> pd.DataFrame:
    """Return the choices for export, without empty optional columns."""
    evidence = study_evidence(study, by=by, include_excluded=options.include_excluded)
    table = apply_options(ReportData(evidence), options).evidence.choices
    if options.pseudonyms:
        table = table.sort_values(list(CHOICE_COLUMNS), ignore_index=True)
    return judgement_export.choices(study, table, knows_sides=evidence.knows_sides)


def answer_table(study: Study, *, by: Actor, options: Options = NO_OPTIONS) -> pd.DataFrame:
    """Return the other answers for export. Under pseudonyms there is no free text among them."""
    evidence = study_evidence(study, by=by, include_excluded=options.include_excluded)
    table = apply_options(ReportData(evidence), options).evidence.answers
    if options.pseudonyms:
        table = table.sort_values(list(ANSWER_COLUMNS), ignore_index=True)
    return judgement_export.answers(study, table)


def judgement_batches(study: Study, *, by: Actor, options: Options = NO_OPTIONS) -> Iterator[pd.DataFrame]:
    """Return the rows of `judgement_table` in batches, so that memory use does not grow with the study."""
    if options.pseudonyms or options.without:
        # Assigning pseudonyms and checking players' names need all the rows at once, so there are no batches.
        return iter([judgement_table(study, by=by, options=options)])
    rights.require(study, Right.ANALYSE, by=by)
    counted = Counted(study, include_excluded=options.include_excluded)
    return judgement_export.in_batches(study, counted.judgements(), counted.hits(), options.filters)
