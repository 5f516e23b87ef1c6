import csv
import io
import random
from itertools import product

import pytest

from analysis.datasets import judgement_export, judgement_frames, study_data
from analysis.domain import results
from analysis.reports.inputs.options import Options
from botprize.base.errors import InputError
from judging.domain.actors import OPERATOR
from judging.domain.voting import ballots, exclusions
from judging.formats.tables.csv_writer import csv_chunks
from judging.models import Assignment, Hit, Judgement
from tests.factories import assignment_of, cast, close_round, open_round, running_study

pytestmark = pytest.mark.django_db


def exported(study, **options):
    return b"".join(results.study_csv(study, by=OPERATOR, for_spreadsheet=False, options=Options(**options))).decode()


def shoot(assignment, vote):
    shooter = assignment.match.seats.get(player=assignment.judge)
    for target in ballots.seats_to_judge(assignment):
        Hit.objects.create(
            match=assignment.match,
            sender_id=f"{shooter.pk}-{target.pk}",
            shooter=shooter,
            target=target,
            voted_human=vote,
            at=1,
        )


def outcome(make):
    try:
        return make()
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_pieces_make_the_same_file_as_the_whole_table(monkeypatch, seed):
    monkeypatch.setattr(judgement_frames, "ROWS_PER_BATCH", 3)
    monkeypatch.setattr(judgement_export, "_IN_MEMORY_BYTES", 1)
    study, chance = running_study("botprize-2014"), random.Random(seed)
    study.participants.filter(name="Juniper1").update(judge_group="experts", experience=2.5)
    for number in 1, 2:
        for assignment in Assignment.objects.filter(match__round__number=number).order_by("judge__name"):
            if chance.random() < 0.5:
                shoot(assignment, chance.random() < 0.5)
            else:
                cast(assignment, *chance.choices([0, 1], k=4), reason="=late, and alone" * (number == 2))
        close_round(study, number)
        open_round(study, number + 1)
    exclusions.exclude_judge(study.participants.get(name="Juniper2"), "Asleep", by=OPERATOR)

    for rounds, groups, excluded in product([(), ("1",), ("2",), ("9",)], [(), ("experts",)], [False, True]):
        asked = {"rounds": rounds, "judge_groups": groups, "include_excluded": excluded}

        def whole(asked=asked):
            table = study_data.judgement_table(study, by=OPERATOR, options=Options(**asked))
            return b"".join(csv_chunks(table, for_spreadsheet=False)).decode()

        assert outcome(lambda asked=asked: exported(study, **asked)) == outcome(whole)
    assert exported(study, include_excluded=True).count("\r\n") == 1 + Judgement.objects.count() + Hit.objects.count()


def test_an_empty_study_exports_its_header():
    assert exported(running_study()) == "judge,match,player,kind,measure,value,context\r\n"


def test_rows_are_sent_a_piece_at_a_time_and_with_no_query_open(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(judgement_frames, "ROWS_PER_BATCH", 4)
    study = running_study()
    for assignment in Assignment.objects.filter(match__round__number=1):
        cast(assignment, 1, 3)
    chunks = results.study_csv(study, by=OPERATOR, for_spreadsheet=False)
    with django_assert_num_queries(0):
        assert [chunk.count(b"\r\n") for chunk in chunks] == [1, 4, 2]


@pytest.fixture
def gun_only():
    study = running_study("botprize-2014")
    study.participants.filter(name="Juniper0").update(judge_group="experts", experience=3)
    study.participants.filter(name="Juniper1").update(notes="Left-handed")
    study.participants.filter(name="Bolthead1").update(notes="Written by Juniper2")
    shoot(assignment_of(study), True)
    return study


def test_a_last_tag_keeps_its_round_and_what_is_known_of_its_judge_and_player(gun_only):
    [row] = (row for row in csv.DictReader(io.StringIO(exported(gun_only))) if row["player"] == "Bolthead0")
    described = [row[name] for name in ("round", "experience", "judge_group", "version", "notes")]
    assert described == ["1", "3", "experts", "v9.secret", "Confidential"]


def test_pseudonyms_and_the_seal_cover_what_a_last_tag_brings(gun_only):
    published = exported(gun_only, pseudonyms=True)
    assert "Written by Human" in published
    assert [word for word in ("Juniper", "Left-handed") if word in published] == []
    sealed = exported(gun_only, pseudonyms=True, sealed=True)
    assert [word for word in ("Juniper", "Bolthead", "v9.secret", "Written by") if word in sealed] == []
