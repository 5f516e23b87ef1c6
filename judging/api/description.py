"""Adds the refusals that routes share to the OpenAPI description, so that no view has to list them."""

from collections.abc import Iterator
from typing import Any

REFUSALS = {
    400: "Bad input.",
    401: "No token, or one that is unknown or revoked.",
    403: "This token may not do that.",
    404: "There is no such thing or page, or this token may not see it.",
    406: "The Accept header rules out JSON.",
    409: "The study's present state does not allow it.",
    413: "The request is too large.",
    415: "The body's Content-Type is not one that this route takes.",
    503: "The disk is full, or the database does not answer. Send the request again after `Retry-After` seconds.",
}
_SCHEMAS = {
    "Refusal": {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]},
    "BadInput": {
        "description": "A `detail`, or the messages for each field at fault. For a list, the same for each row.",
        "anyOf": [{"type": "object", "additionalProperties": {}}, {"type": "array", "items": {}}],
    },
}


def add_refusals(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """A post-processing hook for drf-spectacular. What a view says for itself is kept."""
    result["components"].setdefault("schemas", {}).update(_SCHEMAS)
    for operations in result["paths"].values():
        for method, operation in operations.items():
            for status in _possible(method, operation):
                operation["responses"].setdefault(str(status), _response(status))
            operation["responses"] = dict(sorted(operation["responses"].items()))
    return result


def _possible(method: str, operation: dict[str, Any]) -> Iterator[int]:
    places = {parameter["in"] for parameter in operation.get("parameters", [])}
    yield from (401, 403, 406, 503)
    if places:
        yield 404
    if "path" in places:
        yield 409
    if method != "get" or places:
        yield 400
    if "requestBody" in operation:
        yield from (413, 415)


def _response(status: int) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{'BadInput' if status == 400 else 'Refusal'}"}
    return {"description": REFUSALS[status], "content": {"application/json": {"schema": schema}}}
