"""A study of clips against the real server: in Chromium, and with a scripted crowd."""

import csv
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
from playwright.sync_api import expect

from tests.installation import wait_until
from tests.pages import PHONE, filled_ballot, fits_its_window, open_from_menu, soup, watched_page
from tests.recordings.video.making import make_video

S = "studies/clips/"


def set_up_study(installation, **rules):
    api = installation.serve().api
    api.post("studies/", json={"slug": "clips", "name": "Clips", "protocol": "third-person"})
    api.post(f"{S}participants/", json=[{"name": "Zoë", "role": "human"}, {"name": "Alpha", "role": "bot"}])
    api.patch(f"{S}crowd/", json={"height": 360, **rules}).raise_for_status()
    return api


def await_clips(api):
    wait_until(lambda: {clip["state"] for clip in api.get(f"{S}clips/").json()["results"]} == {"ready"})


def table(api, name):
    return list(csv.DictReader(api.get(f"{S}{name}.csv").text.splitlines()))


def test_a_viewer_from_prolific_votes_marks_leaves_returns_and_gets_the_code(installation, browser):
    complaints = []
    api = set_up_study(installation)
    admin = watched_page(browser, complaints)
    installation.sign_in(admin)
    admin.get_by_role("link", name="Upload clips").click()
    for count, player in enumerate(["Zoë", "Alpha"], start=1):
        admin.get_by_label("Player shown").select_option(label=player)
        admin.set_input_files("[name=file]", {"name": f"{player}.mp4", "mimeType": "", "buffer": make_video(seconds=3)})
        admin.get_by_role("button", name="Upload").click()
        expect(admin.locator("#clips .badge.open")).to_have_count(count)
    open_from_menu(admin, "People", "Viewers")
    admin.get_by_label("must watch to the end").check()
    admin.get_by_role("button", name="Save the settings").first.click()
    admin.get_by_label("Completion code").fill("C0DE42")
    admin.get_by_role("button", name="Save the settings").last.click()
    link = admin.inner_text("#crowd-url a") + "?PROLIFIC_PID=5f1pid&STUDY_ID=60s&SESSION_ID=61s"
    admin.get_by_role("link", name="Overview", exact=True).click()
    admin.get_by_role("button", name="Let viewers in").click()

    phone = watched_page(browser, complaints, viewport=PHONE)
    phone.goto(link)
    phone.get_by_role("button", name="Start").click()
    for number in 1, 2:
        expect(phone.locator("h1")).to_have_text(f"Clip {number} of 2")
        expect(phone.get_by_role("button", name="Send answer")).to_be_disabled()
        phone.evaluate("document.querySelector('video').play()")
        phone.wait_for_function("() => document.querySelector('video').currentTime > 0.5")
        phone.get_by_role("button", name="Botlike now").click()
        phone.keyboard.press("h")
        phone.keyboard.press("z")
        phone.get_by_label("Note").fill(f"Note {number}")
        phone.wait_for_function("() => document.querySelector('video').ended")
        assert fits_its_window(phone)
        phone, closed = phone.context.new_page(), phone
        closed.close()
        phone.goto(link)
        phone.get_by_role("button", name="Go on").click()
        expect(phone.get_by_label("Note")).to_have_value(f"Note {number}")
        phone.check("[name=vote-1][value=bot]")
        phone.get_by_role("button", name="Send answer").click()
    expect(phone.locator("#code")).to_have_text("C0DE42")

    marks = table(api, "marks")
    assert [(mark["polarity"], mark["note"]) for mark in marks] == [("botlike", "Note 1"), ("botlike", "Note 2")]
    admin.goto(f"{installation.url}/admin/studies/clips/clips/{marks[0]['match']}/")
    expect(admin.locator("#peaks")).to_contain_text("Note 1")
    assert complaints == []


def visit(web, url, leaves_after):
    """Join and answer as a script would. Say whether there was a place."""
    joined = web.post(url)
    if joined.status_code == 409:
        return False
    link = joined.next_request.url
    for _ in range(leaves_after):
        if not soup(page := web.get(link)).select("#ballot"):
            break
        assert web.post(link, data=filled_ballot(page, vote_1="bot")).status_code == 302
    return True


def test_a_crowd_with_drop_outs_leaves_level_counts_and_a_rush_stops_at_the_quota(installation):
    api = set_up_study(installation, clips_each=4)
    for number in range(10):
        file = {"file": ("clip.mp4", make_video(seconds=1, title=str(number)))}
        api.post(f"{S}clips/", files=file, data={"player": ["Zoë", "Alpha"][number % 2]}).raise_for_status()
    await_clips(api)
    api.post(f"{S}rounds/1/open/")
    url = api.get(S).json()["crowd_url"]
    chance = random.Random(5)
    stays = chance.sample([4] * 160 + [chance.randrange(4) for _ in range(40)], 200)
    with httpx.Client(timeout=60) as web:
        with ThreadPoolExecutor(2) as pool:
            assert all(pool.map(lambda answers: visit(web, url, answers), stays))
        counts = Counter(row["match"] for row in table(api, "judgements"))
        assert (len(counts), sum(counts.values())) == (10, sum(stays))
        assert max(counts.values()) - min(counts.values()) <= 2

        api.patch(f"{S}crowd/", json={"quota": 205})
        with ThreadPoolExecutor(20) as pool:
            assert sum(pool.map(lambda _: visit(web, url, 4), range(20))) == 5


def test_an_organiser_sets_up_a_prolific_study_of_pairs_and_a_viewer_on_a_phone_finishes_it(installation, browser):
    complaints = []
    admin = watched_page(browser, complaints)
    installation.serve().sign_in(admin)
    admin.get_by_role("link", name="New study").first.click()
    admin.get_by_label("Name of the study").fill("Clips")
    admin.get_by_label("seen side by side").check()
    admin.get_by_role("button", name="Create the study").click()
    admin.get_by_role("link", name="Add to the roster").first.click()
    admin.get_by_label("Paste or type").fill("Zoë, human\nAlpha, bot")
    admin.get_by_role("button", name="Add to the roster").click()
    open_from_menu(admin, "People", "Viewers")
    admin.get_by_text("Video quality").click()
    admin.get_by_label("Picture").select_option("360")
    admin.get_by_label("must watch to the end").check()
    admin.get_by_label("Completion code").fill("C0DE42")
    admin.get_by_role("button", name="Save the settings").first.click()
    link = admin.inner_text("#crowd-url a") + "?PROLIFIC_PID=5f1pid"
    open_from_menu(admin, "Design", "Clips")
    for count, (player, seconds) in enumerate([("Zoë", 1), ("Alpha", 2)], start=1):
        admin.get_by_label("Player shown").select_option(label=player)
        admin.get_by_label("Take each clip's scene").check()
        videos = [{"name": f"{scene}.mp4", "mimeType": "", "buffer": make_video(seconds=seconds)} for scene in "ab"]
        admin.set_input_files("[name=file]", videos)
        admin.get_by_role("button", name="Upload").click()
        expect(admin.locator("#clips .badge.open")).to_have_count(2 * count)
    admin.get_by_role("link", name="Overview", exact=True).click()
    expect(admin.locator("#readiness")).to_contain_text("The clips differ in length")
    admin.get_by_role("button", name="Let viewers in").click()

    phone = watched_page(browser, complaints, viewport=PHONE)
    phone.goto(link)
    phone.get_by_role("button", name="Start").click()
    for number in 1, 2:
        expect(phone.locator("h1")).to_have_text(f"Comparison {number} of 2")
        expect(phone.get_by_role("button", name="Send answer")).to_be_disabled()
        phone.get_by_role("button", name="Play").click()
        expect(phone.get_by_role("button", name="Play again")).to_be_visible()
        first, second = (video.bounding_box() for video in phone.locator("video").all())
        assert (first | {"y": 0}, first["y"] < second["y"], fits_its_window(phone)) == (second | {"y": 0}, True, True)
        assert (
            phone.evaluate("[...document.querySelectorAll('video')].map((v) => v.duration.toFixed(1))") == ["1.0"] * 2
        )
        phone.check("[name=choice][value='2']")
        phone.get_by_role("button", name="Send answer").click()
    expect(phone.locator("#code")).to_have_text("C0DE42")
    assert [row["payment"] for row in table(installation.api, "payments")] == ["pay"]
    assert complaints == []
