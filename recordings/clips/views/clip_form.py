from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from judging.ballot_form import BallotForm
from judging.languages import display
from judging.questions.specs import BallotKind
from judging.storable_json import StorableJsonField
from recordings.clips.domain import clips
from recordings.clips.domain.trials import trial_assignment
from recordings.clips.domain.viewers.clip_assignment import CHECK_WORDS
from recordings.clips.domain.viewers.viewings import MAX_MARKS, Answer, Moment
from recordings.models import Crowd, Polarity


class MomentForm(forms.Form):
    at_ms = forms.IntegerField(min_value=0)
    polarity = forms.ChoiceField(choices=[(polarity, polarity) for polarity in (Polarity.BOTLIKE, Polarity.HUMANLIKE)])
    factor = forms.CharField(required=False)
    note = forms.CharField(required=False, max_length=300)


class MarksField(StorableJsonField):
    default_error_messages = {"invalid": _("Your marks cannot be read. Please undo them and mark again.")}

    def clean(self, value: Any) -> list[Moment]:
        sent = super().clean(value) or []
        if isinstance(sent, list) and len(sent) <= MAX_MARKS and all(isinstance(mark, dict) for mark in sent):
            marks = [MomentForm(mark) for mark in sent]
            if all(mark.is_valid() for mark in marks):
                return [Moment(**mark.cleaned_data) for mark in marks]
        raise forms.ValidationError(self.error_messages["invalid"])


def aliases_shown(crowd: Crowd) -> list[str]:
    return trial_assignment.aliases_of(crowd) if crowd.study.protocol_spec.has_trials else [clips.ALIAS]


class ClipForm(BallotForm):
    """The study's questions, with what only a clip has: the time watched, marks and an attention check."""

    watched = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0)

    def __init__(self, data: QueryDict | None, crowd: Crowd, check_word: str = "") -> None:
        super().__init__(data, crowd.study, BallotKind.CLIP, aliases_shown(crowd))
        if check_word:
            self.fields["check"] = forms.ChoiceField(
                label=_("To show that you are reading, choose “%(word)s”.") % {"word": display.stock(check_word)},
                choices=[(word, display.stock(word)) for word in CHECK_WORDS],
                error_messages=dict.fromkeys(("required", "invalid_choice"), _("Choose an answer.")),
            )
        if crowd.marking != Crowd.Marking.OFF:
            self.fields["marks"] = MarksField(widget=forms.HiddenInput, required=False)

    def answer(self) -> Answer:
        sent = self.cleaned_data
        return Answer(
            self.answers(), check_word=sent.get("check", ""), watched_ms=sent["watched"], marks=sent.get("marks", ())
        )
