"""Studies at each stage, built through the same rules as real ones."""

from judging.domain import studies
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import rounds
from judging.domain.participants import roster
from judging.domain.schedule import schedules
from judging.domain.voting import ballot_questions, ballots
from judging.formats.rosters import Entry
from judging.models import Assignment, Study
from judging.questions.answers import MATCH_REASON, Blank
from judging.questions.fields import read_questions
from judging.scheduling.design import Options

ROSTERS = {"botprize-2008": (3, 3, 3), "comparison": (2, 0, 2), "botprize-2014": (3, 0, 2), "one-opponent": (4, 2, 2)}


def empty_study(protocol="botprize-2008", slug="cup", **settings):
    return studies.create_study(Study(slug=slug, name="Winter Cup", protocol=protocol, **settings), by=OPERATOR)


def entries(judges, humans, bots):
    """Names and notes that would be noticed if they leaked."""
    return [
        *(Entry(f"Juniper{number}", "judge") for number in range(judges)),
        *(Entry(f"Hazelwood{number}", "human") for number in range(humans)),
        *(Entry(f"Bolthead{number}", "bot", version="v9.secret", notes="Confidential") for number in range(bots)),
    ]


def rostered_study(protocol="botprize-2008", sizes=None, **settings):
    study = empty_study(protocol, **settings)
    roster.add_participants(study, entries(*sizes or ROSTERS[protocol]), by=OPERATOR)
    return study


def scheduled_study(protocol="botprize-2008", sizes=None, release=True, **settings):
    study = rostered_study(protocol, sizes, **settings)
    schedules.make_schedule(study, Options(seed=1), by=OPERATOR, release=release)
    return study


def running_study(protocol="botprize-2008", sizes=None, **settings):
    study = scheduled_study(protocol, sizes, **settings)
    open_round(study, 1)
    return study


def open_round(study, number):
    rounds.open_round(study.rounds.get(number=number), by=OPERATOR)


def close_round(study, number):
    return rounds.close_round(study.rounds.get(number=number), by=OPERATOR)


def assignment_of(study, judge="Juniper0", number=1):
    return Assignment.objects.get(judge__study=study, judge__name=judge, match__round__number=number)


def cast(assignment, *values, nonce="form", reason=""):
    answers = main_answers(assignment, *values) | ({MATCH_REASON: reason} if reason else {})
    return ballots.submit_ballot(assignment, answers, nonce=nonce)


def main_answers(assignment, *values):
    """Answers to the protocol's own question, seat by seat. Values beyond the last seat are dropped."""
    key, seats = assignment.judge.study.protocol_spec.measure, len(ballots.seats_to_judge(assignment))
    return {Blank(number, key): value for number, value in enumerate(values[:seats], start=1)}


def ask(study, *questions):
    """Give the study these questions, each written as in a design file."""
    ballot_questions.set_questions(study, read_questions(questions, study.protocol_spec.ballots), by=OPERATOR)
    return study
