import hashlib
import json
import re
from dataclasses import replace

import pytest

from analysis.domain import results
from analysis.reports.formats import render
from botprize.archives.study_export import export_study
from botprize.archives.study_import import import_study
from botprize.base.errors import StudyError
from botprize.designs import copying
from botprize.designs.describing import describe
from botprize.designs.preregistration import fingerprint, records
from botprize.designs.settings import Setting
from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.domain.participants import roster
from judging.domain.schedule import schedules
from judging.scheduling.design import Options
from recordings.clips.domain import clips, crowds
from tests.botprize.designs.making import LIVE, PLAYERS, WATCHED, clips_of, imported, study_with_clips
from tests.factories import ask, assignment_of, cast, open_round, rostered_study, running_study
from tests.pages import soup, text_of


def hash_of(study):
    study.refresh_from_db()
    return records.standing_of(study).sha256


def test_the_hash_of_a_design_never_changes():
    """If this fails, every recorded pre-registration would seem to have been departed from."""
    hashed = (
        '{"bots":[{"name":"Bolthead","role":"bot"}],"humans":1,"protocol":"third-person","questions":['
        '{"ballot":"clip","humanness":true,"key":"tpa","text":"Is this player a human or a bot?","type":"vote"},'
        '{"about":"match","ballot":"clip","key":"reason","required":false,"text":"What made you think so?",'
        '"type":"text"}]}'
    )
    rules = (
        'language = "en"\nmargin = 0.8\nsealed = false\n[think_aloud]\ncapture = "off"\n'
        '[crowd]\nheight = 720\nclips_each = 10\nmarking = "factors"\nmust_watch = false\nchecks = 0\n'
        "checks_allowed = 1\nleast_share = 50\nuniform_from = 8\nneeds_id = false\n"
    )
    made = records.record(imported(WATCHED + rules + PLAYERS), by=OPERATOR)
    assert made.sha256 == hashlib.sha256(hashed.encode()).hexdigest()
    assert f"\n    {hashed}\n" in made.document


def test_a_setting_that_a_release_adds_changes_no_hash(monkeypatch):
    described = describe(imported(LIVE))
    before = fingerprint.registered_form(described)
    monkeypatch.setattr(
        fingerprint, "TOP", replace(fingerprint.TOP, settings=(*fingerprint.TOP.settings, Setting("new", int, 3)))
    )
    described.design.values["new"] = 3
    assert fingerprint.registered_form(described) == before


def test_what_does_not_bear_on_the_results_leaves_the_hash_alone():
    study = study_with_clips()
    before = hash_of(study)
    studies.change_study(study, {"name": "Other", "time_zone": "Asia/Tokyo", "debrief": "Thanks"}, by=OPERATOR)
    crowds.change_crowd(study, {"completion_code": "X", "hold_minutes": 5}, by=OPERATOR)
    roster.change_participant(study.participants.get(role="human"), {"name": "Renamed"}, by=OPERATOR)
    open_round(study, 1)
    assert hash_of(study) == hash_of(copying.copy_study(study, slug="again", by=OPERATOR)) == before


def test_each_change_is_listed():
    study = study_with_clips()
    made = records.record(study, by=OPERATOR)
    assert "Hazelwood" not in made.document + json.dumps(made.design)
    studies.change_study(study, {"margin": 0.5, "instructions": "Bolthead"}, by=OPERATOR)
    crowds.change_crowd(study, {"excluding": ["rushed"]}, by=OPERATOR)
    ask(study, {"key": "tpa", "text": "Human?", "cant_tell": True}, {"key": "fun", "type": "scale", "text": "Fun?"})
    clips.set_retired(clips_of(study)[1], True, by=OPERATOR)
    assert records.standing_of(study).changes == [
        "The setting “margin” was 0.8, and is 0.5.",
        "The setting “instructions” was reworded.",
        "The setting “excluding” of [crowd] was empty, and is rushed.",
        "Question 1 of the clip ballot: “text” was changed; “cant_tell” was false, and is true.",
        "Question 2 of the clip ballot, as it was registered, was removed.",
        "Question 2 of the clip ballot was added.",
        "Clips: 1 no longer as registered.",
    ]


def test_the_document_states_the_rules_and_the_tests_that_fit_the_design():
    own = '[[questions]]\nkey = "tpa"\ntext = "Bot?"\n[[questions]]\nkey = "reason"\ntext = "Why?"\nrequired = true\n'
    study = imported(f'{WATCHED}planned_judges = 40\n[crowd]\nexcluding = ["rushed"]\n{PLAYERS}{own}')
    document = records.standing_of(study).draft
    for words in "planned: 40", "under 50% of their length", "The margin is 0.8. A bot", "text; about each player; req":
        assert words in document
    assert "Each pair of bots" not in document
    without_humans = records.standing_of(rostered_study("comparison")).draft
    assert ("Each pair of bots" in without_humans, "no human plays" in without_humans) == (True, True)


def test_the_guns_votes_are_planned_for_even_if_the_ballot_asks_no_vote():
    study = ask(rostered_study("botprize-2014"), {"key": "rating", "text": "How human?"})
    assert "For `rating`, `tpa`, `fpa`, a player's score" in records.standing_of(study).draft


def test_a_sealed_report_says_whether_the_design_ran_and_names_nobody():
    study = rostered_study("comparison", is_sealed=True)
    made = records.record(study, by=OPERATOR)
    schedules.make_schedule(study, Options(seed=1), by=OPERATOR, release=True)
    open_round(study, 1)
    cast(assignment_of(study), 1, 4)
    study.refresh_from_db()
    assert results.study_report(study, by=OPERATOR).about.study.preregistration.matches
    roster.change_participant(study.participants.get(name="Bolthead0"), {"version": "v10.secret"}, by=OPERATOR)
    report = results.study_report(study, by=OPERATOR)
    for name in "text", "json":
        said = render(report, name).decode()
        assert made.sha256 in said
        assert "1 added or changed" in said
        assert not re.search("Bolthead|secret", said)
    with pytest.raises(StudyError, match="before the first answer"):
        records.record(study, by=OPERATOR)


def test_a_report_without_a_preregistration_does_not_mention_one():
    report = results.study_report(running_study(), by=OPERATOR)
    assert not re.search(b"(?i)registration", render(report, "text") + render(report, "json"))


def test_recording_twice_or_from_a_stale_page_stores_nothing_more(organiser, api):
    study, page = imported(LIVE), "/admin/studies/fun/preregistration/"
    form = {"shown": soup(organiser.get(page)).select_one("[name=shown]")["value"]}
    for _ in range(2):
        organiser.post(page, form)
    studies.change_study(study, {"planned_judges": 9}, by=OPERATOR)
    assert "Read it again" in text_of(organiser.post(page, form, follow=True))
    assert study.preregistrations.count() == 1
    assert api.post("/api/v1/studies/fun/preregistration/").data["latest"]["version"] == 2
    assert form["shown"] in organiser.get(f"{page}1.md").content.decode()


def test_a_preregistration_survives_an_archive(tmp_path):
    made = records.record(study := study_with_clips(), by=OPERATOR)
    export_study(study, tmp_path / "fun.zip")
    studies.delete_study(study, by=OPERATOR)
    standing = records.standing_of(import_study(tmp_path / "fun.zip", by=OPERATOR))
    assert standing.is_recorded
    assert (standing.latest.recorded_at, standing.latest.document) == (made.recorded_at, made.document)
