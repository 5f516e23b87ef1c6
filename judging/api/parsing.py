from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

#: Far more than any route takes, and far less than Python's stack.
MAX_DEPTH = 32


class StorableJson(JSONParser):
    """Refuses JSON that is well formed, but that could be neither stored nor quoted back in a refusal."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            parsed = super().parse(stream, media_type, parser_context)
            _check(parsed, MAX_DEPTH)
        except RecursionError:
            raise ParseError(f"The JSON is nested more than {MAX_DEPTH} deep.") from None
        except UnicodeEncodeError:
            raise ParseError("The JSON holds half of a surrogate pair. Send whole characters.") from None
        return parsed


def _check(value: object, depth: int) -> None:
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, dict | list):
        if not depth:
            raise RecursionError
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check(item, depth - 1)
