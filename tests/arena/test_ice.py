from dataclasses import replace

import pytest

from botprize.arena.bots.ice import BATTLE, COLLECTING, Ice, Need, Strategy
from botprize.arena.bots.improved_ice import ImprovedIce
from botprize.arena.equipment import BFG, CHAINGUN, FIST, PISTOL, PLASMA_RIFLE, ROCKET_LAUNCHER, SUPER_SHOTGUN
from botprize.arena.geometry import Point, turn_between
from tests.arena.situations import (
    ARMOUR,
    CLIP,
    FAR_GUN,
    HERE,
    MEDIKIT,
    NEAR_GUN,
    armed,
    body,
    foe,
    goes,
    room,
    run,
    seen,
)

FOUR_GUNS = (CHAINGUN, SUPER_SHOTGUN, PLASMA_RIFLE, ROCKET_LAUNCHER)
SWITCHES = ("items", "attack", "weapon_change", "multiple_opponents", "movement")


def ice(**values):
    return Ice(room(), **values)


def improved(*switches):
    return ImprovedIce(room(), **{name: name in switches for name in SWITCHES})


def after(bot, *situations):
    for situation in situations:
        action = bot.act(situation)
    return bot, action


def test_it_starts_by_collecting_and_fights_the_nearest_opponent_in_sight():
    bot, _ = after(ice(), seen(armed()))
    assert bot.activity == COLLECTING
    bot.act(seen(armed(), foe(500, name="Far"), foe(300, 50, name="Near")))
    assert (bot.activity, bot.foe.name) == (BATTLE, "Near")


@pytest.mark.parametrize(
    ("then", "state"),
    [
        (seen(armed(), fragged=True), COLLECTING),
        (seen(body()), COLLECTING),
        (seen(armed(health=29)), COLLECTING),
        (seen(armed(health=30)), BATTLE),
        (seen(armed(position=foe(300).position)), COLLECTING),
    ],
    ids=["it won", "only a pistol", "badly hurt", "fit to chase", "nobody at the last place"],
)
def test_a_battle_ends_on_the_papers_three_conditions(then, state):
    assert after(ice(), seen(armed(), foe(300)), then)[0].activity == state


def test_it_chases_to_where_it_last_saw_the_opponent():
    _, action = after(ice(), seen(armed(), foe(300, 300)), seen(armed()))
    assert goes(armed(), action, 45)
    assert not action.fire


def test_it_jumps_when_it_crashes():
    running = seen(body(velocity=Point(0, 15)))
    assert not after(ice(), running, running)[1].jump
    assert after(ice(), running, seen(body()))[1].jump


def test_it_steps_aside_and_gives_up_an_item_when_jumping_does_not_free_it():
    bot, _ = after(ice(), *(seen(body(), tic=tic) for tic in range(45)))
    assert bot.item == FAR_GUN


def test_it_sometimes_looks_back_when_it_is_shot_from_behind():
    def looks_back(seed):
        bot, me = Ice(room(), seed), body(angle=90)
        bot.act(seen(me, hurt=5))
        return any(abs(turn_between(later.angle, 270)) < 20 for later, _ in run(bot, me, 16))

    assert 8 < sum(map(looks_back, range(40))) < 32


@pytest.mark.parametrize(
    ("me", "need"),
    [
        (body(health=10), Need.NEAREST_WEAPON),
        (body(rounds={PISTOL: 50, SUPER_SHOTGUN: 1}, health=10), Need.NEAREST_WEAPON),
        (armed(health=79), Need.NEAREST_CURATIVE),
        (body(*FOUR_GUNS[:3], health=80), Need.NEAREST_WEAPON),
        (body(*FOUR_GUNS, armour=39), Need.NEAREST_CURATIVE),
        (body(*FOUR_GUNS, health=99, armour=200), Need.NEAREST_CURATIVE),
        (body(*FOUR_GUNS, armour=40), Need.RANDOM_WEAPON),
    ],
)
def test_table_1_gives_the_type_of_item(me, need):
    assert ice().choose_need(me) == need


def test_it_picks_the_nearest_item_that_would_do_it_good():
    assert ice().choose_item(seen(body()), Need.NEAREST_WEAPON) == NEAR_GUN
    assert ice().choose_item(seen(armed(health=50)), Need.NEAREST_CURATIVE) == MEDIKIT
    assert ice().choose_item(seen(armed()), Need.NEAREST_CURATIVE) == ARMOUR
    assert {Ice(room(), seed).choose_item(seen(armed()), Need.RANDOM_WEAPON) for seed in range(20)} == {
        NEAR_GUN,
        FAR_GUN,
    }


def test_it_keeps_its_target_while_the_type_is_the_same():
    beside_the_other = body(position=Point(800, 300))
    bot, _ = after(ice(), seen(body()), seen(beside_the_other))
    assert bot.item == NEAR_GUN
    assert after(bot, seen(armed(health=50)))[0].item == MEDIKIT


def test_it_runs_to_an_item_and_goes_on_once_it_is_close_enough():
    bot = ice()
    assert min(me.position.distance(NEAR_GUN.position) for me, _ in run(bot, body(), 50)) < 28
    assert bot.item == FAR_GUN


@pytest.mark.parametrize(
    ("me", "distance", "strategy", "way"),
    [
        (body(health=10), 300, Strategy.PICK_WEAPON, 90),
        (armed(health=79), 50, Strategy.PICK_CURATIVE, 180),
        (armed(health=80), 99, Strategy.TOWARD, 0),
        (armed(), 100, Strategy.AWAY, 180),
    ],
)
def test_table_2_gives_the_strategy(me, distance, strategy, way):
    bot, action = after(ice(), seen(me, foe(distance)))
    assert bot.strategy == strategy
    assert goes(me, action, way)
    assert action.fire


def test_table_2_can_be_read_the_other_way_round():
    assert after(ice(toward_when_close=False), seen(armed(), foe(400)))[0].strategy == Strategy.TOWARD


def test_it_keeps_moving_with_its_back_to_a_wall():
    me = armed(position=Point(20, 800))
    assert after(ice(), seen(me, foe(-400)))[1].left
    cornered = run(ice(), armed(position=Point(40, 40)), 70, foe(-400, -400))
    assert max(me.position.distance(Point(40, 40)) for me, _ in cornered) > 96


@pytest.mark.parametrize(
    ("me", "distance", "weapon"),
    [
        (body(*FOUR_GUNS), 90, SUPER_SHOTGUN),
        (body(*FOUR_GUNS), 260, PLASMA_RIFLE),
        (body(*FOUR_GUNS), 420, CHAINGUN),
        (body(*FOUR_GUNS), 700, ROCKET_LAUNCHER),
        (body(SUPER_SHOTGUN), PISTOL.best_range, SUPER_SHOTGUN),
        (body(rounds={PISTOL: 9, BFG: 39}), 325, PISTOL),
        (body(rounds={FIST: 0, PISTOL: 0}), 325, FIST),
    ],
)
def test_it_draws_the_weapon_with_the_nearest_best_range_and_the_pistol_last(me, distance, weapon):
    assert after(ice(), seen(me, foe(distance)))[1].weapon == weapon


def test_its_aim_is_off_on_each_axis_in_proportion_to_the_distance():
    def errors(distance):
        bot, _ = after(ice(), seen(armed(), foe(distance)))
        place, height = bot.aim_point(armed(), foe(distance))
        return [place.x - HERE.x - distance, place.y - HERE.y, height - 32]

    assert all(0 < abs(error) <= 0.06 * 200 for error in errors(200))
    assert errors(600) == pytest.approx([3 * error for error in errors(200)])


@pytest.mark.parametrize(("switches", "target"), [((), NEAR_GUN), (["items"], FAR_GUN)])
def test_only_the_improved_bot_sees_that_its_item_has_been_taken(switches, target):
    assert after(improved(*switches), *(seen(body(angle=90), tic=tic) for tic in range(8)))[0].item == target


def test_the_improved_bot_keeps_to_an_item_that_it_can_see():
    situations = (seen(body(angle=90), tic=tic, items=[NEAR_GUN]) for tic in range(8))
    assert after(improved("items"), *situations)[0].item == NEAR_GUN


@pytest.mark.parametrize(("switches", "way"), [((), 90), (["items"], 0)])
def test_only_the_improved_bot_takes_an_item_on_its_way(switches, way):
    assert goes(body(), improved(*switches).act(seen(body(), items=[CLIP])), way)


@pytest.mark.parametrize(("switches", "way"), [((), 0), (["items"], 180)])
def test_only_the_improved_bot_goes_on_to_its_medikit_when_the_opponent_vanishes(switches, way):
    me = armed(health=50)
    assert goes(me, after(improved(*switches), seen(me, foe(300)), seen(me))[1], way)


@pytest.mark.parametrize(("switches", "weapon"), [((), CHAINGUN), (["attack"], PLASMA_RIFLE)])
def test_only_the_improved_bot_charges_with_a_weapon_for_close_quarters(switches, weapon):
    bot = improved(*switches)
    bot.strategy = Strategy.TOWARD
    assert bot.choose_weapon(body(CHAINGUN, PLASMA_RIFLE), 420) == weapon


@pytest.mark.parametrize(("switches", "fires"), [((), True), (["attack"], False)])
def test_only_the_improved_bot_holds_a_rocket_that_would_burst_in_its_face(switches, fires):
    assert improved(*switches).act(seen(body(ROCKET_LAUNCHER), foe(50))).fire == fires


@pytest.mark.parametrize(("switches", "weapon"), [((), SUPER_SHOTGUN), (["attack"], CHAINGUN)])
def test_only_the_improved_bot_keeps_its_weapon_through_a_chase(switches, weapon):
    me = body(CHAINGUN, SUPER_SHOTGUN)
    nearly_there = seen(replace(me, position=Point(1200, 800)), tic=30)
    assert after(improved(*switches), seen(me, foe(500)), nearly_there)[1].weapon == weapon


@pytest.mark.parametrize(("switches", "weapon"), [((), SUPER_SHOTGUN), (["weapon_change"], CHAINGUN)])
def test_both_draw_their_first_weapon_and_only_the_improved_bot_keeps_it_at_the_next_pickup(switches, weapon):
    assert (
        after(improved(*switches), seen(body()), seen(armed()), seen(body(CHAINGUN, SUPER_SHOTGUN)))[1].weapon == weapon
    )


def test_only_the_improved_bot_has_special_attacks():
    def shots(bot):
        return sum(bot.act(seen(armed(), foe(700), tic=tic)).fire for tic in range(12))

    me = body(ROCKET_LAUNCHER)
    assert [improved(*on).aim_point(me, foe(400))[1] for on in ((), ["attack"])] == [32, 0]
    assert (shots(improved()), shots(improved("attack"))) == (12, 2)


@pytest.mark.parametrize(("switches", "drawn"), [((), 2), (["weapon_change"], 1)])
def test_only_the_improved_bot_keeps_its_weapon_at_the_border_of_two_ranges(switches, drawn):
    bot, me = improved(*switches), body(CHAINGUN, SUPER_SHOTGUN)
    assert len({bot.act(seen(me, foe(240 + 20 * (n % 2)), tic=10 * n)).weapon for n in range(4)}) == drawn
    assert bot.act(seen(me, foe(110), tic=50)).weapon == SUPER_SHOTGUN


@pytest.mark.parametrize(("switches", "name"), [((), "Ann"), (["multiple_opponents"], "Bo")])
def test_only_the_improved_bot_turns_to_another_opponent(switches, name):
    bot, _ = after(improved(*switches), seen(armed(), foe(300)), seen(armed(), foe(200, 100, "Bo")))
    assert bot.foe.name == name


@pytest.mark.parametrize(
    ("switches", "situation", "strategy"),
    [
        ((), seen(armed(), foe(80), foe(400, 99, "Bo")), Strategy.TOWARD),
        (["multiple_opponents"], seen(armed(), foe(80), foe(400, 99, "Bo")), Strategy.AWAY),
        (["multiple_opponents"], seen(armed(), foe(80)), Strategy.TOWARD),
        ((), seen(armed(health=99), foe(80)), Strategy.TOWARD),
        (["movement"], seen(armed(health=99), foe(80)), Strategy.AROUND),
        (["movement"], seen(armed(), foe(80)), Strategy.TOWARD),
        (["movement"], seen(armed(), foe(600)), Strategy.AWAY),
    ],
)
def test_the_improved_bot_charges_only_when_it_is_whole_and_faces_one(switches, situation, strategy):
    assert after(improved(*switches), situation)[0].strategy == strategy


def test_the_improved_bot_circles_its_opponent():
    other = foe(300)
    last, _ = run(improved("movement"), armed(), 50, other)[-1]
    assert abs(turn_between(180, other.position.bearing(last.position))) > 60
    assert 250 < last.position.distance(other.position) < 450


@pytest.mark.parametrize("me", [body(), body(*FOUR_GUNS), body(ROCKET_LAUNCHER, health=60), armed(health=90)])
def test_with_every_switch_off_the_improved_bot_is_ice(me):
    def play(bot):
        fight = run(bot, me, 40, foe(90), foe(600, 200, "Bo"), items=[CLIP])
        return fight + run(bot, replace(fight[-1][0], health=70), 80, start=41, items=[CLIP])

    assert play(improved()) == play(ice())
