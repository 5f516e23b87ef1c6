"""An invented study with a 1–7 rating, a slider, a score of five items, fun on −3 to 3, and confidence."""

import numpy as np
import pandas as pd

LEVELS = {"Ada": 0.8, "Ben": 0.7, "Drone": 0.2, "Mimic": 0.65, "Rusher": 0.4}
HUMANS = ("Ada", "Ben")
ITEMS = ("decides", "mechanical", "responds", "scripted", "slips")
REVERSED = ("mechanical", "scripted")
#: low, high, score, reversed, humanness
SCALES = {
    "rating": (1, 7, "", "no", "yes"),
    "human_chance": (0, 100, "", "no", "yes"),
    "fun": (-3, 3, "", "no", "no"),
    "confidence": (1, 5, "", "no", "no"),
    **{item: (1, 7, "impression", "yes" if item in REVERSED else "no", "yes") for item in ITEMS},
}
COLUMNS = ["judge", "match", "player", "kind", "measure", "value", "low", "high", "score", "reversed", "humanness"]


def own_table(seed=1, judges=8):
    """The judgement table as such a study exports it. Each judge meets each player once, in a match of their own."""
    random, rows = np.random.default_rng(seed), []
    for judge in range(judges):
        for player, level in LEVELS.items():
            seeming, kind = level + random.normal(0, 0.15), "human" if player in HUMANS else "bot"
            for key, (low, high, score, backwards, humanness) in SCALES.items():
                share = np.clip(seeming + random.normal(0, 0.12), 0, 1)
                value = low + round((high - low) * (1 - share if backwards == "yes" else share))
                rows.append(
                    (f"J{judge}", f"M{judge}{player}", player, kind, key, value, low, high, score, backwards, humanness)
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def wide(table):
    return table.pivot_table("value", ["judge", "player", "kind"], "measure")
