"""Reading pages as a visitor does."""

from contextlib import suppress

from bs4 import BeautifulSoup
from playwright.sync_api import Error

PHONE = {"width": 360, "height": 740}


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def text_of(response):
    return " ".join(soup(response).get_text(" ").split())


def filled_ballot(response, **answers):
    """The ballot's hidden fields with answers such as rating_1=4."""
    hidden = {field["name"]: field.get("value", "") for field in soup(response).select("#ballot input[type=hidden]")}
    return hidden | {name.replace("_", "-"): value for name, value in answers.items()}


def watched_page(browser, complaints, **options):
    """A page in a browser of its own, whose script errors and policy violations go to `complaints`."""
    # The waiting page's animation would keep a processor busy.
    context = browser.new_context(reduced_motion="reduce", **options)
    context.set_default_timeout(120_000)
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def go_to(page, url):
    """For a page that may be reloading itself. That aborts a plain `goto`, and can make `close` wait for ever."""
    for pause in 1, 2, 4, 8, 16:
        with suppress(Error):
            page.goto(url)
            return page
        # The aborted attempt may still arrive, and would abort the next in its turn.
        page.wait_for_timeout(1000 * pause)
    page.goto(url)
    return page


def open_from_menu(page, phase, label):
    """Go to one of a study's pages as a user does, by way of its phase."""
    page.locator(".phases").get_by_role("link", name=phase).click()
    page.locator(".tabs").get_by_role("link", name=label).click()


def fits_its_window(page):
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
