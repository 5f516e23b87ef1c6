import csv
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from judging.domain import studies
from judging.domain.access import tokens
from judging.domain.actors import OPERATOR
from judging.domain.participants import consent
from judging.domain.voting import ballots
from judging.models import Hit
from judging.questions.answers import Blank
from tests.factories import assignment_of, close_round, running_study
from tests.recordings.video.making import make_video


class Game:
    def __init__(self, study, api):
        self.study, self.api, self.assignment = study, api, assignment_of(study)
        self.client = APIClient(
            headers={"Authorization": f"Bearer {tokens.issue_token('game', study=study, by=OPERATOR)}"}
        )
        self.url = f"/api/v1/matches/{self.assignment.match.key}/"
        self.alias = {seat["player"]: seat["alias"] for seat in self.client.get(self.url).json()["seats"]}

    def hit(self, id_, vote, at, judge="Juniper0", target="Bolthead0"):
        return {"id": id_, "judge": self.alias[judge], "target": self.alias.get(target, target), "vote": vote, "at": at}

    def post(self, route, body=None):
        return self.client.post(f"{self.url}{route}/", body, format="json")

    def counted(self):
        rows = csv.DictReader(self.api.get("/api/v1/studies/cup/judgements.csv").getvalue().decode().splitlines())
        return sorted((row["judge"], row["player"], row["value"]) for row in rows)


@pytest.fixture
def game(api):
    return Game(running_study("botprize-2014"), api)


@pytest.mark.parametrize("seed", range(4))
def test_the_latest_tag_counts_once_however_the_batches_come(game, seed):
    hits = [game.hit(1, "bot", 10), game.hit(2, "bot", 30), game.hit(3, "human", 30), game.hit(4, "bot", 20)]
    hits += [game.hit(5, "human", 40, target="Juniper0"), game.hit(6, "bot", 50, judge="Bolthead1")]
    arrivals = random.Random(seed).sample(hits * 2, 12)
    for start in range(0, 12, 3):
        if start == 9:
            close_round(game.study, 1)
        assert game.post("votes", arrivals[start : start + 3]).status_code == 200
    assert (Hit.objects.count(), game.counted()) == (6, [("Juniper0", "Bolthead0", "1")])


def test_a_bad_batch_is_refused_whole_and_its_fault_named(game):
    good = game.hit("a", "bot", 1)
    assert "“Player 99”" in game.post("votes", [good, game.hit("b", "bot", 2, target="Player 99")]).json()["detail"]
    assert "“a”" in game.post("votes", [good, good | {"vote": "human"}]).json()["detail"]
    assert [game.post("votes", body).status_code for body in (good, [good | {"at": -1}], [good] * 1001)] == [400] * 3
    game.url = f"/api/v1/matches/{assignment_of(game.study, number=2).match.key}/"
    assert (game.post("votes", [good]).status_code, Hit.objects.count()) == (409, 0)


def test_the_form_outranks_the_gun_for_the_players_that_it_answers_on(game):
    game.post("votes", [game.hit(1, "bot", 1), game.hit(2, "bot", 1, target="Bolthead1")])
    players = [seat.player.name for seat in ballots.seats_to_judge(game.assignment)]
    ballots.submit_ballot(game.assignment, {Blank(players.index("Bolthead0") + 1, "fpa"): 1}, nonce="form")
    assert game.counted() == [("Juniper0", "Bolthead0", "1"), ("Juniper0", "Bolthead1", "0")]


def test_start_end_log_and_video_can_each_be_sent_twice(game):
    assert game.post("end", {"score": {"Nobody": 1}}).status_code == 400
    answers = []
    for _ in range(2):
        game.post("start")
        answers.append(game.post("end", {"score": {"Player 1": 12}}).json())
        for route, content in ("log", b"time,event\n1,jump\n"), ("recording", make_video(seconds=1)):
            assert (
                game.client.post(f"{game.url}{route}/", {"file": SimpleUploadedFile("f", content)}).status_code == 201
            )
    assert answers[0] == answers[1]
    assert (answers[0]["score"], bool(answers[0]["started_at"]), game.study.footage.count()) == (
        {"Player 1": 12},
        True,
        1,
    )


def test_a_study_token_makes_no_study(game):
    study = {"slug": "mine", "name": "Mine", "protocol": "comparison"}
    assert game.client.post("/api/v1/studies/", study, format="json").status_code == 403


def test_a_hit_needs_consent_and_stands_in_for_a_ballot(game):
    consent.publish_text(game.study, "Text.", by=OPERATOR)
    assert game.post("votes", [game.hit(1, "bot", 1)]).json() == {"stored": 0}
    consent.record_consent(game.assignment.judge, 1, takes_part=True, recorded=False, quoted=False)
    assert game.post("votes", [game.hit(1, "bot", 1)]).json() == {"stored": 1}
    assert [judge.name for judge in close_round(game.study, 1)] == ["Juniper1", "Juniper2"]


def test_a_hit_after_the_studys_close_is_kept_and_counts_only_on_reopening(game):
    studies.close_study(game.study, by=OPERATOR)
    game.post("votes", [game.hit(1, "bot", 1)])
    assert (Hit.objects.count(), game.counted()) == (1, [])
    studies.reopen_study(game.study, by=OPERATOR)
    assert len(game.counted()) == 1
