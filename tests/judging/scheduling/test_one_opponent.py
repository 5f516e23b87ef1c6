from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from botprize.base.errors import InputError
from judging.scheduling import one_opponent
from judging.scheduling.design import Options, PlannedMatch, Roster


def roster_of(judges, humans, bots, contexts=0):
    sizes = {"J": judges, "H": humans, "B": bots, "C": contexts}
    return Roster(*(tuple(f"{letter}{number}" for number in range(size)) for letter, size in sizes.items()))


def drawn(seed):
    draw = Random(seed).randint
    return roster_of(draw(1, 9), draw(1, 5), draw(1, 4), draw(0, 3)), Options(seed, games=draw(0, 9) or None)


def order(matches, judge):
    return "".join(match.seats[0][0] for match in sorted(matches, key=lambda m: m.round) if match.judges == (judge,))


def is_even(items, options):
    counts = [Counter(items)[option] for option in options] or [0]
    return max(counts) - min(counts) <= 1


def has_no_clash(matches):
    places = [(match.round, name) for match in matches for name in match.judges + match.seats if name[0] != "B"]
    return len(places) == len(set(places))


@pytest.mark.parametrize("seed", range(30))
def test_any_roster_gets_a_balanced_schedule(seed):
    roster, options = drawn(seed)
    matches = one_opponent.plan(roster, options)
    games = options.games or max(4, 2 * len(roster.humans), 2 * len(roster.bots))
    assert has_no_clash(matches)
    for judge in roster.judges:
        own, kinds = [match for match in matches if match.judges == (judge,)], order(matches, judge)
        assert (len(kinds), is_even(kinds, "HB")) == (games, True)
        assert games < 6 or any(first == second for first, second in pairwise(kinds))
        assert all(is_even([match.seats[0] for match in own], role) for role in (roster.humans, roster.bots))
    for name in roster.judges + roster.humans + roster.bots:
        assert is_even([match.context for match in matches if name in match.judges + match.seats], roster.contexts)
    assert all(is_even([match.seats[0] for match in matches], role) for role in (roster.humans, roster.bots))
    assert all(is_even(kinds, "HB") for kinds in zip(*(order(matches, judge) for judge in roster.judges), strict=True))
    for round_ in {match.round for match in matches}:
        assert is_even([match.seats[0][0] for match in matches if match.round == round_], "HB")
    warnings = [check.message for check in one_opponent.check(roster, matches) if not check.holds]
    assert all(warning.startswith("No match includes") for warning in warnings)


def test_the_seed_alone_decides_the_schedule():
    roster = roster_of(5, 2, 3)
    reordered = Roster(roster.judges[::-1], roster.humans[::-1], roster.bots[::-1])
    assert one_opponent.plan(roster, Options(1)) == one_opponent.plan(reordered, Options(1))
    assert one_opponent.plan(roster, Options(1)) != one_opponent.plan(roster, Options(2))


def test_neither_the_station_nor_the_wait_nor_counting_tells_the_opponent():
    """With two humans for five judges, judges sit rounds out."""
    seen = {"station": [], "wait": [], "count": []}
    for seed in range(150):
        matches = one_opponent.plan(roster_of(5, 2, 2), Options(seed, games=5))
        own = [match for match in matches if match.judges == ("J0",)]
        kinds = order(own, "J0")
        seen["station"] += [kind for match, kind in zip(own, kinds, strict=True) if match.station == 1]
        seen["wait"] += [later.seats[0][0] for earlier, later in pairwise(own) if later.round > earlier.round + 1]
        assert kinds[:-1].count("H") == 2
        seen["count"].append(kinds[-1])
    assert all(0.38 < kinds.count("H") / len(kinds) < 0.62 for kinds in seen.values())


@pytest.mark.parametrize("seed", range(20))
def test_a_replan_keeps_each_judges_balance_when_people_leave_and_arrive(seed):
    draw = Random(seed).randint
    roster, options = roster_of(draw(2, 8), draw(2, 4), draw(2, 3), draw(0, 2)), Options(seed, games=draw(4, 7))
    played = [match for match in one_opponent.plan(roster, options) if match.round <= 2]
    now = Roster((*roster.judges[1:], "Jlate"), roster.humans[1:], roster.bots[1:], roster.contexts, roster.bots[:1])
    rest = one_opponent.replan(now, played, options)
    assert has_no_clash(rest)
    assert {name for match in rest for name in match.judges + match.seats} <= {*now.judges, *now.humans, *now.bots}
    for judge in now.judges:
        kinds = order(played, judge) + order(rest, judge)
        assert (len(kinds), is_even(kinds, "HB")) == (options.games, True)


def test_a_replan_with_no_change_goes_on_with_the_first_plan():
    roster, options = roster_of(4, 2, 2), Options(1)
    first = one_opponent.plan(roster, options)
    assert one_opponent.replan(roster, first[:4], options) == [replace(m, round=m.round - 1) for m in first[4:]]
    assert one_opponent.replan(roster, first, options) == []


def test_the_checks_warn_of_alternation_and_of_a_human_in_two_places():
    matches = [
        PlannedMatch(round_, station, (judge,), (player,))
        for station, judge in enumerate(("J0", "J1"), start=1)
        for round_, player in enumerate(("H0", "B0") * 3, start=1)
    ]
    warnings = " ".join(check.message for check in one_opponent.check(roster_of(2, 1, 1), matches) if not check.holds)
    assert all(words in warnings for words in ("strict turns for J0 and J1", "H0 in round 1", "Game 1 is against"))
    assert "B0 in round" not in warnings


def test_the_first_two_of_four_games_do_not_always_tell_the_rest():
    matches = one_opponent.plan(roster_of(50, 25, 2), Options(1, games=4))
    in_order = sorted(matches, key=lambda match: match.round)
    orders = {"".join(m.seats[0][0] for m in in_order if m.judges == (f"J{judge}",)) for judge in range(50)}
    assert len(orders) == 6


def test_a_roster_without_humans_is_refused():
    with pytest.raises(InputError, match="no human"):
        one_opponent.plan(roster_of(2, 0, 2), Options(1))
