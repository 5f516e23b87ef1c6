"""Participants' pages follow the study's language. They are walked in Japanese, where any English stands out."""

import errno
import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone, translation

from botprize.evolution.models import Run
from judging.domain import links, publication, studies
from judging.domain.actors import OPERATOR
from judging.domain.participants import consent, questionnaires
from judging.domain.schedule import practice
from judging.domain.voting import ballots
from judging.languages import display
from judging.languages.activation import in_language
from judging.models import Reply, Study
from judging.protocols import PROTOCOLS
from judging.questions.presets import presets
from recordings.tagging.text.passages import whole_passage
from tests.evolution.runs import play_generation
from tests.factories import ask, assignment_of, cast, close_round, open_round, running_study, scheduled_study
from tests.pages import filled_ballot, soup, text_of
from tests.recordings.crowds import clip_study, crowd_link, join, trial_study
from tests.recordings.factories import configure

pytestmark = pytest.mark.django_db

S = "/admin/studies/cup/"
#: The tests' own names, addresses, receipts, and the few words that Japanese writes in Latin letters too.
NOT_ENGLISH = re.compile(
    r"Winter Cup|(Juniper|Hazelwood|Bolthead)\d|nizor|http://\S+|\b[0-9A-F]{4}-?[0-9A-F]{0,4}\b|UTC|JavaScript|https|QR"
)
SPOKEN = re.compile(r"aria-label|alt|title|placeholder|data-(play|pause|again|refusal|confirm)")
JAPANESE = re.compile("[ぁ-ヶ一-龠]")


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def client():
    """A browser that asks for a language which is not the study's."""
    return Client(headers={"Accept-Language": "es"})


def english_in(part):
    """Hidden text counts too, since scripts show it."""
    texts = [text for text in part.find_all(string=True) if not text.find_parent(lang="en") and text != "html"]
    texts += [value for tag in part.find_all(lambda tag: not tag.get("lang")) for value in spoken(tag)]
    return re.findall("[A-Za-z]{2,}", NOT_ENGLISH.sub(" ", " ".join(texts)))


def spoken(tag):
    return [value for name, value in tag.attrs.items() if SPOKEN.fullmatch(name)]


def japanese(page):
    assert soup(page).html["lang"] == "ja"
    assert english_in(soup(page)) == []
    return page


def send(client, page, **answers):
    """Fill in the page's form with the last of each group of choices, and send it."""
    form = soup(page).select_one("#ballot, #continue, #review")
    fields = {field["name"]: field.get("value", "on") for field in form.select("input[name]:not([form])")}
    fields |= {field["name"]: field["value"] for field in form.select("[type=radio]") if field["value"]}
    fields |= {field["name"]: "3" for field in form.select("[type=number]")}
    fields |= {field["name"]: field.get("value", "") for field in form.select("[type=hidden]")}
    return client.post(form["action"], fields | answers, follow=True)


def send_blank(client, page):
    form = soup(page).select_one("#ballot, #continue, #review")
    hidden = {field["name"]: field.get("value", "") for field in form.select("[type=hidden]")}
    return client.post(form["action"], hidden, follow=True)


def walk(client, path):
    """Send each form blank and then filled in, until a page has none."""
    page = japanese(client.get(path, follow=True))
    for _ in range(20):
        if not soup(page).select("#ballot, #continue"):
            return page
        if soup(page).select("[name=step], #ballot"):
            japanese(send_blank(client, page))
        page = japanese(send(client, page))
    raise AssertionError(text_of(page))


def speak(study, language="ja"):
    studies.change_study(study, {"language": language}, by=OPERATOR)
    return study


def with_entry_pages(study):
    consent.publish_text(study, "よろしいですか。", by=OPERATOR)
    questionnaires.add_question(study, questionnaires.STANDARD["experience"], by=OPERATOR)
    questionnaires.add_question(study, questionnaires.STANDARD["age"], by=OPERATOR)
    configure(study, capture="screen")
    return speak(study)


def link_of(study):
    return f"/j/{assignment_of(study).judge.link_token}/"


def stored_japanese():
    rows = {model.__name__: list(model._base_manager.values()) for model in apps.get_models()}
    return {name for name, values in rows.items() if JAPANESE.search(repr(values))}


@pytest.mark.parametrize("protocol", [key for key, protocol in PROTOCOLS.items() if protocol.has_live_matches])
def test_a_judge_reads_only_japanese_from_consent_to_withdrawal(client, protocol):
    study = with_entry_pages(scheduled_study(protocol))
    study.rounds.update(starts_at=timezone.now() + timedelta(hours=1))
    judge, projector = assignment_of(study).judge, f"/show/{publication.projector_token(study)}/"
    link = link_of(study)
    assert soup(walk(client, link)).select_one("#whose b").text == judge.name
    japanese(client.get(projector))
    for human in links.confederates(study)[:1]:
        walk(client, f"/c/{human.link_token}/")

    open_round(study, 1)
    ballot = client.get(link)
    [correct] = soup(walk(client, link)).select("a[href*=correct]")
    japanese(send(client, japanese(client.get(correct["href"]))))
    japanese(client.get(projector))
    close_round(study, 1)
    assert JAPANESE.match(client.get(soup(ballot).h1["data-url"]).json()["notice"]["text"])
    assert soup(japanese(send(client, ballot, reason="1"))).select(".late")
    assert japanese(client.post(link, {"match": "none"})).status_code == 400
    assert JAPANESE.match(client.put(f"{link}recordings/none/").json()["detail"])

    studies.close_study(study, by=OPERATOR)
    publication.set_published(study, True, by=OPERATOR)
    assert soup(japanese(client.get(link))).select("#revealed td")
    assert stored_japanese() == {"ConsentText"}
    assert list(Reply.objects.filter(participant=judge).values_list("value", flat=True)) == ["3", "55 or over"]

    own = f"/me/{judge.link_token}/"
    japanese(client.get(own))
    download = zipfile.ZipFile(io.BytesIO(client.get(f"{own}data.zip").getvalue()))
    assert "あなたのデータ" in download.read("README.txt").decode()
    assert '"alias": "Player ' in download.read("data.json").decode()
    japanese(client.post(own, {"erase": "on"}))
    assert "このリンクは使えません" in soup(client.get(link)).select_one("[lang=ja]").text


@pytest.mark.parametrize("make", [clip_study, trial_study])
def test_a_viewer_reads_only_japanese(client, make):
    marks = {"marking": "factors"} if make is clip_study else {}
    study = with_entry_pages(make(clips_each=2, checks=1, **marks))
    assert "以上で終了です" in text_of(walk(client, crowd_link(study)))
    assert stored_japanese() == {"ConsentText"}
    studies.close_study(study, by=OPERATOR)
    japanese(client.post(crowd_link(study)))


def test_an_attention_check_is_passed_in_japanese_and_factors_have_everyday_names(client):
    study = speak(clip_study(checks=4, clips_each=4, marking="factors"))
    study.factors.filter(key="attack").update(name="Trigger discipline")
    link = join(client, study)
    check = soup(page := client.get(link)).select_one("fieldset:has([name=check])")
    [word] = (label.input["value"] for label in check.select("label") if f"「{label.span.text}」" in check.legend.text)
    assert apps.get_model("recordings.Viewing").objects.get().check_word == word
    factors = [option["value"] for option in soup(page).find_all("option")]
    assert "アイテムの拾い方" in page.text
    assert "Trigger discipline" in page.text
    assert factors[1:3] == ["items", "attack"]


def test_the_preview_and_every_preset_are_in_japanese(organiser):
    study = with_entry_pages(scheduled_study("botprize-2014"))
    practice.add_practice_round(study, by=OPERATOR)
    walk(organiser, f"{S}preview/viewer/")
    for preset in presets().values():
        for question in preset.questions:
            with in_language("ja"):
                words = [display.stock(question[key]) for key in ("text", "low_label", "high_label") if key in question]
            assert all(map(JAPANESE.search, words)), question
    ask(study, *presets()["slider"].questions, *presets()["skill-and-fun"].questions)
    page = send(organiser, send(organiser, organiser.get(f"{S}preview/judge/", follow=True)))
    assert soup(japanese(send(organiser, japanese(page)))).select("#receipt")


@pytest.mark.parametrize("preset", ["three-party", "ranking", "impression", "seven-points"])
def test_the_reveal_and_the_standings_are_in_japanese(client, preset):
    study = speak(ask(running_study(), *presets()[preset].questions))
    for judge in links.judges_with_links(study):
        link = f"/j/{judge.link_token}/"
        japanese(send(client, japanese(client.get(link)), **({"choice-1": "1"} if preset == "ranking" else {})))
    studies.close_study(study, by=OPERATOR)
    publication.set_published(study, True, by=OPERATOR)
    assert soup(japanese(client.get(link))).select("#revealed td")
    projector = f"/show/{publication.projector_token(study)}/"
    assert soup(japanese(client.get(projector))).select("td")
    Study.objects.update(language="en")
    assert not JAPANESE.search(client.get(projector).text)


def test_own_words_are_never_translated_and_a_change_of_language_keeps_an_open_ballot(client):
    own = {"key": "mood", "type": "options", "text": "Instructions", "options": ["Yes", "certain"], "required": False}
    study = ask(running_study(), *presets()["seven-points"].questions, own)
    questionnaires.add_question(study, {"text": "Hungry?", "kind": "choice", "choices": "Yes\nNo"}, by=OPERATOR)
    link = link_of(speak(study))
    asking = client.get(link)
    assert english_in(soup(asking)) == ["Hungry", "Yes", "No"]
    before = send(client, asking)
    assert set(english_in(soup(before))) == {"Instructions", "Yes", "certain"}
    speak(study, "es")
    assert "¿Hasta qué punto le pareció humano este jugador? Jugador 1" in text_of(client.get(link))
    sent = filled_ballot(before, rating_1=1, rating_2=7, mood_1="Yes")
    assert "Jugador 1: 1 Jugador 2: 7" in text_of(client.post(link, sent, follow=True))
    speak(study, "en")
    client.post(link, sent)
    assert assignment_of(study).ballots.count() == 1


def test_a_waiting_page_reloads_when_the_language_changes(client):
    study = scheduled_study()
    poll = soup(client.get(link_of(study))).select_one("[hx-get]")["hx-get"]
    assert client.get(poll).status_code == 204
    speak(study)
    assert client.get(poll).headers["HX-Refresh"] == "true"


@pytest.mark.parametrize(("error", "status"), [(OSError(errno.ENOSPC, "full"), 503), (KeyError(), 500)])
def test_error_pages_are_in_japanese_and_the_next_request_is_not(monkeypatch, api, error, status):
    def fail(*args, **kwargs):
        raise error

    client, link = Client(raise_request_exception=False), link_of(speak(running_study()))
    monkeypatch.setattr(ballots, "submit_ballot", fail)
    assert japanese(send(client, client.get(link))).status_code == status
    assert translation.get_language() == "en-gb"
    assert japanese(client.get(f"{link.replace('/j/', '/me/')}consent/")).status_code == 404
    assert "required" in api.post("/api/v1/studies/", {}, format="json", HTTP_ACCEPT_LANGUAGE="ja").text


def test_cards_and_paper_ballots_are_japanese_on_an_english_page(organiser):
    study = speak(running_study())
    cast(assignment_of(study), 1, 4)
    for path, part, count in ("links/", ".link-card > [lang=ja]", 6), ("rounds/1/paper/", ".paper[lang=ja]", 3):
        page = soup(organiser.get(S + path))
        assert [english_in(each.extract()) for each in page.select(part)] == [[]] * count
        assert (page.html["lang"], JAPANESE.search(page.text)) == ("en-gb", None)
    cards = soup(organiser.get(f"{S}links/")).select("#confederates .link-card h2")
    assert [card.text for card in cards] == ["Hazelwood0", "Hazelwood1", "Hazelwood2"]
    for path in "ballots/", f"ballots/{assignment_of(study).pk}/enter/", "judgements.csv":
        assert not JAPANESE.search(organiser.get(S + path).getvalue().decode())


def test_an_expert_reads_only_japanese_and_sees_which_blocks_are_locked(client, api):
    def get(route):
        return api.get(f"/api/v1/{route}").json()

    def post(route, data):
        return api.post(f"/api/v1/{route}", data, format="json")

    settings = {"preset": "nizorbot", "population": 6, "review_every": 1}
    assert post("evolutions/", settings | {"slug": "plain"}).json()["language"] == "en"
    assert "Choose from 'en', 'ja'" in post("evolutions/", settings | {"slug": "other", "language": "xx"}).text
    post("evolutions/", settings | {"slug": "nizor", "language": "ja"})
    link = f"/expert/{Run.objects.get(slug='nizor').expert_token}/"
    japanese(client.get(link))
    play_generation(get, post)
    first = japanese(client.get(link))
    assert not soup(first).select(".locked")
    japanese(send_blank(client, first))
    japanese(send(client, first, marks="１：０２．５ 回る", **{"block-time": "human"}))
    assert (
        get("evolutions/nizor/")["locked"],
        get("evolutions/nizor/reviews/")["results"][0]["marks"][0]["at_ms"],
    ) == (["time"], 62_500)
    assert japanese(send(client, first)).status_code == 409
    assert japanese(send(client, first, generation="7")).status_code == 409
    play_generation(get, post)
    [locked] = soup(japanese(client.get(link))).select("fieldset:has(.locked)")
    assert locked.input["name"] == "block-time"


def test_the_form_that_starts_a_run_takes_a_language(organiser):
    form = organiser.get("/admin/evolution/run/add/").context["form"]
    sent = {field.name: field.value() for field in form if field.value() is not None}
    organiser.post("/admin/evolution/run/add/", sent | {"slug": "nizor", "language": "es"})
    assert Run.objects.get().language == "es"


@pytest.mark.parametrize("language", ["ja", "es"])
def test_the_tagger_knows_an_alias_as_the_ballot_gives_it(language):
    aliases = [f"Player {number}" for number in range(1, 13)]
    remark = {"ja": "{}は動きが変だ", "es": "{} se mueve raro"}[language]
    with in_language(language):
        meant = [whole_passage(remark.format(display.alias(alias)), aliases, language).players for alias in aliases]
    assert meant == [(alias,) for alias in aliases]
