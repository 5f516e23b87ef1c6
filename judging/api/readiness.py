"""The route for what is not ready before a study opens."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from judging.absolute_urls import public_url
from judging.api.base import StudyView
from judging.domain import readiness


class ConcernSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="Such as no_humans. It stays the same when the message is reworded.")
    message = serializers.CharField()
    fix = serializers.CharField()
    url = serializers.CharField(help_text="The organiser's page on which to fix it.")


class Readiness(StudyView):
    serializer_class = ConcernSerializer
    pagination_class = None

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What is not ready. None of it stops a round from opening."""
        found = [asdict(each) | {"url": public_url(request, each.path)} for each in readiness.concerns(self.study)]
        return Response(self.get_serializer(found, many=True).data)
