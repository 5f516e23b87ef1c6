from django.http import HttpRequest, HttpResponse

from judging.admin.pages.access import page_of, require_valid, show, study_page
from judging.domain.access.rights import Right
from judging.domain.actors import Actor
from judging.models import Study
from recordings import job_kinds
from recordings.clips.admin.clip_forms import UploadForm
from recordings.clips.domain import clips, crowds
from recordings.jobs import job_queue
from recordings.media.limits import MAX_MEDIA_BYTES
from recordings.models import Clip
from recordings.storage.upload_response import answer_upload
from recordings.video.settings import MAX_CLIP_SECONDS


@study_page("GET", right=Right.INSPECT)
def clips_page(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    crowds.crowd_of(study)
    page = page_of(request, clips.revealed_clips(study, by=by))
    job_of = job_queue.jobs_of(job_kinds.ENCODE_CLIP, (clip.pk for clip in page))
    names = clips.names_of(study, by=by)
    looks = clips.ready_clips(study).filter(is_practice=False).values_list("muted", "mask")
    return show(
        request,
        study,
        "recordings/admin/clips.html",
        "Clips",
        form=UploadForm(study),
        has_players=clips.players_of(study).exists(),
        page=page,
        rows=[(clip, names.get(clip.pk), job_of.get(clip.pk)) for clip in page],
        busy=any(job.is_pending for job in job_of.values()),
        is_uneven=len({repr(look) for look in looks}) > 1,
        repeated=clips.repeated_files(study),
        max_bytes=MAX_MEDIA_BYTES,
        max_minutes=MAX_CLIP_SECONDS // 60,
    )


@study_page("POST")
def upload(request: HttpRequest, study: Study, by: Actor) -> HttpResponse:
    def store() -> list[Clip]:
        sent = require_valid(form := UploadForm(study, request.POST))
        return clips.upload_clips(
            study,
            request.FILES.getlist("file"),
            form.subject(),
            muted=sent["muted"],
            files_name_scenes=sent.get("files_name_scenes", False),
            by=by,
        )

    return answer_upload(request, study, store)
