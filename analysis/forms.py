"""The form for a report's options. Its values are validated in `reports`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from analysis.reports.formats import FORMATS
from analysis.reports.inputs.options import Options
from analysis.stats.constants import Scoring
from judging.field_groups import FieldGroup
from judging.models import Study
from judging.query_strings import dropped_repeat


class FilterField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        # Accept any value. `reports.filters` checks it against the data, and its error lists the valid choices.
        return True


class NamesField(forms.CharField):
    """Players' names, one to a line. `reports.player_selection` checks them against the data."""

    class Lines(forms.Textarea):
        def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
            # Ticked boxes and typed lines are sent under the same name.
            return "\n".join(data.getlist(name))

    widget = Lines(attrs={"rows": 4})

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class ReportForm(forms.Form):
    field_groups = (
        FieldGroup("Use only some of the answers", ("context", "round", "judge_group"), is_folded=True),
        FieldGroup("Choose and order the players", ("without", "order"), is_folded=True),
        FieldGroup("Count the answers another way", ("include_excluded", "margin", "scoring"), is_folded=True),
    )

    format = forms.ChoiceField(
        label="Get the report as",
        choices=[("", "A page, here"), *((name, format_.title) for name, format_ in FORMATS.items())],
        required=False,
        help_text="Drawing figures takes a few seconds. For LaTeX, also get the figures, and unpack them beside it.",
    )
    context = FilterField(label="Only these contexts", required=False)
    round = FilterField(label="Only these rounds", required=False)
    judge_group = FilterField(label="Only these groups of judges", required=False)
    without = NamesField(
        label="Leave these players out",
        required=False,
        help_text="The report says so. Leaving out a human changes the score that the bots are held to.",
    )
    order = NamesField(
        label="List these players first",
        required=False,
        help_text="One name a line, in the order for tables and figures. The others follow by rank.",
    )
    pseudonyms = forms.BooleanField(
        label="Hide people's names",
        required=False,
        help_text="For publication. People become “Judge 1” or “Human 2”, and links to recordings are left out.",
    )
    effects = forms.BooleanField(
        label="Add effects and checks",
        required=False,
        help_text="Whether context or a judge's experience mattered, and whether the ranking depends on one judge or "
        "on what you excluded.",
    )
    tag_reasons = forms.BooleanField(
        label="Sort the written reasons by factor",
        required=False,
        help_text="A model on this server labels them, and nobody reviews it. The model is downloaded on first use.",
    )
    include_excluded = forms.BooleanField(
        label="Count excluded ballots too", required=False, help_text="To see what your exclusions changed."
    )
    margin = forms.FloatField(
        label="Try another margin",
        required=False,
        help_text="With 0.9, a bot must exceed 90% of the humans' score. Leave it empty for the study's own.",
    )
    scoring = forms.ChoiceField(
        label="Work out the scores",
        choices=[
            (Scoring.STANDARD.value, "In the standard way"),
            (Scoring.BOTPRIZE_2014.value, "As BotPrize 2014 did, to compare with its results"),
        ],
        required=False,
    )

    def clean(self) -> None:
        for name, field in self.fields.items():
            read = partial(field.widget.value_from_datadict, files=self.files, name=name)
            if isinstance(self.data, QueryDict) and (refusal := dropped_repeat(self.data, name, read)):
                self.add_error(name, refusal)

    def offer(self, choices: dict[str, list[str]]) -> None:
        """Show each filter's values, and drop a filter that has nothing to choose between.

        Where no players can be offered, as in a sealed study, their names are typed.
        """
        for name, values in choices.items():
            field = self.fields[name]
            if len(values) > 1:
                self.fields[name] = FilterField(
                    choices=[(v, v) for v in values], label=field.label, help_text=field.help_text, required=False
                )
            elif isinstance(field, NamesField):
                field.help_text = f"One name a line, as the report shows it. {field.help_text}"
            else:
                del self.fields[name]


class JointReportForm(ReportForm):
    """Several studies have too many contexts, rounds and groups to offer, so only the address can filter by them."""

    field_order = ("study",)

    study = forms.MultipleChoiceField(
        label="Studies",
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Tick two or more studies.",
            "invalid_choice": "There is no study “%(value)s” that you may analyse.",
        },
    )

    def __init__(self, data: QueryDict | None, studies: Iterable[Study], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self._studies = {study.slug: study for study in studies}
        self.fields["study"].choices = [(slug, _described(study)) for slug, study in self._studies.items()]  # type: ignore[attr-defined]
        self.fields["margin"].help_text = "Leave it empty for the highest of the studies' own margins."
        self.fields["scoring"].widget = forms.HiddenInput()
        for name in ("context", "round", "judge_group"):
            self.fields[name].widget = forms.MultipleHiddenInput()

    def clean_study(self) -> list[Study]:
        return [self._studies[slug] for slug in self.cleaned_data["study"]]


def _described(study: Study) -> str:
    traits = {
        "simulated": study.simulated,
        "pilot": study.is_pilot,
        "sealed": study.is_under_seal,
        "still open": not study.closed_at,
    }
    return f"{study.name} ({', '.join([study.slug, *(trait for trait, has in traits.items() if has)])})"


def options_of(asked: dict[str, Any]) -> Options:
    """Build the options from the cleaned values of a form or serializer that has ReportForm's field names."""
    return Options(
        contexts=tuple(asked["context"]),
        rounds=tuple(asked["round"]),
        judge_groups=tuple(asked["judge_group"]),
        pseudonyms=asked["pseudonyms"],
        effects=asked.get("effects", False),
        include_excluded=asked["include_excluded"],
        without=tuple(asked.get("without", ())),
        order=tuple(asked.get("order", ())),
        tag_reasons=asked.get("tag_reasons", False),
    )
