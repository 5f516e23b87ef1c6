"""Times `botprize analyse --format json` on a million judgements or choices, against only reading the file.

Run with `python -m tests.benchmarks.analysis [judgements] [choices]`, on Linux or macOS. Each figure is the best of
five runs.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

CLIPS, PLAYERS, HUMANS, VOTES_A_JUDGE = 400, 10, 4, 50
RUNS = 5
#: For each kind of row, the function that makes its table, and the result tables that it must fill.
KINDS = {
    "judgements": ("crowd", ("scores", "comparisons", "relative", "humanness", "judges", "agreement")),
    "choices": ("choosing_crowd", ("wins", "pairs", "strengths", "differences", "side")),
}


def crowd(judges: int) -> pd.DataFrame:
    """Each judge votes on 50 of the 400 clips. Half of the clips count as first-person, so that H has its table."""
    random = np.random.default_rng(1)
    judge = np.repeat(np.arange(judges), VOTES_A_JUDGE)
    clip = random.random((judges, CLIPS)).argsort(axis=1)[:, :VOTES_A_JUDGE].ravel()
    player = clip % PLAYERS
    seems = 0.5 - player / 10 + random.normal(0, 0.5, judges)[judge] + random.normal(0, 0.4, CLIPS)[clip]
    columns = {
        "judge": pd.Series(judge).map("viewer-{:05}".format),
        "match": pd.Series(clip).map("clip-{:03}".format),
        "player": pd.Series(player).map("Player {}".format),
        "kind": np.where(player < HUMANS, "human", "bot"),
        "measure": np.where(clip // (2 * PLAYERS) % 2, "fpa", "tpa"),
        "value": (seems + random.normal(size=len(clip)) > 0).astype(int),
        "context": np.where(clip // PLAYERS % 2, "low gravity", "normal"),
    }
    return pd.DataFrame(columns)


def choosing_crowd(judges: int) -> pd.DataFrame:
    """Each judge makes 50 choices among 20 players, who have 20 clips each."""
    # Imported here, so that the process that measures the others stays small.
    from tests.analysis.simulated_choices import Crowd, choice_table

    design = Crowd(judges, VOTES_A_JUDGE, clips=20, players=20, tie=0.2)
    return choice_table(design.study(np.random.default_rng(1), np.linspace(1, -1, 20)))


def measured(*arguments: str, output: Path) -> tuple[float, float, float]:
    """A Python process's seconds by the clock, CPU seconds and peak megabytes."""
    start = time.perf_counter()
    with output.open("wb") as results:
        process = subprocess.Popen([sys.executable, *arguments], stdout=results, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main(kind: str) -> None:
    make, tables = KINDS[kind]
    print(f"| {kind.capitalize()} | Process | Seconds | CPU seconds | Peak MB | × read_csv | × read_csv, CPU |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder, "crowd.csv"), Path(folder, "report.json")
        # Without cached bytecode both would spend most of their time compiling pandas, which flatters the ratio.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        for judges in (2_000, 20_000):
            # In a process of its own: a child's peak memory starts from its parent's.
            write = f"from tests.benchmarks import analysis; analysis.{make}({judges})"
            write += f".to_csv({str(file)!r}, index=False)"
            measured("-c", write, output=output)
            commands = {
                "`pandas.read_csv`": ("-c", f"import pandas; pandas.read_csv({str(file)!r})"),
                "`botprize analyse`": ("-m", "botprize", "analyse", str(file), "--format", "json"),
            }
            runs = [[measured(*command, output=output) for command in commands.values()] for _ in range(RUNS)]
            report = json.loads(output.read_bytes())
            assert all(report[table] for table in tables)
            best = np.min(runs, axis=0)
            for name, (wall, cpu, peak) in zip(commands, best, strict=True):
                ratios = f"{wall / best[0, 0]:.1f} | {cpu / best[0, 1]:.1f}"
                print(f"| {judges * VOTES_A_JUDGE:,} | {name} | {wall:.2f} | {cpu:.2f} | {peak:.0f} | {ratios} |")


if __name__ == "__main__":
    for name in sys.argv[1:] or KINDS:
        main(name)
