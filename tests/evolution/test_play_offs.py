"""Runs that guard against luck: replays, the play-off, the measurement on fresh seeds, and clips of scored matches."""

from collections import Counter

import pytest
from scipy import stats

from botprize.evolution.models import Match, Run
from tests.evolution.runs import Game
from tests.pages import soup, text_of

GUARDED = {
    "population": 6, "review_every": 9, "opponent": "ice-improved", "match_seconds": 60, "replays_kept": True,
    "last_generation": 3, "play_off_matches": 4, "fresh_seeds": 8,
}  # fmt: skip


@pytest.fixture
def game(api, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return Game(api)


def report(game, row, frags, **more):
    """The match's fitness is its frags."""
    nothing = dict.fromkeys(["deaths", "shields", "super_shields", "damage_dealt", "damage_taken"], 0)
    return game.post(f"individuals/{row['id']}/result/", {"match": row["match"], "frags": frags} | nothing | more)


def play(game, frags_of=lambda row: 5):
    awaited = game.run["individuals"]
    for row in awaited:
        assert report(game, row, frags_of(row)).json()["fitness"] == frags_of(row)
    return awaited


def test_a_run_without_the_new_settings_is_the_papers(game):
    started = game.start().json()
    assert [started[name] for name in ("opponent", "match_seconds", "matches_each", "replays_kept")] == [
        "",
        None,
        1,
        False,
    ]
    first, second = play(game), play(game)
    assert len(second) == 10
    assert not {row["id"] for row in first} & {row["id"] for row in second}
    assert not any(row["film"] for row in first + second)


def test_the_admin_offers_a_real_opponent_and_a_form_without_the_new_fields_starts_the_papers_run(organiser):
    page = soup(organiser.get("/admin/evolution/run/add/"))
    offered = {field["name"]: field.get("value", "") for field in page.select("#content input:not([type=checkbox])")}
    offered |= {field["name"]: "on" for field in page.select("#content [checked]")} | {"preset": "nizorbot"}
    new = [*GUARDED.keys() - {"population", "review_every"}, "matches_each"]
    refused = organiser.post("/admin/evolution/run/add/", offered | {"slug": "slip", "opponent": "icy"})
    assert ("no bot “icy”" in text_of(refused), soup(refused).select_one("[name=opponent]")["value"]) == (True, "icy")
    organiser.post("/admin/evolution/run/add/", offered | {"slug": "new"})
    organiser.post(
        "/admin/evolution/run/add/", {name: offered[name] for name in offered.keys() - new} | {"slug": "old"}
    )
    stored = Run.objects.values_list("slug", "opponent", "match_seconds", "replays_kept", "play_off_matches")
    assert list(stored) == [("old", "", None, False, 0), ("new", "ice-improved", 60, True, 10)]


def test_the_kept_five_play_each_generations_seeds_and_one_lucky_match_does_not_outrank_many_good_ones(game):
    game.start(**GUARDED | {"last_generation": None})
    steady = game.run["individuals"][0]["id"]
    for _ in range(4):
        played = play(game, lambda row: 10 if row["id"] == steady else 4)
    assert (len(played), len({row["seed"] for row in played}), played[0]["id"]) == (11, 1, steady)
    lucky = game.run["individuals"][-1]["id"]
    play(game, lambda row: {steady: 10, lucky: 12}.get(row["id"], 4))
    assert game.run["best"]["id"] == steady
    assert lucky in {row["id"] for row in game.run["individuals"]}


def test_fitness_is_the_mean_of_an_individuals_matches(game):
    game.start(population=6, matches_each=2)
    seeds = sorted({row["seed"] for row in game.run["individuals"]})
    played = play(game, lambda row: 2 + 3 * seeds.index(row["seed"]))
    assert (len(played), game.run["generation"], game.run["best"]["fitness"]) == (12, 2, 3.5)


@pytest.mark.parametrize("names_match", [True, False])
def test_a_repeated_result_is_not_taken_for_the_next_match_of_a_kept_individual(game, names_match):
    game.start(**GUARDED)
    first, second, *_ = play(game)
    sent = {"frags": 5, "deaths": 0, "shields": 0, "super_shields": 0, "damage_dealt": 0, "damage_taken": 0}
    route = f"individuals/{first['id']}/result/"
    assert game.post(route, sent | ({"match": first["match"]} if names_match else {})).status_code == 200
    assert len(game.run["individuals"]) == 11
    assert (report(game, first, 6).status_code, report(game, first, 5, match=second["match"]).status_code) == (409, 400)
    assert game.post("evolutions/nizor/claim/", {}).json()["individuals"][0]["id"] == first["id"]
    game.post(route, sent)
    assert len(game.run["individuals"]) == 10


def test_the_play_off_decides_the_winner_and_fresh_seeds_only_measure_it(game, organiser, client):
    game.start(**GUARDED)
    founders = [row["id"] for row in game.run["individuals"]]
    for _ in range(3):
        play(game, lambda row: 8 if row["id"] == founders[0] else 5)
    assert (game.run["stage"], game.run["best"]["id"]) == ("play-off", founders[0])
    assert "0 of 20 matches" in text_of(organiser.get("/admin/runs/nizor/"))
    outsider = game.run["individuals"][3]["id"]
    assert set(Counter(row["id"] for row in play(game, lambda row: 12 if row["id"] == outsider else 3)).values()) == {4}
    winner = game.run["best"]
    assert (winner["id"], game.run["gain"]) == (outsider, None)

    measured = play(game, lambda row: row["match"] % 5)
    assert [row["id"] for row in measured[::2]] == (founders * 2)[:8]
    assert {row["id"] for row in measured[1::2]} == {outsider}
    assert [row["seed"] for row in measured[::2]] == [row["seed"] for row in measured[1::2]]
    assert not Match.objects.exclude(stage="measurement").filter(seed__in=[row["seed"] for row in measured])
    finished, scores = game.run, [row["match"] % 5 for row in measured]
    assert (finished["state"], finished["best"], finished["individuals"]) == ("finished", winner, [])
    interval = stats.ttest_rel(scores[1::2], scores[::2]).confidence_interval()
    assert (finished["gain"]["low"], finished["gain"]["high"]) == pytest.approx(tuple(interval))
    page = organiser.get("/admin/runs/nizor/")
    assert f"individual {outsider} won" in text_of(page)
    assert "That does not show a gain" in text_of(page)
    assert [(row["new"], row["kept"]) for row in page.context["history"]] == [(5.5, None), (5, 5.6), (5, 5.6)]
    assert "No more reviews" in text_of(client.get(finished["review_url"]))
    assert len(game.get("evolutions/nizor/matches/")["results"]) == 6 + 11 + 11 + 20 + 16


@pytest.mark.parametrize("generations", [1, 2])
def test_a_run_can_be_ended_while_it_plays_or_awaits_a_review(game, organiser, client, generations):
    game.start()
    game.play(generations)
    for _ in range(2):
        assert "Generation 2 is the last" in text_of(organiser.post("/admin/runs/nizor/end/", follow=True))
    game.play()
    assert (game.run["state"], game.run["generation"], game.run["gain"]) == ("finished", 2, None)
    assert game.post("evolutions/nizor/end/", {}).json()["state"] == "finished"
    assert "No more reviews" in game.review().json()["detail"]
    assert client.get(game.run["review_url"] + "changes/?since=2")["HX-Refresh"] == "true"


def test_the_expert_sees_the_clip_and_the_figures_of_one_scored_match(game, client):
    game.start(**GUARDED | {"review_every": 3, "last_generation": None, "to_score": 0})
    best, asked = game.run["individuals"][0]["id"], []
    for frags in 20, 30, 47:
        match = game.run["individuals"][0]
        assert "no result yet" in game.film(match, match=match["match"]).text
        asked.append({row["film"] for row in play(game, lambda row, frags=frags: frags if row["id"] == best else 1)})
    assert (asked, game.run["clips_wanted"]) == ([{True}, {False}, {True}], [])
    assert game.film(match, match=match["match"]).status_code == 201
    figures = soup(client.get(game.run["review_url"])).select(".facts b")
    assert (figures[0].text, figures[-1].text) == ("47", "47.00")


def test_a_finished_run_claims_no_gain_from_equal_differences_and_says_how_to_get_clips(game, organiser):
    game.start(**GUARDED | {"last_generation": 2, "play_off_matches": 0, "fresh_seeds": 2})
    first = {row["id"] for row in play(game, lambda row: 1)}
    while game.run["state"] != "finished":
        play(game, lambda row: 1 if row["id"] in first else 9)
    assert "the interval says nothing of luck" in text_of(organiser.get("/admin/runs/nizor/"))
    refused = game.post("evolutions/nizor/study/", {"slug": "clips", "protocol": "third-person"})
    assert "botprize arena clips" in refused.json()["detail"]
