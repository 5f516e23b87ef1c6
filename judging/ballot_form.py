"""A ballot as a form: for a judge, for a viewer, and for an organiser who prints one or enters one from paper."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from botprize.base.errors import InputError
from judging import answer_fields
from judging.domain.voting import ballot_questions, filled_ballots
from judging.languages import display
from judging.measures import FPA, TPA
from judging.models import Study
from judging.questions.answers import MATCH, Answers, Blank, blanks_of, missing
from judging.questions.specs import About, BallotKind, QuestionSpec

_NAME_OF_A_SEATS_FIELD = re.compile(r"[a-z][a-z0-9_]*-\d+")


@dataclass(frozen=True)
class Section:
    """One question, with a field for each seat or one for the match."""

    question: QuestionSpec
    fields: list[forms.BoundField]
    #: The question stands above the fields, which are labelled with aliases. Otherwise it is the one field's label.
    has_heading: bool


def field_name(blank: Blank) -> str:
    name = "vote" if blank.key in (FPA.key, TPA.key) else blank.key
    return name if blank.seat == MATCH else f"{name}-{blank.seat}"


class BallotForm(forms.Form):
    """It holds plain values only, so a template cannot reach a player through it."""

    nonce = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)

    def __init__(
        self,
        data: QueryDict | None,
        study: Study,
        ballot: BallotKind,
        aliases: Sequence[str],
        earlier: Answers | None = None,
    ) -> None:
        """`aliases` name the seats in the order shown. `earlier` fills the form in."""
        super().__init__(data, initial={"nonce": secrets.token_hex(16)})
        questions = ballot_questions.asked_on(study, ballot)
        self._questions, self._seats = questions, len(aliases)
        self.digest = ballot_questions.digest_of(questions)
        self._blanks = blanks_of(questions, len(aliases))
        self._may_skip_seats = filled_ballots.may_skip_seats(study, ballot)
        self._names_seats = ballot == BallotKind.LIVE or len(aliases) > 1
        first_judgement = next((question for question in questions if question.is_judgement), None)
        for blank, question in self._blanks.items():
            shown = display.question(question)
            is_skippable = self._may_skip_seats and blank.seat != MATCH
            self.fields[field_name(blank)] = answer_fields.field_for(
                shown,
                seats=len(aliases),
                label=display.alias(aliases[blank.seat - 1]) if self._has_heading(question) else shown.text,
                is_required=question.required and not is_skippable,
                empty_label=_("Did not meet") if is_skippable and question is first_judgement else _("No answer"),
            )
            if earlier and blank in earlier:
                self.initial[field_name(blank)] = answer_fields.as_sent(question, earlier[blank])

    def clean(self) -> None:
        if self.data.get("questions", self.digest) != self.digest:
            raise forms.ValidationError(str(filled_ballots.QuestionsChangedError()))
        given = {name for name in self.data if _NAME_OF_A_SEATS_FIELD.fullmatch(name)}
        if given - self.fields.keys():
            raise forms.ValidationError(_("Those answers do not fit this ballot."))
        if self._may_skip_seats and not given and not self.errors:
            raise forms.ValidationError(_("Answer for at least one player."))
        for blank in missing(self._blanks, self.answers(), may_skip_seats=self._may_skip_seats):
            if (name := field_name(blank)) not in self.errors:
                self.add_error(name, self.fields[name].error_messages["required"])
        if not self.errors:
            try:
                filled_ballots.require_whole_ranking(self._questions, self.answers(), self._seats)
            except InputError as error:
                raise forms.ValidationError(str(error)) from None

    def sections(self) -> list[Section]:
        return [
            Section(
                display.question(question), [self[field_name(blank)] for blank in blanks], self._has_heading(question)
            )
            for question, blanks in groupby(self._blanks, self._blanks.__getitem__)
        ]

    def answers(self) -> Answers:
        sent: dict[Blank, Any] = {blank: self.cleaned_data.get(field_name(blank), "") for blank in self._blanks}
        return {blank: value for blank, value in sent.items() if value != ""}

    def sent_nonce(self) -> str:
        return self.cleaned_data["nonce"] or secrets.token_hex(16)

    def _has_heading(self, question: QuestionSpec) -> bool:
        return self._names_seats and question.about == About.PLAYER
