import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from botprize.base.errors import InputError
from judging.protocols import PROTOCOLS
from judging.questions.checks import check_together
from judging.questions.fields import fields_of, read_questions
from judging.questions.presets import presets
from judging.questions.specs import BallotKind
from tests.questions import EVERY_TYPE, SCALE, SLIDER, STYLE

LIVE = [BallotKind.LIVE]
ITEM = {"type": "scale", "text": "?", "low": 1, "high": 5, "score": "warmth"}


def checked(*questions, ballots=LIVE):
    check_together(read := read_questions(questions, ballots))
    return read


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        ([SCALE | {"hihg": 5}], "Question 1 (“rating”): “hihg” is not a key of a question. Did you mean “high”?"),
        ([SCALE | {"high": "7"}], "“high” must be a whole number, without quotes"),
        ([SCALE | {"high": True}], "“high” must be a whole number"),
        ([SCALE | {"required": "yes"}], "“required” must be true or false"),
        ([SCALE | {"high": 1}], "“high” must be above the low end"),
        ([SCALE | {"high": 100}], "Use a slider"),
        ([SCALE | {"labels": ["Bot", "Human"]}], "each of the 7 points"),
        ([SCALE | {"type": "likert"}], "“type” must be one of scale, slider, vote, options, text"),
        ([SCALE | {"options": ["a", "b"]}], "“options” does not go with the type “scale”"),
        ([SCALE | {"about": "match"}], "“about” must be player"),
        ([SCALE | {"ballot": "clip"}], "“ballot” must be live in this protocol"),
        ([SCALE | {"text": " "}], "“text” is missing"),
        ([SCALE | {"text": "a\0"}], "must be plain text"),
        ([SCALE, SLIDER | {"key": "My skill"}], "Question 2: “key” must be up to 30 small letters"),
        ([SLIDER | {"key": "match"}], "which the ballot uses itself"),
        ([SLIDER | {"key": "fpa"}], "must be vote for the key “fpa”"),
        ([SLIDER | {"reversed": True}], "only for an item of a score"),
        ([{"key": "tpa", "text": "?"}], "must be “fpa” for the vote on a live ballot"),
        ([{"key": "fun", "text": "?"}], "“type” is missing"),
        ([SCALE, STYLE | {"options": ["Same", " Same"]}], "2 to 20 different answers"),
        ([{"key": "best", "type": "choice", "text": "?"}], "“key” must be “choice” for a choice"),
        ([SLIDER | {"key": "choice"}], "must be choice or ranking"),
        (["rating"], "Question 1 must have keys and values"),
        ([SCALE, SCALE], "Two questions have the key “rating”"),
        ([STYLE], "needs a scale, a slider or a vote"),
        ([ITEM | {"key": "a"}, ITEM | {"key": "b", "high": 7}], "need one scale"),
        ([ITEM | {"key": "a"}, ITEM | {"key": "b", "humanness": True}], "must all measure humanness, or none"),
        ([ITEM | {"key": "warmth"}], "the key of a question and the name of a score"),
        ([SLIDER | {"key": f"q{number}"} for number in range(31)], "at most 30 questions"),
    ],
)
def test_a_mistake_is_refused_with_its_key_and_the_fix(questions, cause):
    with pytest.raises(InputError) as refusal:
        checked(*questions)
    assert cause in str(refusal.value)


def test_judges_and_viewers_can_share_a_key_only_on_one_scale():
    both = list(BallotKind)[:2]
    assert len(checked(SCALE, SCALE | {"ballot": "clip", "text": "And now?"}, ballots=both)) == 2
    with pytest.raises(InputError, match="differ in their scale"):
        checked(SCALE, SCALE | {"ballot": "clip", "high": 5}, ballots=both)


def test_every_protocol_and_preset_passes_the_checks_and_reads_back_unchanged():
    both = [BallotKind.LIVE, BallotKind.CLIP]
    from_presets = [
        (read_questions([SLIDER | {"key": "other"}, *each.questions], both), both) for each in presets().values()
    ]
    for questions, ballots in *from_presets, *((each.questions, each.ballots) for each in PROTOCOLS.values()):
        assert checked(*map(fields_of, questions), ballots=ballots) == list(questions)


ANYTHING = st.recursive(st.booleans() | st.integers(-9, 9) | st.floats() | st.text(max_size=3) | st.none(), st.lists)
NAMES = sorted({name for question in read_questions(EVERY_TYPE, LIVE) for name in fields_of(question)})


@settings(max_examples=200, derandomize=True)
@given(st.sampled_from(EVERY_TYPE), st.dictionaries(st.sampled_from(NAMES), ANYTHING, max_size=2))
def test_any_values_are_refused_or_read_back_unchanged(question, changes):
    try:
        [read] = read_questions([question | changes], LIVE)
    except InputError:
        return
    assert read_questions([fields_of(read)], LIVE) == [read]
