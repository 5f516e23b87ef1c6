"""Which tables and rows go into a study's archive."""

from django.apps import apps
from django.db.models import ForeignKey, Model, QuerySet

from judging.models import Study
from recordings.jobs import registry

#: Each archived model, with the lookup that leads from it to the study. A model follows those that it refers to.
PATHS = {
    "judging.study": "pk",
    "judging.ballotquestion": "study",
    "judging.preregistration": "study",
    "judging.import": "study",
    "judging.context": "study",
    "judging.participant": "study",
    "judging.round": "study",
    "judging.match": "study",
    "judging.seat": "match__study",
    "judging.assignment": "match__study",
    "judging.ballot": "assignment__match__study",
    "judging.judgement": "seat__match__study",
    "judging.ballotanswer": "ballot__assignment__match__study",
    "judging.choice": "ballot__assignment__match__study",
    "judging.hit": "match__study",
    "judging.consenttext": "study",
    "judging.consent": "text__study",
    "judging.question": "study",
    "judging.reply": "question__study",
    "recordings.thinkaloud": "study",
    "recordings.factor": "study",
    "recordings.recordingnumber": "study",
    "recordings.recording": "study",
    "recordings.part": "recording__study",
    "recordings.chunk": "part__recording__study",
    "recordings.utterance": "recording__study",
    "recordings.suggestion": "utterance__recording__study",
    "recordings.coding": "utterance__recording__study",
    "recordings.tag": "coding__utterance__recording__study",
    "recordings.crowd": "study",
    "recordings.footage": "study",
    "recordings.clip": "match__study",
    "recordings.gamelog": "match__study",
    "recordings.viewer": "participant__study",
    "recordings.panelid": "study",
    "recordings.viewing": "viewer__participant__study",
    "recordings.trialclip": "seat__match__study",
    "recordings.listedplayer": "study",
    "recordings.mark": "viewing__viewer__participant__study",
    "recordings.job": "study",
    "judging.auditentry": "study",
}
#: Every other model, with the reason why it is not archived. A test makes sure that no model is forgotten.
LEFT_OUT = {
    **dict.fromkeys(
        ["judging.membership", "judging.invitation", "judging.linkholder"],
        "Access belongs to an installation's accounts.",
    ),
    "judging.apitoken": "Access belongs to an installation.",
    "judging.copieddata": "It joins two studies, and an archive holds one.",
    "judging.pendingfile": "It is not part of the study until it is imported.",
    "recordings.filerequest": "Its file is a copy, and is kept for a day.",
    **dict.fromkeys(
        ["evolution.run", "evolution.individual", "evolution.match", "evolution.generation", "evolution.review"],
        "A run belongs to no study.",
    ),
    "recordings.arrival": "It serves the rate limit alone.",
}


def model_of(label: str) -> type[Model]:
    return apps.get_model(label)


def job_subjects() -> dict[str, str]:
    """Return the model that each kind of job works on. A job is archived only if the row that it works on is."""
    return {name: kind.subject for name, kind in registry.KINDS.items() if kind.subject in PATHS}


def rows_of(label: str, study: Study) -> QuerySet[Model]:
    rows = model_of(label)._base_manager.filter(**{PATHS[label]: study.pk}).order_by("pk")
    return rows.filter(kind__in=job_subjects()) if label == "recordings.job" else rows


def referred_to() -> set[str]:
    """Return the models whose new ids an import must remember, because other rows refer to them."""
    fields = (field for label in PATHS for field in model_of(label)._meta.fields if isinstance(field, ForeignKey))
    return {field.related_model._meta.label_lower for field in fields} | set(job_subjects().values())
