"""The expert's answers as a form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from botprize.evolution.algorithm.inferred_answers import Suggestion
from botprize.evolution.domain import generations, reviews
from botprize.evolution.models import Individual, Run
from judging.measures import RATING

RATINGS = [(str(value), str(value)) for value in range(RATING.low, RATING.high + 1)]
RATING_ENDS = (_("0: a bot, no doubt"), _("4: a human"))
ANSWERS = [("human", _("Yes, humanlike")), ("bot", _("No, or not sure"))]
#: The gettext context of the names and questions of the presets' blocks.
GENOME = "genome"
# A Japanese keyboard types full-width digits and signs.
_MARK = re.compile(r"(?:(\d{1,3})[:：])?(\d{1,4}(?:[.,．]\d+)?)(?:\s+(.*))?")


@dataclass(frozen=True)
class BlockQuestion:
    field: forms.BoundField
    name: str
    is_locked: bool
    suggestion: Suggestion | None


def genome_text(run: Run, text: str) -> str:
    """A block's name or question for the expert to read. Those of an organiser's own genome are never translated."""
    return pgettext(GENOME, text) if run.preset else text


class ReviewForm(forms.Form):
    generation = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)
    marks = forms.CharField(widget=forms.Textarea({"rows": 3, "aria-describedby": "marks-help"}), required=False)

    def __init__(self, data: QueryDict | None, run: Run, scored: Sequence[Individual]) -> None:
        super().__init__(data, initial={"generation": run.generation})
        self._run = run
        self._suggestions = reviews.suggestions(run)
        self._blocks = [block.name for block in run.genome.blocks]
        for block in run.genome.blocks:
            suggestion = self._suggestions.get(block.name)
            self.fields[f"block-{block.name}"] = forms.ChoiceField(
                label=genome_text(run, block.question),
                choices=ANSWERS,
                initial=suggestion and ("human" if suggestion.is_humanlike else "bot"),
                error_messages={"required": _("Choose one of the two.")},
            )
        # A form that is sent twice arrives after the run has moved on. Accept the score fields that it carries, so that
        # it can be recognised as a duplicate.
        sent = [name for name in data or () if re.fullmatch(r"score-\d{1,18}", name, re.ASCII)]
        for name in *(f"score-{each.pk}" for each in scored), *sent:
            self.fields[name] = forms.ChoiceField(
                label=_("How human does it seem? (optional)"), choices=[*RATINGS, ("", _("Skip"))], required=False
            )

    def questions(self) -> list[BlockQuestion]:
        locked = generations.locked_blocks(self._run)
        return [
            BlockQuestion(
                self[f"block-{block}"], genome_text(self._run, block), block in locked, self._suggestions.get(block)
            )
            for block in self._blocks
        ]

    def clean_marks(self) -> list[reviews.Mark]:
        marks = []
        for line in filter(None, map(str.strip, self.cleaned_data["marks"].splitlines())):
            if not (found := _MARK.fullmatch(line)):
                raise forms.ValidationError(
                    _("Start “%(line)s” with its time, such as 0:42."), params={"line": line[:40]}
                )
            seconds = 60 * int(found[1] or 0) + float(re.sub("[,．]", ".", found[2]))
            marks.append(reviews.Mark(round(1000 * seconds), found[3] or ""))
        return marks

    def answers(self) -> reviews.Answers:
        given = self.cleaned_data
        return reviews.Answers(
            humanlike=[block for block in self._blocks if given[f"block-{block}"] == "human"],
            scores={int(name[6:]): int(score) for name, score in given.items() if name.startswith("score-") and score},
            marks=given["marks"],
            were_suggested=True,
        )
