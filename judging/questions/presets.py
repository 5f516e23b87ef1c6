"""Ready-made questions, which fixtures/questions.toml holds in the form of a design file."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from botprize.base.fixture_files import fixture_path


@dataclass(frozen=True)
class Preset:
    name: str
    questions: list[dict[str, Any]]
    #: The property of a `Protocol` that must hold for this to be offered, if any.
    needs: str = ""


@cache
def presets() -> dict[str, Preset]:
    return {
        key: Preset(**each) for key, each in tomllib.loads(fixture_path("questions.toml").read_text("utf-8")).items()
    }
