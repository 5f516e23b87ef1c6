"""The ways to run a study. Each is data plus a scheduler, so that no page needs to know one by name."""

import typing
from collections.abc import Callable
from dataclasses import dataclass

from judging.questions import specs
from judging.questions.specs import BallotKind, QuestionSpec
from judging.scheduling import comparison, duels, free_for_all, one_opponent
from judging.scheduling.design import Check, Options, PlannedMatch, Roster


class Scheduler(typing.Protocol):
    def plan(self, roster: Roster, options: Options) -> list[PlannedMatch]: ...

    def check(self, roster: Roster, matches: list[PlannedMatch]) -> list[Check]: ...


@dataclass(frozen=True, kw_only=True)
class Protocol:
    key: str
    name: str
    summary: str
    roster_advice: str
    #: What an organiser who chooses it wants to find out, as a question.
    aim: str = ""
    #: Plans the live matches. A protocol that has none needs no scheduler.
    scheduler: Scheduler | None
    #: The fields of `Options`, besides the seed, that the scheduler reads.
    options: tuple[str, ...]
    #: What its ballots ask until the organiser chooses otherwise.
    questions: tuple[QuestionSpec, ...]
    minutes: int = 10
    #: Judges play in scheduled matches. Without them a study has one round, whose opening lets the viewers in.
    has_live_matches: bool = True
    #: The judges are also the human players, so their names must be hidden from one another.
    judges_are_judged: bool = False
    #: Judges can vote in the game with the judging gun, whose hits the game server reports.
    has_gun: bool = False
    #: Copies of one bot can play in several matches of a round.
    bots_can_be_in_two_places: bool = False
    #: A match has one seat, so there is no order of seats behind which to hide who holds it.
    has_one_opponent: bool = False
    #: A judge may leave a seat unanswered, which counts as missing.
    may_skip_seats: bool = False
    #: Judges arrive one at a time. Each takes a slot, which is one judge's share of the schedule, and plays it
    #: when they come, so the matches of one round need not be played at the same time.
    has_slots: bool = False
    #: Viewers judge clips, in the third person.
    has_clips: bool = False
    #: A viewer is shown several players' clips at once, in a trial.
    has_trials: bool = False
    #: Every ballot is on two or more players, all of whom the judge has seen, so it can ask for a choice between them.
    may_compare: bool = False
    #: Every match has one human and one bot, so a judge can be asked which was which.
    pairs_human_with_bot: bool = False
    #: Plans what is left of a contest, around the matches that have been played.
    replan: Callable[[Roster, list[PlannedMatch], Options], list[PlannedMatch]] | None = None

    @property
    def measure(self) -> str:
        """The key of its main question."""
        return self.questions[0].key

    @property
    def ballots(self) -> tuple[BallotKind, ...]:
        return tuple(dict.fromkeys(question.ballot for question in self.questions))


PROTOCOLS = {
    protocol.key: protocol
    for protocol in (
        Protocol(
            key="botprize-2008",
            name="BotPrize 2008",
            aim="Can judges tell a bot from a human when they play both?",
            summary="each judge plays one human and one bot a round, and judges both",
            roster_advice="You need judges, humans and bots. Equal numbers give the best design.",
            scheduler=duels,
            replan=duels.replan,
            options=("games",),
            questions=(specs.LIVE_RATING, specs.LIVE_REASON),
            may_compare=True,
            pairs_human_with_bot=True,
        ),
        Protocol(
            key="one-opponent",
            name="One opponent",
            aim="Does a bot pass for human, one against one?",
            summary="each judge plays one opponent a round, who is a human or a bot, and rates them",
            roster_advice="You need judges, humans and bots. One human to two judges keeps everyone busy.",
            scheduler=one_opponent,
            replan=one_opponent.replan,
            options=("games",),
            questions=(specs.OPPONENT_RATING, specs.LIVE_REASON),
            bots_can_be_in_two_places=True,
            has_one_opponent=True,
        ),
        Protocol(
            key="comparison",
            name="Comparison",
            aim="Which version of my bot seems more human?",
            summary="each judge plays the same bots at once, and judges each",
            roster_advice="You need two or more players. Judges can be added as they arrive.",
            scheduler=comparison,
            options=("games", "slots"),
            questions=(specs.LIVE_RATING, specs.LIVE_REASON),
            minutes=15,
            has_slots=True,
            may_compare=True,
        ),
        Protocol(
            key="botprize-2014",
            name="BotPrize 2014",
            aim="Does a bot blend in among many players?",
            summary="judges and bots play free-for-all, and judges vote human or bot on each opponent",
            roster_advice="You need judges and bots. The judges also play, as the humans.",
            scheduler=free_for_all,
            replan=free_for_all.replan,
            options=("games", "bots_per_match"),
            questions=(specs.LIVE_VOTE, specs.LIVE_REASON, specs.CLIP_VOTE, specs.CLIP_REASON),
            judges_are_judged=True,
            has_gun=True,
            bots_can_be_in_two_places=True,
            may_skip_seats=True,
            has_clips=True,
        ),
        Protocol(
            key="third-person",
            name="Third person",
            aim="Do people who watch a bot take it for a human?",
            summary="viewers watch clips and vote human or bot on each, with no live matches",
            roster_advice="Name the humans and bots in your clips. Viewers join by a link, so leave them out.",
            scheduler=None,
            options=(),
            questions=(specs.CLIP_VOTE, specs.CLIP_REASON),
            has_live_matches=False,
            has_clips=True,
        ),
        Protocol(
            key="side-by-side",
            name="Side by side",
            aim="Which player looks more human, seen side by side?",
            summary="viewers watch two or more clips together, and pick the most human player",
            roster_advice="Name the humans and bots in your clips. Viewers join by a link, so leave them out.",
            scheduler=None,
            options=(),
            questions=(specs.CLIP_CHOICE, specs.CLIP_REASON),
            has_live_matches=False,
            has_clips=True,
            has_trials=True,
            may_compare=True,
        ),
    )
}


def protocol_choices() -> list[tuple[str, str]]:
    return [(key, protocol.name) for key, protocol in PROTOCOLS.items()]
