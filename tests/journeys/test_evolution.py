"""A run from the admin through two reviews in Chromium, with the server restarted between them."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.evolution.runs import result_of
from tests.pages import PHONE, fits_its_window, go_to, watched_page
from tests.recordings.video.making import make_video

RUN = "evolutions/nizor/"


def play_until_the_review(api):
    """In each of two generations, three game servers at once, each of which sends every result twice."""

    def serve(generation):
        played = []
        while api.get(RUN).json()["generation"] == generation and (
            leased := api.post(f"{RUN}claim/", json={}).raise_for_status().json()["individuals"]
        ):
            for each in leased * 2:
                result = result_of(each["genes"]) | {"match": each["match"]}
                api.post(f"individuals/{each['id']}/result/", json=result).raise_for_status()
            played += [each["match"] for each in leased]
        return played

    played = []
    with ThreadPoolExecutor(3) as pool:
        while (run_state := api.get(RUN).json())["state"] == "evaluating":
            played += [pk for own in pool.map(serve, [run_state["generation"]] * 3) for pk in own]
    assert len(played) == len(set(played)) >= 16
    return run_state


def answer(page, question, label):
    page.locator("fieldset", has=page.locator(f"[name=block-{question}]")).get_by_label(label).check()


def test_a_run_goes_through_two_reviews_and_a_restart(installation, browser):
    complaints = []
    admin = watched_page(browser, complaints)
    installation.serve().sign_in(admin)
    api = installation.api
    admin.goto(f"{installation.url}/admin/evolution/run/add/")
    for label, value in {"Short name": "nizor", "Bots in each": "8", "Generations between": "2"}.items():
        admin.get_by_label(label).fill(value)
    admin.get_by_role("button", name="Start the run").click()
    link = admin.inner_text("#expert-url a")
    admin.goto("about:blank")

    expert = watched_page(browser, complaints, viewport=PHONE)
    expert.goto(link)
    first = play_until_the_review(api)["best"]
    expect(expert.get_by_text("There is no clip of this bot").first).to_be_visible()
    api.post(f"individuals/{first['id']}/clip/", files={"file": ("best.mp4", make_video(seconds=3))}).raise_for_status()
    expect(expert.get_by_role("button", name="Botlike now")).to_be_visible()
    expert.wait_for_function("() => document.querySelector('#clip').readyState > 0")
    expert.evaluate("document.querySelector('#clip').currentTime = 1.5")
    expert.wait_for_function("() => document.querySelector('#clip').readyState > 1")
    expert.get_by_role("button", name="Botlike now").click()
    expert.get_by_label("Botlike moments").press("Control+End")
    expert.keyboard.type("bumps a wall")
    for block in "distance", "weapons", "health", "risk", "time", "items":
        answer(expert, block, "Yes" if block in ("distance", "items") else "No, or")
    expert.check(f"[name=score-{first['id']}][value='3']")
    assert fits_its_window(expert)
    expert.get_by_role("button", name="Send review").click()
    expect(expert.locator("#receipt")).to_contain_text("distance, items")
    go_to(expert, "about:blank")

    before = api.get(RUN).json()["individuals"]
    installation.server.terminate()
    installation.server.wait()
    old_url = installation.url
    api.base_url = f"{installation.serve().url}/api/v1/"
    link = link.replace(old_url, installation.url)
    assert api.get(RUN).json()["individuals"] == before
    assert play_until_the_review(api)["best"]["genes"][20:] == first["genes"][20:]

    expert.goto(link)
    expect(expert.locator("[name=block-items][value=human]")).to_be_checked()
    expect(expert.get_by_text("Suggested from your answer at generation 2").first).to_be_visible()
    for block in "weapons", "health", "risk", "time", "items":
        answer(expert, block, "No, or")
    expert.get_by_role("button", name="Send review").click()
    expect(expert.locator("#receipt")).to_contain_text("generation 4 was received")
    assert api.get(RUN).json()["locked"] == ["distance"]

    admin.goto(f"{installation.url}/admin/runs/nizor/")
    expect(admin.locator("#fitness .trace")).to_have_count(2)
    expect(admin.locator("#spread .trace")).to_have_count(6)
    expect(admin.locator("#spread .shapelayer path")).to_have_count(2)
    expect(admin.locator("#reviews")).to_contain_text("bumps a wall")
    assert api.get(f"{RUN}reviews/").json()["results"][0]["marks"] == [{"at_ms": 1500, "note": "bumps a wall"}]
    assert complaints == []
