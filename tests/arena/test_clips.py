import av
import numpy as np
import pytest

from botprize.arena.bot_loader import BUILT_IN, BotSpec, read_bot_spec
from botprize.arena.bots.nizor import Nizor
from botprize.arena.commands.clip_players import clip_players
from botprize.arena.game.encounters import NEAR, clip_spans, moment_of, scene_of
from botprize.arena.game.match_plan import Moment, Person
from botprize.arena.game.video_recorder import VideoRecorder, cut
from botprize.arena.geometry import ORIGIN, Point
from botprize.arena.maps.wad import starting_points
from botprize.arena.world import tics
from botprize.base.errors import InputError
from tests.arena.situations import body, foe, seen


@pytest.mark.parametrize(
    ("seconds", "near", "starts"),
    [
        (60, [14, 15, 40, 41], [10, 36]),
        (60, [0, 59], [0, 50]),
        (20, range(15), [0, 10]),
        (25, [], [0, 10]),
        (9, [3, 4], []),
    ],
    ids=["centred", "at the ends", "no overlap", "no encounter", "too short"],
)
def test_clips_are_cut_around_encounters(seconds, near, starts):
    moments = [Moment(ORIGIN, tic // tics(1) in near) for tic in range(tics(seconds))]
    assert clip_spans(moments, tics(10)) == [range(tics(start), tics(start + 10)) for start in starts]


def test_only_an_opponent_on_the_screen_and_close_by_is_near():
    views = [seen(body()), seen(body(), foe(2 * NEAR)), seen(body(), foe(NEAR / 2))]
    assert [moment_of(view).has_opponent_near for view in views] == [False, False, True]


def test_clips_that_start_in_one_place_share_a_scene():
    scenes = [scene_of(Moment(start, False)) for start in starting_points()]
    assert scenes == [scene_of(Moment(Point(x + 20, y - 20), True)) for x, y in starting_points()]
    assert len(set(scenes)) == 11


def test_a_cut_holds_exactly_its_frames_and_starts_at_zero(tmp_path):
    recorder = VideoRecorder(tmp_path / "film.mp4")
    for tic in range(120):
        recorder.add(np.full((36, 64, 3), 2 * tic, np.uint8))
    recorder.close()
    cut(tmp_path / "film.mp4", range(35, 87), tmp_path / "clip.mp4")
    with av.open(str(tmp_path / "clip.mp4")) as clip:
        frames = list(clip.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(52) / 35)
    assert [frame.to_ndarray(format="rgb24").mean() for frame in frames] == pytest.approx(range(70, 174, 2), abs=4)


NOISY = "aim_noise=0.13"


@pytest.mark.parametrize(
    ("bots", "roster", "expected"),
    [
        ([f"ice,{NOISY}"], {}, [("ice", NOISY)]),
        ([f"ice,{NOISY}", "ice", "ice"], {}, [(f"ice {NOISY}", NOISY), ("ice", ""), ("ice", "")]),
        (["ICE, aim_noise=.130"], {"ice": NOISY}, [("ice", NOISY)]),
        (["ice"], {"ice": NOISY}, [("ice default", "default")]),
        ([f"ice,{NOISY}"], {"ice": "", f"ice {NOISY}": NOISY}, [(f"ice {NOISY}", NOISY)]),
        (["ice-improved,weapon_change=on"], {}, [("ice-improved", "")]),
        ([f"ice,{NOISY}", "ice"], {f"ice,{NOISY}": "", "ice": ""}, [(f"ice,{NOISY}", ""), ("ice", "")]),
    ],
    ids=["one", "several", "typed otherwise", "default later", "again", "unchanged", "earlier release"],
)
def test_each_version_of_a_bot_is_one_player(bots, roster, expected):
    rows = [{"name": name, "role": "bot", "version": version} for name, version in roster.items()]
    assert [(each.name, each.version) for each in clip_players([*map(read_bot_spec, bots)], rows)] == expected


def test_individuals_are_versions_of_their_bot_with_names_that_fit():
    genomes = [{name: getattr(gene, end) for name, gene in Nizor.parameters().items()} for end in ("low", "high")]
    first, second = clip_players([BotSpec("best.json", BUILT_IN["nizor"], genes) for genes in genomes], [])
    assert (first.name, second.name) == ("nizor", f"nizor {second.version}")
    assert len(second.name) < 200


def test_a_persons_play_never_goes_under_a_bots_name():
    with pytest.raises(InputError, match="“ice” is a bot"):
        clip_players([Person("Ice")], [{"name": "ice", "role": "bot", "version": ""}])
