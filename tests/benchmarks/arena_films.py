"""The picture of the arena's films, and how much of their clips shows an opponent near."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from botprize.arena.bot_loader import read_bot_spec
from botprize.arena.game.encounters import clip_spans
from botprize.arena.game.match_plan import Entrant, Plan
from botprize.arena.game.referee import play_match
from botprize.arena.world import tics

BOTS = ("ice", "ice-improved", "mirror")
LUMA = (0.299, 0.587, 0.114)


def describe_picture(films):
    """A frame's brightness is its mean luma. It is washed red if its mean red is over twice its green and its blue."""
    colours = []
    for film in films:
        with av.open(str(film)) as video:
            colours += [frame.to_ndarray(format="rgb24")[::8, ::8].mean((0, 1)) for frame in video.decode(video=0)]
    colours = np.array(colours)
    is_red = colours[:, 0] > 2 * colours[:, 1:].max(1)
    return (
        f"{len(colours)} frames, {is_red.sum()} washed red, median brightness {np.median(colours @ LUMA):.0f} of 255."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", nargs="*", type=Path, help="measure only the picture of these, and play no match")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clip-seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.films:
        print(describe_picture(options.films))
        return
    with TemporaryDirectory() as folder:
        entrants = [Entrant(bot, read_bot_spec(bot), Path(folder, f"{bot}.mp4")) for bot in BOTS]
        outcome = play_match(Plan(entrants, tics(options.seconds), options.seed))
        print(describe_picture(entrant.film for entrant in entrants))
    films, clips = [], []
    for moments in outcome.moments:
        films.append(near := np.array([moment.has_opponent_near for moment in moments]))
        clips += [near[span] for span in clip_spans(moments, tics(options.clip_seconds))]
    print(f"An opponent is near in {np.mean(films):.0%} of the films, and {np.mean(clips):.0%} of {len(clips)} clips.")


if __name__ == "__main__":
    main()
