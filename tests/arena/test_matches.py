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

from botprize.arena.bot_loader import read_bot_spec
from botprize.arena.game.match_plan import Entrant, MatchError, Plan
from botprize.arena.game.referee import play_match
from botprize.base.errors import InputError
from judging.formats.logs.game_logs import read_game_log
from tests.installation import wait_until

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs" / "bot-maker" / "arena.md").read_text("utf-8")


def plan(*bots, tics=7, **rest):
    return Plan([Entrant(f"Player {seat + 1}", read_bot_spec(bot)) for seat, bot in enumerate(bots)], tics, 1, **rest)


def marked(folder):
    """The names of living processes with this temporary folder, which a test's players and engines inherit."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("TMPDIR") == str(folder):
                found.append(process.name())
    return found


def test_a_film_is_brightened(arena, tmp_path):
    """Against the engine's bot a seed repeats. Without the gamma table this view has a mean of 130."""
    arena("spar", "idle", "--engine-bot", "--seconds", 0.3, "--seed", 1, "--video", tmp_path / "view.mp4")
    with av.open(tmp_path / "view.mp4") as video:
        assert next(video.decode(video=0)).to_ndarray(format="gray").mean() > 140


def test_spar_plays_a_real_match_with_no_server_and_no_data_folder(installation):
    bots = ["ice", "ice-improved,items=false", "mirror"]
    options = ["--seconds", 3, "--seed", 1, "--format", "json", "--video", "view.mp4", "--log", "events.jsonl"]
    players = json.loads(installation.run("arena", "spar", *bots, *options).stdout)["players"]
    assert [player["bot"] for player in players] == bots
    assert all({"frags", "deaths", "pickups", "weapon_changes"} < player.keys() for player in players)
    assert all(player["distance"] > 0 for player in players)
    events = read_game_log((installation.folder / "events.jsonl").read_bytes(), "events.jsonl")
    assert sum(event.event.startswith("pickup") for event in events) == sum(player["pickups"] for player in players)
    with av.open(installation.folder / "view.mp4") as video:
        assert (video.streams.video[0].frames, video.streams.video[0].height) == (105, 360)
    assert sorted(path.name for path in installation.folder.iterdir()) == ["events.jsonl", "view.mp4"]


def test_the_manuals_own_bot_passes_its_test_and_plays_from_the_working_folder(arena, tmp_path, monkeypatch):
    bot, test = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    (tmp_path / "sentry.py").write_text(bot)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert "sentry:Sentry,sweep=5" in arena("spar", "sentry:Sentry,sweep=5", "--seconds", 0.2).out
    exec(test, {})


def test_two_matches_run_at_once_and_a_duel_repeats_from_its_seed_filmed_or_not(tmp_path):
    duel = plan("nizor", tics=105, with_engine_bot=True)
    filmed = replace(duel, entrants=[replace(duel.entrants[0], film=tmp_path / "clip.mp4")])
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(play_match, [duel, filmed])
    assert first.events == second.events
    assert replace(first.stats[0], decision_ms={}) == replace(second.stats[0], decision_ms={})
    assert first.stats[0].distance > 100


@pytest.mark.parametrize(
    ("bots", "timeout", "cause"),
    [
        (["idle", "Crashes"], 120, "stopped by Player 2: its engine stopped"),
        (["Hangs"], 1, "hung: nothing came from Player 1"),
        (["Dies"], 120, "Player 1: its process died"),
        (["Raises"], 120, r"KeyError\('lost'\) in .*faulty_bots.py, line"),
    ],
)
def test_a_fault_ends_the_match_with_its_cause_and_leaves_no_process(bots, timeout, cause, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    named = [bot if bot.islower() else f"tests.arena.faulty_bots:{bot}" for bot in bots]
    with pytest.raises(MatchError, match=cause):
        play_match(plan(*named, timeout=timeout))
    wait_until(lambda: not marked(tmp_path))


def test_engines_that_fail_to_join_are_started_afresh():
    assert play_match(plan("idle", "tests.arena.faulty_bots:FalseStart")).tics == 7


def test_killing_the_command_leaves_no_process_and_no_file(installation):
    (scratch := installation.folder / "scratch").mkdir()
    installation.environment["TMPDIR"] = str(scratch)
    command, _ = installation.start("arena", "spar", "idle", "idle", "--seconds", 3600)
    wait_until(lambda: marked(scratch).count("vizdoom") == 2)
    command.kill()
    wait_until(lambda: not marked(scratch) and not list(scratch.iterdir()))


def test_stopping_the_command_keeps_an_earlier_film_and_leaves_no_broken_one(installation):
    (film := installation.folder / "view.mp4").write_text("earlier")
    command, log = installation.start("arena", "spar", "idle", "--seconds", 3600, "--video", film)
    wait_until(lambda: list(installation.folder.glob(".view.mp4.*")))
    command.terminate()
    assert command.wait(120) == 143
    assert (film.read_text(), set(installation.folder.iterdir())) == ("earlier", {film, log})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["spar", *["idle"] * 11], "from 1 to 10 players"),
        (["spar", "ice", "--video", "nowhere/view.mp4"], "Cannot write"),
        (["send", ".", "--token", "any"], "holds no match"),
    ],
)
def test_bad_input_is_refused_before_any_engine_starts(arena, arguments, cause):
    with pytest.raises(InputError, match=cause):
        arena(*arguments)


def test_a_length_that_is_no_number_is_refused(arena, capsys):
    with pytest.raises(SystemExit):
        arena("spar", "ice", "--seconds", "nan")
    assert "from 0.1 to 3600" in capsys.readouterr().err


def test_without_the_extra_the_command_says_how_to_install_it():
    script = "import sys; sys.modules['vizdoom'] = None; from botprize.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "arena", "spar", "ice"], capture_output=True, text=True)
    assert done.returncode == 1
    assert 'pip install "botprize[arena]"' in done.stderr
