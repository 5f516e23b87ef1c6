"""The manual's run of evolution on a real server, and its winner's gain over the first generation on fresh seeds."""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from scipy import stats

from botprize.arena.commands.output import table
from tests.installation import Installation

#: No review falls due, so this measures the breeding alone.
SETTINGS = {
    "preset": "nizorbot",
    "population": 12,
    "opponent": "ice-improved",
    "match_seconds": 60,
    "last_generation": 10,
    "play_off_matches": 10,
    "fresh_seeds": 60,
    "seed": 1,
}
TARGET = 1.5


def all_matches(api, slug):
    matches, route = [], f"evolutions/{slug}/matches/"
    while route:
        page = api.get(route).raise_for_status().json()
        matches, route = matches + page["results"], page["next"]
    return matches


def report(matches):
    """Each fresh seed has two matches: first a member of the first generation's, and then the winner's."""
    measured = [{"fitness": each["fitness"], **each["result"]} for each in matches if each["stage"] == "measurement"]
    rows, verdict = [["A match", "First generation", "Winner", "Difference", "95% interval"]], ""
    for key in measured[0]:
        old, new = ([result[key] for result in measured[side::2]] for side in (0, 1))
        low, high = stats.ttest_rel(new, old).confidence_interval()
        before, after = statistics.fmean(old), statistics.fmean(new)
        rows.append([key, f"{before:.2f}", f"{after:.2f}", f"{after - before:+.2f}", f"{low:+.2f} to {high:+.2f}"])
        if key == "fitness":
            verdict = "met" if after - before >= TARGET and low > 0 else "missed"
    target = f"The target, a gain of {TARGET} with its interval above 0, is {verdict}."
    return f"{table(rows)}\n{len(measured) // 2} fresh seeds; {len(matches)} matches in all. {target}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (SETTINGS | {"jobs": os.cpu_count()}).items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    asked = vars(parser.parse_args())
    jobs, began = asked.pop("jobs"), time.monotonic()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as venue:
        api = venue.serve().api
        asked |= {"slug": "run", "replays_kept": True, "review_every": asked["last_generation"]}
        api.post("evolutions/", json=asked).raise_for_status()
        token = venue.run("token", "arena", "--run", "run").stdout.split()[-1]
        venue.environment |= {"BOTPRIZE_URL": venue.url, "BOTPRIZE_TOKEN": token}
        print(venue.run("arena", "evolve", "run", "--jobs", jobs, "--no-clips").stdout)
        print(report(all_matches(api, "run")), f"It took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
