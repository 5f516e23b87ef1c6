"""Pages made for paper: participants' cards, paper ballots and the crew's sheet."""

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from judging import absolute_urls
from judging.admin.pages.access import back, page_of, show, study_page
from judging.ballot_form import BallotForm
from judging.domain import links
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.schedule import schedules
from judging.languages.activation import in_language
from judging.models import Match, Participant, Study
from judging.questions.specs import BallotKind


@study_page("GET")
def links_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    page = page_of(request, links.judges_with_links(study))
    confederates = links.confederates(study) if not page.has_next() else []
    cards = {
        "judges": [_card(request, judge) for judge in page],
        "confederates": [_card(request, human) for human in confederates],
    }
    local = absolute_urls.is_local(absolute_urls.public_url(request, "/"))
    return show(request, study, "judging/admin/people/links.html", "Judges' links", page=page, local=local, **cards)


@study_page("POST")
def revoke_link(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    judge = get_object_or_404(study.participants, pk=pk)
    links.revoke_link(judge, by=by)
    return back(request, study, f"The old link of {judge.name} no longer works. Give them the new one.")


@study_page("GET", right=Right.RUN)
def paper_ballots(request: HttpRequest, study: Study, by: Actor, number: int) -> HttpResponse:
    matches = schedules.scheduled_matches(study, by=by).filter(round=get_object_or_404(study.rounds, number=number))
    with in_language(study.language):
        sheets = [
            (match, assignment.judge, BallotForm(None, study, BallotKind.LIVE, _aliases_for(assignment.judge, match)))
            for match in matches
            for assignment in match.assignments.all()
        ]
    return show(request, study, "judging/admin/run/paper.html", "Paper ballots", sheets=sheets)


@study_page("GET", right=Right.RUN)
def crew_sheet(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    matches = schedules.scheduled_matches(study, by=by).exclude(assignments=None)
    return show(request, study, "judging/admin/run/crew.html", "Crew sheet", matches=matches)


def _card(request: HttpRequest, person: Participant) -> dict[str, object]:
    url = absolute_urls.private_link(request, person)
    return {"person": person, "url": url, "qr_code": segno.make(url, error="m").svg_data_uri(light="#fff")}


def _aliases_for(judge: Participant, match: Match) -> list[str]:
    return [seat.alias for seat in match.seats.all() if seat.player_id != judge.pk]
