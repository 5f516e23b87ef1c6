"""Queries whose SQL is written once, for the pages that every judge loads at the same moment.

Django takes far longer to write such a query than the database takes to answer it.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet

Row = TypeVar("Row")


class Slot(Expression):
    """Stands for an argument until the query is run."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class PreparedQuery(Generic[Row]):
    """Decorates a function that returns a queryset. A call then takes whole numbers or text, and returns the rows.

    The function runs once, with a `Slot` for each argument, so it may only compare fields with them.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self.build = build

    def __call__(self, *arguments: int | str) -> list[Row]:
        template, written, sql, parameters = self._compiled
        filled = [arguments[each.position] if isinstance(each, Slot) else each for each in parameters]
        # Threads share the originals. The copies hand Django the finished SQL, and it builds the rows as ever.
        compiler, rows = copy(written), template.model._base_manager.all()
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, filled)
        vars(rows).update(vars(template), _query=copy(template.query))
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    def first(self, *arguments: int | str) -> Row | None:
        return next(iter(self(*arguments)), None)

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, Any]:
        template = self.build(*map(Slot, range(len(signature(self.build).parameters))))
        compiler = template.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return template, compiler, sql, parameters
