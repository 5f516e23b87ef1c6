"""A whole contest in Chromium, against the real server."""

import re

from playwright.sync_api import expect

from tests.pages import PHONE, fits_its_window, open_from_menu, watched_page

ROSTER = "Ada, judge\nBen, judge\nCy, judge\nZoë, human\nNA, human\n007, human\nAlpha, bot, 1.2\nBeta, bot\n=1+1, bot"
RATINGS = {"Zoë": 4, "NA": 3, "007": 4, "Alpha": 2, "Beta": 1, "=1+1": 0}


def set_up_study(admin):
    admin.get_by_role("link", name="New study").first.click()
    admin.get_by_label("Name of the study").fill("Winter Cup")
    admin.get_by_label("BotPrize 2008").check()
    admin.get_by_role("button", name="Create the study").click()
    open_from_menu(admin, "Design", "Settings")
    admin.get_by_label("Instructions").fill("Play as you always do.")
    admin.get_by_role("button", name="Save").click()
    admin.get_by_role("link", name="Add to the roster").first.click()
    admin.get_by_label("Paste or type").fill(ROSTER)
    admin.get_by_role("button", name="Add to the roster").click()
    admin.get_by_role("link", name="Next: make the schedule").click()
    admin.get_by_role("button", name="Make schedule").click()
    expect(admin.locator(".checks .warn")).to_have_count(0)
    admin.get_by_role("button", name="Release the schedule").click()


def read_crew_sheet(admin):
    """For each round, each judge's opponents in alias order."""
    open_from_menu(admin, "Run", "Crew sheet")
    expect(admin.locator(".sheet")).to_have_count(3)
    return [
        {
            row.locator("td").first.inner_text(): re.findall(r"Player \d: (\S+) \(", row.text_content())
            for row in sheet.locator("tbody tr").all()
        }
        for sheet in admin.locator(".sheet").all()
    ]


def test_a_contest_runs_from_an_empty_admin_to_its_report(installation, browser):
    complaints = []
    admin = watched_page(browser, complaints)
    installation.serve().sign_in(admin)
    set_up_study(admin)
    admin.get_by_role("link", name="Print the links").click()
    expect(admin.locator(".link-card.judge img")).to_have_count(3)
    phones = {}
    for card in admin.locator(".link-card.judge").all():
        name = card.locator("h2").inner_text()
        phones[name] = watched_page(browser, complaints, viewport=PHONE, java_script_enabled=name != "Cy")
        phones[name].goto(card.locator("a").get_attribute("href"))
    rounds = read_crew_sheet(admin)

    admin.get_by_role("link", name="Overview").click()
    for number, opponents in enumerate(rounds, start=1):
        admin.locator(".next-step").get_by_role("button", name=f"Open round {number}").click()
        for name, phone in phones.items():
            expect(phone.locator("#ballot")).to_be_visible()
            assert fits_its_window(phone)
            for seat, player in enumerate(opponents[name], start=1):
                if name == "Ada":
                    phone.wait_for_load_state()
                    phone.keyboard.press(str(RATINGS[player]))
                else:
                    phone.check(f"[name=rating-{seat}][value='{RATINGS[player]}']")
            phone.get_by_role("button", name="Send ballot").click()
            expect(phone.locator("#receipt")).to_contain_text(f"round {number} was received")
        expect(admin.locator(".next-step")).to_contain_text("has all its ballots")
        admin.locator(".next-step").get_by_role("button", name=f"Close round {number}").click()
    expect(phones["Ada"].locator("h1")).to_have_text("Thank you")

    admin.get_by_role("button", name="Close the study").click()
    admin.locator(".panel").get_by_role("link", name="Report", exact=True).click()
    expect(admin.locator("blockquote")).to_have_text("Play as you always do.")
    expect(admin.locator(".plot .scatterlayer").first).to_be_attached()
    for player, rating in RATINGS.items():
        row = admin.locator("tbody tr").filter(has=admin.locator("th").get_by_text(player, exact=True))
        expect(row.filter(has_text=f"{rating}.00").first).to_be_visible()
    assert complaints == []


def test_the_api_page_needs_nothing_from_outside(installation, browser):
    complaints, requests = [], []
    page = watched_page(browser, complaints)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{installation.serve().url}/api/v1/docs/")
    expect(page.get_by_text("judgements.csv").first).to_be_visible()
    assert (complaints, [url for url in requests if not url.startswith((installation.url, "data:"))]) == ([], [])
