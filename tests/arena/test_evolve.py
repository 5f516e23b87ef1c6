"""`arena evolve` against a real server."""

import json
from argparse import Namespace

import pytest

from botprize.arena.commands.evolve import check_genome
from botprize.arena.commands.play import cast_players
from botprize.arena.recipes import read_recipe
from botprize.client import Client
from botprize.evolution.algorithm.genomes import parse_genome
from judging.errors import InputError


def test_a_generation_is_evaluated_and_filmed_for_its_review_and_its_best_can_be_played(venue, arena, tmp_path):
    asked = {"slug": "niz", "preset": "nizorbot", "population": 6, "review_every": 1, "to_score": 0}
    venue.api.post("evolutions/", json=asked).raise_for_status()
    done = arena("evolve", "niz", "--seconds", 0.2, "--jobs", 2, "--at-review", "stop", server=venue)
    standing = venue.api.get("evolutions/niz/").json()
    assert (standing["state"], standing["clips_wanted"]) == ("reviewing", [])
    assert standing["review_url"] in done.out
    assert done.err.count("Generation 1, individual") >= 6

    best = standing["best"]
    (file := tmp_path / "best.json").write_text(json.dumps(venue.api.get(f"individuals/{best['id']}/file/").json()))
    seat = {"alias": "Player 1", "player": f"First best (individual {best['id']})", "kind": "bot"}
    client, options = Client(venue.url, venue.environment["BOTPRIZE_TOKEN"]), Namespace(bot=[], display=[])
    [fetched] = cast_players(client, {"judges": [], "seats": [seat]}, options, has_gun=False).values()
    assert (
        fetched.values == read_recipe(str(file)).values == dict(zip(standing["gene_names"], best["genes"], strict=True))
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
