import io

import pandas as pd
import pytest

from botprize.base.errors import InputError
from judging.formats.evidence import JUDGEMENT_COLUMNS
from judging.formats.judgements.reader import from_frame, read_files

HEADER = "judge,player,kind,measure,value"
ONE_ROW = f"{HEADER}\nAda,ICE,bot,rating,3\n"


def test_match_and_context_are_optional_and_words_may_be_in_any_case(save):
    judgements = read_files([save(f"{HEADER}\nAda,ICE,Bot,RATING,3\n")]).judgements
    assert tuple(judgements.columns) == JUDGEMENT_COLUMNS
    assert judgements.to_numpy().tolist() == [["Ada", "", "ICE", "bot", "rating", 3, ""]]


@pytest.mark.parametrize("name", ["NA", "007", "Zoë", "=1+1", "'=1+1", "null", "1.0", "True", "山田"])
def test_names_stay_what_they_are(save, name):
    judgements = read_files(save(f"{HEADER}\n{name},{name},bot,rating,3\n")).judgements
    assert judgements.loc[0, ["judge", "player"]].tolist() == [name, name]


def test_whole_numbers_may_have_decimals_and_missing_ones_are_counted(save):
    rows = "".join(f'Ada,ICE,bot,rating,"{value}"\n' for value in ["3.0", "3,0", " 3", "", "NA", "#N/A"])
    evidence = read_files([save(f"{HEADER}\n{rows}")])
    assert evidence.judgements["value"].tolist() == [3, 3, 3]
    assert evidence.left_out == {"rows with no value": 3}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bo,ICE,bot,rating,5", 'row 3, column "value": "5" is off the rating scale. Write a whole number from 0'),
        ("Bo,ICE,bot,rating,2.5", '"2.5" is off the rating scale'),
        ("Bo,ICE,bot,rating,-1", '"-1" is off the rating scale'),
        ("Bo,ICE,bot,tpa,2", '"2" is off the tpa scale'),
        ("Bo,ICE,bot,rating,inf", '"inf" is not a number'),
        ("Bo,ICE,robot,rating,1", 'row 3, column "kind": "robot" .* Write human or bot'),
        ("Bo,ICE,bot,score,1", 'row 3, column "measure"'),
        (",ICE,bot,rating,1", 'row 3, column "judge": The name is empty'),
        (f"{'x' * 201},ICE,bot,rating,1", "has 201 characters"),
        ("Bo,ICE,human,rating,1", 'row 3: "ICE" has the kind human here, but bot in .*1.csv, row 2'),
    ],
)
def test_a_bad_row_is_named_with_its_value_and_the_mend(save, row, message):
    with pytest.raises(InputError, match=f"1.csv.*{message}"):
        read_files([save(ONE_ROW + row)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("judge,player,measure,value\nAda,ICE,rating,3", 'has no column "kind"'),
        ("Some words\nand some more", 'has no column "judge"'),
        (HEADER, "no rows under its header"),
        (f"{HEADER}\nAda,ICE,bot,rating,NA", "every value is empty"),
        (HEADER + "".join(f"\nAda,P{number},bot,tpa,1" for number in range(1_001)), "1,001 players"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_judgement_table_is_told_why(save, content, message):
    with pytest.raises(InputError, match=message):
        read_files([save(content)])


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_files([tmp_path / "absent.csv"])
    with pytest.raises(InputError, match="is a folder"):
        read_files([tmp_path])


def test_a_player_cannot_change_kind_between_files(save):
    with pytest.raises(InputError, match=r"2\.csv, row 2.*1\.csv, row 2.*both human and bot"):
        read_files([save(ONE_ROW), save(ONE_ROW.replace("bot", "human"))])


def test_the_same_judgements_are_noticed_however_they_were_saved_or_sorted(save):
    other = f"{HEADER}\nBo,ICE,bot,tpa,1\nAda,ICE,bot,rating,3.0".replace(",", ";").encode("utf-16")
    with pytest.raises(InputError, match="hold the same judgements"):
        read_files([save(ONE_ROW + "Bo,ICE,bot,tpa,1"), save(other)])


def test_what_one_row_says_of_a_judge_or_player_holds_for_all_their_rows(save):
    further = f"{HEADER},Experience,Judge group,version\nAda,ICE,bot,tpa,1,2.5,gamer,v2\nBo,AMIS,bot,tpa,1,,,"
    judgements = read_files([save(ONE_ROW), save(further)]).judgements
    assert judgements["experience"].fillna(-1).tolist() == [2.5, 2.5, -1]
    assert judgements["judge_group"].tolist() == ["gamer", "gamer", ""]
    assert judgements["version"].tolist() == ["v2", "v2", ""]


@pytest.mark.parametrize("column", ["experience", "judge_group", "version"])
def test_a_judge_or_player_with_two_values_of_a_property_is_refused(save, column):
    with pytest.raises(InputError, match=f'row 3, column "{column}".*"2" here, but "1" in .*row 2'):
        read_files([save(f"{HEADER},{column}\nAda,Bo,human,tpa,1,1\nAda,Bo,human,fpa,1,2")])


def test_notes_on_single_rows_are_set_aside_with_a_caveat(save):
    evidence = read_files([save(f"{HEADER},notes\nAda,ICE,bot,tpa,1,late\nBo,ICE,bot,tpa,1,tired")])
    assert "notes" not in evidence.judgements
    assert "notes" in evidence.caveats[0]


@pytest.mark.parametrize(("flag", "simulated"), [("True", True), ("1", True), ("false", False), ("", False)])
def test_a_file_can_say_that_it_is_simulated(save, flag, simulated):
    assert read_files([save(f"{HEADER},simulated\nAda,ICE,bot,tpa,1,{flag}")]).simulated is simulated


def test_a_frame_gives_what_its_file_gives_and_is_left_alone(save):
    text = f"{HEADER},match,experience\n1,ICE,bot,rating,3,7,0.5\n2,ICE,bot,rating,,,\n3,Bo,human,tpa,1,,4\n"
    frame = pd.read_csv(io.StringIO(text)).set_index("judge")
    before = frame.copy()
    pd.testing.assert_frame_equal(from_frame(frame).judgements, read_files([save(text)]).judgements)
    pd.testing.assert_frame_equal(frame, before)


def test_a_fault_in_a_frame_is_named_by_its_index():
    frame = pd.read_csv(io.StringIO(ONE_ROW)).assign(value=9).set_axis([41])
    with pytest.raises(InputError, match='The DataFrame, row 41, column "value"'):
        from_frame(frame)
