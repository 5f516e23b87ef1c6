"""A game server's token for one run. tests/test_every_route.py tries it on every other route."""

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from botprize.base.errors import InputError
from botprize.evolution.models import Run
from tests.evolution.runs import Game
from tests.pages import soup


def server_with(secret):
    return Game(APIClient(headers={"Authorization": f"Bearer {secret}"}))


@pytest.fixture
def server(api, organiser):
    Game(api).start()
    page = organiser.post("/admin/runs/nizor/tokens/", {"label": "Lab 1"})
    return server_with(soup(page).select_one("#secret code").text)


def test_it_plays_its_run_but_cannot_review_it_or_reach_another(server, api):
    other = Game(api).start("other").json()["individuals"][0]
    server.play(2)
    assert (server.run["state"], server.run["review_url"], server.review().status_code) == ("reviewing", None, 403)
    assert server.post("evolutions/other/claim/", {}).status_code == 404
    assert server.post(f"individuals/{other['id']}/result/", {}).status_code == 404
    assert (server.api.get("/api/v1/studies/").status_code, server.post("studies/", {}).status_code) == (403, 403)


def test_it_is_revoked_on_the_runs_page(server, organiser):
    token = soup(organiser.get("/admin/runs/nizor/tokens/")).select_one("[name=token]")["value"]
    for _ in range(2):
        assert organiser.post("/admin/runs/nizor/tokens/revoke/", {"token": token}).status_code == 302
    assert server.post("evolutions/nizor/claim/", {}).status_code == 401


def test_it_does_not_reach_a_later_run_of_the_same_name(server, organiser, api):
    organiser.post(f"/admin/evolution/run/{Run.objects.get().pk}/delete/", {"post": "yes"})
    Game(api).start()
    assert server.post("evolutions/nizor/claim/", {}).status_code == 401


def test_the_command_makes_one(api, capsys, monkeypatch):
    monkeypatch.setattr("botprize.installation.database.prepare", lambda: None)
    Game(api).start()
    call_command("token", "lab", "--run", "nizor")
    assert server_with(capsys.readouterr().out.split()[-1]).run["review_url"] is None
    with pytest.raises(InputError, match="no run “nizr”"):
        call_command("token", "lab", "--run", "nizr")
