import secrets

import pytest
from django.apps import apps
from django.test import Client

from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.domain.participants import consent, questionnaires
from judging.domain.schedule import practice
from judging.protocols import PROTOCOLS
from tests.factories import ask, assignment_of, empty_study, running_study, scheduled_study
from tests.pages import filled_ballot, soup, text_of
from tests.recordings.crowds import add_ready_clips, clip_study, join
from tests.recordings.factories import configure

S = "/admin/studies/cup/"


@pytest.fixture
def visitor(organiser, settings, tmp_path):
    """The organiser, held to CSRF tokens as a browser is."""
    settings.MEDIA_ROOT = tmp_path
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = organiser.cookies
    return strict


def everything_stored():
    return {model: list(model._base_manager.values()) for model in apps.get_models(include_auto_created=True)}


def send(visitor, page, **answers):
    """Fill in the page's form with the last of each group of choices, and send it."""
    form = soup(page).select_one("#ballot, #continue")
    fields = {field["name"]: field.get("value", "on") for field in form.select("input[name]:not([type=hidden])")}
    fields |= {field["name"]: field.get("value", "") for field in form.select("[type=hidden]")}
    votes = {name: "bot" for name in fields if name.startswith("vote")}
    sent = {name: value for name, value in (fields | votes | answers).items() if value is not None}
    return visitor.post(form["action"], sent, follow=True)


def walk(visitor, path):
    pages = [visitor.get(path, follow=True)]
    while soup(pages[-1]).select("#ballot, #continue"):
        pages.append(send(visitor, pages[-1]))
        assert len(pages) < 20, text_of(pages[-1])
    assert all(soup(page).select_one("#preview a")["href"] == S for page in pages)
    return pages


def follow(visitor, page, words):
    [link] = (link for link in soup(page).select("a") if words in link.text)
    return visitor.get(link["href"], follow=True)


def with_entry_pages(study):
    studies.change_study(study, {"debrief": "Half were **bots**."}, by=OPERATOR)
    consent.publish_text(study, "May we?", by=OPERATOR)
    age = questionnaires.add_question(study, questionnaires.STANDARD["age"] | {"is_required": True}, by=OPERATOR)
    questionnaires.add_question(
        study, {"text": "Fun?", "when": "after", "kind": "choice", "choices": "No\nYes"}, by=OPERATOR
    )
    return f"question-{age.pk}"


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_study_with_nothing_in_it_can_be_walked_and_stays_empty(visitor, protocol):
    empty_study(protocol)
    paths = [link["href"] for link in soup(visitor.get(f"{S}ballot-questions/")).select("[href*='/preview/']")]
    assert len(paths) == len(PROTOCOLS[protocol].ballots)
    before = everything_stored()
    for path in paths:
        assert soup(walk(visitor, path)[-1]).select_one("#receipt").text.count("was received") == 1
    assert everything_stored() == before
    assert paths == [link["href"] for link in soup(visitor.get(S)).select("[href*='/preview/']")]


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_whole_walk_as_judge_and_as_viewer_changes_nothing_in_the_database(visitor, is_closed):
    study = running_study("botprize-2014")
    with_entry_pages(study)
    configure(study, capture="screen")
    practice.add_practice_round(study, by=OPERATOR)
    add_ready_clips(study, 1)
    if is_closed:
        studies.close_study(study, by=OPERATOR)
    before = everything_stored()
    judge, viewer = (walk(visitor, f"{S}preview/{who}/") for who in ("judge", "viewer"))
    assert visitor.get(soup(viewer[3]).video["src"]).getvalue() == b"pictures"
    assert everything_stored() == before
    titles = [" ".join(soup(page).h1.text.split()[:2]) for page in judge]
    assert titles == [
        "Your consent",
        "Before you",
        "Practice round",
        *(f"Round {n}" for n in "1234"),
        "Before you",
        "Thank you",
    ]
    assert soup(judge[2]).select("[data-preview] #recorder[data-owner=preview]")
    assert all(soup(pages[-1]).select_one("#debrief strong").text == "bots" for pages in (judge, viewer))
    assert not any(
        name in page.text for page in judge + viewer for name in ("Bolthead", "Juniper", "/j/", "/v/", "/me/")
    )


def test_a_previewed_ballot_is_the_real_one_with_its_checks_receipt_and_correction(visitor, client):
    study = running_study()
    first = assignment_of(study).match.round.matches.get(station=1).assignments.get().judge
    page = visitor.get(f"{S}preview/judge/", follow=True)
    assert soup(page).main.text.split() == soup(client.get(f"/j/{first.link_token}/")).main.text.split()
    assert "not stored yet" in text_of(send(visitor, page, **{"rating-2": None}))
    second = send(visitor, page, **{"rating-1": "1", "reason": "Too smooth"})
    assert "Player 1: 1 Player 2: 4" in text_of(second)
    correction = follow(visitor, second, "Correct your ballot")
    assert "Too smooth" in soup(correction).textarea.text
    assert "Player 1: 1" in text_of(follow(visitor, correction, "Keep my ballot"))
    assert "round 1 was received. Player 1: 4" in text_of(send(visitor, correction))
    assert "no more matches" in text_of(follow(visitor, second, "Skip to the end"))


def test_long_answers_changed_questions_and_a_cut_address_do_not_break_a_preview(visitor):
    study = scheduled_study(release=False)
    ask(study, {"key": "rating", "text": "Human?"}, {"key": "why", "type": "text", "text": "Why?"})
    texts = {f"why-{seat}": secrets.token_urlsafe(1_500) for seat in (1, 2)}
    page = send(visitor, visitor.get(f"{S}preview/judge/", follow=True), **texts)
    assert len(path := page.request["PATH_INFO"]) < 1_000
    assert texts["why-1"][:60] in text_of(page)
    ask(study, {"key": "fpa", "text": "Human?"})
    assert not soup(visitor.get(path)).select("#receipt")
    assert soup(visitor.get(f"{path[:-9]}/", follow=True)).h1.text.split()[:2] == ["Round", "1"]


def test_a_viewer_is_shown_each_way_out_and_is_never_sent_on(visitor):
    rules = {"completion_code": "C0DE", "completion_url": "https://panel.example/?id={id}", "screen_out_code": "0UT"}
    study = clip_study(checks=1, must_watch=True, **rules)
    start = visitor.get(f"{S}preview/viewer/")
    end = follow(visitor, start, "Skip to the end")
    assert (soup(end).select_one("#code").text, soup(end).select("[http-equiv=refresh]")) == ("C0DE", [])
    assert "after five seconds" in text_of(end)

    age = with_entry_pages(study)
    asking = send(visitor, start)
    assert "return your submission" in text_of(send(visitor, asking, takes_part=None))
    questions = send(visitor, asking)
    assert soup(send(visitor, questions, **{age: "Under 18"})).select_one("#screen-out-code").text == "0UT"
    clip = send(visitor, questions)
    assert "To show that you are reading" in text_of(clip)
    assert "watch the whole clip" in text_of(send(visitor, clip, watched="10000"))
    skipped = visitor.post(clip.request["PATH_INFO"], filled_ballot(clip, unplayable=1), follow=True)
    assert "Clip 2 of 4" in text_of(skipped)


def test_a_previewed_clip_page_is_the_real_one_after_the_practice(visitor, client):
    study = clip_study()
    previewed = send(visitor, visitor.get(f"{S}preview/viewer/"))
    assert soup(previewed).main.text.split() == soup(client.get(join(client, study))).main.text.split()
    add_ready_clips(study, 1, is_practice=True)
    titles = [soup(page).h1.text for page in walk(visitor, f"{S}preview/viewer/")[1:-1]]
    assert titles == ["Practice, which does not count"] * 2 + [f"Clip {number} of 4" for number in range(1, 5)]
