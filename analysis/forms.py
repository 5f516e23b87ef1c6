"""The forms for a report's options and for the planner. Their values are validated in `reports`."""

from typing import Any

from django import forms

from analysis.reports.formats import FORMATS
from analysis.reports.options import Options
from analysis.stats.constants import Scoring
from judging.models import Study


class FilterField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        # Accept any value. `reports.filters` checks it against the data, and its error lists the valid choices.
        return True


class ReportForm(forms.Form):
    format = forms.ChoiceField(
        choices=[("", "A page, here"), *((name, format_.title) for name, format_ in FORMATS.items())], required=False
    )
    context = FilterField(label="Only these contexts", required=False)
    round = FilterField(label="Only these rounds", required=False)
    judge_group = FilterField(label="Only these groups of judges", required=False)
    pseudonyms = forms.BooleanField(
        required=False, help_text="For publication: number the people and matches, and leave out links to audio."
    )
    effects = forms.BooleanField(
        label="Effects and checks",
        required=False,
        help_text="Effects of context and experience, and whether the ranking depends on one judge or on exclusions.",
    )
    include_excluded = forms.BooleanField(label="Count excluded ballots", required=False)
    margin = forms.FloatField(required=False, help_text="Leave it empty for the study's own.")
    scoring = forms.ChoiceField(choices=[(scoring.value, scoring.value) for scoring in Scoring], required=False)

    def offer(self, choices: dict[str, list[str]]) -> None:
        """Show each filter's values, and drop a filter that has nothing to choose between."""
        for name, values in choices.items():
            if len(values) > 1:
                self.fields[name] = FilterField(
                    choices=[(v, v) for v in values], label=self.fields[name].label, required=False
                )
            else:
                del self.fields[name]


class StudyField(forms.ModelChoiceField[Study]):
    def label_from_instance(self, obj: Study) -> str:
        # A copy can have the name of its original.
        return f"{obj.name} ({obj.slug})"


class PlanForm(forms.Form):
    effect = forms.FloatField(
        label="An effect size", required=False, help_text="A gap between two players, in SDs: 0.5 is medium."
    )
    difference = forms.FloatField(label="Or a difference", required=False, help_text="The same gap, on the scale.")
    margin = forms.FloatField(
        label="Or a margin",
        required=False,
        help_text="The share of the humans' score that a bot must exceed, such as 0.8.",
    )
    pilot = StudyField(
        Study.objects.order_by("name"),
        to_field_name="slug",
        required=False,
        empty_label="None",
        help_text="It fills in what you leave empty below.",
    )
    measure = forms.CharField(
        label="The pilot's measure",
        required=False,
        help_text="The key of a question or a score, such as rating or fun. Leave it empty if there is only one.",
    )
    sd = forms.FloatField(
        label="SD between judges",
        required=False,
        help_text="How much the gap varies from judge to judge. An effect size does not need it.",
    )
    clip_sd = forms.FloatField(label="SD between clips", required=False, help_text="For a crowd that shares clips.")
    ratio = forms.FloatField(
        label="Expected ratio",
        required=False,
        help_text="For a margin: the bot's true share of the humans' score. If left empty, it is 1 (equal).",
    )
    human_mean = forms.FloatField(
        label="The humans' score",
        required=False,
        help_text="Needed only for a margin. Count it from the bot's end of the scale.",
    )
    humans = forms.IntegerField(
        label="Humans with clips",
        required=False,
        help_text="For a margin in a clip study. If you leave it empty, one human is assumed.",
    )
    clips = forms.IntegerField(
        label="Clips a player", required=False, help_text="Leave it empty for a table of choices."
    )
    separate_judges = forms.BooleanField(label="Each side has its own judges", required=False)
    power = forms.FloatField(
        required=False, help_text="The chance of finding an effect that is real. The default is 0.8."
    )
    alpha = forms.FloatField(
        required=False, help_text="The default is 0.05. For several pairs of bots, divide it by their number."
    )
    side_by_side = forms.BooleanField(
        label="Viewers choose between players",
        required=False,
        help_text="The SDs are then of the chance of being chosen, and have defaults.",
    )
    share = forms.FloatField(
        label="Expected share",
        required=False,
        help_text="A player's true share of wins, such as 0.6, to be told from 0.5. With a margin, the default is 0.5.",
    )
    trials = forms.IntegerField(label="Trials for each viewer", required=False, help_text="The default is 10.")
    pairs = forms.FloatField(
        label="Pairs that share the trials",
        required=False,
        help_text="If each bot meets the humans, the number of bots. The default is 1.",
    )

    def groups(self) -> dict[str, list[forms.BoundField]]:
        fields = list(self)
        return {
            "What to show": fields[:3],
            "What you expect": fields[3:9],
            "The design": fields[9:13],
            "Side by side": fields[13:],
        }


def options_of(asked: dict[str, Any]) -> Options:
    """Build the options from the cleaned values of a form or serializer that has ReportForm's field names."""
    return Options(
        contexts=tuple(asked["context"]),
        rounds=tuple(asked["round"]),
        judge_groups=tuple(asked["judge_group"]),
        pseudonyms=asked["pseudonyms"],
        effects=asked.get("effects", False),
        include_excluded=asked["include_excluded"],
    )
