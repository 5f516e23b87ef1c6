"""Upload a file, see how it is read, correct that, and import it.

The reader is imported inside each view, so that other pages start without pandas.
"""

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging.admin.pages.access import show, study_page
from judging.admin.pages.import_forms import ReadingForm, UploadForm
from judging.domain.actors import Actor
from judging.errors import BotprizeError, InputError
from judging.formats.options import ReadOptions
from judging.models import Import, PendingFile, Study

if TYPE_CHECKING:
    from judging.domain.previews import Preview
    from judging.formats.evidence import Evidence

ROWS_SHOWN = 8


@study_page("GET", "POST")
def import_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    from judging.domain import previews

    previews.forget_old_files()
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        upload = form.cleaned_data["file"]
        try:
            file = previews.hold_file(study, upload.name, upload.read(previews.MAX_BYTES + 1))
        except BotprizeError as error:
            form.add_error(None, str(error))
        else:
            return redirect("organise:preview-import", study.slug, file.pk)
    context = {
        "form": form,
        "waiting": study.pending_files.defer("content").order_by("pk"),
        "imports": study.imports.filter(state=Import.State.COMPLETE),
    }
    return show(request, study, "judging/admin/import.html", "Import", **context)


@study_page("GET", "POST")
def preview_page(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    from judging.domain import imports, previews

    file = study.pending_files.filter(pk=pk).first()
    if file is None:
        messages.warning(request, "That file is no longer waiting: it was imported or discarded, or a day has passed.")
        return redirect("organise:import", study.slug)
    form = ReadingForm(request.POST)
    options, preview = _preview(file, form)
    stamp = hashlib.sha256(repr(options).encode()).hexdigest()
    if "import" in request.POST and preview.evidence:
        # Only what the analyst has seen is imported.
        if request.POST["import"] == stamp:
            messages.success(request, imports.summary(previews.import_file(file, options, by=by)))
            return redirect("organise:overview", study.slug)
        messages.warning(request, "Nothing is imported yet, as the settings changed. Check this preview first.")
    form.fit_to(preview)
    context = {"file": file, "form": form, "preview": preview, "stamp": stamp, **_results(preview.evidence)}
    context["columns"] = list(zip(preview.columns, form.columns(), strict=False))
    return show(request, study, "judging/admin/import_preview.html", "Check the file", **context)


@study_page("POST")
def discard_file(request: HttpRequest, study: Study, by: Actor, pk: int) -> HttpResponse:
    study.pending_files.filter(pk=pk).delete()
    messages.success(request, "The file is discarded. Nothing was imported from it.")
    return redirect("organise:import", study.slug)


def _preview(file: PendingFile, form: ReadingForm) -> tuple[ReadOptions, "Preview"]:
    from judging.domain.previews import preview_file

    try:
        options = form.options()
        if options.players:
            unaided = preview_file(file, replace(options, players={})).layout
            options = form.options([column.place for column in unaided.answers if column.player] if unaided else ())
    except InputError as error:
        # The columns are still shown, so that what was chosen for them is kept.
        options = ReadOptions(sheets=tuple(filter(None, form.posted.getlist("sheet"))))
        return options, replace(preview_file(file, options), evidence=None, notes=[], fault=str(error))
    return options, preview_file(file, options)


def _results(evidence: "Evidence | None") -> dict[str, Any]:
    from judging.formats.last_tags import with_last_tags

    if evidence is None:
        return {}
    counted = with_last_tags(evidence)
    table = counted.judgements
    # No means: the margin is still open here, and must not be chosen by the results.
    players = table.groupby(["measure", "player", "kind"], observed=True)["value"].agg(["size", "min", "max"])
    return {
        "count": len(table),
        "judges": table["judge"].nunique(),
        "left_out": sorted(counted.left_out.items()),
        "players": players.reset_index().to_dict("records"),
        "rows": table.head(ROWS_SHOWN).to_dict("records"),
    }
