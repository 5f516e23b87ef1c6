"""A contest in which a judge fails to come, a bot crashes, a phone loses its network and a judge withdraws."""

import csv
import json
import random

from playwright.sync_api import expect

from tests.pages import PHONE, fits_its_window, go_to, open_from_menu, watched_page

S = "studies/cup/"
ROLES = {"judge": ["Ada", "Ben", "Cyd", "Dot"], "human": ["Hal", "Ida", "Jon"], "bot": ["Alpha", "Beta"]}


class Day:
    def __init__(self, installation, browser):
        self.api, self.chance, self.rows = installation.serve().api, random.Random(6), []
        self.api.post("studies/", json={"slug": "cup", "name": "Cup", "protocol": "botprize-2008"})
        self.api.post(f"{S}participants/", json=[{"name": n, "role": role} for role in ROLES for n in ROLES[role]])
        self.api.post(f"{S}schedule/", json={"seed": 3})
        self.complaints, self.base = [], f"{installation.url}/admin/studies/cup/"
        self.admin = watched_page(browser, self.complaints)
        installation.sign_in(self.admin)
        self.links = {row["name"]: row["url"] for row in self.api.get(f"{S}links/").json()["results"]}
        self.phones = {name: watched_page(browser, [], viewport=PHONE) for name in ROLES["judge"]}

    def matches(self, number):
        return [match for match in self.api.get(f"{S}matches/").json()["results"] if match["round"] == number]

    def press(self, name, within="body"):
        self.admin.locator(within).get_by_role("button", name=name, exact=True).first.click()

    def open_link(self, judge):
        return go_to(self.phones[judge], self.links[judge])

    def fill_in(self, match, counts=True):
        [judge] = match["judges"]
        phone = self.open_link(judge)
        for number, seat in enumerate(match["seats"], start=1):
            value = self.chance.randint(0, 4)
            phone.check(f"[name=rating-{number}][value='{value}']")
            self.rows += [[judge, match["id"], seat["player"], seat["kind"], "rating", value]] * counts
        return phone

    def vote(self, match, counts=True):
        phone = self.fill_in(match, counts)
        phone.get_by_role("button", name="Send ballot").click()
        expect(phone.locator("#ballot")).to_have_count(0)


def test_a_day_of_mishaps_gives_the_report_of_the_ballots_that_should_count(installation, browser, tmp_path):
    day = Day(installation, browser)
    admin = day.admin
    admin.goto(f"{day.base}control/")
    day.press("Start")
    missed, crashed = day.matches(1)
    [absentee], [unlucky] = missed["judges"], crashed["judges"]

    day.vote(crashed, counts=False)
    station = admin.locator(".station", has_text=unlucky)
    expect(station).to_contain_text("Voted")
    expect(admin.locator(".station", has_text=absentee)).to_contain_text("Link not opened")
    station.get_by_text("Void or replay").click()
    station.get_by_label("Reason").fill("The bot crashed.")
    station.get_by_role("button", name="Replay now").click()
    admin.get_by_label("Message to the judges").fill("Please play it again.")
    day.press("Send")
    day.press("Pause")

    phone = day.fill_in(day.matches(1)[1])
    expect(phone.locator("#message")).to_have_text("Please play it again.")
    expect(phone.get_by_role("timer")).to_contain_text("Paused")
    phone.reload()
    expect(phone.locator("#ballot :checked")).to_have_count(2)
    assert fits_its_window(phone)
    phone.route("**/j/*/", lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Send ballot").click()
    expect(phone.locator("#unsent")).to_be_visible()
    day.press("Close round 1")
    phone.context.set_offline(False)
    phone.reload()
    expect(phone.locator("#unsent")).to_be_visible()
    # The only receipt so far is that of the match which crashed.
    expect(phone.locator("#receipt")).to_contain_text("called off")
    phone.unroute_all()
    expect(phone.locator("#receipt")).to_contain_text("was late")
    admin.goto(f"{day.base}control/?round=1")
    admin.get_by_text("Accept…").click()
    admin.locator("[id^=accept-]").get_by_label("Reason").fill("The Wi-Fi failed.")
    day.press("Accept")

    open_from_menu(admin, "Run", "Absences")
    admin.locator("tr", has_text=absentee).get_by_role("button", name="Mark absent").click()
    admin.get_by_role("link", name="Propose a plan").click()
    expect(admin.get_by_text("cannot be played")).to_be_visible()
    day.press("Accept the plan")
    for round_ in day.api.get(f"{S}rounds/").json()["results"][1:]:
        day.press("Start")
        expect(admin.get_by_role("timer")).to_be_visible()
        for match in day.matches(round_["number"]):
            day.vote(match)
        day.press(f"Close round {round_['number']}")
        expect(admin.get_by_text("with all its ballots")).to_be_visible()

    leaver = next(name for name in ROLES["judge"] if name not in (absentee, unlucky))
    phone = day.open_link(leaver)
    phone.get_by_role("link", name="Your data").click()
    phone.get_by_text("Withdraw from the study").click()
    phone.get_by_label("Yes, erase my data").check()
    phone.get_by_role("button", name="Withdraw").click()
    expect(phone.locator("h1")).to_have_text("You have withdrawn")

    admin.goto(day.base)
    day.press("Close the study")
    day.press("Reveal and publish")
    day.open_link(unlucky)
    expect(day.phones[unlucky].locator("#revealed")).to_contain_text("Alpha (bot)")
    day.phones[unlucky].get_by_role("link", name="See the standings").click()
    expect(day.phones[unlucky].locator("#projector")).to_contain_text("Beta")

    with (tmp_path / "expected.csv").open("w", newline="") as file:
        rows = [row for row in day.rows if row[0] != leaver]
        csv.writer(file).writerows([["judge", "match", "player", "kind", "measure", "value"], *rows])
    expected = json.loads(installation.run("analyse", "expected.csv", "--format", "json").stdout)
    report = day.api.get(f"{S}report").json()
    assert len(rows) == 8
    for table in "scores", "comparisons", "relative", "judges":
        assert report[table] == expected[table]
    assert day.complaints == []


def test_the_control_rooms_redrawing_loses_no_click_and_no_focus(installation, browser):
    day = Day(installation, browser)
    admin = day.admin
    admin.goto(f"{day.base}control/")

    def await_redraw():
        admin.evaluate("new Promise((done) => document.addEventListener('htmx:beforeSwap', () => setTimeout(done)))")

    admin.get_by_role("button", name="Start").hover()
    admin.mouse.down()
    await_redraw()
    admin.mouse.up()
    pause = admin.get_by_role("button", name="Pause")
    expect(pause).to_be_visible()

    admin.wait_for_load_state()
    admin.evaluate("document.querySelector('#live .button').focus()")
    await_redraw()
    expect(pause).to_be_focused()
    admin.keyboard.down(" ")
    await_redraw()
    admin.keyboard.up(" ")
    expect(admin.get_by_role("timer")).to_contain_text("Paused")
    expect(admin.get_by_role("button", name="Resume")).to_be_visible()
    assert day.complaints == []
