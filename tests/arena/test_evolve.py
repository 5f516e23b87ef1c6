"""`arena evolve` against a real server."""

import json
from argparse import Namespace

import pytest

from botprize.arena.bot_loader import read_bot_spec
from botprize.arena.commands import evolve
from botprize.arena.commands.evolve import check_genome, duel
from botprize.arena.commands.play import cast_players
from botprize.arena.game.match_plan import MatchError
from botprize.base.errors import InputError
from botprize.client import Client
from botprize.evolution.algorithm.genomes import parse_genome

pytestmark = pytest.mark.slow


def test_a_generation_is_evaluated_and_filmed_for_its_review_and_its_best_can_be_played(venue, arena, tmp_path):
    asked = {"slug": "niz", "preset": "nizorbot", "population": 6, "review_every": 1, "to_score": 0}
    venue.api.post("evolutions/", json=asked).raise_for_status()
    done = arena("evolve", "niz", "--seconds", 0.2, "--jobs", 2, "--at-review", "stop", server=venue)
    status = venue.api.get("evolutions/niz/").json()
    assert (status["state"], status["clips_wanted"]) == ("reviewing", [])
    assert status["review_url"] in done.out
    assert done.err.count("Generation 1, individual") >= 6

    best = status["best"]
    (file := tmp_path / "best.json").write_text(json.dumps(venue.api.get(f"individuals/{best['id']}/file/").json()))
    seat = {"alias": "Player 1", "player": f"First best (individual {best['id']})", "kind": "bot"}
    client, options = Client(venue.url, venue.environment["BOTPRIZE_TOKEN"]), Namespace(bot=[], display=[])
    [fetched] = cast_players(client, {"judges": [], "seats": [seat]}, options, has_gun=False).values()
    assert (
        fetched.values == read_bot_spec(str(file)).values == dict(zip(status["gene_names"], best["genes"], strict=True))
    )


@pytest.mark.parametrize(
    ("bot", "gene", "high", "cause"),
    [
        ("quake", "aim", 1, "names no bot"),
        ("ice", "aim", 1, "no parameter “aim”"),
        ("ice", "aim_noise", 5, "from 0 to 1"),
    ],
)
def test_a_genome_that_the_arena_cannot_play_is_refused(bot, gene, high, cause):
    genome = parse_genome(f'[[blocks]]\nname = "a"\ngenes = [{{ name = "{gene}", low = 0, high = {high} }}]')
    with pytest.raises(InputError, match=cause):
        check_genome({"slug": "run", "bot": bot, "genome": genome.description()})


def test_a_crashed_match_is_played_again_and_the_last_best_is_filmed_between_reviews(venue, arena, monkeypatch):
    asked = {"slug": "crashing", "preset": "mirrorbot", "population": 6, "review_every": 9}
    founders = venue.api.post("evolutions/", json=asked).json()["individuals"]
    for frags, each in enumerate(founders):
        result = dict.fromkeys(["deaths", "shields", "super_shields", "damage_dealt", "damage_taken"], 0)
        venue.api.post(f"individuals/{each['id']}/result/", json=result | {"frags": frags}).raise_for_status()
    winner = venue.api.get("evolutions/crashing/").json()["individuals"][0]
    venue.api.post(f"individuals/{winner['id']}/result/", json=result | {"frags": 50}).raise_for_status()
    crashes = [MatchError("Its engine stopped.")]

    def crashing_once(*match):
        if crashes:
            raise crashes.pop()
        return duel(*match)

    monkeypatch.setattr(evolve, "duel", crashing_once)
    done = arena("evolve", "crashing", "--seconds", 0.2, "--jobs", 1, "--generations", 1, server=venue)
    assert "It is played again" in done.err
    best = venue.api.get("evolutions/crashing/").json()["best"]
    assert (best["id"], best["fitness"], best["has_clip"]) == (winner["id"], 50, True)

    asked |= {"slug": "rivals", "opponent": "idle", "match_seconds": 1, "last_generation": 1}
    *others, last = venue.api.post("evolutions/", json=asked).json()["individuals"]
    for each in others:
        venue.api.post(f"individuals/{each['id']}/result/", json=result | {"frags": 0}).raise_for_status()
    assert "The winner is individual" in arena("evolve", "rivals", server=venue).out
    played = venue.api.get("evolutions/rivals/individuals/").json()["results"]
    assert [each["id"] for each in played if each["has_clip"]] == [last["id"]]
