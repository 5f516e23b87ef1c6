"""A study with an organiser's own questions, from its design to its report, in Chromium."""

from collections import defaultdict
from random import Random
from statistics import mean, variance

import httpx
import pytest
from playwright.sync_api import expect

from tests.pages import PHONE, filled_ballot, fits_its_window, open_from_menu, watched_page

S = "studies/cup/"
ITEMS, BACKWARDS = ["decides", "slips", "scripted", "responds", "mechanical"], {"scripted", "mechanical"}


def draw(chance):
    seats = [
        {key: chance.randint(1, 7) for key in ("rating", *ITEMS)} | {"human_chance": chance.randint(0, 100)}
        for _ in "12"
    ]
    return seats, {f"{key}-{seat}": value for seat, own in enumerate(seats, start=1) for key, value in own.items()}


def fill_in(page, fields):
    for name, value in fields.items():
        if name.startswith("human_chance"):
            page.fill(f"[name={name}]", str(value))
        else:
            page.check(f"[name={name}][value='{value}']")


def test_a_study_is_previewed_piloted_changed_run_and_copied(installation, browser):
    complaints, chance = [], Random(1)
    admin, phone = watched_page(browser, complaints), watched_page(browser, complaints, viewport=PHONE)
    installation.serve().sign_in(admin)
    api, overview = installation.api, f"{installation.url}/admin/studies/cup/"

    def press(label):
        admin.get_by_role("button", name=label).or_(admin.get_by_role("link", name=label)).first.click()

    press("New study")
    admin.get_by_label("Name of the study").fill("Cup")
    admin.get_by_label("BotPrize 2008").check()
    press("Create the study")
    press("Add to the roster")
    admin.get_by_label("Paste or type").fill("Ada, judge\nBen, judge\nZoë, human\nYan, human\nAlpha, bot\nBeta, bot")
    press("Add to the roster")
    open_from_menu(admin, "Design", "Questions")
    for preset in "Humanness on 7 points", "Humanness on a 0–100 slider", "Humanness as a score of five items":
        press(preset)

    press("Preview as a participant")
    expect(admin.locator("[type=range].unset")).to_have_count(2)
    fill_in(admin, draw(chance)[1])
    press("Send ballot")
    expect(admin.locator("#receipt")).to_be_visible()
    press("Leave the preview")

    admin.goto(overview)
    admin.fill("[name=judges]", "2")
    press("Start a pilot")
    press("their link")
    phone.goto(admin.locator(".link-card.judge a").first.get_attribute("href"))
    fill_in(phone, {name: value for name, value in draw(chance)[1].items() if name != "human_chance-1"})
    phone.locator("[type=range]").first.click()
    phone.reload()
    expect(phone.locator("[name=human_chance-1]")).to_have_value("50")
    assert fits_its_window(phone)
    phone.get_by_role("button", name="Send ballot").click()
    expect(phone.locator("#receipt")).to_be_visible()
    admin.goto(overview)
    press("End the pilot")

    open_from_menu(admin, "Design", "Questions")
    admin.locator(".question-list").get_by_role("link").first.click()
    admin.get_by_label("The question").fill("Was that a person?")
    press("Save the question")
    api.post(f"{S}schedule/", json={"seed": 1}).raise_for_status()
    links = {link["name"]: link["url"] for link in api.get(f"{S}links/").json()["results"]}
    given = defaultdict(list)
    for match in api.get(f"{S}matches/").json()["results"]:
        api.post(f"{S}rounds/{match['round']}/open/")
        link, (seats, fields) = links[match["judges"][0]], draw(chance)
        if given:
            assert httpx.post(link, data=filled_ballot(httpx.get(link)) | fields).status_code == 302
        else:
            phone.goto(link)
            expect(phone.locator("#question-rating")).to_have_text("Was that a person?")
            fill_in(phone, fields)
            phone.get_by_role("button", name="Send ballot").click()
            expect(phone.locator("#receipt")).to_be_visible()
        for seat, own in zip(match["seats"], seats, strict=True):
            items = [8 - own[key] if key in BACKWARDS else own[key] for key in ITEMS]
            given[seat["player"]].append(own | {"items": items, "impression": mean(items)})

    admin.goto(overview)
    press("Copy this study")
    admin.get_by_text("Choose its web address").click()
    admin.fill("[name=slug]", "again")
    press("Make the copy")
    admin.wait_for_url("**/studies/again/")
    assert api.get("studies/again/questions/").json() == api.get(f"{S}questions/").json()
    assert [each["role"] for each in api.get("studies/again/participants/").json()["results"]] == ["human"] * 2 + [
        "bot"
    ] * 2

    report = api.get(f"{S}report/").json()
    for key, bot_end in ("rating", 1), ("human_chance", 0), ("impression", 1):
        means = {player: mean(answer[key] for answer in own) for player, own in given.items()}
        assert {row["player"]: row["raw_mean"] for row in report["scores"] if row["measure"] == key} == pytest.approx(
            means
        )
        ratios = {
            bot: (means[bot] - bot_end) / (mean([means["Zoë"], means["Yan"]]) - bot_end) for bot in ("Alpha", "Beta")
        }
        assert {row["player"]: row["ratio"] for row in report["relative"] if row["measure"] == key} == pytest.approx(
            ratios
        )
    rows = [answer["items"] for own in given.values() for answer in own]
    alpha = 5 / 4 * (1 - sum(map(variance, zip(*rows, strict=True))) / variance(map(sum, rows)))
    assert [row["alpha"] for row in report["reliability"]] == [pytest.approx(alpha)]
    assert complaints == []
