"""The arena as a client of a real server."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
from argparse import Namespace

import pytest

from botprize.arena.commands.play import cast_players, choose_match
from botprize.arena.game.match_plan import Person
from botprize.base.errors import BotprizeError, InputError
from tests.installation import wait_until

pytestmark = pytest.mark.slow

DUEL = {
    "id": "a",
    "judges": ["Jo"],
    "started_at": None,
    "ended_at": None,
    "seats": [
        {"alias": "Player 1", "player": "ICE", "kind": "bot"},
        {"alias": "Player 2", "player": "mirror", "kind": "human"},
    ],
}


def options(**given):
    return Namespace(**{"study": "cup", "bot": [], "display": [], "match": None, "judge": None, **given})


def test_people_get_windows_whatever_their_names_and_bots_play_under_aliases():
    players = cast_players(None, DUEL, options(display=["Jo=:1"]), has_gun=False)
    assert players["Player 1"].bot_class().__name__ == "Ice"
    assert (players["Judge"], players["Player 2"]) == (Person("Jo", ":1"), Person("mirror"))
    with pytest.raises(InputError, match="is a person"):
        cast_players(None, DUEL, options(bot=["mirror=ice"]), has_gun=False)


def test_a_name_on_the_roster_never_loads_a_module():
    match = DUEL | {"seats": [{"alias": "Player 1", "player": "botprize.arena.bots.ice:Ice", "kind": "bot"}]}
    with pytest.raises(InputError, match="Say what plays it"):
        cast_players(None, match, options(), has_gun=False)


def test_the_next_match_is_one_that_has_not_begun():
    matches = [DUEL | {"ended_at": "then"}, DUEL | {"id": "b", "started_at": "then"}, DUEL | {"id": "c"}]
    assert [choose_match(matches, options(match=key))["id"] for key in (None, "b")] == ["c", "b"]
    with pytest.raises(InputError, match="no such match"):
        choose_match(matches, options(judge="Nobody"))


def test_one_command_makes_a_study_of_clips_with_logs_that_viewers_can_enter(venue, arena, monkeypatch):
    # Whether the two meet differs from match to match. With no encounter, a film is cut evenly.
    monkeypatch.setattr("botprize.arena.game.encounters.MIN_NEAR_TICS", 1000)
    printed = arena("clips", "bots", "ice", "ice-improved", "--seconds", 2, "--clip-seconds", 1, server=venue).out
    clips = venue.api.get("studies/bots/clips/").json()["results"]
    assert [(clip["player"], clip["state"], clip["duration_ms"]) for clip in clips] == [
        (name, "ready", 1000) for name in ("ice", "ice", "ice-improved", "ice-improved")
    ]
    assert {row["role"] for row in venue.api.get("studies/bots/participants/").json()["results"]} == {"bot"}
    offsets = (
        "SELECT offset_ms FROM recordings_gamelog JOIN judging_match m ON m.id = match_id WHERE m.round_id IS NULL"
    )
    assert sorted(venue.query(offsets)) == [(-1000,), (-1000,), (0,), (0,)]
    assert 'id="continue"' in venue.api.get(printed.split()[-1]).text


def test_a_side_by_side_study_gets_scenes_and_versions_and_stays_shut_until_two_players_meet(venue, arena):
    bot = "ice,aim_noise=0.13"
    printed = arena("clips", "pairs", bot, bot, "--seconds", 0.2, "--side-by-side", server=venue)
    assert "0 of 2 clips share a scene" in printed.err
    assert venue.api.get("studies/pairs/rounds/").json()["results"][0]["state"] == "waiting"
    [player] = venue.api.get("studies/pairs/participants/").json()["results"]
    assert (player["name"], player["version"]) == ("ice", "aim_noise=0.13")
    assert all(clip["scene"].startswith("start ") for clip in venue.api.get("studies/pairs/clips/").json()["results"])


def test_a_bots_play_never_goes_under_a_humans_name(venue, arena):
    venue.api.post("studies/", json={"slug": "posing", "name": "Posing", "protocol": "third-person"})
    venue.api.post("studies/posing/participants/", json=[{"name": "mirror", "role": "human"}])
    with pytest.raises(InputError, match="“mirror” is a human"):
        arena("clips", "posing", "ice", "mirror", server=venue)
    assert venue.api.get("studies/posing/clips/").json()["results"] == []


def open_contest(venue, slug):
    study = {"slug": slug, "name": slug, "protocol": "botprize-2014"}
    roster = [{"name": "Jo", "role": "judge"}, {"name": "ice", "role": "bot"}]
    for route, body in (("", study), (f"{slug}/participants/", roster), (f"{slug}/schedule/", {"seed": 1})):
        venue.api.post(f"studies/{route}", json=body).raise_for_status()
    venue.api.post(f"studies/{slug}/rounds/1/open/").raise_for_status()
    return venue.api.get(f"studies/{slug}/matches/").json()["results"][0]


def test_a_kept_match_can_be_sent_twice_and_its_tags_count_once(venue, arena, tmp_path):
    match = open_contest(venue, "kept")
    alias = {seat["player"]: seat["alias"] for seat in match["seats"]}
    vote = {"id": "1", "judge": alias["Jo"], "target": alias["ice"], "vote": "bot", "at": 900}
    (tmp_path / "result.json").write_text(
        json.dumps({"match": match["id"], "score": {alias["Jo"]: 2}, "votes": [vote]})
    )
    (tmp_path / "events.jsonl").write_text("")
    for _ in range(2):
        arena("send", tmp_path, server=venue)
    rows = csv.DictReader(venue.api.get("studies/kept/judgements.csv").text.splitlines())
    assert [(row["judge"], row["player"], row["value"]) for row in rows] == [("Jo", "ice", "0")]


def test_a_failed_match_does_not_say_on_screen_who_is_who(venue, arena, monkeypatch, tmp_path):
    open_contest(venue, "failing")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with pytest.raises(BotprizeError, match="The cause is in") as caught:
        arena("play", "failing", server=venue)
    [cause] = tmp_path.glob("botprize-fault-*")
    assert ("Player" in cause.read_text("utf-8"), "Player" in str(caught.value)) == (True, False)


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Install xvfb and xdotool to test a real window.")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"], stdout=subprocess.PIPE
    ) as x:
        yield f":{int(x.stdout.readline())}"
        x.terminate()


def test_a_judge_plays_the_open_match_in_a_window_and_the_platform_gets_it(venue, display):
    match = open_contest(venue, "cup")
    command, log = venue.start("arena", "play", "cup", "--seconds", 0.3, "--display", f"Jo={display}")

    def has_ended():
        subprocess.run(["xdotool", "mousemove", "640", "360", "key", "Return"], env=os.environ | {"DISPLAY": display})
        return command.poll() is not None

    wait_until(has_ended)
    assert command.returncode == 0, log.read_text()
    assert not {"ice", "Jo"} & set(log.read_text().split())
    assert venue.api.get(f"matches/{match['id']}/").json()["score"].keys() == {"Player 1", "Player 2"}
    for table in ("gamelog", "footage"):
        stored = (
            f"SELECT 1 FROM recordings_{table} JOIN judging_match m ON m.id = match_id WHERE m.key = '{match['id']}'"
        )
        assert len(venue.query(stored)) == 1
