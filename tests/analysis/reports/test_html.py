"""The HTML report in a real browser, opened as a file and with no network."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from analysis.reports.build import build_report
from analysis.reports.formats import render
from analysis.reports.inputs.report_data import StudyFacts
from analysis.reports.renderers.html import content_security_policy
from judging.formats.evidence import Evidence
from tests.analysis.studies import judgements
from tests.pages import PHONE

NAMES = ["<b>x</b>", "</script>", "007", "NA", "=1+1", "&lt;", "%{x}", "Zoë"]


@pytest.fixture
def page(browser):
    return browser.new_page(viewport=PHONE, offline=True)


@pytest.fixture
def report_file(tmp_path):
    votes = {name: [int(judge <= rank) for judge in range(9)] for rank, name in enumerate(NAMES)}
    table = pd.concat(judgements(votes, humans=["Zoë"], measure=m, context="<i>map</i>") for m in ("fpa", "tpa"))
    table = pd.concat([table, judgements({"007": [4]})])
    study = StudyFacts("<u>Cup</u>", "botprize-2014", "<script>alert(1)</script>", 0.8, margin_locked=True, closed=True)
    path = tmp_path / "report.html"
    path.write_bytes(render(build_report(Evidence(table), study=study), "html"))
    return path


def test_the_report_draws_offline_under_its_policy_fits_a_phone_and_keeps_names_as_text(page, report_file):
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report_file.as_uri())

    for link in page.locator(".contents a").all():
        link.click()
    expect(page.locator(".plot .cartesianlayer")).to_have_count(12)
    assert page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content") == content_security_policy()
    assert (complaints, requests) == ([], [report_file.as_uri()])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    assert page.locator("h1, h2").all_text_contents()[:2] == ["<u>Cup</u>", "The answer"]
    assert page.text_content("blockquote") == "<script>alert(1)</script>"
    assert set(NAMES) <= set(page.locator("tbody th").all_text_contents())
    assert set(page.locator(".ytick").all_text_contents()) >= {*NAMES, "<i>map</i>"}

    scores = page.locator("#scores table").nth(1)
    for first in ("<b>x</b>", "Zoë"):
        scores.get_by_role("button", name="Score", exact=True).press("Enter")
        expect(scores.locator("tbody th").first).to_have_text(first)


def test_the_policy_allows_no_eval_and_no_network():
    policy = content_security_policy()
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert not any(word in policy for word in ("eval", "http", "'self'", "*"))
