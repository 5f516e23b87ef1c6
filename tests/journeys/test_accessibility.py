"""Every kind of page that the demo's links lead to passes axe-core, and fits a phone, with long names."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from tests.installation import wait_until
from tests.pages import PHONE, fits_its_window, watched_page

AXE = os.environ.get("BOTPRIZE_TEST_AXE")
#: A folder in which each page is saved, wide and narrow, light and dark.
SCREENSHOTS = os.environ.get("BOTPRIZE_TEST_SCREENSHOTS")
DESKTOP = {"width": 1280, "height": 900}
LONG = " of the Laboratory_for_Intelligent_Computer_Entertainment"
FINDINGS = """async (rules) => {
    // To preload an imported stylesheet, axe-core would write it inline, which the pages' policy refuses.
    const options = { resultTypes: ["violations"], preload: false, ...(rules && { runOnly: rules }) };
    const { violations } = await axe.run(options);
    return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
}"""

pytestmark = pytest.mark.skipif(not AXE, reason="Set BOTPRIZE_TEST_AXE to axe-core's axe.min.js.")


def kind_of(url):
    found = resolve(urlsplit(url).path)
    study = found.kwargs.get("slug")
    if study != "empty" and found.url_name not in ("overview", "report"):
        study = None
    return "-".join(
        filter(
            None,
            [
                study,
                found.view_name.replace(":", "-"),
            ],
        )
    )


def faults_of(page, name):
    page.evaluate(Path(AXE).read_text("utf-8"))
    faults = []
    # Only colours differ in the dark, and axe-core is slow.
    for size, scheme, rules in (PHONE, "dark", ["color-contrast"]), (DESKTOP, "light", None):
        show(page, size, scheme)
        faults += page.evaluate(FINDINGS, rules) + ([] if fits_its_window(page) else ["wider than its window"])
    for size in (PHONE, DESKTOP) if SCREENSHOTS else ():
        for scheme in "dark", "light":
            show(page, size, scheme)
            page.screenshot(path=Path(SCREENSHOTS, f"{name}-{size['width']}-{scheme}.png"), full_page=True)
    return [f"{name}: {fault}" for fault in faults]


def show(page, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.evaluate("document.getAnimations().forEach((each) => each instanceof CSSTransition && each.finish())")


def pages_linked_from(page, origin):
    links = page.eval_on_selector_all("a[href]:not([download])", "links => links.map((link) => link.href)")
    return [
        url for url in links if url.startswith(origin) and urlsplit(url).path.endswith("/") and "format=" not in url
    ]


def test_no_page_has_a_serious_fault(installation, browser):
    api = installation.serve("--demo").api
    wait_until(lambda: not installation.query("SELECT 1 FROM recordings_job WHERE state IN ('queued', 'running')"))
    for table in "judging_study", "judging_participant":
        installation.query(f"UPDATE {table} SET name = name || '{LONG}'")
    api.post("studies/", json={"slug": "empty", "name": "Empty", "protocol": "botprize-2008"}).raise_for_status()
    api.post("evolutions/", json={"slug": "run", "preset": "nizorbot"}).raise_for_status()
    complaints = []
    page = watched_page(browser, complaints)
    page.goto(f"{installation.url}/admin/login/")
    faults = faults_of(page, "sign-in")
    installation.sign_in(page)

    # Only one page of a kind is visited, so these go first: they have what another study's would lack.
    waiting = [f"{installation.url}/admin/studies/{path}/" for path in ("demo-clips/clips", "demo-comparison/coding")]
    waiting += [url for label, url in installation.links.items() if "password" not in label]
    seen = {"api-docs"}  # That page is Swagger UI's.
    while waiting:
        if (kind := kind_of(url := waiting.pop(0))) in seen:
            continue
        seen.add(kind)
        if "text/html" in page.request.get(url).headers.get("content-type", ""):
            assert page.goto(url).ok, url
            waiting += pages_linked_from(page, installation.url)
            faults += faults_of(page, kind) + [f"{kind}: {complaint}" for complaint in complaints]
            complaints.clear()

    for label in "Clips for a crowd", "Clips side by side":
        page.goto(installation.link(label))
        while not page.locator("#ballot").count():
            with page.expect_navigation():
                page.locator("#continue button").first.click()
        faults += faults_of(page, label)
    assert len(seen) > 50
    assert not faults + complaints, "\n".join(map(str, faults + complaints))
