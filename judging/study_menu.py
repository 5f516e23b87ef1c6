"""A study's menu: its pages, grouped by phase. Each app adds its own, so that imports go one way."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from django.urls import reverse

from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Role, Study

#: The one page whose address holds the study's id, and not its slug.
SETTINGS = "admin:judging_study_change"


class Phase(StrEnum):
    OVERVIEW = "Overview"
    DESIGN = "Design"
    PEOPLE = "People"
    RUN = "Run"
    RESULTS = "Results"


@dataclass(frozen=True)
class Entry:
    phase: Phase
    #: Entries stand in this order within their phase, and the phase's link leads to the first.
    position: int
    label: str
    view: str
    right: Right = Right.ORGANISE
    is_needed: Callable[[Study, Actor], bool] = lambda study, actor: True
    #: An entry is current at every address below its own, and below these, which are relative to the study's.
    #: Where two entries name one address, the one with the lower position has it.
    also_below: tuple[str, ...] = ()

    def path(self, study: Study) -> str:
        return reverse(self.view, args=[study.pk if self.view == SETTINGS else study.slug])


@dataclass(frozen=True)
class Link:
    label: str
    path: str
    is_current: bool


@dataclass(frozen=True)
class Section:
    phase: Phase
    links: list[Link]

    @property
    def is_current(self) -> bool:
        return any(link.is_current for link in self.links)


_entries: dict[str, Entry] = {}


def add(*entries: Entry) -> None:
    _entries.update({entry.view: entry for entry in entries})


def sections(study: Study, actor: Actor, current_path: str) -> list[Section]:
    """The phases in which this role has a page that this study needs."""
    granted = rights.rights_in(study, actor)
    paths = {
        entry: entry.path(study)
        for entry in sorted(_entries.values(), key=lambda entry: entry.position)
        if entry.right in granted and entry.is_needed(study, actor)
    }
    root = reverse("organise:overview", args=[study.slug])
    beginnings = {root + below: entry for entry in reversed(paths) for below in entry.also_below}
    beginnings |= {path: entry for entry, path in paths.items()}
    current = beginnings.get(max(filter(current_path.startswith, beginnings), key=len, default=""))
    found = (
        Section(phase, [Link(each.label, path, each is current) for each, path in paths.items() if each.phase is phase])
        for phase in Phase
    )
    return [section for section in found if section.links]


def has_live_matches(study: Study, actor: Actor) -> bool:
    return study.protocol_spec.has_live_matches


def has_clips(study: Study, actor: Actor) -> bool:
    return study.protocol_spec.has_clips


def _has_private_links(study: Study, actor: Actor) -> bool:
    invited = study.participants.filter(role__in=[Role.JUDGE, Role.EXPERT], source=None)
    return study.protocol_spec.has_live_matches or invited.exists()


add(
    Entry(Phase.OVERVIEW, 10, "Overview", "organise:overview"),
    Entry(Phase.DESIGN, 10, "Questions", "organise:ballot-questions"),
    Entry(Phase.DESIGN, 20, "Schedule", "organise:schedule", is_needed=has_live_matches),
    Entry(Phase.DESIGN, 40, "Settings", SETTINGS),
    Entry(Phase.PEOPLE, 10, "Roster", "organise:roster", also_below=("people/", "contexts/")),
    Entry(Phase.PEOPLE, 30, "Consent", "organise:consent"),
    Entry(Phase.PEOPLE, 40, "Questionnaires", "organise:questionnaires", also_below=("questions/",)),
    Entry(Phase.PEOPLE, 50, "Links", "organise:links", is_needed=_has_private_links),
    Entry(Phase.PEOPLE, 60, "Team", "organise:team"),
    Entry(Phase.RUN, 10, "Control room", "organise:control", Right.RUN, has_live_matches, ("rounds/",)),
    Entry(Phase.RUN, 20, "Timetable", "organise:timetable", is_needed=has_live_matches),
    Entry(Phase.RUN, 30, "Crew sheet", "organise:crew", Right.RUN, has_live_matches),
    Entry(Phase.RUN, 40, "Absences and changes", "organise:changes", is_needed=has_live_matches),
    Entry(Phase.RUN, 50, "Ballots", "organise:ballots"),
    Entry(Phase.RESULTS, 40, "Import", "organise:import", Right.IMPORT),
)
