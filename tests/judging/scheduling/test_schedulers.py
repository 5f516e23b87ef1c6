"""What all three schedulers promise."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from judging.scheduling import comparison, duels, free_for_all
from judging.scheduling.design import Options, PlannedMatch, Roster
from tests.judging.scheduling.counting import roster_of, warnings

ROSTER = roster_of(7, 4, 5, 2)
each_scheduler = pytest.mark.parametrize("scheduler", [duels, comparison, free_for_all])


def run_python(script, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True).stdout


@each_scheduler
def test_a_seed_gives_the_same_schedule_in_a_process_that_orders_sets_differently(scheduler):
    script = (
        f"from {scheduler.__name__} import plan; from judging.scheduling.design import *;"
        f"print(plan({ROSTER!r}, Options(7)))"
    )
    for hash_seed in "12":
        assert run_python(script, PYTHONHASHSEED=hash_seed).strip() == repr(scheduler.plan(ROSTER, Options(7)))


@each_scheduler
def test_different_seeds_give_different_schedules(scheduler):
    assert len({tuple(scheduler.plan(ROSTER, Options(seed))) for seed in range(-3, 4)}) == 7


@each_scheduler
def test_the_order_in_which_players_are_listed_does_not_matter(scheduler):
    reordered = replace(ROSTER, humans=ROSTER.humans[::-1], bots=ROSTER.bots[::-1])
    assert scheduler.plan(reordered, Options(1)) == scheduler.plan(ROSTER, Options(1))


@each_scheduler
@pytest.mark.parametrize("roster", [ROSTER, Roster(humans=("Bo",))])
@pytest.mark.parametrize("matches", [[], [PlannedMatch(1, 1, (), ())], [PlannedMatch(1, 1, ("Ada",), ("B0", "B0"))]])
def test_any_nonsense_gets_a_warning_and_no_error(scheduler, roster, matches):
    assert warnings(scheduler.check(roster, matches))


def test_pages_can_import_schedulers_and_roster_entries_without_the_numeric_libraries():
    script = (
        "import sys, judging.formats.rosters; from judging.scheduling import comparison, duels, free_for_all;"
        "print(*{'numpy', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert run_python(script).strip() == ""
