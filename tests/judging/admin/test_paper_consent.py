"""A judge who has no phone, from their consent to their ballot."""

import pytest

from judging.domain.actors import OPERATOR
from judging.domain.participants import consent
from judging.models import AuditEntry
from tests.factories import assignment_of, running_study
from tests.pages import soup, text_of

S = "/admin/studies/cup/"


@pytest.fixture
def judge(db):
    study = running_study(language="es")
    consent.publish_text(study, "We study bots.", also_recorded="voice", by=OPERATOR)
    return assignment_of(study).judge


def opened(organiser, judge):
    url = f"{S}consent/{judge.pk}/paper/"
    hidden = soup(organiser.get(url)).select("#content form [type=hidden]")
    return url, {field["name"]: field.get("value", "") for field in hidden}


def test_consent_on_paper_opens_the_way_to_a_paper_ballot_and_can_be_changed(organiser, judge):
    url, shown = opened(organiser, judge)
    assert soup(organiser.get(f"{S}control/")).select(f'[href="{url}"]')
    assert "mi voz" in soup(organiser.get(url)).select_one(".paper").text
    assert "Say whether they agree" in text_of(organiser.post(url, shown))
    for _ in range(2):
        page = organiser.post(url, shown | {"takes_part": "yes", "recorded": "on"}, follow=True)
    assert "given on paper: takes part, voice recorded, not quoted" in text_of(page)
    assert AuditEntry.objects.filter(action="consent.entered_from_paper").count() == 1
    entry = soup(organiser.get(f"{S}control/")).find("a", string="Enter from paper")["href"]
    assert "4: " in soup(organiser.get(entry)).select_one("#content legend").text
    organiser.post(f"/me/{judge.link_token}/consent/", {"step": "consent", "version": 1, "takes_part": "on"})
    assert list(judge.consents.values_list("from_paper", "recorded")) == [(True, True), (False, False)]


def test_a_stale_form_overrules_neither_a_newer_answer_nor_a_newer_text(organiser, judge):
    url, shown = opened(organiser, judge)
    consent.record_consent(judge, 1, takes_part=False, recorded=False, quoted=False)
    assert "has answered since" in text_of(organiser.post(url, shown | {"takes_part": "yes"}))
    url, shown = opened(organiser, judge)
    consent.publish_text(judge.study, "We study people.", by=OPERATOR)
    assert "The text has changed" in text_of(organiser.post(url, shown | {"takes_part": "yes"}))
    assert not consent.has_agreed(judge)
