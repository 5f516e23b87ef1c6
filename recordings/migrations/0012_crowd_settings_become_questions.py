import secrets
from typing import Any

from django.db import migrations

BLANK = {
    "ballot": "clip", "type": "scale", "about": "player", "cant_tell": False, "low": 0, "high": 4, "humanness": False,
    "reversed": False,
}  # fmt: skip
VOTE = {"type": "vote", "high": 1, "humanness": True, "required": True}
REASON = {"key": "reason", "type": "text", "text": "What made you think so?", "about": "match"}
LIVE = [
    {"key": "fpa", "ballot": "live", "text": "Is each player a human or a bot?", **VOTE},
    {**REASON, "ballot": "live", "required": False},
]
CLIP_VOTE = {"key": "tpa", "text": "Is this player a human or a bot?", **VOTE}
BY_SETTING: dict[str, dict[str, Any]] = {
    "rating": {
        "key": "rating", "text": "How human did they seem?", "low_label": "a bot, no doubt", "high_label": "a human",
        "humanness": True,
    },
    "confidence": {
        "key": "confidence", "text": "How sure are you?", "about": "match", "low": 1, "high": 5,
        "low_label": "a guess", "high_label": "certain",
    },
    "reason": REASON,
}  # fmt: skip


def store_questions(apps: Any, schema_editor: Any) -> None:
    """A crowd that kept the default settings asks its protocol's questions, which need no rows."""
    question = apps.get_model("judging", "BallotQuestion")
    changed = apps.get_model("recordings", "Crowd").objects.exclude(rating="no", confidence="no", reason="optional")
    for crowd in changed.select_related("study"):
        asked = [*(LIVE if crowd.study.protocol == "botprize-2014" else []), CLIP_VOTE]
        for setting, fields in BY_SETTING.items():
            if getattr(crowd, setting) != "no":
                asked.append(fields | {"required": getattr(crowd, setting) == "required"})
        question.objects.bulk_create(
            question(study=crowd.study, position=position, **BLANK | fields) for position, fields in enumerate(asked)
        )
        crowd.study.questions_revision = secrets.token_hex(8)
        crowd.study.save(update_fields=["questions_revision"])


def store_confidence(apps: Any, schema_editor: Any) -> None:
    answer = apps.get_model("judging", "BallotAnswer")
    sure = apps.get_model("judging", "Ballot").objects.filter(assignment__viewing__confidence__isnull=False)
    rows = sure.values_list("pk", "assignment__viewing__confidence")
    answer.objects.bulk_create((answer(ballot_id=pk, key="confidence", number=n) for pk, n in rows), batch_size=2_000)


class Migration(migrations.Migration):
    dependencies = [("recordings", "0011_sound_track_and_language"), ("judging", "0016_ballot_questions")]

    operations = [
        migrations.RunPython(store_questions, migrations.RunPython.noop),
        migrations.RunPython(store_confidence, migrations.RunPython.noop),
    ]
