import random
from itertools import pairwise

import pytest

from botprize.arena.bots.controls import Gaze, steer
from botprize.arena.bots.navigator import Navigator
from botprize.arena.equipment import KINDS
from botprize.arena.geometry import Point
from botprize.arena.maps.level import Level
from botprize.arena.maps.terrain import Line, Sector
from botprize.arena.maps.wad import arena_level, pickup_messages
from botprize.arena.world import MAX_TURN, Action
from tests.arena.situations import HERE, body, item, moved, seen

FENCE = Line(Point(960, 0), Point(960, 1200), Sector(), Sector(), is_fence=True)


def test_the_map_has_every_kind_of_item_within_reach():
    level = arena_level()
    assert {each.kind for each in level.items} == set(KINDS) == set(pickup_messages().values())
    assert all(level.route(Point(864, 192), each.position)[-1].distance(each.position) < 36 for each in level.items)


def test_a_route_on_the_map_goes_through_no_wall():
    level, chance = arena_level(), random.Random(1)
    for _ in range(50):
        start, goal = chance.sample(level.graph.points, 2)
        route = [start, *level.route(start, goal)]
        assert route[-1] == goal
        assert all(level.terrain.is_walkable(a, b) for a, b in pairwise(route))


def test_a_star_finds_the_way_round_a_fence_and_a_body_can_follow_it():
    behind = item("medikit", 320, 0)
    level = Level.room(1600, [behind], [FENCE])
    length = sum(a.distance(b) for a, b in pairwise([HERE, *level.route(HERE, behind.position)]))
    assert 2 * HERE.distance(FENCE.end) < length <= level.way_to(HERE, behind) < 1100
    assert level.terrain.is_in_sight(HERE, behind.position)
    me, navigator = body(), Navigator(level, random.Random(1))
    for tic in range(250):
        if (way := navigator.heading_to(seen(me, tic=tic), behind.position)) is None:
            return
        me = moved(me, steer(me, way, Gaze(way), 0.3), level)
    pytest.fail("It never arrived.")


def test_nobody_turns_faster_than_the_limit():
    action = Action(turn=170, tilt=-90)
    action.limit()
    assert (action.turn, action.tilt) == (MAX_TURN, -MAX_TURN)
