from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from judging.domain import actors
from judging.domain.access import rights
from judging.domain.access.rights import Right
from judging.models import ApiToken, Study
from judging.query_strings import dropped_repeat


class TokenView(GenericAPIView[Any]):
    #: Whether a token that is limited to a run of evolution may use this route.
    takes_run_tokens = False

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.actor.run_slug and not self.takes_run_tokens:
            raise PermissionDenied("This token can only play the matches of its run of evolution.")

    @property
    def actor(self) -> actors.Actor:
        return actors.for_token(cast(ApiToken, self.request.auth))

    def validated(self, **options: Any) -> Any:
        serializer = self.get_serializer(data=self.request.data, **options)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def asked(self, options: type[Serializer[None]]) -> Any:
        """Validate the query string with this serializer, and return its values."""
        query = self.request.query_params
        serializer = options(data=query)
        for name, field in serializer.fields.items():
            if refusal := dropped_repeat(query, name, field.get_value):
                raise ValidationError({name: [refusal]})
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def paged(self, rows: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class StudyView(TokenView):
    #: The methods that a game server's token may use. All others need an organiser's.
    game_methods: tuple[str, ...] = ()

    @cached_property
    def study(self) -> Study:
        return get_object_or_404(rights.studies_of(self.actor), slug=self.kwargs["slug"])

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        needed = Right.REPORT_PLAY if request.method in self.game_methods else Right.ORGANISE
        rights.require(self.study, needed, by=self.actor)


class FileNegotiation(DefaultContentNegotiation):
    """For routes that answer with a file, whatever the client accepts. Only their errors are JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type
