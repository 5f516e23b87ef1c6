from tests.factories import empty_study
from tests.pages import soup, text_of

PAGE, ADD = "/admin/studies/cup/questionnaires/", "/admin/studies/cup/questions/"


def test_a_ready_made_question_is_offered_until_it_is_asked(organiser):
    study = empty_study()
    page = organiser.post(f"{ADD}?standard=age", follow=True)
    assert "Screens out anyone who picks “Under 18”" in text_of(page)
    assert not soup(page).select("form[action$='standard=age']")
    organiser.post(f"{ADD}{study.questions.get().pk}/remove/")
    assert soup(organiser.get(PAGE)).select("form[action$='standard=age']")


def test_a_refused_question_keeps_what_was_typed(organiser):
    study = empty_study()
    typed = {"text": "Which hand?", "when": "after", "kind": "choice", "choices": "Left"}
    refused = soup(organiser.post(ADD, typed))
    assert "two or more choices" in refused.select_one("[role=alert]").text
    assert refused.select_one("[name=text]")["value"] == "Which hand?"
    assert organiser.post(ADD, typed | {"choices": "Left\nRight"}).url == PAGE
    assert study.questions.get().when == "after"
