from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from judging.api.serializers import Choice
from recordings.models import Job, Recording, ThinkAloud


class ThinkAloudSerializer(serializers.ModelSerializer[ThinkAloud]):
    serializer_choice_field = Choice

    class Meta:
        model = ThinkAloud
        fields = [
            "capture",
            "model",
            "engine",
            "language",
            "glossary",
            "audio_expires_on",
            "double_coding",
            "hide_suggestions",
        ]


class TieSerializer(serializers.Serializer[Any]):
    judge = serializers.CharField(help_text="The judge's name.")
    match = serializers.CharField(help_text="The match's id.")


class JudgeSpeakersSerializer(serializers.Serializer[Any]):
    speakers = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        help_text="The names under which the judge speaks. An empty one stands for the lines that bear no name.",
    )


class TranscribeSerializer(serializers.Serializer[Any]):
    sound_track = serializers.IntegerField(
        required=False, allow_null=True, help_text="Counted from 1, or null for the one with the voice."
    )
    language = serializers.CharField(required=False, allow_blank=True, help_text="A code, or empty for the study's.")


class JoinSerializer(serializers.Serializer[Any]):
    transcript = serializers.CharField(help_text="The id of the transcript of which this recording is the sound.")


class SpeakerSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(allow_blank=True)
    utterances = serializers.IntegerField()
    is_judge = serializers.BooleanField(allow_null=True, help_text="Null until it is known.")


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), help_text="May repeat.")
    judge = serializers.CharField(required=False, help_text="The judge's name.")
    match = serializers.CharField(required=False, help_text="The match's id.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("judge" in attrs) != ("match" in attrs):
            raise serializers.ValidationError("Give both judge and match, or neither.")
        return attrs


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["state", "stage", "fraction", "error"]


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    id = serializers.CharField(source="key")
    judge = serializers.CharField(source="assignment.judge.name", allow_null=True)
    match = serializers.CharField(source="assignment.match.key", allow_null=True)
    gaps = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    problems = serializers.ListField(child=serializers.CharField())
    job = serializers.SerializerMethodField()
    joined_to = serializers.CharField(source="joined_to.key", allow_null=True)
    speakers = serializers.SerializerMethodField()
    warnings = serializers.SerializerMethodField()

    class Meta:
        model = Recording
        fields = ["id", "judge", "match", "origin", "file_name", "duration_ms", "language", "gaps", "problems", "job"]
        fields += ["joined_to", "speakers", "warnings", "is_language_guessed", "sound_track", "sound_track_count"]
        fields += ["number"]

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_job(self, recording: Recording) -> dict[str, Any] | None:
        job = self.context["jobs"].get(recording.pk)
        return JobSerializer(job).data if job else None

    @extend_schema_field(SpeakerSerializer(many=True))
    def get_speakers(self, recording: Recording) -> list[dict[str, Any]]:
        return [vars(speaker) for speaker in self.context["speakers"].get(recording.pk, [])]

    def get_warnings(self, recording: Recording) -> list[str]:
        return list(self.context["notices"].get(recording.pk, []))


class TranscriptOptions(serializers.Serializer[None]):
    tags = serializers.BooleanField(default=False, help_text="Add each utterance's tags, in brackets.")
