"""The route for what a study's ballots ask."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from botprize.base.errors import InputError
from judging.api.base import StudyView
from judging.domain.voting import ballot_questions
from judging.measures import AnswerType
from judging.questions.checks import MAX_QUESTIONS
from judging.questions.fields import fields_of, read_questions
from judging.questions.specs import About, BallotKind


class BallotQuestionSerializer(serializers.Serializer[Any]):
    """A question has the same keys as in a design file, and only those that go with its type."""

    # This only describes the route. `read_questions` checks what is sent, as it does for a file.
    def get_fields(self) -> dict[str, Any]:
        words = ("text", "low_label", "high_label", "score")
        flags = ("required", "cant_tell", "humanness", "reversed", "ties")
        choices = {"type": AnswerType, "ballot": BallotKind, "about": About}
        return {
            "key": serializers.CharField(),
            **{name: serializers.ChoiceField(list(map(str, kind)), required=False) for name, kind in choices.items()},
            **{name: serializers.CharField(required=False, allow_blank=True) for name in words},
            **{name: serializers.IntegerField(required=False) for name in ("low", "high")},
            **{name: serializers.BooleanField(required=False) for name in flags},
            **{
                name: serializers.ListField(child=serializers.CharField(), required=False)
                for name in ("labels", "options")
            },
        }


@extend_schema(responses=BallotQuestionSerializer(many=True))
class Questions(StudyView):
    pagination_class = None

    def get(self, request: Request, slug: str) -> Response:
        return Response([fields_of(question) for question in ballot_questions.questions_of(self.study)])

    @extend_schema(request=BallotQuestionSerializer(many=True))
    def put(self, request: Request, slug: str) -> Response:
        """Replace the questions of each ballot that the list has any for. They lock at that ballot's first answer."""
        sent: Any = request.data
        if not isinstance(sent, list) or not 0 < len(sent) <= MAX_QUESTIONS * len(BallotKind):
            raise InputError(f"Send a list of questions, with 1 to {MAX_QUESTIONS} for a ballot.")
        questions = read_questions(sent, self.study.protocol_spec.ballots)
        ballot_questions.set_questions(self.study, questions, by=self.actor)
        return self.get(request, slug)
