"""JSON, SPSS, Stata and XLS files, and the formats that are refused."""

import gzip
import io
import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from botprize.base.errors import InputError
from judging.formats.judgements.measures_and_scales import NO_VALUE, UNSURE
from tests.judging.formats import saving
from tests.judging.formats.test_layouts import BOTS, read, said
from tests.judging.formats.test_tool_exports import LONG, PLAYERS, RATINGS, RIGHT, USUAL, summary, wide

ROWS = [["judge", "player", "rating"], *LONG]
RECORDS = saving.records(ROWS)
BY_JUDGE = [
    {"subject": f"J{n}", "trials": [{"player": p, "rating": v} for p, v in zip(PLAYERS, row, strict=True)]}
    for n, row in enumerate(RATINGS)
]


def pandas_stata(rows, version):
    saving.frame(rows).to_stata(file := io.BytesIO(), write_index=False, version=version)
    return file.getvalue()


WRITERS = {
    "records": lambda rows: json.dumps(saving.records(rows), indent=1).encode(),
    "lines": lambda rows: saving.json_lines(saving.records(rows)),
    "arrays": lambda rows: json.dumps(rows).encode(),
    "columns": lambda rows: saving.frame(rows).to_json().encode(),
    "split": lambda rows: saving.frame(rows).to_json(orient="split").encode(),
    "lists": lambda rows: json.dumps(saving.frame(rows).to_dict("list")).encode("utf-16"),
    "xls": saving.xls,
    "sav": saving.sav,
    "zsav": lambda rows: saving.sav(rows, compress=True),
    "dta": saving.dta,
}
NAMES = st.sampled_from(["007", "NA", "null", "Zoë", "田中", "1e3", 'A "B", C', "Player", "12345678901234567890"])


@settings(max_examples=15, derandomize=True)
@given(st.lists(st.tuples(NAMES, NAMES, st.integers(0, 4), st.sampled_from("ab")), min_size=1, max_size=8))
def test_every_format_gives_the_selected_rows_as_written_and_counts_the_rest(rows):
    chosen = [list(row[:3]) for row in rows if row[3] == rows[0][3]]
    for write in WRITERS.values():
        content = write([["judge", "player", "rating", "part"], *map(list, rows)])
        evidence = read(content, where={"part": rows[0][3]}, **BOTS)
        assert evidence.judgements[["judge", "player", "value"]].to_numpy().tolist() == chosen
        assert evidence.left_out.get("rows that --where does not select", 0) == len(rows) - len(chosen)


@pytest.mark.parametrize(
    "documents",
    [
        [{"study": "cup", "entries": RECORDS}],
        [BY_JUDGE],
        BY_JUDGE,
        [RECORDS[:9], RECORDS[9:]],
        [[RECORDS[:9], RECORDS[9:]]],
        [record | {"mouse": [{"x": 1}, {"x": 2}]} for record in RECORDS],
    ],
)
def test_rows_are_found_inside_json(documents):
    assert summary(read(saving.json_lines(documents), **USUAL)) == RIGHT


def test_an_answer_inside_an_object_is_a_column():
    trials = [{"subject": j, "player": p, "response": {"Q0": v}} for j, p, v in LONG]
    content = json.dumps([{"subject": "J0", "response": None}, *trials])
    assert summary(read(content, columns={"value": "response.Q0"}, **USUAL)) == RIGHT


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_files_of_each_version_are_read(version):
    assert summary(read(pandas_stata(ROWS, version), **USUAL)) == RIGHT


def test_a_zip_archive_gives_its_text_table_before_any_other():
    assert summary(read(saving.zipped(**{"a.csv": saving.text(ROWS), "about.json": "{}"}), **USUAL)) == RIGHT
    assert summary(read(saving.zipped(**{"a.sav": saving.sav(ROWS)}), **USUAL)) == RIGHT


@pytest.mark.parametrize("write", [saving.sav, saving.dta])
def test_labels_name_the_players_and_their_kinds(write):
    rows = [["judge", "player", "kind", "rating"], *([j, PLAYERS.index(p), int(p == "Marta"), v] for j, p, v in LONG)]
    labels = {"player": dict(enumerate(PLAYERS)), "kind": {0: "Bot", 1: "Human"}, "rating": {1: "Bot", 5: "Human"}}
    content = write(rows, variable_value_labels=labels)
    assert summary(read(content, scale="1-5")) == RIGHT
    assert len(read(content, scale="1-5", where={"kind": "Bot"}).judgements) == 12
    with pytest.raises(InputError, match="runs against the scale"):
        read(content, scale="5-1")


def test_labels_tell_votes_and_unsure_answers():
    rows = [["judge", "player", "value"], ["x", "A", 1], ["x", "B", 2], ["x", "C", 3]]
    votes = saving.sav(rows, variable_value_labels={"value": {1: "Human", 2: "Bot", 3: "Not sure"}})
    assert said(read(votes, measure="tpa", **BOTS)) == "A bot tpa 1; B bot tpa 0"
    labels = {"value": {1: "Bot", 3: "Not sure", 5: "Human", 6: "Don't know"}}
    rows = [rows[0], ["x", "A", 3], ["x", "B", 6], ["x", "C", 9]]
    evidence = read(saving.sav(rows, variable_value_labels=labels, missing_ranges={"value": [9]}), scale="1-5", **BOTS)
    assert (said(evidence), evidence.left_out) == ("A bot rating 2", {UNSURE: 1, NO_VALUE: 1})


def test_a_qualtrics_export_for_spss_has_its_questions_in_labels():
    codes, questions, *rows = saving.qualtrics([], PLAYERS, RATINGS, import_ids=False)
    assert summary(read(saving.sav([codes, *rows], column_labels=questions), **USUAL)) == RIGHT


def test_a_variable_with_a_name_of_its_own_keeps_it():
    rows = wide(["judge", *PLAYERS], lambda n: [n])
    assert (
        summary(read(saving.sav(rows, column_labels=["Who", "Clip one", "Clip two", "Clip three"]), **USUAL)) == RIGHT
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(RECORDS)[:-9], "line 1: this JSON is damaged or cut off"),
        ("[]", "JSON with no rows"),
        ("[1, 2, 3]", "JSON, but not a table"),
        ('{"a": [1, 2], "b": [1]}', "JSON, but not a table"),
        ("[" * 100_000, "JSON, but not a table"),
        (json.dumps([{str(number): 1} for number in range(2001)]), "2,001 columns"),
        (saving.sav(ROWS)[:-40], "data file of SPSS that cannot be read"),
        (saving.dta(ROWS)[:300], "data file of Stata that cannot be read"),
        (saving.xls(ROWS)[:1000], "damaged"),
        (gzip.compress(b"a,b"), "compressed"),
        (pickle.dumps({}), "pickle"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"SQLite format 3\0", "SQLite"),
        ("<html><table>", "web page"),
        ('<?xml version="1.0"?>', "XML"),
        (saving.zipped(**{"word/document.xml": ""}), "Word document"),
    ],
    ids=lambda value: "" if len(value) > 50 or isinstance(value, bytes) else None,
)
def test_a_refusal_names_the_real_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **USUAL)
