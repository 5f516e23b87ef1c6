import pytest

from judging import study_menu
from judging.domain.actors import OPERATOR, Actor
from judging.models import Membership
from judging.protocols import PROTOCOLS
from tests.factories import empty_study, running_study
from tests.pages import soup

S = "/admin/studies/cup/"


def labels(study, actor):
    return {link.label for section in study_menu.sections(study, actor, S) for link in section.links}


def in_role(study, role):
    return Actor("member", organises=False, roles={study.pk: role})


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_role_has_more_than_seven_choices_at_one_level(db, protocol):
    study = empty_study(protocol)
    study.participants.create(name="An expert", role="expert")
    for actor in OPERATOR, *(in_role(study, role) for role in Membership.Role):
        sections = study_menu.sections(study, actor, S)
        assert max([len(sections), *(len(section.links) for section in sections)]) <= 7


def test_a_menu_holds_only_what_the_protocol_and_the_role_need(db):
    live, clips = empty_study(), empty_study("third-person", slug="clips", is_sealed=True)
    assert labels(live, OPERATOR).isdisjoint({"Clips", "Viewers"})
    assert labels(clips, OPERATOR).isdisjoint({"Schedule", "Timetable", "Control room", "Crew sheet", "Links"})
    assert labels(live, in_role(live, "crew")) == {"Control room", "Crew sheet"}
    assert labels(live, in_role(live, "analyst")) == {"Report and exports", "Import"}
    assert labels(clips, in_role(clips, "analyst")) == {"Report and exports"}


def test_every_page_opens_and_is_marked_as_current_and_so_is_a_sub_pages_section(organiser):
    study = running_study("botprize-2014")
    pages = {link.path: link.path for section in study_menu.sections(study, OPERATOR, S) for link in section.links}
    pages |= {
        f"{S}ballot-questions/live/add/": f"{S}ballot-questions/",
        f"{S}footage/": f"{S}clips/",
        f"{S}rounds/1/paper/": f"{S}control/",
        f"/admin/judging/participant/{study.participants.first().pk}/change/": f"{S}roster/",
    }
    for path, entry in pages.items():
        assert [link["href"] for link in soup(organiser.get(path)).select(".study-menu [aria-current=page]")] == [entry]
