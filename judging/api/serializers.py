from typing import Any, NoReturn

from rest_framework import serializers

from judging.absolute_urls import crowd_link, private_link
from judging.models import Match, Participant, Round, Seat, Study
from judging.scheduling.design import Check, Options


class Choice(serializers.ChoiceField):
    """Names the choices when it refuses a value."""

    def fail(self, key: str, **details: Any) -> NoReturn:
        if key == "invalid_choice":
            choices = ", ".join(map(repr, self.choices))
            raise serializers.ValidationError(f"There is no “{details['input']}”. Choose from {choices}.")
        super().fail(key, **details)


class StudySerializer(serializers.ModelSerializer[Study]):
    serializer_choice_field = Choice
    state = serializers.CharField(read_only=True)
    crowd_url = serializers.SerializerMethodField(help_text="The public link for viewers, where a study has clips.")
    has_gun = serializers.BooleanField(
        source="protocol_spec.has_gun", read_only=True, help_text="Whether judges can vote in the game."
    )
    time_zone = serializers.CharField(required=False, help_text="An IANA name, such as Europe/Madrid.")
    pilot_of = serializers.CharField(
        source="pilot_of.slug", read_only=True, allow_null=True, help_text="The study that this pilot tries out."
    )

    class Meta:
        model = Study
        fields = [
            "slug",
            "name",
            "protocol",
            "language",
            "instructions",
            "margin",
            "planned_judges",
            "time_zone",
            "debrief",
            "is_sealed",
            "state",
            "simulated",
            "is_pilot",
            "pilot_of",
            "crowd_url",
            "has_gun",
        ]

    def get_crowd_url(self, study: Study) -> str | None:
        request = self.context["request"]
        # Whoever has the link can add answers, which a game server has no need to.
        return None if request.auth.study_id else crowd_link(request, study)


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    serializer_choice_field = Choice

    class Meta:
        model = Participant
        fields = ["name", "role", "version", "notes"]


class ContextSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class CheckSerializer(serializers.Serializer[Check]):
    holds = serializers.BooleanField()
    message = serializers.CharField()


class ScheduleSerializer(serializers.Serializer[Options]):
    seed = serializers.IntegerField(min_value=-(2**63), max_value=2**63 - 1)
    games = serializers.IntegerField(required=False, allow_null=True, help_text="Matches for each judge.")
    slots = serializers.IntegerField(required=False, allow_null=True, help_text="For comparison.")
    bots_per_match = serializers.IntegerField(required=False, allow_null=True, help_text="For botprize-2014.")
    checks = CheckSerializer(many=True, read_only=True)


class SeatSerializer(serializers.Serializer[Seat]):
    alias = serializers.CharField()
    player = serializers.CharField(source="player.name")
    kind = serializers.ChoiceField(["human", "bot"], source="player.kind")


class MatchSerializer(serializers.Serializer[Match]):
    id = serializers.CharField(source="key")
    round = serializers.IntegerField(source="round.number", allow_null=True)
    station = serializers.IntegerField(allow_null=True)
    judges = serializers.SerializerMethodField()
    seats = SeatSerializer(many=True)
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True)
    score = serializers.DictField(child=serializers.FloatField())

    def get_fields(self) -> dict[str, Any]:
        # Declared as an attribute, this field would hide the serializer's own `context`.
        return {**super().get_fields(), "context": serializers.CharField(source="context.name", allow_null=True)}

    def get_judges(self, match: Match) -> list[str]:
        return [assignment.judge.name for assignment in match.assignments.all()]


class RoundSerializer(serializers.ModelSerializer[Round]):
    class Meta:
        model = Round
        fields = ["number", "state", "starts_at", "minutes"]


class ClosedRoundSerializer(RoundSerializer):
    owing = serializers.SerializerMethodField(help_text="The judges who had sent no ballot.")

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "owing"]

    def get_owing(self, round_: Round) -> list[str]:
        return [judge.name for judge in self.context["owing"]]


class LinkSerializer(serializers.Serializer[Participant]):
    name = serializers.CharField()
    url = serializers.SerializerMethodField()

    def get_url(self, judge: Participant) -> str:
        return private_link(self.context["request"], judge)


class ExportOptions(serializers.Serializer[None]):
    spreadsheet = serializers.BooleanField(
        default=False, help_text="Add a byte-order mark, and keep text from running as a formula."
    )
