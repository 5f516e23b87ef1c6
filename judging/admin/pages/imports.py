"""Upload a file, see how it is read, correct that, and import it.

The reader is imported inside each view, so that other pages start without pandas.
"""

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect

from botprize.base.errors import BotprizeError, InputError
from judging.admin.pages.access import back, landing_path, show, study_page
from judging.admin.pages.import_forms import MAX_COLUMNS_SHOWN, ReadingForm, UploadForm
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.domain.importing import import_states, pending_files
from judging.domain.importing.pending_files import NO_LONGER_WAITING
from judging.domain.voting.ballot_questions import measures_of
from judging.domain.voting.counting import Counted
from judging.downloads import attachment
from judging.formats.judgements import mappings
from judging.formats.judgements.options import ReadOptions
from judging.formats.option_names import ROLE_LABELS
from judging.measures import RATING, STANDARD_MEASURES
from judging.models import Import, PendingFile, Study
from judging.slow_views import slow

if TYPE_CHECKING:
    from judging.domain.importing.previews import Preview
    from judging.formats.evidence import Evidence

ROWS_SHOWN = 8


@study_page("GET", "POST", right=Right.IMPORT)
def import_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    from judging.domain.importing import previews

    pending_files.delete_expired()
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            file = previews.hold_file(study, form.cleaned_data["file"])
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            return redirect("organise:preview-import", study.slug, file.pk)
    context = {
        "form": form,
        "waiting": study.pending_files.defer("content").order_by("pk"),
        "imports": [
            (record, import_states.allowed_actions(record))
            for record in study.imports.filter(state__in=[Import.State.COMPLETE, Import.State.REMOVED])
        ],
    }
    return show(request, study, "judging/admin/import/import.html", "Import", **context)


@slow
@study_page("GET", "POST", right=Right.IMPORT)
def preview_page(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    from judging.domain.importing import imports, previews

    file = study.pending_files.filter(pk=pk).first()
    if file is None:
        messages.warning(request, NO_LONGER_WAITING)
        return redirect("organise:import", study.slug)
    sent = request.POST if request.method == "POST" else QueryDict(file.choices)
    form = ReadingForm(sent, request.FILES.get("mapping_file"))
    earlier = Counted(study).imports
    replacing = [record for record in earlier if str(record.pk) == sent.get("replaces")]
    options, preview = _preview(file, form, replacing)
    if request.method == "POST":
        pending_files.keep_choices(file, form.choices_to_keep())
    stamp = hashlib.sha256(repr((options, sent.get("replaces", ""))).encode()).hexdigest()
    if sent.get("replaces") and not replacing:
        preview.evidence, preview.fault = None, "The import that this was to replace has been removed or replaced."
    if "save_mapping" in request.POST and preview.evidence:
        saved = mappings.to_json(mappings.by_heading(options, [column.heading for column in preview.columns]))
        return HttpResponse(saved, content_type="application/json", headers=attachment("mapping.json"))
    if "import" in request.POST and preview.evidence:
        # Only what the analyst has seen is imported.
        if request.POST["import"] == stamp:
            summary = imports.summary(previews.import_file(file, options, replacing, by=by))
            messages.success(request, " ".join([summary, *(f"They replace those of {old}." for old in replacing)]))
            return redirect(landing_path(study, by))
        messages.warning(request, "Nothing is imported yet, as the settings changed. Check this preview first.")
    guesses = previews.guess_columns(file, preview) if request.method == "GET" and not file.choices else {}
    form.suggest(guesses)
    form.fit_to(preview, measures_of(study)[RATING.key])
    context = {"file": file, "form": form, "preview": preview, "stamp": stamp, **_results(study, preview.evidence)}
    context |= {"earlier": earlier, "replacing": replacing, "has_guesses": bool(guesses)}
    context["max_columns"] = MAX_COLUMNS_SHOWN
    context["columns"] = list(zip(preview.columns, form.column_choices(preview), strict=False))
    return show(request, study, "judging/admin/import/import_preview.html", "Check the file", **context)


@study_page("POST", right=Right.IMPORT)
def discard_file(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    if study.pending_files.filter(pk=pk).delete()[0]:
        messages.success(request, "The file is discarded. Nothing was imported from it.")
    else:
        messages.warning(request, NO_LONGER_WAITING)
    return redirect("organise:import", study.slug)


@slow
@study_page("POST", right=Right.IMPORT)
def remove_import(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    from judging.domain.importing import imports

    imports.remove_import(record := get_object_or_404(study.imports, pk=pk), by=by)
    return back(request, study, f"The judgements of {record} are removed from the study.")


def _preview(file: PendingFile, form: ReadingForm, replacing: list[Import]) -> tuple[ReadOptions, "Preview"]:
    from judging.domain.importing.previews import preview_file

    try:
        options = form.options()
        if options.players:
            unaided = preview_file(file, replace(options, players={})).layout
            options = form.options(
                [column.column_index for column in unaided.answers if column.player] if unaided else ()
            )
    except InputError as error:
        # The columns are still shown, so that what was chosen for them is kept.
        options = ReadOptions(sheets=tuple(filter(None, form.posted.getlist("sheet"))))
        return options, replace(preview_file(file, options), evidence=None, notes=[], is_repeat=False, fault=str(error))
    return options, preview_file(file, options, replacing)


def _choice_results(evidence: "Evidence") -> dict[str, Any]:
    import pandas as pd

    from judging.formats.choices.choice_rows import by_player

    choices = evidence.choices
    sides = pd.concat(side[["player", "kind"]].astype("str") for side in by_player(choices))
    return {
        "count": len(choices),
        "noun": "choice",
        "judges": choices["judge"].nunique(),
        "left_out": sorted(evidence.left_out.items()),
        "players": sides.groupby(["player", "kind"], as_index=False).size().to_dict("records"),
        "choices": choices.head(ROWS_SHOWN).to_dict("records"),
    }


def _results(study: Study, evidence: "Evidence | None") -> dict[str, Any]:
    from judging.formats.last_tags import with_last_tags

    if evidence is None:
        return {}
    if len(evidence.choices):
        return _choice_results(evidence)
    counted = with_last_tags(evidence)
    table = counted.judgements
    # Means are not shown, because the margin can still be changed here and must not be chosen from the results.
    players = table.groupby(["measure", "player", "kind"], observed=True)["value"].agg(["size", "min", "max"])
    votes = {key for key, measure in (STANDARD_MEASURES | measures_of(study)).items() if measure.is_vote}

    def question(row: dict[Any, Any]) -> str:
        return ROLE_LABELS[row["measure"]] if row["measure"] in STANDARD_MEASURES else str(row["measure"])

    def answer(row: dict[Any, Any], column: str) -> str:
        return ("Human" if row[column] else "Bot") if row["measure"] in votes else f"{row[column]:g}"

    def spread(row: dict[Any, Any]) -> str:
        if row["min"] == row["max"]:
            return f"{'Always ' * (row['size'] > 1)}{answer(row, 'min')}".capitalize()
        return "Both human and bot" if row["measure"] in votes else f"{answer(row, 'min')} to {answer(row, 'max')}"

    return {
        "count": len(table),
        "noun": "judgement",
        "judges": table["judge"].nunique(),
        "left_out": sorted(counted.left_out.items()),
        "players": [
            row | {"question": question(row), "spread": spread(row)} for row in players.reset_index().to_dict("records")
        ],
        "rows": [
            row | {"question": question(row), "answer": answer(row, "value")}
            for row in table.head(ROWS_SHOWN).to_dict("records")
        ],
    }
