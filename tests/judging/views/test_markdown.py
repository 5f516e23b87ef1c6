import pytest
from bs4 import BeautifulSoup

from judging.domain.actors import OPERATOR
from judging.domain.participants import consent
from judging.templatetags.markdown import markdown
from tests.factories import assignment_of, running_study
from tests.pages import soup


def shown(text):
    return BeautifulSoup(markdown(text), "html.parser")


def test_instructions_and_consent_take_markdown(db, client):
    study = running_study(instructions="# Rules\n\nPlay **fair**.")
    link = f"/j/{assignment_of(study).judge.link_token}/"
    assert [tag.text for tag in soup(client.get(link)).select(".prose h2, .prose strong")] == ["Rules", "fair"]
    consent.publish_text(study, "- Ask [us](https://example.org/ethics).", by=OPERATOR)
    assert "noreferrer" in soup(client.get(link)).select_one(".prose li a")["rel"]


@pytest.mark.parametrize(
    "text",
    ["<script>x</script>", "![a](https://example.org/a.png)", "[a](javascript:x)", "[a](data.zip)", "<img src=x>"],
)
def test_nothing_runs_or_is_loaded(text):
    assert not shown(text).select("script, img, a:not([href^='https://'])")


@pytest.mark.parametrize(
    "line",
    ["> 18 years only", "[1]: https://example.org", "    Indented", "R&copy; <b>", "file_name_here", "2 * 3 * 4"],
)
def test_a_plain_text_reads_as_it_was_typed(line):
    page = shown(f"{line}\r\nNext line\r\n\r\nNext paragraph")
    assert page.get_text().split("\n")[:3] == [line.strip(), "Next line", "Next paragraph"]
    assert (len(page.select("br")), len(page.select("p"))) == (1, 2)


def test_a_list_keeps_the_numbers_that_were_typed():
    assert [item["value"] for item in shown("0. A bot\n4. A human").select("li")] == ["0", "4"]
