"""One setting of a design: its key, its default, the values that it takes and the field that stores it."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from botprize.base.errors import InputError
from judging.domain.participants.questionnaires import lines_of
from judging.formats.names import quoted, trim

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_MOST_CHOICES_SHOWN = 12
_EXPECTED = {
    str: "text, in quotes",
    bool: "true or false, without quotes",
    int: "a whole number, without quotes",
    float: "a number such as 0.8, without quotes",
    date: "a date such as 2031-01-31, without quotes",
}
_TYPES: dict[type, type] = {
    models.CharField: str,
    models.TextField: str,
    models.BooleanField: bool,
    models.IntegerField: int,
    models.FloatField: float,
    models.DateField: date,
}


@dataclass(frozen=True)
class Setting:
    key: str
    type: type
    #: None, for a setting that may stay unset, is written by leaving the key out.
    default: Any = None
    required: bool = False
    #: The value is a list of `type`.
    many: bool = False
    choices: tuple[Any, ...] = ()
    #: The least and the greatest number.
    between: tuple[float, float] | None = None
    #: Whether it can change what the study finds. Only such settings are pre-registered.
    bears_on_results: bool = True
    #: Where it is stored. A setting with no field is stored by code of its own.
    field: "models.Field[Any, Any] | None" = None

    def read_from(self, row: models.Model) -> Any:
        value = getattr(row, self.field.name) if self.field else self.default
        if isinstance(value, str):
            return lines_of(value) if self.many else _tidy(value)
        return self.default if value is None else value

    def to_store(self, value: Any) -> Any:
        if self.many and isinstance(self.field, models.TextField):
            return "\n".join(value)
        return None if self.many and not value and self.field and self.field.null else value

    def checked(self, value: Any) -> Any:
        """Return a file's value in its plain form, or refuse it with the fix."""
        if self.many and not isinstance(value, list):
            raise self._error(f"must be a list in square brackets, each item {_EXPECTED[self.type]}.")
        value = [self._item(each) for each in value] if self.many else self._item(value)
        if self.required and value == "":
            raise self._error("is empty. Fill it in.")
        if self.field:
            try:
                self.field.run_validators(self.to_store(value))
            except ValidationError as error:
                raise self._error(f"cannot be used. {' '.join(error.messages)}") from None
            if self.field.max_length and len(self.to_store(value)) > self.field.max_length:
                raise self._error(f"is over the limit of {self.field.max_length:,} characters. Shorten it.")
        return value

    def _item(self, value: Any) -> Any:
        if self.type is float and type(value) is int:
            with suppress(OverflowError):
                value = float(value)
        if type(value) is not self.type or (isinstance(value, float) and not math.isfinite(value)):
            raise self._error(f"must {'hold only' if self.many else 'be'} {_EXPECTED[self.type]}.")
        if isinstance(value, str) and _CONTROL.search(value := _tidy(value)):
            raise self._error(r"holds a control character. Write a path with / and any other \ as \\.")
        if self.many and isinstance(value, str) and (not value or "\n" in value):
            raise self._error("must hold one line of text in each item.")
        if self.choices and value not in self.choices:
            raise self._error(f"cannot be {quoted(str(value))}. {self._advice(str(value))}")
        if self.between and isinstance(value, int | float) and not self.between[0] <= value <= self.between[1]:
            raise self._error(f"must lie between {self.between[0]:,} and {self.between[1]:,}.")
        return value

    def _advice(self, wrong: str) -> str:
        choices = [str(choice) for choice in self.choices if choice != ""]
        if len(choices) <= _MOST_CHOICES_SHOWN:
            return f"Choose from {', '.join(choices)}."
        return f"Write it like {' or '.join(get_close_matches(wrong, choices, n=3, cutoff=0))}."

    def _error(self, problem: str) -> InputError:
        return InputError(f"“{self.key}” {problem}")


def stored(model: type[models.Model], name: str, **changes: Any) -> Setting:
    """The setting that a model's field stores. It has the field's name, type, default, choices and checks."""
    [field] = (field for field in model._meta.fields if field.name == name)
    default = [] if changes.get("many") else field.get_default()
    kind = next((kind for field_class, kind in _TYPES.items() if isinstance(field, field_class)), None)
    described: dict[str, Any] = {
        "key": name,
        "type": kind,
        "default": str(default) if isinstance(default, str) else default,
        "required": not field.has_default() and not field.blank,
        "choices": tuple(choice for choice, _ in field.flatchoices),
        "field": field,
    }
    return Setting(**described | changes)


def _tidy(text: str) -> str:
    return trim(text.replace("\r\n", "\n").replace("\r", "\n"))
