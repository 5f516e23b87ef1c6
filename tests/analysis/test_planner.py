"""The planner, used as a browser without scripts would use it."""

import pytest

from tests import factories
from tests.pages import soup, text_of

START = "/admin/planner/"


def answer(client, page, text=None, **button):
    """Send the page's form, with its own value unless another is given."""
    form = soup(page).select_one(".planner-question")
    sent = {each["name"]: each["value"] for each in form.select("[type=hidden]")}
    shown = form.select_one("[name=answer][checked], [name=answer][type=number]").get("value", "")
    return client.get(START, sent | {"answer": shown if text is None else text} | button, follow=True)


def asked(page):
    field = soup(page).select_one("[name=answered]")
    return field and field["value"]


def finish(client, page, **texts):
    names = []
    while name := asked(page):
        assert name not in names
        names.append(name)
        page = answer(client, page, texts.get(name))
    return names, page


def change_links(page):
    return {row.th.text: row.a["href"] for row in soup(page).select("#answers tr")}


def lead(page):
    return soup(page).select_one(".lead").text


@pytest.mark.parametrize("shared", ["no", "yes"])
@pytest.mark.parametrize("goal", ["pass", "differ"])
@pytest.mark.parametrize("kind", ["ratings", "votes", "choices"])
def test_the_suggested_answers_of_every_design_give_a_plan(organiser, kind, goal, shared):
    _, page = finish(organiser, organiser.get(START), kind=kind, goal=goal, shared=shared)
    assert ("clips a player" in lead(page)) == (shared == "yes")
    assert ("viewers" in lead(page)) == (kind == "choices")


def test_only_what_the_design_needs_is_asked(organiser):
    names, page = finish(organiser, organiser.get(START), goal="differ")
    assert names == ["kind", "goal", "unit", "effect", "separate_judges", "shared"]
    assert "You need 34 judges" in lead(page)


def test_a_pilot_answers_for_the_spread(organiser):
    study = factories.running_study()
    for judge in range(3):
        factories.cast(factories.assignment_of(study, f"Juniper{judge}", 1), judge, 4)
    factories.open_round(study, 2)
    for judge in range(3):
        factories.cast(factories.assignment_of(study, f"Juniper{judge}", 2), judge % 2, 3)
    names, page = finish(organiser, organiser.get(f"{START}?pilot=cup"))
    assert names == ["kind", "goal", "pilot", "measure", "margin", "ratio"]
    assert "(from the pilot)" in text_of(page)
    assert "not one of your studies" in text_of(organiser.get(f"{START}?pilot=other&effect=0.5"))


def test_back_keeps_what_was_typed_and_a_slip_is_refused_where_it_is_made(organiser):
    margin = answer(organiser, answer(organiser, organiser.get(START), "votes"))
    refused = answer(organiser, margin, "80")
    assert asked(refused) == "margin"
    assert "The margin cannot be 80" in text_of(refused)
    goal = answer(organiser, refused, "0.7", back="on")
    assert soup(answer(organiser, goal)).select_one("[name=answer]")["value"] == "0.7"
    assert soup(answer(organiser, goal, back="on")).select_one("[checked]")["value"] == "votes"


@pytest.mark.parametrize(
    "query",
    [
        "effect=0.5&separate_judges=on&sd=&pilot=",
        "difference=0.15&sd=0.6&clip_sd=0.1",
        "margin=0.8&side_by_side=on&pairs=3",
        "share=0.6&clip_sd=0",
    ],
)
def test_a_released_address_gives_its_plan_at_once_and_confirming_an_answer_keeps_it(organiser, query):
    page = organiser.get(f"{START}?{query}")
    for label in ("Judges give", "Clips", "Power"):
        assert lead(answer(organiser, organiser.get(change_links(page)[label]))) == lead(page)


def test_an_answer_is_changed_from_the_plan(organiser):
    links = change_links(organiser.get(f"{START}?effect=0.5"))
    assert "44 judges for 90% power" in lead(answer(organiser, organiser.get(links["Power"]), "0.9"))
    names, page = finish(organiser, organiser.get(links["Judges give"]), kind="choices")
    assert "share" in names
    assert "viewers" in lead(page)


def test_the_curve_meets_the_target_at_the_planned_size(organiser):
    page = soup(organiser.get(f"{START}?effect=0.5"))
    chart = page.select_one("svg.power-chart")
    assert "80% at 34 judges" in chart["aria-label"]
    points = [tuple(map(float, point.split(","))) for point in chart.polyline["points"].split()]
    assert [y for _, y in points] == sorted((y for _, y in points), reverse=True)
    assert pytest.approx((float(chart.circle["cx"]), float(chart.circle["cy"])), abs=0.6) in points
    assert ["34", "81%"] in [[cell.text for cell in row.select("td")] for row in page.select("#curve tr")]
