"""The settings on the Viewers page: two parts of one form, each of which can also be posted alone."""

import csv
import io
import json
from typing import Any

from django import forms
from django.http import QueryDict

from judging.field_groups import FieldGroup
from judging.models import Study
from recordings.clips.admin.clip_forms import ShownField
from recordings.clips.domain import crowds, standard_questions
from recordings.clips.domain.setting_labels import LABELS, TRIAL_LABELS
from recordings.models import Crowd, Flag

#: A script that was written before these existed leaves them out, and must not empty them.
_KEPT_UNLESS_SENT = ("screen_out_code", "screen_out_url")
_HELP = {
    "trial_size": "From 2 to 6. One such set of clips is a trial.",
    "playback": "With more than three clips, choose one at a time, as a phone cannot show them all.",
    "clips_each": "If there are fewer, each viewer gets them all.",
    "marking": "A factor says what the moment is about, such as movement.",
    "height": "Choose a smaller one for viewers on slow connections. A change makes every video again.",
    "checks": "A check asks the viewer to choose a given word. Enter 0 for none.",
    "least_share": "With 50, answering a 60-second clip in under 30 seconds is rushing, and playing under 30 "
    "seconds of it is not watching.",
    "checks_allowed": "With 1, the second failure raises the flag.",
    "quota": "Such as 100. Leave empty for no limit.",
    "is_paused": "Viewers who have started can finish.",
    "completion_code": "Copy it from Prolific or your platform, such as C1ABC2DE. Viewers see it when they finish. "
    "Leave empty if you do not pay them.",
    "needs_id": "Each person can then take part only once.",
    "completion_url": "Such as https://recruiter.example/done?rid={id}, where {id} stands for the viewer's id.",
    "id_parameter": "Prolific uses PROLIFIC_PID. If your platform's links end in ?rid=123, enter rid.",
    "screen_out_code": "Shown in place of the completion code to a viewer whom a question rules out, such as on age.",
    "screen_out_url": "Their link back to the platform. It can hold {id} too.",
    "joins_limit": "This stops a script from filling the study. Everyone on one campus may share an address.",
}
_EXCLUDING_HELP = (
    "A flag that you leave unticked is only shown to you. An excluded viewer's answers are kept, and do not count."
)
_RULE_GROUPS = (
    FieldGroup("What is compared", ("trial_size", "pairing", "lineups", "playback")),
    FieldGroup("What each viewer does", ("clips_each", "marking", "must_watch")),
    FieldGroup("Careless viewers", ("checks", "excluding")),
    FieldGroup("When a viewer is flagged", ("least_share", "uniform_from", "checks_allowed"), is_folded=True),
    FieldGroup("Video quality", ("height",), is_folded=True),
)


class CrowdForm(forms.ModelForm[Crowd]):
    subject: str


class RulesForm(CrowdForm):
    subject = "rules"
    field_groups = _RULE_GROUPS
    excluding = forms.MultipleChoiceField(
        label=LABELS["excluding"],
        help_text=_EXCLUDING_HELP,
        choices=[choice for choice in Flag.choices if choice[0] != Flag.ONE_SIDE],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    class Meta:
        model = Crowd
        fields = list(crowds.RULES)
        labels, help_texts = LABELS, _HELP


class LineupsField(forms.CharField):
    """A line for each lineup, with commas between its names. As in CSV, a name with a comma goes in quotes."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        csv.writer(text := io.StringIO()).writerows(value)
        return text.getvalue()

    def clean(self, value: Any) -> list[list[str]]:
        rows = csv.reader(super().clean(self.prepare_value(value)).splitlines(), skipinitialspace=True)
        return [names for row in rows if (names := [name.strip() for name in row if name.strip()])]


class TrialRulesForm(CrowdForm):
    subject = "rules"
    field_groups = _RULE_GROUPS
    lineups = LineupsField(
        label=LABELS["lineups"],
        required=False,
        max_length=100_000,
        help_text="One trial's players to a line, such as: Zoë, MirrorBot",
    )
    excluding = forms.MultipleChoiceField(
        label=LABELS["excluding"],
        help_text=_EXCLUDING_HELP,
        choices=Flag.choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    class Meta:
        model = Crowd
        fields = [*crowds.TRIAL_RULES, *(name for name in crowds.RULES if name != "marking")]
        labels, help_texts = TRIAL_LABELS, _HELP

    def __init__(self, data: Any = None, *, instance: Crowd | None = None) -> None:
        super().__init__(data, instance=instance, initial={"lineups": instance.lineups} if instance else None)


def rules_form_of(study: Study) -> type[CrowdForm]:
    return TrialRulesForm if study.protocol_spec.has_trials else RulesForm


class AdmissionForm(CrowdForm):
    subject = "settings for recruiting"
    field_groups = (
        FieldGroup("How many viewers", ("quota", "is_paused")),
        FieldGroup("Paying through Prolific or another platform", ("completion_code", "needs_id")),
        FieldGroup("Platforms other than Prolific", ("id_parameter", "completion_url"), is_folded=True),
        FieldGroup("Viewers who are screened out", ("screen_out_code", "screen_out_url"), is_folded=True),
        FieldGroup("Limits on idle viewers and on joining", ("hold_minutes", "joins_limit"), is_folded=True),
    )

    class Meta:
        model = Crowd
        fields = list(crowds.ADMISSION)
        labels, help_texts = LABELS, _HELP
        widgets = {name: forms.TextInput({"size": 60}) for name in ("completion_url", "screen_out_url")}


class Settings:
    """Both parts of the form. The page posts each editable part and the values it showed; a script posts one."""

    def __init__(self, crowd: Crowd, data: QueryDict | None = None, part: type[CrowdForm] | None = None) -> None:
        self.crowd = crowd
        try:
            self.shown = ShownField().clean(data and data.get("shown"))
        except forms.ValidationError:
            self.shown = {}
        parts: list[type[CrowdForm]] = [rules_form_of(crowd.study), AdmissionForm]
        on_page = [kind for kind in parts if self.shown.keys() >= kind.base_fields.keys()]
        # The Questions page has taken the place of these fields, but a script may still send them.
        self._asking = {name: data[name] for name in standard_questions.BY_SETTING if data and name in data}
        self.sent = [kind(data) for kind in on_page or ([part] if part else [])]

    def is_valid(self) -> bool:
        # Every part is checked, so that all the faults are shown at once.
        return not [form for form in self.sent if not form.is_valid()]

    def changes(self) -> dict[str, Any]:
        """The fields that differ from what the page showed. The others must not undo a change made elsewhere."""
        return self._asking | {
            name: value
            for form in self.sent
            for name, value in form.cleaned_data.items()
            if (name in form.data or name not in _KEPT_UNLESS_SENT) and not self._is_as_shown(name, value)
        }

    def to_show(self, *, rules_are_locked: bool) -> dict[str, Any]:
        """Both parts as they are stored now, under whatever was typed."""
        kind = rules_form_of(self.crowd.study)
        rules = kind(instance=self.crowd) if rules_are_locked else self._refilled(kind)
        names = crowds.ADMISSION if rules_are_locked else crowds.rules_of(self.crowd.study) + crowds.ADMISSION
        shown = {name: getattr(self.crowd, name) for name in names}
        if not self.is_valid():
            # The sender has not been told of any clash with another window yet, so the next try must still find it.
            shown |= {name: self.shown[name] for name in self._typed() if name in shown and name in self.shown}
        return {"rules_form": rules, "admission_form": self._refilled(AdmissionForm), "shown": json.dumps(shown)}

    def _refilled(self, kind: type[CrowdForm]) -> CrowdForm:
        if not any(isinstance(form, kind) for form in self.sent):
            return kind(instance=self.crowd)
        return kind({name: getattr(self.crowd, name) for name in kind.base_fields} | self._typed())

    def _typed(self) -> dict[str, Any]:
        return {
            field.name: field.data
            for form in self.sent
            for field in form
            if field.errors or field.name in self.changes()
        }

    def _is_as_shown(self, name: str, value: Any) -> bool:
        return name in self.shown and self.shown[name] == value
