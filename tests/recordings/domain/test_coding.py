import random

import pytest
from django.contrib.auth.models import User

from judging.domain import exclusions
from judging.domain.actors import OPERATOR
from judging.errors import InputError, StudyError
from recordings.domain import codebook, coders, codings, disputes, edits, recordings, remarks, sheets
from recordings.domain.codings import OutdatedError
from recordings.domain.outcomes import Label
from recordings.models import Coding, Suggestion
from tests.factories import assignment_of, cast
from tests.recordings.factories import AIM, STUCK, code, configure, outcome, transcript


def merge(recording, index, coder):
    first, second = recording.utterances.all()[index : index + 2]
    edits.merge(recording, first.pk, version=first.version, next_id=second.pk, next_version=second.version, coder=coder)


def test_nobody_replaces_tags_that_they_have_not_seen(recording, coder, colleague):
    unseen = sheets.lines_of(recording, colleague)[0]
    code(recording, 0, coder, STUCK)
    with pytest.raises(OutdatedError):
        codings.code(recording, unseen.id, [AIM], version=unseen.version, replaces=unseen.coding, coder=colleague)
    assert outcome(recording) == {STUCK: "reviewed"}
    code(recording, 0, colleague, AIM)
    assert (outcome(recording), Coding.objects.count()) == ({AIM: "reviewed"}, 2)


def test_nobody_replaces_text_that_they_have_not_seen_but_a_repeat_is_harmless(recording, coder, colleague):
    line = recording.utterances.first()
    for _ in range(2):
        edits.correct(recording, line.pk, "Mine.", version=line.version, coder=coder)
    with pytest.raises(OutdatedError):
        edits.correct(recording, line.pk, "Theirs.", version=line.version, coder=colleague)
    assert recording.utterances.values_list("text", "first_text").first() == ("Mine.", line.text)


@pytest.mark.parametrize(
    "label", [STUCK._replace(factor="x"), STUCK._replace(polarity="x"), STUCK._replace(target="x")]
)
def test_a_tag_outside_the_codebook_or_the_match_is_refused_whole(recording, coder, label):
    code(recording, 0, coder, AIM)
    with pytest.raises(InputError):
        code(recording, 0, coder, STUCK, label)
    assert outcome(recording) == {AIM: "reviewed"}


def test_double_coders_see_neither_each_other_nor_hidden_suggestions(study, recording, coder, colleague):
    Suggestion.objects.create(utterance=recording.utterances.first(), polarity="neutral", confidence=1)
    configure(study, double_coding=True)
    assert sheets.lines_of(recording, colleague)[0].tags
    configure(study, hide_suggestions=True)
    before = (sheets.lines_of(recording, colleague), sheets.worklist(study, colleague))
    code(recording, 0, coder, STUCK)
    assert (sheets.lines_of(recording, colleague), sheets.worklist(study, colleague)) == before
    assert before[0][0].tags == []


def test_a_settlement_decides_until_a_coder_changes_their_mind(study, recording, coder, colleague):
    configure(study, double_coding=True)
    code(recording, 0, coder, STUCK, AIM)
    code(recording, 0, colleague, STUCK)
    assert outcome(recording) == {STUCK: "reviewed", AIM: "disputed"}
    [dispute] = disputes.disputes(study)
    decision = {"seen": dispute.fingerprint, "organiser": User.objects.create_superuser("boss")}
    codings.settle(recording, dispute.utterance.pk, [AIM], **decision)
    assert outcome(recording) == {AIM: "reviewed"}
    with pytest.raises(OutdatedError):
        codings.settle(recording, dispute.utterance.pk, [], **decision)
    code(recording, 0, colleague)
    assert outcome(recording) == {STUCK: "disputed", AIM: "disputed"}


@pytest.mark.parametrize("double", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_splitting_and_merging_lose_no_word_and_no_tag(study, coder, colleague, seed, double):
    configure(study, double_coding=double)
    chance = random.Random(seed)
    recording = transcript(study, "one two three", "four five", "six seven eight nine")
    code(recording, 0, coder, STUCK)
    code(recording, 2, colleague, AIM)
    for _ in range(12):
        lines = list(recording.utterances.all())
        line = chance.choice(lines)
        first, _, second = line.text.partition(" ")
        if second and chance.random() < 0.5:
            edits.split(recording, line.pk, first, second, version=line.version, coder=coder)
        elif line != lines[-1]:
            merge(recording, lines.index(line), coder)
    lines = list(recording.utterances.all())
    assert " ".join(line.text for line in lines) == "one two three four five six seven eight nine"
    assert {label for index in range(len(lines)) for label in outcome(recording, index)} == {STUCK, AIM}


def test_a_theme_recurs_once_two_judges_have_raised_it(study, recording, coder):
    theme = codebook.add_factor(study, "Taunting & chat", "", adopted=False, by=OPERATOR)
    label = Label(theme.key, "humanlike", "")
    code(recording, 0, coder, label)
    code(recording, 1, coder, label)
    assert not codebook.entries(study)[-1].is_recurring
    code(transcript(study, judge="Juniper1"), 0, coder, label)
    assert codebook.entries(study)[-1].is_recurring
    with pytest.raises(InputError, match="already has"):
        codebook.add_factor(study, "taunting  & CHAT", "", adopted=False, by=OPERATOR)


def test_a_factor_in_use_can_only_be_merged(study, recording, coder):
    code(recording, 0, coder, STUCK)
    movement, items = (study.factors.get(key=key) for key in ("movement", "items"))
    with pytest.raises(StudyError, match="Merge it"):
        codebook.remove_factor(movement, by=OPERATOR)
    codebook.remove_factor(movement, into=items, by=OPERATOR)
    assert outcome(recording) == {STUCK._replace(factor="items"): "reviewed"}


def test_staff_cannot_be_made_a_coder_and_so_get_a_password_link(study):
    User.objects.create_superuser("boss")
    with pytest.raises(InputError, match="not blind"):
        coders.add_coder(study, "boss", by=OPERATOR)


@pytest.mark.parametrize("what", ["recording", "judge", "ballot"])
def test_remarks_name_the_player_behind_the_alias_unless_excluded(study, recording, coder, what):
    assignment = assignment_of(study)
    cast(assignment, 1, 2)
    code(recording, 0, coder, STUCK)
    behind = assignment.match.seats.get(alias="Player 1").player.name
    assert [(r.player, r.status) for r in remarks.remarks_of(study, by=OPERATOR)] == [(behind, "reviewed"), ("", "")]
    exclude, subject = {
        "recording": (recordings.exclude, recording),
        "judge": (exclusions.exclude_judge, assignment.judge),
        "ballot": (exclusions.exclude_ballot, assignment),
    }[what]
    exclude(subject, "A bot crashed.", by=OPERATOR)
    assert (list(remarks.remarks_of(study, by=OPERATOR)), remarks.opponents_heard(study, by=OPERATOR)) == ([], set())
