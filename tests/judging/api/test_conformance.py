"""Each answer here is held against the OpenAPI description. `tests/benchmarks/api_conformance.py` looks for more."""

from functools import cache

import jsonschema
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from tests.factories import running_study
from tests.recordings.factories import transcript, vtt
from tests.recordings.video.making import make_video


@cache
def description():
    return as_json_schema(SchemaGenerator().get_schema(public=True))


def as_json_schema(part):
    """OpenAPI 3.0 has `nullable`, which JSON Schema lacks."""
    if isinstance(part, list):
        return list(map(as_json_schema, part))
    if not isinstance(part, dict):
        return part
    converted = {key: as_json_schema(value) for key, value in part.items()}
    return {"anyOf": [converted, {"type": "null"}]} if part.get("nullable") is True else converted


def conforming(response, route):
    """Return the status of an answer, having checked that the route's description allows the answer."""
    operation = description()["paths"][f"/api/v1/{route}"][response.request["REQUEST_METHOD"].lower()]
    schema = operation["responses"][str(response.status_code)]["content"][response["Content-Type"]]["schema"]
    jsonschema.validate(response.json(), {**schema, "components": description()["components"]})
    return response.status_code


def test_the_common_refusals_are_described(api):
    running_study()
    route, url = "studies/{slug}/contexts/", "/api/v1/studies/cup/contexts/"
    answers = [
        api.post(url, {}, format="json"),
        APIClient().get(url),
        api.get(url, {"page": 9}),
        api.get(url, headers={"Accept": "text/csv"}),
        api.post(url, {"name": "late"}, format="json"),
        api.post(url, {"name": "x" * 3_000_000}, format="json"),
        api.post(url, "name", content_type="text/plain"),
    ]
    assert [conforming(answer, route) for answer in answers] == [400, 401, 404, 406, 409, 413, 415]


def test_an_address_that_fits_no_route_is_refused_in_json_only_under_the_api(api):
    assert conforming(api.post("/api/v1/studies/cup/rounds/one/open/"), "studies/{slug}/rounds/{number}/open/") == 404
    assert api.get("/nowhere/")["Content-Type"].startswith("text/html")


def test_options_works_on_a_route_that_takes_no_body(api):
    running_study()
    assert api.options("/api/v1/studies/cup/recordings/r1/cancel/").status_code == 200


@pytest.mark.parametrize("protocol", [r'"\ud800"', "[" * 40 + "]" * 40, "[" * 5_000 + "]" * 5_000], ids=len)
def test_json_that_could_not_be_quoted_back_is_refused(api, protocol):
    answer = api.post("/api/v1/studies/", f'{{"protocol": {protocol}}}', content_type="application/json")
    assert conforming(answer, "studies/") == 400
    assert "JSON" in answer.json()["detail"]


def test_too_many_fields_are_refused_in_json(api):
    assert conforming(api.get("/api/v1/studies/?" + "a=1&" * 5_000), "studies/") == 400


def test_an_upload_is_described_as_bytes_and_its_answer_fits(api):
    running_study()
    answer = api.post("/api/v1/studies/cup/recordings/", {"file": SimpleUploadedFile("talk.vtt", vtt("Hello"))})
    assert conforming(answer, "studies/{slug}/recordings/") == 201
    assert description()["components"]["schemas"]["UploadRequest"]["properties"]["file"]["items"]["format"] == "binary"


@pytest.mark.parametrize(
    ("route", "name", "values"),
    [
        ("{table}.csv", "table", ["marks", "payments", "viewings"]),
        ("recordings/{key}/transcript.{ending}", "ending", ["srt", "vtt"]),
    ],
)
def test_the_description_names_the_choices_in_an_address(route, name, values):
    parameters = description()["paths"][f"/api/v1/studies/{{slug}}/{route}"]["get"]["parameters"]
    assert [sorted(parameter["schema"]["enum"]) for parameter in parameters if parameter["name"] == name] == [values]


def test_a_game_servers_answers_fit(api):
    key = running_study("botprize-2014").matches.get(round__number=1).key
    hit = {"id": "1", "judge": "Player 1", "target": "Player 2", "vote": "bot", "at": 0}
    posts = [
        ("start", {}, "json", 200),
        ("votes", [hit], "json", 200),
        ("votes", [hit | {"at": 10**30}], "json", 400),
        ("votes", [hit | {"at": 1}], "json", 409),
        ("end", {"score": {"Player 1": 2.5}}, "json", 200),
        ("end", {"score": {"Player 1": 10**400}}, "json", 400),
        ("end", {"score": {"\0": "NaN"}}, "json", 400),
        ("log", {"file": SimpleUploadedFile("log.csv", b"time,event\n1,jump\n")}, "multipart", 201),
        ("recording", {"file": SimpleUploadedFile("match.mp4", make_video())}, "multipart", 201),
    ]
    for route, body, kind, status in posts:
        answer = api.post(f"/api/v1/matches/{key}/{route}/", body, format=kind)
        assert conforming(answer, f"matches/{{key}}/{route}/") == status


@pytest.mark.parametrize("ending", ["vtt", "srt"])
def test_a_transcript_has_a_described_media_type(api, ending):
    answer = api.get(f"/api/v1/studies/cup/recordings/{transcript(running_study(), 'Hello').key}/transcript.{ending}")
    operation = description()["paths"]["/api/v1/studies/{slug}/recordings/{key}/transcript.{ending}"]["get"]
    assert answer["Content-Type"].partition(";")[0] in operation["responses"]["200"]["content"]
