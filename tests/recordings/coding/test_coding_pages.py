from django.test import Client

from tests.pages import soup, text_of
from tests.recordings.factories import STUCK, code, configure, outcome, transcript

S = "/admin/studies/cup/"


def test_a_coder_is_invited_from_the_coding_page_and_their_link_is_there_to_copy(study, organiser):
    form = soup(organiser.get(f"{S}coding/")).select_one("#coding-settings")
    sent = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
    sent |= {"double_coding": "on", "username": "maria"}
    page = soup(organiser.post(form["action"], sent, headers={"Referer": f"{S}coding/"}, follow=True))
    assert study.memberships.get(user__username="maria").role == "coder"
    assert page.select_one("[name=double_coding]").has_attr("checked")
    del sent["double_coding"]
    stale = organiser.post(form["action"], sent | {"username": "a b"}, headers={"Referer": f"{S}coding/"}, follow=True)
    assert '"a b" cannot be a user name' in text_of(stale)
    assert soup(stale).select_one("[name=double_coding]").has_attr("checked")
    assert soup(Client().get(page.select_one("#coders .copyable code").text, follow=True)).select("[type=password]")


def test_a_used_factor_offers_a_merge_that_says_what_moves_and_an_unused_one_removal(
    study, recording, coder, organiser
):
    code(recording, 0, coder, STUCK)
    page = soup(organiser.get(f"{S}coding/"))
    merge, removal = (
        page.select_one(f'[action="{S}coding/factors/{study.factors.get(key=key).pk}/remove/"]')
        for key in ("movement", "attack")
    )
    assert (merge.button.text, "moves its 1 tag to" in merge.text, removal.button.text) == ("Merge", True, "Remove")
    organiser.post(merge["action"], {"into": "attack"})
    assert outcome(recording) == {STUCK._replace(factor="attack"): "reviewed"}
    assert "Merge it into another factor" in text_of(organiser.post(removal["action"], follow=True))


def test_a_disagreement_shows_its_neighbours_without_names_and_who_gave_no_tag(study, coder, colleague, organiser):
    configure(study, double_coding=True)
    recording = transcript(study, "One.", "Two.", "Is that Bolthead0?", "He is stuck.", "Five.", "Six.", "Seven.")
    code(recording, 3, coder, STUCK)
    code(recording, 3, colleague)
    page = soup(organiser.get(f"{S}coding/disagreements/"))
    lines = [line.text.split(maxsplit=1)[1] for line in page.select(".excerpt li")]
    assert lines == ["Two.", "Is that [name]?", "He is stuck.", "Five.", "Six."]
    assert "He is stuck." in page.select_one(".excerpt [aria-current]").text
    assert page.select_one(".no-tag").text.startswith("linnet read it and gave no tag.")


def test_a_settlement_says_which_tags_count_or_that_none_does(study, recording, coder, colleague, organiser):
    configure(study, double_coding=True)
    code(recording, 0, coder, STUCK)
    code(recording, 0, colleague)
    for keep, expected in ([], "No tag counts"), ([" ".join(STUCK)], "This tag counts: "):
        form = soup(organiser.get(f"{S}coding/disagreements/")).select_one(".dispute")
        organiser.post(form["action"], {"seen": form.select_one("[name=seen]")["value"], "keep": keep})
        assert expected in soup(organiser.get(f"{S}coding/disagreements/")).select_one(".outcome").text
