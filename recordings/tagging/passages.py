"""Cuts an utterance into one passage for each player that it speaks of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recordings.tagging.mentions import Mention, find_mentions
from recordings.tagging.wording import tidy

_JOINED = re.compile(r",? (?:and|or|nor) |, ")
_CLAUSE_BREAK = re.compile(r"[,.!?;:] | (?=(?:and|but|while|whereas|so) )")
_BOTH = re.compile(r"(?:^|[,.!?] |\b(?:think|reckon|okay|so) )(?:both|neither|they're both|they are both|they both)\b")
#: After these "'s" is short for "is" or "has".
_PREDICATE = re.compile(r" (?:a|an|the|not|so|just|too|very|got|been|human|real|on|in|at|\w+(?:ing|ly|ed))\b")


@dataclass(frozen=True)
class Passage:
    #: Tidy, with pronouns for names, so that nothing learnt depends on who was meant.
    text: str
    #: Who is spoken of. None stands for "the other one", and none at all for "he" or an unnamed subject.
    players: tuple[str | None, ...]
    #: "They are both bots."
    is_about_both: bool = False


def whole_passage(utterance: str, aliases: Sequence[str] = ()) -> Passage:
    text = tidy(utterance)
    return _passage(text, find_mentions(text, aliases), 0, len(text))


def split_by_player(utterance: str, aliases: Sequence[str] = ()) -> list[Passage]:
    """Start a new passage wherever another player becomes the subject."""
    text = tidy(utterance)
    mentions = find_mentions(text, aliases)
    subjects = [mention for mention in mentions if mention.is_subject]
    cuts = [
        _cut_between(text, first, second)
        for first, second in pairwise(subjects)
        if first.alias != second.alias and not _are_joined(text, first, second)
    ]
    return [_passage(text, mentions, start, end) for start, end in pairwise([0, *cuts, len(text)])]


def _are_joined(text: str, first: Mention, second: Mention) -> bool:
    return bool(_JOINED.fullmatch(text, first.end, second.start))


def _cut_between(text: str, first: Mention, second: Mention) -> int:
    breaks = [found.end() for found in _CLAUSE_BREAK.finditer(text, first.end, second.start)]
    return breaks[-1] if breaks else second.start


def _passage(text: str, mentions: Sequence[Mention], start: int, end: int) -> Passage:
    inside = [mention for mention in mentions if start <= mention.start < end]
    named = [mention for mention in inside if mention.alias]
    # "The other guy" is often a bystander, so he counts only as the subject that opens the passage.
    leading = [mention for mention in inside if mention.is_subject and (mention.alias or mention.start - start < 16)]
    meant = (leading or named)[:1]
    for mention in inside:
        if meant and meant[-1].is_subject and mention.start > meant[-1].start and _are_joined(text, meant[-1], mention):
            meant.append(mention)
    pieces, position = [], start
    for mention in inside:
        if mention.alias or mention in meant:
            pieces += [
                text[position : mention.start],
                _pronoun(text, mention, is_meant=mention.alias == (meant[0].alias)),
            ]
            position = mention.end
    spoken = "".join([*pieces, text[position:end]]).strip(" ,")
    players = tuple(dict.fromkeys(mention.alias for mention in meant))
    return Passage(spoken, players, is_about_both=not players and bool(_BOTH.search(spoken)))


def _pronoun(text: str, mention: Mention, *, is_meant: bool) -> str:
    if text[mention.start : mention.end].endswith("'s"):
        return "he's" if _PREDICATE.match(text, mention.end) else "his"
    if mention.is_subject:
        return "he"
    return "him" if is_meant else "the other guy"
