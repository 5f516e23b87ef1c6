"""What a heading says of the direction of its rating scale."""

import re

_BOT = r"\b(?:(?:ro)?bots?|machine|computer|ai|artificial|npc|robotic|mechanical)(?:\b|(?=like))"
_ON_BOTS = re.compile(rf"{_BOT}|\bisbot\b", re.IGNORECASE)
_ON_HUMANS = re.compile(r"(?<!not )(?<!non-)(?<!not a )\b(human|person)", re.IGNORECASE)
_ON_BOTLIKENESS = re.compile(
    r"(bot|machine|computer).?(like|ness)|\b(robotic|artificial|mechanical)\b"
    rf"|\b(likely|likelihood|probability|sure|certain|confident|like)\b.{{0,60}}\ban? {_BOT}",
    re.IGNORECASE,
)
_SIDE = re.compile(rf"(?P<human>\b(?:human|person))|{_BOT}", re.IGNORECASE)
_DENIAL = re.compile(r"\b(not|non|least)\b", re.IGNORECASE)
# "1 = human", "1 (surely human)", and the other way about: "human = 1", "human (1)".
_NUMBER_FIRST = re.compile(r"(?<![\w.])(?P<number>\d{1,3})\b(?P<label>[^\d,;)]{1,40})")
_LABEL_FIRST = re.compile(r"(?P<label>[^\d,;:(?]{1,40})[=:(] ?(?P<number>\d{1,3})\b(?! ?[=(])")


def asks_if_bot(question: str) -> bool:
    question = question.replace("_", " ")
    return bool(_ON_BOTS.search(question)) and not _ON_HUMANS.search(question)


def asks_how_botlike(question: str) -> bool:
    return bool(_ON_BOTLIKENESS.search(question)) and not _ON_HUMANS.search(question)


def stated_ends(heading: str) -> tuple[int, int] | None:
    """The bot's end and the human's, if the heading labels both."""
    for pattern in (_LABEL_FIRST, _NUMBER_FIRST):
        points = [(_side(found["label"]), int(found["number"])) for found in pattern.finditer(heading[:2000])]
        bots, humans = ([number for side, number in points if side == wanted] for wanted in ("bot", "human"))
        if bots and humans and max(bots) < min(humans):
            return min(bots), max(humans)
        if bots and humans and min(bots) > max(humans):
            return max(bots), min(humans)
    return None


def _side(label: str) -> str:
    if not (found := _SIDE.search(label)):
        return ""
    return "human" if bool(found["human"]) != bool(_DENIAL.search(label[: found.start()])) else "bot"
