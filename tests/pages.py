"""Reading pages as a visitor does."""

from bs4 import BeautifulSoup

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
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(120_000)
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def reopened(page, url):
    """A new tab in place of the old, which may be reloading itself and would then abort a `goto`."""
    tab = page.context.new_page()
    page.close()
    tab.set_default_timeout(120_000)
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(url)
    return tab


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
