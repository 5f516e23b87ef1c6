"""Times `botprize analyse` for a PDF of 10 players, against the same analysis as JSON.

Run with `python -m tests.benchmarks.pdf_report`, on Linux or macOS. Each figure is the best of five runs.
"""

import os
import tempfile
from pathlib import Path

from tests.benchmarks.analysis import RUNS, crowd, measured

JUDGES = 40


def main() -> None:
    print("| Format | CPU seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder, "crowd.csv"), Path(folder, "output")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        crowd(JUDGES).to_csv(file, index=False)
        for ending in ("json", "pdf"):
            command = "-m", "botprize", "analyse", str(file), "-o", str(Path(folder, f"report.{ending}"))
            print(f"| {ending} | {min(measured(*command, output=output)[1] for _ in range(RUNS)):.2f} |")


if __name__ == "__main__":
    main()
