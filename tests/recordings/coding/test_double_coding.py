import pytest

from analysis.domain.results import study_report
from analysis.reports.formats import FORMATS, render
from analysis.reports.inputs.options import Options
from judging.domain.actors import OPERATOR
from recordings.coding.domain import codebook, remarks, suggestions
from recordings.think_aloud.domain import recordings
from tests.pages import soup, text_of
from tests.recordings.factories import AIM, STUCK, code, configure, outcome

S = "/admin/studies/cup/"


@pytest.fixture
def disputed(study, recording, coder, colleague):
    configure(study, double_coding=True)
    code(recording, 0, coder, STUCK)
    code(recording, 0, colleague, AIM)
    return recording


def settle(organiser, suffix="", **fields):
    form = soup(organiser.get(f"{S}coding/disagreements/")).select_one(".dispute")
    sent = {"seen": form.select_one("[name=seen]")["value"]} | fields
    return text_of(organiser.post(form["action"] + suffix, sent, follow=True))


def raised(study):
    return {entry.factor.key: entry.judges for entry in codebook.entries(study) if entry.judges}


def test_a_settlement_stands_through_a_coders_change_and_can_be_taken_back(disputed, colleague, organiser):
    settle(organiser, keep=" ".join(AIM))
    code(disputed, 0, colleague, STUCK)
    assert outcome(disputed) == {AIM: "reviewed"}
    assert "linnet changed their tags after" in text_of(organiser.get(f"{S}coding/disagreements/"))
    settle(organiser, keep=" ".join(AIM))
    assert "changed their tags" not in text_of(organiser.get(f"{S}coding/disagreements/"))
    settle(organiser, "unsettle/")
    assert outcome(disputed) == {STUCK: "reviewed"}


def test_another_tag_without_a_polarity_settles_nothing(disputed, organiser):
    assert "needs a polarity" in settle(organiser, factor="items", target="Player 1", polarity="")
    assert set(outcome(disputed).values()) == {"disputed"}


def test_an_organiser_sees_the_tags_that_count_and_codes_only_by_choice(disputed, organiser):
    settle(organiser, keep=" ".join(AIM))
    line = organiser.get(f"/review/{disputed.key}/sheet/").json()["lines"][0]
    assert (line["state"], line["tags"]) == ("settled", [AIM._asdict() | {"status": "reviewed"}])
    sent = {"utterance_id": line["id"], "version": line["version"], "replaces": None, "labels": []}
    answers = [
        organiser.post(f"/review/{disputed.key}/changes/code/{query}", sent, content_type="application/json")
        for query in ("", "?tags=counted", "?tags=own")
    ]
    assert [answer.status_code for answer in answers] == [409, 409, 200]
    assert "organiser: 1 of 2" in text_of(organiser.get(f"{S}coding/"))
    organiser.post(f"{S}coding/withdraw/")
    assert "organiser: " not in text_of(organiser.get(f"{S}coding/"))
    assert outcome(disputed) == {AIM: "reviewed"}


def test_one_coders_tags_are_not_reviewed_heard_or_learnt(study, recording, coder):
    configure(study, double_coding=True)
    code(recording, 0, coder, STUCK)
    assert outcome(recording) == {STUCK: "coded_once"}
    assert (remarks.opponents_heard(study, by=OPERATOR), suggestions.examples_of(study), raised(study)) == (
        set(),
        [],
        {},
    )


def test_overruled_tags_and_excluded_recordings_raise_no_factor(study, disputed, organiser):
    settle(organiser, keep=" ".join(AIM))
    assert raised(study) == {"attack": 1}
    recordings.exclude(disputed, "The wrong match.", by=OPERATOR)
    assert (raised(study), suggestions.examples_of(study)) == ({}, [])


@pytest.mark.slow
def test_the_report_gives_kappa_and_the_share_coded_twice_without_naming_coders(study, disputed):
    report = study_report(study, by=OPERATOR, options=Options(pseudonyms=True))
    rows = report.coder_agreement.set_index("on")
    assert list(rows.loc["Combat-movement locus"]) == ["Coder 1", "Coder 2", 1, 0, 0, 0.5]
    made = {name: render(report, name) for name in FORMATS}
    assert all(b"Coded twice: 1 of 2 utterances" in made[name] for name in ("text", "html", "latex"))
    assert not any(b"kestrel" in content for content in made.values())


def test_a_factor_cannot_be_merged_into_a_theme_until_that_is_adopted(study, recording, coder, organiser):
    code(recording, 0, coder, STUCK)
    theme = codebook.add_factor(study, "Taunts", "", adopted=False, by=OPERATOR)
    path = f"{S}coding/factors/{study.factors.get(key='movement').pk}/remove/"
    assert not soup(organiser.get(f"{S}coding/")).select(f'[action="{path}"] [value=taunts]')
    assert "Adopt the theme first" in text_of(organiser.post(path, {"into": "taunts"}, follow=True))
    codebook.adopt_theme(theme, by=OPERATOR)
    organiser.post(path, {"into": "taunts"})
    assert outcome(recording) == {STUCK._replace(factor="taunts"): "reviewed"}


def test_a_renamed_factor_exports_its_name_beside_its_key(study, recording, coder, organiser):
    code(recording, 0, coder, STUCK)
    codebook.describe_factor(study.factors.get(key="movement"), "Footwork", "", by=OPERATOR)
    assert b",Footwork" in organiser.get(f"{S}remarks.csv").getvalue()
    assert "movement, botlike] (Footwork)" in organiser.get(f"{S}recordings/{recording.key}/transcript.vtt?tags").text
    rows = organiser.get(f"{S}report/?format=json").json()["remarks"]
    assert [(row["factor"], row["factor_name"]) for row in rows if row["reviewed"]] == [("movement", "Footwork")]
