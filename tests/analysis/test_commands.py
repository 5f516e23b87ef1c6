import json

from tests.analysis.studies import R_STUDIES


def test_analyse_takes_filters_and_checks_and_saves_figures(installation):
    (installation.folder / "votes.csv").write_text(
        "judge,player,kind,measure,value,context\nAda,A,bot,tpa,1,day\nBo,A,bot,tpa,0,day\nBo,A,bot,tpa,0,night\n"
        "Ada,B,bot,tpa,1,day\nBo,B,bot,tpa,1,day\n"
    )
    options = ["--context", "day", "--pseudonyms", "--effects", "--figures", "figures", "--format", "json"]
    report = json.loads(installation.run("analyse", "votes.csv", *options).stdout)
    assert [(row["judge"], row["n"]) for row in report["judges"]] == [("Judge 01", 2), ("Judge 02", 2)]
    assert report["leave_one_out"]
    assert {path.suffix for path in (installation.folder / "figures").iterdir()} == {".svg", ".png", ".pdf", ".txt"}


def test_plan_starts_from_a_pilots_file_and_makes_no_data_folder(installation):
    planned = installation.run("plan", "--margin", "0.6", "--pilot", R_STUDIES / "5_crowd" / "data.csv").stdout
    assert "Clips a player" in planned
    assert not installation.home.exists()


def test_each_switch_of_analyse_reaches_its_own_option(installation):
    (installation.folder / "votes.csv").write_text("judge,player,kind,measure,value\nAda,A,bot,tpa,1\n")
    report = json.loads(installation.run("analyse", "votes.csv", "--effects", "--format", "json").stdout)
    assert [name for name, value in report["about"]["options"].items() if value] == ["effects"]
