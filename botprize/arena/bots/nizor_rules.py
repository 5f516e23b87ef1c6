"""NizorBot's expert system. The paper gives no rule of its own, so these are ours. The first that applies wins."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from botprize.arena.bots.nizor import Nizor

ATTACK, HUNT, RETREAT, COLLECT = "attack", "hunt", "retreat", "collect"
DEFENSIVE, NEUTRAL, OFFENSIVE = "defensive", "neutral", "offensive"


class Facts(NamedTuple):
    #: To the opponent that it sees or remembers, or None.
    distance: float | None
    in_sight: bool
    stance: str
    is_armed: bool
    #: The health that this fight has cost.
    lost: int


class Rule(NamedTuple):
    name: str
    state: str
    applies: Callable[["Nizor", Facts], bool]


STATE_RULES = (
    Rule("nobody about", COLLECT, lambda bot, facts: facts.distance is None),
    Rule("too far to matter", COLLECT, lambda bot, facts: (facts.distance or 0) > bot.far_distance),
    Rule("badly hurt", RETREAT, lambda bot, facts: facts.stance == DEFENSIVE),
    Rule("the fight costs too much", RETREAT, lambda bot, facts: facts.lost > bot.attack_risk),
    Rule("outgunned", RETREAT, lambda bot, facts: facts.in_sight and not facts.is_armed and facts.stance != OFFENSIVE),
    Rule("in sight", ATTACK, lambda bot, facts: facts.in_sight),
    Rule("worth a chase", HUNT, lambda bot, facts: facts.is_armed and facts.lost <= bot.hunt_risk),
    Rule("not worth a chase", COLLECT, lambda bot, facts: True),
)
#: By the category of a nearby item: whether to break step for it. That is the substate, whatever the state.
URGENT_RULES: dict[str, Callable[["Nizor", Facts], bool]] = {
    "health": lambda bot, facts: facts.stance != OFFENSIVE,
    "weapon": lambda bot, facts: facts.lost <= bot.weapon_risk,
    "armour": lambda bot, facts: facts.lost <= bot.armour_risk,
}


def deciding_rule(bot: "Nizor", facts: Facts) -> Rule:
    return next(rule for rule in STATE_RULES if rule.applies(bot, facts))
