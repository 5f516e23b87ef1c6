"""Ready-made questions, which fixtures/questions.toml holds in the form of a design file."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from botprize.base.fixture_files import fixture_path
from judging.questions.specs import CHOICE


@dataclass(frozen=True)
class Preset:
    name: str
    questions: list[dict[str, Any]]

    def suits(self, ballot: str, *, may_compare: bool) -> bool:
        first = self.questions[0]
        return first.get("ballot", ballot) == ballot and (may_compare or first["key"] != CHOICE)


@cache
def presets() -> dict[str, Preset]:
    return {
        key: Preset(**each) for key, each in tomllib.loads(fixture_path("questions.toml").read_text("utf-8")).items()
    }
