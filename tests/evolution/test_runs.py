"""A run through its API and pages, without a server."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from botprize.evolution.models import Individual, Match, Review, Run
from judging.models import Study
from recordings.jobs import worker
from recordings.models import Clip, Job
from tests.evolution.runs import Game, result_of
from tests.pages import soup, text_of
from tests.released import FORMAT_1

BLOCKS = ["distance", "weapons", "health", "risk", "time", "items"]


@pytest.fixture
def game(api, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    made = Game(api)
    assert made.start().status_code == 201
    return made


def answers(generation, *humanlike, **more):
    return {"generation": generation, **{f"block-{b}": "human" if b in humanlike else "bot" for b in BLOCKS}, **more}


def test_a_run_pauses_locks_and_unlocks(game):
    assert (game.run["generation"], game.run["state"], game.run["best"]) == (1, "evaluating", None)
    assert game.review().status_code == 409
    game.play(2)
    paused = game.run
    assert (paused["generation"], paused["state"], paused["individuals"]) == (2, "reviewing", [])
    assert "no block “aim”" in game.review("aim").json()["detail"]

    assert game.review("health", "distance").json()["locked"] == ["distance", "health"]
    for number in 3, 4:
        assert len(game.play()) == 10
        members = game.get(f"evolutions/nizor/individuals/?generation={number}")["results"]
        locked = {tuple(each["genes"][:3] + each["genes"][12:14]) for each in [*members, paused["best"]]}
        assert (len(members), len(locked)) == (10, 1)
    assert Individual.objects.exclude(revision_of=None).filter(generation=3, fitness__isnull=False).exists()

    game.review("distance")
    freed = game.play(2)
    assert len({tuple(each["genes"][:3]) for each in freed}) == 1 < len({tuple(each["genes"][12:14]) for each in freed})
    tops = list(Run.objects.get().generations.values_list("best__fitness", flat=True))
    assert tops == sorted(tops)
    assert tops[0] < tops[-1] == game.run["best"]["fitness"]


def test_a_run_is_the_same_in_whatever_order_its_results_come(game):
    game.start("duplicate")
    seen = {}
    for slug, order in ("nizor", list), ("duplicate", reversed):
        game.play(2, slug, order)
        best = game.get(f"evolutions/{slug}/")["best"]
        game.review("risk", slug=slug, scores=[{"id": best["id"], "score": 1}])
        seen[slug] = [(each["genes"], each["seed"]) for each in game.play(2, slug, order)]
    assert seen["nizor"] == seen["duplicate"]


def test_a_repeated_result_counts_once_and_a_conflicting_or_impossible_one_is_refused(game):
    first, second, *_ = game.run["individuals"]
    route, result = f"individuals/{first['id']}/result/", result_of(first["genes"])
    fitness = game.post(route, result).json()["fitness"]
    for bad in (
        {"frags": -1},
        {"deaths": 1.5},
        {"damage_dealt": "nan"},
        {"shields": None},
        {"damage_taken": True},
        {"frags": 10**30},
    ):
        refusal = game.post(f"individuals/{second['id']}/result/", result | bad)
        assert (refusal.status_code, next(iter(bad)) in refusal.text) == (400, True)
    assert len(game.play()) == 9
    assert game.post(route, result).json() == {"fitness": fitness, "state": "evaluating", "generation": 2}
    conflict = game.post(route, result | {"deaths": 3})
    assert (conflict.status_code, "deaths 2" in conflict.json()["detail"]) == (409, True)
    assert game.post(f"individuals/{10**30}/result/", result).status_code == 404


def test_servers_get_different_individuals_and_a_dead_servers_are_handed_out_again(game):
    def claim(count):
        return [each["id"] for each in game.post("evolutions/nizor/claim/", {"count": count}).json()["individuals"]]

    one, other = claim(4), claim(100)
    assert (sorted(one + other), claim(1)) == ([each["id"] for each in game.run["individuals"]], [])
    Match.objects.filter(individual__in=one).update(leased_until=timezone.now() - timedelta(seconds=1))
    assert claim(100) == one


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"slug": "nizor"}, "already exists"),
        ({"population": 5}, "population"),
        ({"review_every": 0}, "review_every"),
        ({"preset": "../codebook"}, "no preset"),
        ({"preset": ""}, "either a preset"),
        ({"mutation_rate": "nan"}, "mutation"),
        ({"score_weight": "nan"}, "score_weight"),
        ({"opponent": "ice-improvd"}, "Choose from ice"),
        ({"opponent": "my_bots:Rival"}, "no bot"),
        ({"matches_each": 0}, "matches_each"),
        ({"match_seconds": 601}, "match_seconds"),
        ({"fresh_seeds": 1}, "no interval"),
        ({"preset": "", "genome": {"blocks": [{"name": "aim"}]}}, "needs `genes`"),
    ],
)
def test_a_bad_run_is_refused_and_nothing_is_stored(game, changes, cause):
    refusal = game.start(**{"slug": "other"} | changes)
    assert (refusal.status_code, cause in refusal.text, Run.objects.count()) == (400, True, 1)


def test_an_organiser_starts_a_run_on_their_own_genome_and_exports_an_individual(organiser):
    form = soup(organiser.get("/admin/evolution/run/add/"))
    fields = {field["name"]: field.get("value", "") for field in form.select("#content [type=number]")}
    genome = '[[blocks]]\nname = "aim"\ngenes = [{ name = "lag", low = 100, high = 600 }]'
    fields |= {"slug": "own", "preset": ""}
    assert "Make `high` greater" in text_of(
        organiser.post("/admin/evolution/run/add/", fields | {"own_genome": genome.replace("600", "6")})
    )
    page = organiser.post("/admin/evolution/run/add/", fields | {"own_genome": genome}, follow=True)
    assert "0 of 20 matches" in text_of(page)
    file = organiser.get(soup(page).find("a", string="Genes")["href"]).json()
    assert (file["format"], 100 <= file["genes"]["lag"] <= 600) == ("botprize-individual", True)
    organiser.post(f"/admin/evolution/run/{Run.objects.get().pk}/delete/", {"post": "yes"})
    assert not Individual.objects.exists()


def test_the_experts_page_works_with_no_clip_and_a_repeat_is_not_taken_for_the_next_review(game, client):
    link = game.run["review_url"]
    assert "when generation 2 has played" in text_of(client.get(link))
    game.play(2)
    assert "There is no clip of this bot" in text_of(client.get(link))
    assert "Choose one of the two" in text_of(client.post(link, {"generation": 2}))
    assert "with its time" in text_of(client.post(link, answers(2, marks="soon")))
    sent = answers(2, "time", marks="1:02,5 <b>spins</b>\r\n3", **{f"score-{game.run['best']['id']}": 4})
    assert "Locked, and kept as they are: time" in text_of(client.post(link, sent, follow=True))
    game.play(2)
    assert client.post(link, sent).status_code == 302
    assert client.post(link, answers(2, "risk")).status_code == 409
    assert (game.run["state"], Review.objects.count()) == ("reviewing", 1)
    [review] = game.get("evolutions/nizor/reviews/")["results"]
    assert review["marks"] == [{"at_ms": 3000, "note": ""}, {"at_ms": 62_500, "note": "<b>spins</b>"}]


def test_inferred_scores_are_labelled_and_change_who_breeds(game, organiser):
    bred = {}
    for slug, weight in ("plain", 0), ("weighed", 1), ("unscored", 1):
        game.start(slug, review_every=1, score_weight=weight)
        game.play(1, slug)
        best = game.get(f"evolutions/{slug}/")["best"]["id"]
        assert game.review(slug=slug, scores=[{"id": 1 + 10**6, "score": 0}]).status_code == 400
        run_state = game.review(slug=slug, scores=[{"id": best, "score": 0}] * (slug != "unscored")).json()
        bred[slug] = [each["genes"] for each in run_state["individuals"]]
    assert bred["plain"] == bred["unscored"] != bred["weighed"]
    listed = game.get("evolutions/weighed/individuals/?generation=1")["results"]
    assert sorted(each["humanness_is_inferred"] for each in listed) == [False] + [True] * 9
    assert text_of(organiser.get("/admin/runs/weighed/?generation=1")).count("Inferred") == 9


@pytest.mark.parametrize("suggests", [True, False])
def test_answers_are_suggested_only_if_the_run_asks_for_that(game, client, suggests):
    Run.objects.update(suggests=suggests, to_score=0)
    game.play(2)
    game.review("items")
    game.play(2)
    page = client.get(game.run["review_url"])
    assert bool(soup(page).select("[name=block-items][value=human][checked]")) is suggests
    assert ("Suggested from your answer at generation 2" in text_of(page)) is suggests
    assert not soup(page).select("[name^=score-]")


def test_a_replaced_link_stops_working(game, client, organiser):
    old = game.run["review_url"]
    organiser.post("/admin/runs/nizor/link/")
    assert (client.get(old).status_code, client.get(game.run["review_url"]).status_code) == (404, 200)


def test_the_first_and_the_last_best_go_into_a_study_with_their_clips(game, organiser):
    def make(protocol, slug="gain"):
        return game.post("evolutions/nizor/study/", {"protocol": protocol, "slug": slug})

    assert "nothing to compare" in make("comparison").json()["detail"]
    game.play(2)
    game.review()
    game.play(2)
    assert "no clip of individual" in make("third-person").json()["detail"]
    first, last = Run.objects.get().generations.get(number=1).best_id, game.run["best"]["id"]
    assert {first, last} < {each["id"] for each in game.run["clips_wanted"]}
    assert game.film({"id": first}, b"not a video").status_code == 400
    assert [game.film({"id": pk}).status_code for pk in (first, last, last)] == [201] * 3
    assert not Study.objects.exists()

    assert make("third-person").status_code == 201
    assert make("comparison").status_code == 400
    organiser.post("/admin/runs/nizor/study/", {"protocol": "comparison", "slug": "duel"})
    while worker.run_next():
        pass
    names = [f"First best (individual {first})", f"Last best (individual {last})"]
    assert [[person.name for person in study.participants.order_by("pk")] for study in Study.objects.all()] == [
        names
    ] * 2
    assert Clip.objects.exclude(video="").count() == Individual.objects.exclude(video="").count() == 2
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}


def test_a_run_that_the_first_format_stored_goes_on_as_it_would_have(embedded):
    embedded.run("restore", FORMAT_1 / "run-backup.zip")
    api = embedded.serve().api
    last = api.post("evolutions/simulated/review/", json={"humanlike": ["time"]}).json()["individuals"][-1]
    file = json.loads((FORMAT_1 / "individual.json").read_text("utf-8"))
    assert api.get(f"individuals/{last['id']}/file/").json() == file | {"genes": pytest.approx(file["genes"])}
