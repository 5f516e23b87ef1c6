"""What the commands do about a file that needs options: advice, and saved mappings."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import botprize
from botprize.base.errors import InputError
from botprize.management.read_options import ReadingCommand, add_reading_arguments, reading_options
from judging.formats.judgements import mappings
from judging.formats.judgements.options import ReadOptions
from judging.formats.judgements.reader import read_files
from tests.judging.formats import saving
from tests.judging.formats.test_tool_exports import LONG, MEANS, PLAYERS, RATINGS, RIGHT, TABLES, means, summary


class Read(ReadingCommand):
    """Reads as `analyse` does, and computes no report."""

    def add_arguments(self, parser):
        parser.add_argument("files", nargs="+", type=Path)
        add_reading_arguments(parser)

    def handle(self, *args, files, **options):
        with self.reading(files, reading := reading_options(options), options["save_mapping"]):
            self.evidence = read_files(files, reading)


def run(line):
    (command := Read()).run_from_argv(shlex.split(line))
    return command.evidence


def refusal(line):
    with pytest.raises(InputError) as refused:
        run(line)
    return str(refused.value)


def suggestion(message):
    [line] = [line.strip() for line in message.splitlines() if line.startswith("  botprize read")]
    return line


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(TABLES, tmp_path / "tables"))


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("mturk-rejected.csv", "--column value=Answer.humanlike --scale 1-5"),
        ("gorilla.csv", "--scale 1-5 --where 'Zone Type=response_slider_endValue'"),
        ("jspsych.csv", "--column player=stimulus --where trial_type=video-button-response"),
        ("forms-portuguese.csv", "--scale 1-5"),
    ],
)
def test_the_command_that_is_suggested_gives_the_right_means(line, added):
    suggested = suggestion(refusal(f"botprize read {line} --human Marta"))
    assert suggested == f"botprize read {line} --human Marta {added}"
    assert summary(run(suggested)) == RIGHT


def two_grids():
    header = ["Timestamp", *(f"{question} [{p}]" for question in ("How skilled?", "How human?") for p in PLAYERS)]
    return saving.text([header, *([n, 1, 1, 1, *row] for n, row in enumerate(RATINGS))])


@pytest.mark.parametrize(
    "content",
    [
        two_grids(),
        saving.text([["Wer", "Wen", "Wert"], *LONG]),
        saving.text([["Who", *PLAYERS], *([f"J{n}", *row] for n, row in enumerate(RATINGS))]),
        saving.text([["judge", "player", "How bot-like?"], *([j, p, 6 - v] for j, p, v in LONG)]),
        saving.text([["HITId", "WorkerId", "Input.system", "Answer.q"], *(["H", *row] for row in LONG)]),
        saving.text([["judge", "player", "rating", "Clip", "Trial"], *([*row, row[1], 1] for row in LONG)]),
        saving.xlsx([["judge", "player", "rating"], *LONG], Pilot=[["judge", "player", "rating"], *LONG[:3]]),
    ],
    ids=["question", "columns", "judge", "reversed", "turk", "match", "sheet"],
)
def test_each_kind_of_question_gets_a_whole_command(content):
    Path("my file").write_bytes(content)
    assert summary(run(suggestion(refusal("botprize read 'my file' --human Marta")))) == RIGHT


def test_a_question_shows_the_columns_and_says_that_kinds_are_guessed():
    message = refusal("botprize read long-table-read-as-wide.csv")
    assert '#3   "Scores": "5", "2", "3", "4"' in message
    assert 'which of "1", "2", "3" are human' in message
    assert list(means(run(suggestion(message))).values()) == list(MEANS.values())


def test_a_slip_in_a_cell_gets_no_advice():
    Path("slip.csv").write_text("Judge,A,B\nx,0,4\ny,1,44")
    assert "\n" not in refusal("botprize read slip.csv --no-humans")


def test_a_negative_scale_needs_no_equals_sign():
    assert means(run("botprize read negative-scale.csv --scale -3-3 --human Marta --value -3=-3"))["Gloom"] == 0.6667


def test_a_saved_mapping_is_used_again_and_options_apply_on_top():
    options = "--column player=stimulus --where trial_type=video-button-response --human Marta"
    run(f"botprize read jspsych.csv {options} --save-mapping m.json")
    assert summary(run("botprize read jspsych.csv --mapping m.json")) == RIGHT
    assert (
        means(run("botprize read jspsych.csv --mapping m.json --column judge=subject_id --scale 4-0"))["Marta"]
        == 0.6667
    )
    table = botprize.read_judgements("jspsych.csv", mapping="m.json", humans="Gloom")
    assert set(table.loc[table["kind"] == "human", "player"]) == {"Gloom"}


def test_every_option_survives_a_mapping_and_a_command_line():
    options = ReadOptions(
        sheets="Día 1", columns={"judge": "a=b"}, players={"Q1": "ICE", "Q2": ""}, questions="How", ignore="#3",
        humans=(), measure="tpa", scale="3--3", values={"-1": "NA"}, rename={"a": "b"}, encoding="cp1250",
        where={"type": ["a", "b=c", ""]}, scales={"fun": "-3-3"}, humanness="life", scores={"life": "a, b"},
    )  # fmt: skip
    assert mappings.given(options).keys() == vars(options).keys()
    assert mappings.from_json(mappings.to_json(options), "m") == options
    arguments = Read().create_parser("botprize", "read").parse_args(["f", *mappings.as_arguments(options)])
    assert reading_options(vars(arguments)) == options


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("forms-portuguese.csv", "one of the files"),
        ("gorilla.csv", "is no mapping"),
        ("nowhere/m.json", "cannot be written"),
        ("m.json", "off the rating scale"),
    ],
)
def test_a_mapping_overwrites_no_table_and_is_saved_only_if_it_works(target, cause):
    assert cause in refusal(f"botprize read forms-portuguese.csv --save-mapping {target}")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {
        path.name: path.read_bytes() for path in TABLES.iterdir()
    }


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ([1], "not a saved mapping"),
        ({"columns": 3}, "not a saved mapping"),
        ({"scael": "1-5"}, "no option of a mapping"),
    ],
)
def test_a_file_that_is_no_mapping_is_refused(saved, cause):
    Path("m.json").write_text(json.dumps(saved))
    assert cause in refusal("botprize read gorilla.csv --mapping m.json")


def test_analyse_takes_a_negative_scale_and_saves_its_mapping(installation):
    options = ["--scale", "-3-3", "--human", "Marta", "--save-mapping", "m.json"]
    assert "-2.00 on a scale from -3" in installation.run("analyse", TABLES / "negative-scale.csv", *options).stdout
    assert json.loads((installation.folder / "m.json").read_text()) == {"humans": ["Marta"], "scale": "-3-3"}
