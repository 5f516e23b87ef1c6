"""Sets up and plays the simulated studies that fixtures/demo.toml describes."""

import random
import tomllib
from dataclasses import dataclass, field, replace
from datetime import timedelta

import pandas as pd
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from botprize.admin_site import tour
from botprize.base.fixture_files import fixture_path
from botprize.demo.clips import play_clip_study
from botprize.demo.remarks import add_remarks
from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import rounds
from judging.domain.importing import imports
from judging.domain.participants import roster
from judging.domain.schedule import schedules
from judging.domain.voting import ballots
from judging.formats.judgements.reader import from_frame
from judging.formats.rosters import Entry
from judging.measures import TPA
from judging.models import Assignment, Ballot, Role, Round, Study
from judging.questions.answers import Blank
from judging.scheduling.design import Options


@dataclass(frozen=True)
class DemoStudy:
    """One study of fixtures/demo.toml."""

    slug: str
    name: str
    protocol: str
    seed: int
    instructions: str
    judges: int
    bots: dict[str, float]
    humans: dict[str, float] = field(default_factory=dict)
    contexts: dict[str, float] = field(default_factory=dict)
    judges_seem_human: float = 0
    games: int | None = None
    viewers: int = 0
    remarks: bool = False
    open_last_round: bool = False

    def chance(self, player: str, context: str) -> float:
        return (self.bots | self.humans).get(player, self.judges_seem_human) * self.contexts.get(context, 1)


def install_demo() -> dict[str, str]:
    """Add the studies that are missing, and return paths worth visiting, by label."""
    planned = [DemoStudy(**study) for study in tomllib.loads(fixture_path("demo.toml").read_text("utf-8"))["study"]]
    for demo in planned:
        with transaction.atomic():
            if not Study.objects.filter(slug=demo.slug).exists():
                _simulate(demo)
                _spread_over_time(demo)
    stops = tour.stops(Study.objects.all())
    start = {"The demo's tour (simulated)": f"{reverse('admin:index')}#tour"} if stops else {}
    return start | {f"{stop.label} (simulated)": stop.path for stop in stops}


def _simulate(demo: DemoStudy) -> None:
    chance = random.Random(demo.seed)
    study = _set_up(demo)
    if not study.protocol_spec.has_live_matches:
        play_clip_study(study, demo.humans | demo.bots, demo.viewers, chance)
        return
    *earlier, last = study.rounds.all()
    for round_ in earlier:
        _play(round_, demo, chance)
    if demo.open_last_round:
        rounds.open_round(last, by=OPERATOR)
        return
    _play(last, demo, chance)
    if demo.viewers:
        _add_crowd(study, demo, chance)
    if demo.remarks:
        add_remarks(study, lambda player: demo.chance(player, ""), chance)
    studies.close_study(study, by=OPERATOR)


def _spread_over_time(demo: DemoStudy) -> None:
    """The ballots were all made in a second or two. Date them as if they had come in over the last hours."""
    chance, at = random.Random(demo.seed), timezone.now()
    given = list(
        Ballot.objects.filter(assignment__match__study__slug=demo.slug, assignment__match__source=None).order_by("-pk")
    )
    for ballot in given:
        at -= timedelta(hours=2) * chance.expovariate(len(given))
        ballot.received_at = at
    Ballot.objects.bulk_update(given, ["received_at"])


def _set_up(demo: DemoStudy) -> Study:
    study = Study(
        slug=demo.slug, name=demo.name, protocol=demo.protocol, instructions=demo.instructions, simulated=True
    )
    studies.create_study(study, by=OPERATOR)
    entries = [
        *(Entry(f"Judge {number}", Role.JUDGE) for number in range(1, demo.judges + 1)),
        *(Entry(name, Role.HUMAN) for name in demo.humans),
        *(Entry(name, Role.BOT, version="1.0", notes="Simulated.") for name in demo.bots),
    ]
    roster.add_participants(study, entries, by=OPERATOR)
    for context in demo.contexts:
        roster.add_context(study, context, by=OPERATOR)
    if study.protocol_spec.has_live_matches:
        schedules.make_schedule(study, Options(demo.seed, games=demo.games), by=OPERATOR, release=True)
    return study


def _play(round_: Round, demo: DemoStudy, chance: random.Random) -> None:
    rounds.open_round(round_, by=OPERATOR)
    # A rating from 0 to 4 is simulated as the number of "human" votes out of four.
    asked = round_.study.protocol_spec.questions[0]
    for assignment in Assignment.objects.filter(match__round=round_).order_by("pk"):
        context = str(assignment.match.context or "")
        chances = [demo.chance(seat.player.name, context) for seat in ballots.seats_to_judge(assignment)]
        answers = {
            Blank(number, asked.key): sum(chance.random() < seems_human for _ in range(asked.high))
            for number, seems_human in enumerate(chances, start=1)
        }
        ballots.submit_ballot(assignment, answers, nonce="demo")
    rounds.close_round(round_, by=OPERATOR)


def _add_crowd(study: Study, demo: DemoStudy, chance: random.Random) -> None:
    players = list(study.participants.all())
    rows = [
        {
            "judge": f"Viewer {viewer}",
            "match": f"{player.name}, {context}, clip {chance.randint(1, 6)}",
            "player": player.name,
            "kind": player.kind,
            "measure": TPA.key,
            "value": int(chance.random() < demo.chance(player.name, context)),
            "context": context,
        }
        for viewer in range(1, demo.viewers + 1)
        for player in players
        for context in demo.contexts
    ]
    crowd = replace(from_frame(pd.DataFrame(rows)), simulated=True)
    imports.import_evidence(study, crowd, {"demo": "a simulated crowd"}, by=OPERATOR)
