from typing import Any

from django import forms
from django.http import QueryDict

from judging.domain import plans
from judging.models import Study
from recordings.domain import clips


class SubjectForm(forms.Form):
    def __init__(self, study: Study, data: QueryDict | None = None, **initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.fields["player"] = forms.ModelChoiceField(clips.players_of(study), empty_label="Choose…")
        if (contexts := plans.planned_contexts(study)).exists():
            self.fields["context"] = forms.ModelChoiceField(contexts, required=False, empty_label="None")
        self.fields["is_practice"] = forms.BooleanField(
            label="For practice: shown first, and not counted", required=False
        )

    def subject(self) -> clips.Subject:
        sent = self.cleaned_data
        return clips.Subject(sent["player"], sent.get("context"), sent["is_practice"])


class UploadForm(SubjectForm):
    def __init__(self, study: Study, data: QueryDict | None = None) -> None:
        super().__init__(study, data)
        self.fields["muted"] = forms.BooleanField(label="Mute", required=False)


class CutForm(SubjectForm):
    start = forms.FloatField(label="Start, in seconds", min_value=0, max_value=10**6)
    end = forms.FloatField(label="End, in seconds", min_value=0, max_value=10**6)


class DisguiseForm(forms.Form):
    left = forms.FloatField(label="Left, %", min_value=0, max_value=100, required=False)
    top = forms.FloatField(label="Top, %", min_value=0, max_value=100, required=False)
    width = forms.FloatField(label="Width, %", min_value=0, max_value=100, required=False)
    height = forms.FloatField(label="Height, %", min_value=0, max_value=100, required=False)
    muted = forms.BooleanField(label="Mute", required=False)
    everywhere = forms.BooleanField(
        label="Do the same to every clip, so that none stands out", required=False, initial=True
    )

    SIDES = ("left", "top", "width", "height")

    def mask(self) -> list[float] | None:
        sides = [(self.cleaned_data[name] or 0) / 100 for name in self.SIDES]
        return sides if any(sides) else None


class LogForm(forms.Form):
    file = forms.FileField(label="A log, in CSV or JSON lines", required=False, allow_empty_file=True)
    offset = forms.FloatField(
        label="The second of the video at which the log's time is 0", initial=0, min_value=-(10**10), max_value=10**10
    )
