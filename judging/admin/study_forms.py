"""The form that starts a study, and the form of its settings."""

from typing import Any

from django import forms

from judging.domain import studies
from judging.field_groups import FieldGroup
from judging.models import Study
from judging.templatetags.markdown import MARKDOWN_HELP


class SettingsForm(forms.ModelForm[Study]):
    field_groups: tuple[FieldGroup, ...] = (
        FieldGroup("What participants read", ("instructions", "debrief")),
        FieldGroup("What you plan", ("planned_judges", "time_zone")),
        FieldGroup(
            "Rarely changed: margin, seal, protocol, short name", ("margin", "is_sealed", "protocol", "slug"), True
        ),
    )

    class Meta:
        model = Study
        fields = [
            "name", "slug", "protocol", "language", "instructions", "debrief", "margin", "planned_judges", "time_zone",
            "is_sealed",
        ]  # fmt: skip
        labels = {
            "name": "Name of the study",
            "slug": "Short name (slug)",
            "language": "Participants' language",
            "instructions": "Instructions, before they judge",
            "debrief": "Debrief, when they have finished",
            "margin": "Margin: how close to the humans a bot must come",
            "planned_judges": "How many judges or viewers you mean to have",
            "is_sealed": "Seal the results until the study closes",
        }
        help_texts = {
            "name": "Participants see it, so do not name a bot in it. For example: Spring contest.",
            "slug": "Used in addresses, commands and the API. If you change it, change your scripts and bookmarks too.",
            "protocol": "The way the study is run: who plays whom, and what the ballot asks.",
            "language": "For their pages and cards, and to transcribe what they say. Your pages stay in English.",
            "instructions": f"For example: “Play as you always do.” The report quotes them. {MARKDOWN_HELP}",
            "debrief": f"Thank them, and say what the study was about. {MARKDOWN_HELP}",
            "margin": "At 0.8, a bot passes if it is shown to reach 80% of the humans' score. "
            "This locks when the first round opens or judgements are imported.",
            "planned_judges": "Optional. The pre-registration states it. It turns nobody away.",
            "time_zone": "Times are shown in this zone, such as Asia/Tokyo or Europe/Madrid.",
            "is_sealed": "Reports show players under pseudonyms, so that nobody can stop when the results look good. "
            "Once a round has opened, the seal cannot be taken off.",
        }
        widgets = {
            "name": forms.TextInput({"class": "long"}),
            "instructions": forms.Textarea({"rows": 5}),
            "debrief": forms.Textarea({"rows": 3}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A form from an earlier release has no such field.
        self.fields["language"].required = False
        for name, reason in (studies.locked_settings(self.instance) if self.instance.pk else {}).items():
            self.fields[name].disabled, self.fields[name].help_text = True, reason

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.instance.language)


class NewStudyForm(SettingsForm):
    """Asks only what has no good default. Any other setting is taken if it is sent, as earlier releases' forms did."""

    ASKED = ("protocol", "name", "language")
    field_groups = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {name: field for name, field in self.fields.items() if name in self.ASKED or self.data.get(name)}
        self.fields["protocol"].error_messages["required"] = "Choose what you want to find out."

    def clean(self) -> None:
        super().clean()
        if "slug" not in self.fields:
            self.instance.slug = studies.free_slug(self.cleaned_data.get("name", ""))
