"""Files that hold other measures than the standard three, or state their scales."""

import pytest

import botprize
from tests.analysis.own_questions import ITEMS, REVERSED, own_table, wide

HEADER = "judge,player,kind,measure,value"
OPTIONS = {
    "scale": "1-7",
    "scales": {"fun": "-3-3", "confidence": "1-5", "Human chance": "0-100", **dict.fromkeys(REVERSED, "7-1")},
    "scores": {"impression": ",".join(ITEMS)},
    "humanness": ["impression", "human_chance"],
}


@pytest.fixture
def read(tmp_path):
    def read(*contents, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content)
        return botprize.read_judgements(paths, **options)

    return read


def test_columns_options_and_a_column_for_each_measure_read_alike(read):
    table = own_table(judges=2).drop(columns="match")
    stated, bare, side_by_side = (
        each.astype("str").sort_values(["judge", "player", "measure"]).to_dict("list")
        for each in (
            read(table.to_csv(index=False)),
            read(table.iloc[:, :5].to_csv(index=False), **OPTIONS),
            read(wide(table).rename(columns={"fun": "Q7"}).to_csv(), **OPTIONS, columns={"fun": "Q7"}),
        )
    )
    assert stated == bare == side_by_side
    assert stated["value"] == list(table.sort_values(["judge", "player", "measure"])["value"].astype("str"))


def test_a_changed_table_keeps_its_scales(read):
    table = read(own_table(judges=2).to_csv(index=False))
    report = botprize.analyse(table[table["player"] != "Ben"].drop(columns=["low", "high"]))
    assert report.about.measures["rating"].ends == (1, 7)


def test_a_key_that_only_the_general_scale_describes_is_pointed_out(read):
    report = botprize.analyse(read(f"{HEADER}\nA,X,bot,Human-likeness,7", scale="1-7"))
    assert '"human_likeness" is read as a measure of its own' in report.warnings["message"][0]


def test_a_key_like_a_standard_one_is_pointed_out_if_its_scale_is_stated(read):
    report = botprize.analyse(read(f"{HEADER},low,high\nA,X,bot,ratng,7,1,7"))
    assert '"ratng" is kept apart from rating' in report.warnings["message"][0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("\nA,X,bot,fun,3", {}, "row 2.*--scale fun=1-7"),
        ("\nA,X,bot,raitng,3", {"scale": "1-7"}, '"raitng" is not understood'),
        ("\nA,X,bot,fap,1", {"scale": "1-7"}, '"fap" is not understood'),
        ("\nA,X,bot,fun,8", {"scales": {"fun": "1-7"}}, "off the fun scale"),
        ("\nA,X,bot,fun,3", {"scales": {"fun": "7-1"}}, "is reversed"),
        ("\nA,X,bot,a,3", {"scale": "1-7", "scores": {"s": "a,b"}}, 'no answers to "b"'),
        (",low,high\nA,X,bot,fun,3,1,7\nB,X,bot,fun,3,1,5", {}, "row 3.*one scale"),
        (",low,high\nA,X,bot,fun,3,7,1", {}, "high end above"),
        (",low,high\nA,X,bot,fun,3,,", {}, "has no scale"),
        (",low,high\nA,X,bot,fun,3,0.5,7", {}, "no end of a scale"),
        (",low,high\nA,X,bot,tpa,1,1,2", {}, "is a vote"),
        (",low,high\nA,X,bot,rating,3,1,7", {"scale": "1-5"}, "than the options"),
        (",low,high,score\nA,X,bot,a,3,1,7,s\nA,X,bot,b,3,1,5,s", {}, "need one scale"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_cause(read, content, options, message):
    with pytest.raises(botprize.InputError, match=message):
        read(HEADER + content, **options)


def test_two_files_must_agree_on_a_scale(read):
    with pytest.raises(botprize.InputError, match="from 1 to 7 here, but from 0 to 4"):
        read(f"{HEADER}\nA,X,bot,rating,3", f"{HEADER},low,high\nB,X,bot,rating,3,1,7")
