import random
from dataclasses import replace

import pytest

from botprize.arena.bots.ice import Ice
from botprize.arena.bots.mirror import Mirror
from botprize.arena.bots.mirroring import LAG_TICS, Mirroring
from botprize.arena.equipment import CHAINGUN, PLASMA_RIFLE, ROCKET_LAUNCHER, SUPER_SHOTGUN
from botprize.arena.geometry import ORIGIN, Point, turn_between
from botprize.arena.maps.level import Level
from botprize.arena.maps.terrain import Line, Sector
from botprize.arena.world import Action, Missile, Opponent
from tests.arena.situations import HERE, MEDIKIT, NEAR_GUN, armed, body, foe, goes, heading, moved, room, run, seen
from tests.benchmarks.mirroring import ENDLESS, Dancer, correlations, trace

DELAY = 12
#: How long after a frame the bot must act, for the copy to show at the delay.
WAIT = DELAY - LAG_TICS


def mirror(**values):
    return Mirror(room(), **values)


def fighter(**values):
    return mirror(mirror_distance=0, **values)


def test_alone_it_looks_at_the_second_point_of_its_path():
    wall = Line(Point(400, 960), Point(960, 960), Sector(), Sector(), is_fence=True)
    bot = Mirror(Level.room(1600, [NEAR_GUN], [wall]), look_speed=0.1)
    action = bot.act(seen(body(angle=45)))
    first, second = (turn_between(45, HERE.bearing(point)) for point in bot.navigator.route[:2])
    assert action.turn == pytest.approx(0.1 * second)
    assert first != pytest.approx(second)


def test_it_aims_ahead_of_its_target_and_further_with_a_missile():
    runner = foe(400, velocity=Point(0, 10))
    bullet, ball = (fighter().aim_point(body(gun), runner, [runner])[0].y for gun in (CHAINGUN, PLASMA_RIFLE))
    assert runner.position.y < bullet < ball
    assert fighter().act(seen(armed(), runner)).turn > 0


def test_its_paths_differ_by_no_more_than_the_scatter():
    def route(seed, scatter):
        bot = Mirror(room(), seed, scatter=scatter)
        bot.navigator.heading_to(seen(body()), Point(1500, 1300))
        return bot.navigator.route

    assert route(1, 0) == route(2, 0)
    assert route(1, 40) != route(2, 40)
    assert all(a.distance(b) <= 40 for a, b in zip(route(1, 40), route(1, 0), strict=True))
    assert route(1, 40)[-1] == Point(1500, 1300)


def test_when_stuck_it_leaves_along_a_free_ray_and_not_over_a_cliff():
    high, low = Sector(100), Sector(0)
    cliff = Line(Point(0, 760), Point(1600, 760), low, high)
    level, me = Level.room(1600, lines=[cliff]), body()
    assert all(ORIGIN.moved(Mirror(level, seed).escape_heading(me), 192).y > -32 for seed in range(10))
    bot = mirror()
    ways = [heading(me, bot.act(seen(me, tic=tic))) for tic in range(22)]
    assert bot.activity == "escaping"
    assert abs(turn_between(ways[0], ways[-1])) > 20


@pytest.mark.parametrize(("distance", "weapon"), [(80, SUPER_SHOTGUN), (170, SUPER_SHOTGUN), (600, ROCKET_LAUNCHER)])
def test_it_weighs_weapons_by_distance_and_splash(distance, weapon):
    assert mirror().choose_weapon(body(CHAINGUN, SUPER_SHOTGUN, ROCKET_LAUNCHER), distance) == weapon


def test_it_fires_a_rocket_at_the_feet_and_only_from_a_safe_distance():
    me = body(ROCKET_LAUNCHER)
    far, close = (fighter().act(seen(me, foe(distance))) for distance in (400, 150))
    assert (far.fire, close.fire) == (True, False)
    assert far.tilt < 0


def test_it_puts_a_rocket_between_two_opponents_who_stand_together():
    pair = [foe(400), foe(400, 100, "Bo")]
    assert fighter().aim_point(body(ROCKET_LAUNCHER), pair[0], pair)[0] == Point(1200, 850)


def test_it_shoots_a_bystander_whom_the_crosshair_crosses():
    main, bystander = foe(200, 200, firing=True), foe(500, 0, "Bo")
    bot = fighter()
    assert bot.act(seen(armed(), main, bystander)).fire
    assert bot.target == main
    assert not fighter().act(seen(armed(), main)).fire


@pytest.mark.parametrize(("offset", "way"), [(10, -90), (-10, 90)])
def test_it_dodges_a_missile_to_the_nearer_side(offset, way):
    rocket = Missile(ROCKET_LAUNCHER, Point(1100, 800 + offset), Point(-20, 0))
    assert goes(armed(), mirror().act(seen(armed(), missiles=[rocket])), way)
    assert mirror().dodge_heading(seen(armed(), missiles=[replace(rocket, velocity=Point(20, 0))])) is None


def test_it_changes_sides_in_a_fight_and_fetches_health_when_it_is_low():
    assert {action.left for _, action in run(fighter(), armed(), 80, foe(400))} >= {-1, 1}
    bot = fighter()
    assert bot.act(seen(armed(health=20), foe(400))).fire
    assert bot.item == MEDIKIT


@pytest.mark.parametrize(
    ("situation", "activity"),
    [
        (seen(armed(), foe(300)), "mirroring"),
        (seen(armed(), foe(300, firing=True, angle=120)), "mirroring"),
        (seen(armed(), foe(300, firing=True)), "fighting"),
        (seen(armed(), foe(300), hurt=5), "fighting"),
        (seen(armed(), foe(300), missiles=[Missile(PLASMA_RIFLE, Point(1000, 800), Point(-25, 1))]), "fighting"),
        (seen(armed(), foe(300), foe(500, 90, "Bo", firing=True)), "fighting"),
        (seen(armed(), foe(700)), "fighting"),
    ],
    ids=["harmless", "shoots elsewhere", "shoots and misses", "hurts", "sends a missile", "another shoots", "far"],
)
def test_it_mirrors_whoever_has_not_shot_at_it(situation, activity):
    bot = mirror()
    bot.act(situation)
    assert bot.activity == activity


def test_it_remembers_an_aggressor_across_its_own_death_until_the_grudge_ends():
    bot = mirror(grudge_seconds=10)
    bot.act(seen(armed(), foe(300, firing=True)))
    bot.spawn()
    assert [(bot.act(seen(armed(), foe(300), tic=tic)), bot.activity)[1] for tic in (300, 400)] == [
        "fighting",
        "mirroring",
    ]


def test_it_stops_mirroring_when_it_is_shot_at_or_has_had_enough():
    bot = mirror()
    run(bot, armed(), 5, foe(300))
    bot.act(seen(armed(), foe(300, firing=True), tic=6))
    assert bot.activity == "fighting"
    bot = mirror(mirror_seconds=1)
    run(bot, armed(), 40, foe(300))
    assert bot.activity == "fighting"


def test_it_copies_every_action_inverted_and_only_after_the_delay():
    bot, me = mirror(), body(SUPER_SHOTGUN, CHAINGUN)
    # She faces west: south is her left, and she looks 30 degrees to that side.
    busy = foe(300, angle=210, pitch=10, velocity=Point(-8, -8), climb=7, crouching=True, firing=True, weapon=CHAINGUN)
    *before, copy = (bot.act(seen(me, busy, tic=tic)) for tic in range(1, WAIT + 2))
    assert not any(action.forward or action.left or action.turn or action.fire or action.jump for action in before)
    assert (copy.forward, copy.left) == (-1, -1)
    assert copy.turn < 0 < copy.tilt
    assert (copy.fire, copy.jump, copy.crouch, copy.weapon) == (True, True, True, CHAINGUN)


def dance(seed, tics=500):
    """The traces of a dancer and its mirror, whose actions are applied a tic late, as in a network game."""
    bots = Dancer(room(), seed), mirror(**ENDLESS)
    bodies = [body(position=Point(800, 1030), angle=270), body(angle=90)]
    pending, traces = [Action(), Action()], ([], [])
    for tic in range(tics):
        actions = []
        for bot, me, other, last, steps in zip(bots, bodies, bodies[::-1], pending, traces, strict=True):
            steps.append(trace(me))
            shown = Opponent("Ann", other.position, other.angle, velocity=other.velocity)
            actions.append(bot.act(seen(replace(me, angle=me.angle + last.turn), shown, tic=tic)))
        bodies, pending = list(map(moved, bodies, pending)), actions
    return traces


@pytest.mark.parametrize("seed", range(3))
def test_its_copy_is_close_and_closest_at_the_designed_delay(seed):
    traces = dance(seed)
    early, on_time, late = (correlations(*traces, DELAY + shift) for shift in (-1, 0, 1))
    for figure in ("sideways", "turning"):
        assert on_time[figure] > max(0.8, early[figure], late[figure])


def test_it_copies_a_slow_side_step_while_it_corrects_its_distance():
    bot, me = mirror(), armed()
    bot.act(seen(me, foe(200), tic=0))
    pending, speeds, other = Action(), [], foe(580, velocity=Point(0, -2))
    for tic in range(1, 40):
        action = bot.act(seen(replace(me, angle=me.angle + pending.turn), other, tic=tic))
        me, pending = moved(me, pending), action
        speeds.append(me.velocity.along(me.position.bearing(other.position) - 90))
    assert speeds[-20:] == pytest.approx([2] * 20, abs=1)
    assert me.position.x > HERE.x + 50


@pytest.mark.parametrize("lost", [0, 0.4])
def test_it_keeps_its_distance_from_an_opponent_who_walks_at_it(lost):
    bot, me, other, chance = mirror(), armed(), foe(300, velocity=Point(-4, 0)), random.Random(1)
    for tic in range(1, 120):
        me = moved(me, bot.act(seen(me, *([other] if tic == 1 or chance.random() >= lost else []), tic=tic)))
        other = replace(other, position=other.position.after(other.velocity, 1))
    assert bot.activity == "mirroring"
    assert me.position.distance(other.position) == pytest.approx(300, abs=35)


def test_it_holds_a_copied_shot_that_would_hit_the_opponent():
    def fires(angle):
        mirroring = Mirroring(seen(armed(), tic=0), foe(300), DELAY)
        mirroring.record(seen(armed(), tic=0), foe(300, angle=210, firing=True), tic=0)
        return mirroring.replay(seen(armed(angle=angle), tic=WAIT), 0.5).fire

    assert (fires(-30), fires(30)) == (True, False)


def test_with_its_back_to_a_wall_it_settles_for_a_shorter_distance():
    bot, me = mirror(), armed(position=Point(30, 800))
    for tic, east in enumerate((-300, -500)):
        bot.act(seen(me, foe(east), tic=tic))
    assert bot.mirroring.distance == 270


def test_the_time_that_a_frame_took_to_arrive_is_part_of_the_delay():
    mirroring = Mirroring(seen(armed(), tic=0), foe(300), DELAY)
    mirroring.record(seen(armed(), tic=10), foe(300, crouching=True), tic=0)
    crouches = [mirroring.replay(seen(armed(), tic=tic), 0.5).crouch for tic in (WAIT - 1, WAIT, WAIT + 5, WAIT + 20)]
    assert crouches == [False, True, True, False]


@pytest.mark.parametrize("kind", [Mirror, Ice])
def test_a_bot_that_wants_nothing_roams(kind):
    steps = run(kind(Level.room(1600, [MEDIKIT])), armed(), 35)
    assert steps[-1][0].position.distance(HERE) > 100
