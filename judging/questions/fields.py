"""Reads a question from the keys and values that a design file, the API or a form gives, and writes it back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from botprize.base.errors import InputError
from judging.measures import FPA, MAX_KEY, RATING, STANDARD_MEASURES, TPA, AnswerType
from judging.questions.specs import CHOICE, REASON, About, BallotKind, QuestionSpec

MAX_WORDING = 300
MAX_LABEL = 100
MAX_POINTS = 11
MAX_OPTIONS = 20
MAX_END = 1_000
#: What a form sends for "can't tell".
CANT_TELL = "cant-tell"
#: A ballot's form or a result table uses these names itself, or a browser's scripts need them on the form.
RESERVED_KEYS = frozenset({
    "append", "check", "csrfmiddlewaretoken", "dataset", "elements", "h", "marks", "match", "nonce",
    "questions", "replaces", "step", "submit", "unplayable", "vote", "watched",
})  # fmt: skip
_KEY = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_KEY - 1}}}")
_KEY_ADVICE = f"must be up to {MAX_KEY} small letters, digits and underscores, such as “fun” or “aim_skill”"
_NUMERIC = ("humanness", "score", "reversed")
_RANGED = ("low", "high", "low_label", "high_label", *_NUMERIC)
_COMMON = ("key", "type", "text", "ballot", "about", "required")
#: The fields that each type of question has, besides the common ones.
FIELDS_OF_TYPE = {
    AnswerType.SCALE: (*_RANGED, "labels", "cant_tell"),
    AnswerType.SLIDER: (*_RANGED, "cant_tell"),
    AnswerType.VOTE: ("humanness", "cant_tell"),
    AnswerType.OPTIONS: ("options", "cant_tell"),
    AnswerType.TEXT: (),
    AnswerType.CHOICE: ("ties",),
    AnswerType.RANKING: ("ties",),
}
_TYPES: dict[str, Any] = {field.name: field.type for field in fields(QuestionSpec)}
_TYPE_OF_KEY = {key: measure.type for key, measure in STANDARD_MEASURES.items()}
_TYPE_OF_KEY |= {REASON: AnswerType.TEXT, CHOICE: AnswerType.CHOICE}
_DEFAULT_ENDS = {AnswerType.SLIDER: (0, 100), AnswerType.VOTE: (0, 1)}


class QuestionError(InputError):
    """One field of a question is wrong. A form shows `problem` beside that field."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"“{field}” {problem}.")
        self.field, self.problem = field, problem


def read_questions(given: Sequence[Any], ballots: Sequence[BallotKind]) -> list[QuestionSpec]:
    """`ballots` are those of the study's protocol. A question that names none is for the first."""
    questions = []
    for number, each in enumerate(given, start=1):
        if not isinstance(each, Mapping):
            raise InputError(f"Question {number} must have keys and values, such as its key, type and text.")
        try:
            questions.append(read_question(each, ballots))
        except QuestionError as error:
            named = f" (“{each['key']}”)" if isinstance(each.get("key"), str) and error.field != "key" else ""
            raise InputError(f"Question {number}{named[:40]}: {error}") from None
    return questions


def read_question(given: Mapping[str, Any], ballots: Sequence[BallotKind]) -> QuestionSpec:
    values = {name: _typed(name, value) for name, value in given.items()}
    if not _KEY.fullmatch(key := values.get("key", "")):
        raise QuestionError("key", _KEY_ADVICE)
    values = _defaults(key, values.get("type"), ballots) | values
    for name in given.keys() - {*_COMMON, *FIELDS_OF_TYPE[values["type"]]}:
        raise QuestionError(name, f"does not go with the type “{values['type']}”. Remove it, or change the type")
    question = QuestionSpec(**values)
    for is_wrong, field, problem in _checks(question, ballots):
        if is_wrong:
            raise QuestionError(field, problem)
    return question


def fields_of(question: QuestionSpec) -> dict[str, Any]:
    """The fields that its type has, as plain values. `read_question` gives the same question back."""
    values = asdict(question)
    return {name: _plain(values[name]) for name in (*_COMMON, *FIELDS_OF_TYPE[question.type])}


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else str(value) if isinstance(value, StrEnum) else value


def _defaults(key: str, type_: AnswerType | None, ballots: Sequence[BallotKind]) -> dict[str, Any]:
    type_ = type_ or _TYPE_OF_KEY.get(key)
    if type_ is None:
        raise QuestionError("type", f"is missing. Write one of {', '.join(AnswerType)}")
    low, high = _DEFAULT_ENDS.get(type_, (RATING.low, RATING.high))
    return {
        "type": type_,
        "low": low,
        "high": high,
        "ballot": BallotKind.CLIP if key == TPA.key and BallotKind.CLIP in ballots else ballots[0],
        "required": type_ != AnswerType.TEXT,
        "humanness": key in (*STANDARD_MEASURES, CHOICE),
        "about": About.MATCH if type_ == AnswerType.CHOICE else About.PLAYER,
    }


def _typed(name: str, value: Any) -> Any:
    if name not in _TYPES:
        close = get_close_matches(name, _TYPES, n=1)
        advice = f"Did you mean “{close[0]}”? If not, remove it" if close else f"The keys are {', '.join(_TYPES)}"
        raise QuestionError(name[:40], f"is not a key of a question. {advice}")
    kind = _TYPES[name]
    if kind in (AnswerType, About, BallotKind):
        if value not in list(kind):
            raise QuestionError(name, f"must be one of {', '.join(kind)}")
        return kind(value)
    if kind in (bool, int):
        if type(value) is not kind:
            raise QuestionError(
                name, f"must be {'true or false' if kind is bool else 'a whole number'}, without quotes"
            )
        return value
    if kind is str:
        return _line(name, value)
    if not isinstance(value, list | tuple):
        raise QuestionError(name, 'must be a list, such as ["Yes", "No"]')
    return tuple(_line(name, each) for each in value)


def _line(name: str, value: object) -> str:
    limit = MAX_WORDING if name == "text" else MAX_LABEL
    if not isinstance(value, str):
        raise QuestionError(name, "must be text, in quotes")
    line = " ".join(value.split())
    if len(line) > limit or re.search("[\0\ud800-\udfff]", line):
        raise QuestionError(name, f"must be plain text of at most {limit} characters")
    return line


def _checks(question: QuestionSpec, ballots: Sequence[BallotKind]) -> Iterator[tuple[bool, str, str]]:
    key, points, options = question.key, question.high - question.low + 1, question.options
    is_asked = question.ballot != BallotKind.IMPORTED
    yield key in RESERVED_KEYS, "key", f"cannot be “{key}”, which the ballot uses itself. Choose another"
    yield is_asked and not question.text, "text", "is missing. Write the question as participants will read it"
    yield is_asked and question.ballot not in ballots, "ballot", f"must be {' or '.join(ballots)} in this protocol"
    yield not is_asked and not question.is_judgement, "ballot", "can be imported only for numbers about a player"
    yield points < 2, "high", f"must be above the low end, which is {question.low}"
    yield abs(question.low) > MAX_END, "low", f"must lie between -{MAX_END} and {MAX_END}"
    yield abs(question.high) > MAX_END, "high", f"must lie between -{MAX_END} and {MAX_END}"
    too_long = question.type == AnswerType.SCALE and points > MAX_POINTS
    yield too_long, "high", f"gives {points} points, and a scale has at most {MAX_POINTS}. Use a slider for more"
    labelled = len(question.labels) in (0, points) and all(question.labels)
    yield not labelled, "labels", f"must have words for each of the {points} points, from {question.low} upwards"
    enough = 2 <= len(set(options) - {"", CANT_TELL}) == len(options) <= MAX_OPTIONS
    yield question.type == AnswerType.OPTIONS and not enough, "options", f"must be 2 to {MAX_OPTIONS} different answers"
    yield key == REASON and question.type != AnswerType.TEXT, "type", f"must be text for the key “{REASON}”"
    yield from _choice_checks(question) if key == CHOICE or question.is_forced_choice else _scoring_checks(question)
    if key in STANDARD_MEASURES:
        yield from _standard_checks(question)


def _choice_checks(question: QuestionSpec) -> Iterator[tuple[bool, str, str]]:
    about = About.MATCH if question.type == AnswerType.CHOICE else About.PLAYER
    yield not question.is_forced_choice, "type", f"must be choice or ranking for the key “{CHOICE}”"
    yield question.key != CHOICE, "key", f"must be “{CHOICE}” for a {question.type}, of which a ballot has one"
    yield question.about != about, "about", f"must be {about} for a {question.type}. Leave it out"


def _scoring_checks(question: QuestionSpec) -> Iterator[tuple[bool, str, str]]:
    score, about_match = question.score, question.about == About.MATCH
    yield bool(score) and not _KEY.fullmatch(score), "score", _KEY_ADVICE
    yield score in (*STANDARD_MEASURES, CHOICE, *RESERVED_KEYS), "score", f"cannot be “{score}”. Choose another name"
    yield about_match and bool(score), "score", "is only for questions about each player"
    yield about_match and question.humanness, "about", "must be player for a question that measures humanness"
    has_direction = bool(score) or question.humanness
    yield question.reversed and not has_direction, "reversed", "is only for an item of a score, or for humanness"


def _standard_checks(question: QuestionSpec) -> Iterator[tuple[bool, str, str]]:
    key, is_vote = question.key, STANDARD_MEASURES[question.key].is_vote
    has_its_type = question.is_numeric and question.is_vote == is_vote
    yield not has_its_type, "type", f"must be {'vote' if is_vote else 'scale or slider'} for the key “{key}”"
    yield not question.humanness, "humanness", f"must be true for the key “{key}”. Choose another key for anything else"
    yield bool(question.score), "score", f"cannot include “{key}”. Give this item another key"
    swapped = {(FPA.key, BallotKind.CLIP): TPA.key, (TPA.key, BallotKind.LIVE): FPA.key}.get((key, question.ballot))
    yield swapped is not None, "key", f"must be “{swapped}” for the vote on a {question.ballot} ballot"
