"""The list of runs, and the form that starts one."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from botprize.base.errors import InputError
from botprize.evolution.algorithm import genomes
from botprize.evolution.domain import runs
from botprize.evolution.models import Run
from judging.admin.base import OrganiserAdmin, refusal_shown_on
from judging.admin.request_actor import actor_of
from judging.field_groups import FieldGroup

EXAMPLE = """[[blocks]]
name = "aim"
question = "Does it aim as a person would?"
genes = [{ name = "reaction_ms", low = 100, high = 600 }]"""

#: What the form offers. The model's defaults, which the API uses, are the paper's algorithm.
RECOMMENDED = {
    "opponent": "ice-improved",
    "match_seconds": 60,
    "replays_kept": True,
    "last_generation": 10,
    "play_off_matches": 10,
    "fresh_seeds": 60,
}
#: A form from an earlier release has none of these fields, and gets the model's defaults.
_OPTIONAL = ("language", "matches_each", "play_off_matches", "fresh_seeds")


def _presets() -> list[tuple[str, str]]:
    return [*((name, name) for name in genomes.preset_names()), ("", "A genome of my own")]


class RunForm(forms.ModelForm[Run]):
    preset = forms.ChoiceField(
        label="Genes to evolve", choices=_presets, initial="nizorbot", required=False,
        help_text="A bot's list of genes, called its genome. For a bot of your own, choose the last option.",
    )  # fmt: skip
    own_genome = forms.CharField(
        label="The genome, in TOML",
        widget=forms.Textarea({"rows": 5, "placeholder": EXAMPLE}),
        required=False,
        max_length=200_000,
        help_text="Each block is a group of genes, with the one question that the expert answers about it.",
    )
    field_groups = (
        FieldGroup("Matches", ("opponent", "match_seconds", "matches_each", "replays_kept")),
        FieldGroup("The end of the run", ("last_generation", "play_off_matches", "fresh_seeds")),
        FieldGroup("A genome of your own", ("own_genome",), is_folded=True),
        FieldGroup("The expert's scores", ("to_score", "score_weight", "suggests"), is_folded=True),
        FieldGroup("Mutation and chance", ("mutation_rate", "mutation_size", "seed"), is_folded=True),
    )

    class Meta:
        model = Run
        fields = [
            "slug", "preset", "population", "review_every", "language", "to_score", "score_weight", "suggests",
            "mutation_rate", "mutation_size", "seed", "opponent", "match_seconds", "matches_each", "replays_kept",
            "last_generation", "play_off_matches", "fresh_seeds",
        ]  # fmt: skip
        labels = {
            "slug": "Short name",
            "population": "Bots in each generation",
            "review_every": "Generations between the expert's reviews",
            "language": "The expert's language",
            "to_score": "Bots that the expert may score at a review",
            "score_weight": "How much those scores count",
            "suggests": "Fill in the expert's likely answers, from earlier reviews",
            "mutation_rate": "Chance that a gene mutates",
            "mutation_size": "Size of a mutation",
            "match_seconds": "Seconds in a match",
            "matches_each": "Matches for each bot in a generation",
            "replays_kept": "The five who are kept play again in every generation",
            "play_off_matches": "Play-off matches for each of the best five",
            "fresh_seeds": "Fresh seeds to measure the gain on",
        }
        help_texts = {
            "slug": "Letters, digits and hyphens, such as nizor-1. You give it to the game server.",
            "population": "Every new bot plays, so more bots take longer.",
            "opponent": "A bot of the arena, or of your own game. Blank is the engine's bot, which is too weak to "
            "tell good genes from luck.",
            "match_seconds": "Up to 600. If blank, the game server chooses.",
            "matches_each": "More matches leave less to luck, and take longer.",
            "replays_kept": "Without this, as in the paper, one lucky match can keep a bot at the top.",
            "last_generation": "If blank, the run goes on until you end it.",
            "play_off_matches": "They decide the winner. With 0, the last generation's best wins.",
            "fresh_seeds": "The winner and the first generation each play this many matches. 0 measures nothing.",
            "review_every": "The run then waits until the expert has said what looks human.",
            "language": "Their pages and a preset's questions are shown in it.",
            "to_score": "Each gets a score for humanness, from 0 to 4. With 0 here, the expert gives no scores.",
            "score_weight": "From 0 to 1. At 0.5, a score raises or lowers a bot's chance to breed by up to a half.",
            "mutation_rate": "From 0 to 1. At 0.1, one gene in ten changes in each child.",
            "mutation_size": "From 0 to 1. At 0.1, the change has a standard deviation of a tenth of the gene's range.",
            "seed": "Any whole number. The same seed, results and reviews give the same run.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**self.initial, **RECOMMENDED}
        for name in _OPTIONAL:
            self.fields[name].required = False

    def clean(self) -> None:
        super().clean()
        for optional in _OPTIONAL:
            if optional in self.cleaned_data:
                self.cleaned_data[optional] = self.cleaned_data[optional] or getattr(self.instance, optional)
        name, text = self.cleaned_data.get("preset", ""), self.cleaned_data.get("own_genome", "")
        try:
            if bool(name) == bool(text):
                raise InputError("Choose a preset or write a genome, but not both.")
            self.genome = genomes.preset(name) if name else genomes.parse_genome(text)
        except InputError as error:
            self.add_error("own_genome", str(error))


@admin.register(Run)
class RunAdmin(OrganiserAdmin[Run]):
    list_display = ["slug", "preset", "generation", "state", "created_at"]
    actions = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return actor_of(request).organises

    def has_view_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return actor_of(request).organises

    def has_add_permission(self, request: HttpRequest) -> bool:
        return actor_of(request).organises

    def has_delete_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return actor_of(request).organises

    def get_queryset(self, request: HttpRequest) -> Any:
        return Run.objects.all() if actor_of(request).organises else Run.objects.none()

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Show the run's page in place of the edit form.

        Its settings cannot change, or its seed would not reproduce it.
        """
        run = get_object_or_404(self.get_queryset(request), pk=object_id if object_id.isdecimal() else 0)
        return redirect("evolution:run", run.slug)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = RunForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            with refusal_shown_on(form):
                runs.start_run(form.instance, form.genome, by=actor_of(request))
                return redirect("evolution:run", form.instance.slug)
        context = {"title": "Evolve a bot", "form": form}
        return render(request, "evolution/new_run.html", self.admin_site.each_context(request) | context)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        # Django's default confirmation page would list every individual.
        return [f"{run}, with its individuals, clips and reviews" for run in objs], {"runs": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Run) -> None:
        runs.delete_run(obj, by=actor_of(request))
