"""The settings on the Viewers page: two parts of one form, each of which can also be posted alone."""

import json
from typing import Any

from django import forms
from django.http import QueryDict

from recordings.clips.admin.clip_forms import ShownField
from recordings.clips.domain import crowds, standard_questions
from recordings.models import Crowd, Flag

#: A script that was written before these existed leaves them out, and must not empty them.
_KEPT_UNLESS_SENT = ("screen_out_code", "screen_out_url")


class CrowdForm(forms.ModelForm[Crowd]):
    subject: str


class RulesForm(CrowdForm):
    subject = "rules"
    excluding = forms.MultipleChoiceField(
        label="Flags that exclude a viewer", choices=Flag.choices, widget=forms.CheckboxSelectMultiple, required=False
    )

    class Meta:
        model = Crowd
        fields = list(crowds.RULES)


class AdmissionForm(CrowdForm):
    subject = "the quota and the recruitment platform"

    class Meta:
        model = Crowd
        fields = list(crowds.ADMISSION)


class Settings:
    """Both parts of the form. The page posts each editable part and the values it showed; a script posts one."""

    def __init__(self, crowd: Crowd, data: QueryDict | None = None, part: type[CrowdForm] | None = None) -> None:
        self.crowd = crowd
        try:
            self.shown = ShownField().clean(data and data.get("shown"))
        except forms.ValidationError:
            self.shown = {}
        parts: list[type[CrowdForm]] = [RulesForm, AdmissionForm]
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
        rules = RulesForm(instance=self.crowd) if rules_are_locked else self._refilled(RulesForm)
        names = crowds.ADMISSION if rules_are_locked else crowds.RULES + crowds.ADMISSION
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
