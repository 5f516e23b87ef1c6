"""Reads the words in which a judge calls a player human or bot, and what negates them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from recordings.tagging.wording import word_set, words_of

_HUMAN_NOUNS = word_set("human person somebody's confederate newbie noob beginner amateur veteran gamer")
_HUMAN_PLURALS = word_set("humans people persons gamers beginners newbies noobs")
_HUMAN_TRAITS = word_set(
    "humanlike personlike lifelike natural naturally real realistic believable convincing legit genuine organic alive "
    "authentic plausible flesh humanly living"
)
_BOT_NOUNS = word_set(
    "bot robot computer machine ai npc program programme script algorithm software code cpu aimbot automaton "
    "turret roomba zombie drone"
)
_BOT_PLURALS = word_set("bots robots computers machines npcs programs scripts algorithms ais aimbots")
_BOT_TRAITS = word_set(
    "botlike botty robotlike machinelike computerlike robotic robotically mechanical mechanically artificial fake "
    "scripted programmed automated automatic unnatural unnaturally inhuman inhumanly superhuman unrealistic "
    "unconvincing suspicious suspiciously sus fishy synthetic coded hardcoded canned clockwork lifeless"
)
_KINDS = [
    (_HUMAN_NOUNS, 1, "NOUN"), (_HUMAN_PLURALS, 1, "PLURAL"), (_HUMAN_TRAITS, 1, "TRAIT"),
    (_BOT_NOUNS, -1, "NOUN"), (_BOT_PLURALS, -1, "PLURAL"), (_BOT_TRAITS, -1, "TRAIT"),
]  # fmt: skip
_NEGATIONS = word_set("not no never nothing neither nor hardly doubt doubtful unlikely unlike less zero barely")
#: Idioms, rewritten as the plain words that they come to.
_IDIOMS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\b(?:no doubt|without a doubt|no question|don't doubt|not gonna lie|no wonder|can't deny)\b", "surely"),
        (r"\b(?:can't|couldn't) be anything (?:but|other than)\b|\bnothing but\b", "is"),
        (r"\banything but\b|\bfar from\b|\bi'd be (?:surprised|amazed|shocked) if\b", "not"),
        (r"\btoo (?:\w+ ){1,3}(?:to be|for)(?= (?:a|an|any|human|real)\b)", "not"),
        (r"\b(?:nobody|no one|no-one)(?:'s)?(?= (?:that|can|could|would|does|is that|has|plays|\w+s like|ever))",
         "no person"),
        (r"\b(?:someone|somebody)(?:'s)?(?= (?:real|behind|at (?:the|a) key|in there|controlling|playing|driving))",
         "a person"),
        (r"\b(?:real|actual|proper|live|living|human) (?:player|guy|person|dude|human|being|opponent)\b", "person"),
        (r"\b(?:real|actual|proper|live|human) (?:players|people|humans|beings)\b", "people"),
        (r"\bcomputer (?:program|player|controlled)\b|\bartificial intelligence\b", "computer"),
        (r"\bbuy (?:it|that|him|this)\b(?! as)|\bbuying (?:it|that|him|this)\b(?! as)", "say human"),
        (r"\bmachine ?guns?\b", "gun"),
        (r"\breal (?=quick|fast|close|slow|good|bad|hard)", "very "),
        (r"\b(?:two|three|both|other|more|many|several|of) people\b", "opponents"),
        (r"\b(still|stay|stays|staying|stayed) alive\b", r"\1 up"),
    ]
]  # fmt: skip
_CLAUSE_BREAK = re.compile(r"[,.!?;:]+| (?=(?:but|because|and|so (?:he|it|that|i)\S*|which|that's) )")
_SCOPE_BEFORE, _SCOPE_AFTER = 7, 3


@dataclass(frozen=True)
class Verdict:
    #: 1 where the words say human and -1 where they say bot, after negation. Irony is left to the model.
    sign: int
    #: The words around, with the kind of player and the negations made abstract: "a NOUN would NOT".
    pattern: tuple[str, ...]


def find_verdicts(text: str) -> list[Verdict]:
    return [verdict for clause in _CLAUSE_BREAK.split(_plain(text)) for verdict in _verdicts_in(clause)]


def without_verdicts(text: str) -> str:
    """Return the behaviour described, less the short clauses that only judge it."""
    clauses = [clause.strip() for clause in _CLAUSE_BREAK.split(text)]
    kept = [clause for clause in clauses if len(clause.split()) > 6 or not _verdicts_in(_plain(clause))]
    return ", ".join(filter(None, kept))


def verdict_cues(text: str) -> dict[str, float]:
    """Return features signed by the verdict, so that "a bot would know better" teaches "a person would" too."""
    verdicts = find_verdicts(text)
    cues: dict[str, float] = defaultdict(float)
    for place, verdict in enumerate(verdicts):
        is_last = place == len(verdicts) - 1
        weight = verdict.sign * (1.0 if is_last else 0.5)
        cues["last" if is_last else "earlier"] += 2 * weight
        pattern = verdict.pattern
        for size in (1, 2, 3):
            for start in range(len(pattern) - size + 1):
                cues[" ".join(pattern[start : start + size])] += weight / 2
    return cues


def _plain(text: str) -> str:
    for pattern, plain in _IDIOMS:
        text = pattern.sub(plain, text)
    return text


def _verdicts_in(clause: str) -> list[Verdict]:
    words = [part for word in words_of(clause) for part in _parts(word)]
    kinds = {place: (sign, form) for place, word in enumerate(words) for known, sign, form in _KINDS if word in known}
    verdicts, start = [], 0
    for place, (sign, form) in kinds.items():
        before = words[max(start, place - _SCOPE_BEFORE) : place]
        after = words[place + 1 : min([later for later in kinds if later > place], default=len(words))]
        start = place + 1
        if verdicts and before[-2:] in (["than"], ["than", "a"], ["than", "an"]):
            sign = -sign
        # "He never misses like a bot" denies the missing, and "a bot wouldn't" denies the bot.
        is_simile = "like" in before[-2:] and len(before) > 4 and not _SEEMING.intersection(before)
        negations = (0 if is_simile else before.count("NOT")) + (
            "NOT" in after[:_SCOPE_AFTER] and form != "TRAIT" and after[0] not in ("he", "it", "i", "that")
            and (place + 1 + len(after) == len(words) or after[0] != "NOT")
        )  # fmt: skip
        verdicts.append(Verdict(sign * (-1) ** negations, ("<", *before[-4:], form, *after[:4], ">")))
    return verdicts


_SEEMING = word_set(
    "look looks seem seems feel feels sound sounds act acts acting play plays playing move moves moving behave think is"
)


def _parts(word: str) -> list[str]:
    if word.endswith("n't"):
        return [{"ca": "can", "wo": "will"}.get(word[:-3], word[:-3]), "NOT"]
    if word.endswith("'s"):
        return [word[:-2], "is"]
    return ["NOT" if word in _NEGATIONS else word]
