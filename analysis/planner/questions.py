"""What the planner asks, in order, and which of it a design needs.

An answer's name is also its name in the query string, and for a number that of a field of `sample_size.Question`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

RATINGS, VOTES, CHOICES = "ratings", "votes", "choices"


class Answers(dict[str, str]):
    """The answers so far, as they were typed. One that is not given is absent."""

    @property
    def kind(self) -> str:
        return self.get("kind", RATINGS)

    @property
    def is_side_by_side(self) -> bool:
        return self.kind == CHOICES

    @property
    def is_for_verdict(self) -> bool:
        return self.get("goal", "pass") == "pass"

    @property
    def has_pilot(self) -> bool:
        return "pilot" in self

    @property
    def shares_clips(self) -> bool:
        return self.get("shared") == "yes"

    @property
    def is_gap_of_scores(self) -> bool:
        return not (self.is_for_verdict or self.is_side_by_side)

    @property
    def is_gap_in_sds(self) -> bool:
        return self.is_gap_of_scores and self.get("unit", "sds" if self.kind == RATINGS else "points") == "sds"


#: One text, or one for each kind of answer.
Wording = str | Mapping[str, str]
Condition = Callable[[Answers], bool]


@dataclass(frozen=True)
class Step:
    name: str
    #: Its name in the list of answers under the plan.
    label: str
    question: Wording
    help: Wording = ""
    default: Wording = ""
    #: A step without choices asks for a number.
    choices: Mapping[str, str] = field(default_factory=dict)
    #: Whether the answer bears on this design at all.
    applies: Condition = lambda _: True
    #: Whether the plan cannot do without it. The others are only offered under the plan.
    is_needed: Condition = lambda _: True
    #: The answers that mean something else, or nothing, once this one changes.
    voids: tuple[str, ...] = ()

    def is_asked(self, answers: Answers) -> bool:
        return self.applies(answers) and self.is_needed(answers)


def worded(wording: Wording, answers: Answers) -> str:
    return wording if isinstance(wording, str) else wording.get(answers.kind, "")


_GAP = ("effect", "difference", "share", "margin", "ratio", "human_mean", "humans")
_FROM_PILOT = ("measure", "sd", "human_mean", "separate_judges", "shared", "clip_sd", "humans", "trials", "pairs")
_ON_A_SCALE = ("difference", "human_mean", "sd", "clip_sd")

STEPS = (
    Step(
        "kind",
        "Judges give",
        "What will the judges give?",
        default=RATINGS,
        choices={
            RATINGS: "A rating of each player, such as 0 to 4",
            VOTES: "A vote on each player: human or bot",
            CHOICES: "A choice between players shown side by side",
        },
        voids=(*_ON_A_SCALE, "unit", "effect", "share", "ratio", "measure", "separate_judges", "trials", "pairs"),
    ),
    Step(
        "goal",
        "To show",
        "What do you want to show?",
        default="pass",
        choices={"pass": "That a bot passes for human", "differ": "That one player seems more human than another"},
        voids=(*_GAP, "unit"),
    ),
    Step(
        "pilot",
        "Pilot",
        "Is there a pilot or an earlier study to start from?",
        "Its answers show how much judges vary, which saves you from guessing.",
        voids=(*_FROM_PILOT, "clips"),
    ),
    Step(
        "measure",
        "The pilot's question",
        "Which of the pilot's questions do you plan for?",
        applies=lambda a: a.has_pilot and not a.is_side_by_side,
    ),
    Step(
        "margin",
        "Margin",
        "How close to the humans must the bot come?",
        {
            **dict.fromkeys((RATINGS, VOTES), "With 0.8, a bot passes if it clearly exceeds 80% of the humans' score."),
            CHOICES: "With 0.8, a bot passes if it clearly wins over 40% of the time against humans: 80% of a half.",
        },
        default="0.8",
        applies=lambda a: a.is_for_verdict,
    ),
    Step(
        "ratio",
        "Bot's expected score, as a share of the humans'",
        "How good do you expect the bot to be, next to the humans?",
        "1 is as good as the humans, and 0.9 is 90% of their score. It must be above the margin.",
        default="1",
        applies=lambda a: a.is_for_verdict and not a.is_side_by_side,
    ),
    Step(
        "human_mean",
        "Humans' expected score",
        {
            RATINGS: "What average rating do you expect the humans to get?",
            VOTES: "How often do you expect the humans to be voted human?",
        },
        {
            RATINGS: "Count from the bot's end of the scale: 3 on a scale of 0 to 4 is 3, and 5.5 on 1 to 7 is 4.5.",
            VOTES: "0.7 means seven votes in ten.",
        },
        default={RATINGS: "3", VOTES: "0.7"},
        applies=lambda a: a.is_for_verdict and not a.is_side_by_side,
        is_needed=lambda a: not a.has_pilot,
    ),
    Step(
        "unit",
        "The gap is given",
        "How do you want to describe the gap between the two players?",
        default="sds",
        choices={"sds": "As an effect size: small, medium or large", "points": "In points on the rating scale"},
        applies=lambda a: a.is_gap_of_scores and a.kind == RATINGS,
        voids=("effect", "difference"),
    ),
    Step(
        "effect",
        "Effect size",
        "What is the smallest effect that you want to detect?",
        "The gap divided by its standard deviation. By convention 0.2 is small, 0.5 medium and 0.8 large.",
        default="0.5",
        applies=lambda a: a.is_gap_in_sds,
    ),
    Step(
        "difference",
        "Smallest gap to detect",
        "What is the smallest gap that you want to detect?",
        {
            RATINGS: "In points: 0.5 tells a player who averages 2.5 from one who averages 3.",
            VOTES: "0.2 tells a player who is voted human 40% of the time from one at 60%.",
            CHOICES: "0.1 tells a player who is chosen 60% of the time from one at 50%.",
        },
        default={RATINGS: "0.5", VOTES: "0.2"},
        applies=lambda a: a.is_gap_of_scores and not a.is_gap_in_sds,
    ),
    Step(
        "share",
        "Expected share of wins",
        "How often do you expect the player to be chosen as the more human?",
        "0.5 is half of the time, as for a bot that is as good as the humans. 0.65 is a clear lead.",
        applies=lambda a: a.is_side_by_side and a.keys().isdisjoint(("difference", "ratio")),
    ),
    Step(
        "separate_judges",
        "Who judges whom",
        "Will each judge see both of the players that you compare?",
        "When they do, fewer judges are needed.",
        default="false",
        choices={"false": "Yes, the same judges see both", "on": "No, each player has separate judges"},
        applies=lambda a: not (a.is_side_by_side or a.has_pilot),
    ),
    Step(
        "trials",
        "Trials for each viewer",
        "How many trials will each viewer do?",
        "A trial is one set of clips and one choice. Ten trials of two half-minute clips take over ten minutes.",
        default="10",
        applies=lambda a: a.is_side_by_side,
        is_needed=lambda a: not a.has_pilot,
    ),
    Step(
        "pairs",
        "Pairs that share the trials",
        "How many pairs of players share those trials?",
        "Three bots that each meet the humans make 3. If every trial shows all the players, it is 1.",
        default="1",
        applies=lambda a: a.is_side_by_side,
        is_needed=lambda a: not a.has_pilot,
    ),
    Step(
        "shared",
        "Clips",
        "Will many judges see the same recorded clips?",
        "Some clips flatter a player, so a study of clips needs enough of those as well as enough judges.",
        default={RATINGS: "no", VOTES: "no", CHOICES: "yes"},
        choices={"no": "No, each judge sees fresh games", "yes": "Yes, they share the clips"},
        applies=lambda a: not a.has_pilot,
        voids=("clip_sd", "clips", "humans"),
    ),
    Step(
        "humans",
        "Humans with clips",
        "How many human players will have clips?",
        "Each needs as many clips as a bot. More humans make the standard that a bot must meet steadier.",
        default="1",
        applies=lambda a: a.is_for_verdict and a.shares_clips,
        is_needed=lambda a: not a.has_pilot,
    ),
    Step(
        "sd",
        "How much judges differ (SD)",
        "How much will judges differ from one another?",
        {
            RATINGS: "Say that one judge rates the human 2 points above the bot, another 1, and a third 0: those "
            "gaps have a standard deviation of 1. Give that of your judges' gaps or, with separate judges, that of one "
            "player's ratings. 1.2 is a guess for a scale of 0 to 4: a pilot tells better.",
            VOTES: "Give 0.6 if a judge votes once on each player, 0.35 if four times, and 0.5 if separate judges vote "
            "once. It is the standard deviation of the gap that each judge sees between the two players.",
            CHOICES: "The standard deviation, between viewers, of the chance that the player is chosen. With 0.15, "
            "most viewers of an even pair choose them 35% to 65% of the time.",
        },
        default={RATINGS: "1.2", VOTES: "0.6"},
        is_needed=lambda a: not (a.has_pilot or a.is_side_by_side or (a.is_gap_in_sds and not a.shares_clips)),
    ),
    Step(
        "clip_sd",
        "How much clips differ (SD)",
        "How much will one player's clips differ from one another?",
        {
            RATINGS: "The standard deviation of their true ratings. With 0.3, most lie within 0.3 points of the mean.",
            VOTES: "With 0.1, most clips of a player who averages 50% are voted human 40% to 60% of the time.",
            CHOICES: "With 0.12, most clips of a player who averages 50% are chosen 38% to 62% of the time.",
        },
        default={RATINGS: "0.3", VOTES: "0.1"},
        applies=lambda a: a.shares_clips or a.has_pilot,
        is_needed=lambda a: not (a.has_pilot or a.is_side_by_side),
    ),
    Step(
        "clips",
        "Clips for each player",
        "How many clips will each player have?",
        "Give a number, such as 20, if it is fixed. Left empty, the plan offers several mixes of clips and judges.",
        applies=lambda a: a.shares_clips,
        is_needed=lambda _: False,
    ),
    Step(
        "power",
        "Power",
        "How sure do you want to be of finding the effect, if it is real?",
        "0.8, the usual choice, finds it in eight studies of ten.",
        is_needed=lambda _: False,
    ),
    Step(
        "alpha",
        "Significance level (α)",
        "What risk of a false finding do you accept?",
        "0.05 is usual. If you compare several pairs, divide it by their number: 0.0167 for three.",
        is_needed=lambda _: False,
    ),
)
BY_NAME = {step.name: step for step in STEPS}


def default_of(step: Step, answers: Answers) -> str:
    if step.name == "share":
        return "0.5" if answers.is_for_verdict else "0.65"
    return worded(step.default, answers)
