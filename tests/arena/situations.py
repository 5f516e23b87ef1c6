"""Made-up situations, in a square room with no engine."""

from dataclasses import replace
from functools import cache

from botprize.arena.equipment import CHAINGUN, FIST, PISTOL, Item, kind_named
from botprize.arena.geometry import ORIGIN, Point, turn_between
from botprize.arena.maps.level import Level
from botprize.arena.world import Body, Observation, Opponent

HERE = Point(800, 800)


def item(kind, east, north):
    return Item(kind_named(kind), Point(HERE.x + east, HERE.y + north))


NEAR_GUN, FAR_GUN = item("super_shotgun", 0, 300), item("plasma_rifle", 0, -600)
MEDIKIT, ARMOUR, CLIP = item("medikit", -300, 0), item("armour", -400, 400), item("clip", 100, 0)


@cache
def room():
    return Level.room(1600, [NEAR_GUN, FAR_GUN, MEDIKIT, ARMOUR, CLIP])


def body(*guns, **state):
    """At the centre and facing east, with the first of these guns in hand."""
    rounds = {FIST: 0, PISTOL: 50} | dict.fromkeys(guns, 45)
    return Body(**{"position": HERE, "weapon": guns[0] if guns else PISTOL, "rounds": rounds, **state})


def armed(**state):
    return body(CHAINGUN, **state)


def foe(east, north=0, name="Ann", **state):
    """Facing the centre."""
    position = Point(HERE.x + east, HERE.y + north)
    return Opponent(name, position, **{"angle": position.bearing(HERE), **state})


def seen(me, *opponents, tic=1, **rest):
    return Observation(tic, me, opponents, **rest)


def heading(me, action):
    """Where the keys push, or None."""
    if action.forward or action.left:
        return me.angle + action.turn + ORIGIN.bearing(Point(action.forward, action.left))
    return None


def goes(me, action, angle):
    return heading(me, action) is not None and abs(turn_between(heading(me, action), angle)) <= 45


def moved(me, action, level=None):
    """Doom's movement on a flat floor. A wall stops a body dead."""
    angle = me.angle + action.turn
    velocity = me.velocity.moved(angle, 1.5625 * action.forward).moved(angle + 90, 1.25 * action.left)
    position = me.position.after(velocity, 1)
    if not (level or room()).terrain.is_walkable(me.position, position):
        position, velocity = me.position, ORIGIN
    slowed = ORIGIN.after(velocity, 0.90625)
    return replace(me, position=position, velocity=slowed, angle=angle, pitch=me.pitch + action.tilt)


def run(bot, me, tics, *opponents, start=1, **rest):
    """Let a bot move among opponents who stand still, and return its body and action in each tic."""
    steps = []
    for tic in range(start, start + tics):
        action = bot.act(seen(me, *opponents, tic=tic, **rest))
        steps.append((me, action))
        me = moved(me, action, bot.level)
    return steps
