"""NizorBot with the genes of the winner of the run under "Evolving it" in docs/bot-maker/nizorbot.md."""

from botprize.arena.bots.bot import Parameter
from botprize.arena.bots.nizor import Nizor


def _gene(name: str, value: float) -> Parameter[float]:
    inherited = Nizor.parameters()[name]
    return Parameter(value, inherited.meaning, inherited.low, inherited.high)


class EvolvedNizor(Nizor):
    """NizorBot as evolved against ice-improved, for winning and with no expert."""

    near_distance = _gene("near_distance", 67.99642509574446)
    middle_distance = _gene("middle_distance", 587.6076257578292)
    far_distance = _gene("far_distance", 1523.6023821858862)
    pistol_priority = _gene("pistol_priority", 0.40309139773467173)
    super_shotgun_priority = _gene("super_shotgun_priority", 0.8561204123866167)
    chaingun_priority = _gene("chaingun_priority", 0.7688198591561557)
    rocket_launcher_priority = _gene("rocket_launcher_priority", 0.5298625525837009)
    plasma_rifle_priority = _gene("plasma_rifle_priority", 0.06775565316853882)
    bfg_priority = _gene("bfg_priority", 0.48549460257145344)
    range_priority = _gene("range_priority", 0.45653211064796206)
    ammunition_priority = _gene("ammunition_priority", 0.4222971124848116)
    in_hand_priority = _gene("in_hand_priority", 0.6190277085292393)
    low_health = _gene("low_health", 21.794652922739306)
    high_health = _gene("high_health", 80.21549613252012)
    attack_risk = _gene("attack_risk", 24.210155214530403)
    hunt_risk = _gene("hunt_risk", 13.507562562164054)
    weapon_risk = _gene("weapon_risk", 3.623326862863774)
    armour_risk = _gene("armour_risk", 78.97849281906696)
    splash_risk = _gene("splash_risk", 1.1280351914130349)
    memory_seconds = _gene("memory_seconds", 6.5379080637440685)
    health_want = _gene("health_want", 0.9608762142898726)
    armour_want = _gene("armour_want", 0.3451143690383011)
    mega_armour_want = _gene("mega_armour_want", 0.8287524909274304)
    ammunition_want = _gene("ammunition_want", 0.953908498823943)
    light_weapon_want = _gene("light_weapon_want", 0.6085795987224234)
    heavy_weapon_want = _gene("heavy_weapon_want", 0.2626055283918025)
