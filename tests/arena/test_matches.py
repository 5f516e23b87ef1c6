"""Real matches. One over the network never repeats, so these assert only what holds in all."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import av
import psutil
import pytest

from botprize.arena.game.plan import Entrant, MatchError, Plan
from botprize.arena.game.referee import play_match
from botprize.arena.recipes import read_recipe
from judging.formats.game_logs import read_game_log
from tests.installation import wait_until

MANUAL = (Path(__file__).parents[2] / "docs" / "arena.md").read_text("utf-8")


def plan(*bots, tics=35, **rest):
    return Plan([Entrant(f"Player {seat + 1}", read_recipe(bot)) for seat, bot in enumerate(bots)], tics, 1, **rest)


def marked(folder):
    """The names of living processes with this temporary folder, which a test's players and engines inherit."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("TMPDIR") == str(folder):
                found.append(process.name())
    return found


def test_spar_plays_a_real_match_with_no_server_and_no_data_folder(installation):
    bots = ["ice", "ice-improved,items=false", "mirror"]
    options = ["--seconds", 4, "--seed", 1, "--format", "json", "--video", "view.mp4", "--log", "events.jsonl"]
    players = json.loads(installation.run("arena", "spar", *bots, *options).stdout)["players"]
    assert [player["bot"] for player in players] == bots
    assert all({"frags", "deaths", "pickups", "weapon_changes"} < player.keys() for player in players)
    assert all(player["distance"] > 0 for player in players)
    events = read_game_log((installation.folder / "events.jsonl").read_bytes(), "events.jsonl")
    assert sum(event.event.startswith("pickup") for event in events) == sum(player["pickups"] for player in players)
    with av.open(installation.folder / "view.mp4") as video:
        assert (video.streams.video[0].frames, video.streams.video[0].height) == (140, 360)
    assert sorted(path.name for path in installation.folder.iterdir()) == ["events.jsonl", "view.mp4"]


def test_the_manuals_own_bot_plays_from_the_working_folder(installation):
    bot, test = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    (installation.folder / "sentry.py").write_text(bot)
    subprocess.run([sys.executable, "-c", test], cwd=installation.folder, check=True)
    assert "sentry:Sentry,sweep=5" in installation.run("arena", "spar", "sentry:Sentry,sweep=5", "--seconds", 1).stdout


def test_two_matches_run_at_once_and_one_with_the_engines_bot_repeats_from_its_seed():
    duel = plan("ice-improved", tics=350, with_engine_bot=True)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(play_match, [duel, duel])
    assert first.events == second.events
    assert replace(first.figures[0], decision_ms={}) == replace(second.figures[0], decision_ms={})
    assert first.figures[0].pickups > 0


@pytest.mark.parametrize(
    ("bots", "patience", "cause"),
    [
        (["idle", "Crashes"], 120, "stopped by Player 2: its engine stopped"),
        (["Hangs"], 1, "hung: nothing came from Player 1"),
        (["Dies"], 120, "Player 1: its process died"),
        (["Raises"], 120, r"KeyError\('lost'\) in .*faulty_bots.py, line"),
    ],
)
def test_a_fault_ends_the_match_with_its_cause_and_leaves_no_process(bots, patience, cause, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    named = [bot if bot.islower() else f"tests.arena.faulty_bots:{bot}" for bot in bots]
    with pytest.raises(MatchError, match=cause):
        play_match(plan(*named, patience=patience))
    wait_until(lambda: not marked(tmp_path))


def test_engines_that_fail_to_join_are_started_afresh():
    assert play_match(plan("idle", "tests.arena.faulty_bots:FalseStart")).tics == 35


def test_killing_the_command_leaves_no_process_and_no_file(installation):
    (scratch := installation.folder / "scratch").mkdir()
    installation.environment["TMPDIR"] = str(scratch)
    command, _ = installation.start("arena", "spar", "idle", "idle", "--seconds", 3600)
    wait_until(lambda: marked(scratch).count("vizdoom") == 2)
    command.kill()
    wait_until(lambda: not marked(scratch) and not list(scratch.iterdir()))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["spar", *["idle"] * 11], "from 1 to 10 players"),
        (["spar", "ice", "--seconds", "nan"], "from 0.1 to 3600"),
        (["spar", "ice", "--video", "nowhere/view.mp4"], "Cannot write"),
        (["send", ".", "--token", "any"], "holds no match"),
    ],
)
def test_bad_input_is_refused_before_any_engine_starts(installation, arguments, cause):
    done = installation.run("arena", *arguments, check=False)
    assert done.returncode
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_without_the_extra_the_command_says_how_to_install_it():
    script = "import sys; sys.modules['vizdoom'] = None; from botprize.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "arena", "spar", "ice"], capture_output=True, text=True)
    assert done.returncode == 1
    assert 'pip install "botprize[arena]"' in done.stderr
