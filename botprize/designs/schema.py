"""What a design holds. Export, import, copies, pilots and the pre-registration all go by these tables.

To add a setting that a model's field stores, add one `stored(…)` to its table. A field that is added to
`crowds.RULES` is here already. A test fails on any field of these models that is neither here nor in `LEFT_OUT`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import models

from botprize.designs.settings import Setting, stored
from judging.domain.schedule.timetable import MAX_MINUTES
from judging.formats.limits import MAX_ROSTER_ENTRIES
from judging.models import ConsentText, Context, Participant, Question, Role, Study
from judging.scheduling.limits import MAX_GAMES, MAX_IN_ROLE, MAX_SLOTS
from recordings.clips.domain import crowds
from recordings.clips.domain.clips import MAX_CLIPS
from recordings.clips.domain.game_logs import MAX_OFFSET_MS
from recordings.clips.domain.trials.listed_lineups import MAX_LINEUPS
from recordings.media.limits import MAX_SECONDS
from recordings.models import Clip, Crowd, Factor, Flag, ThinkAloud

#: A design, or one of its tables or rows: plain values by their keys in the file, with every default filled in.
Values = dict[str, Any]


@dataclass(frozen=True)
class Table:
    #: Its name in the file. The settings at the top have none.
    key: str
    settings: tuple[Setting, ...]
    #: For a list such as `[[players]]`, the most rows.
    max_rows: int | None = None

    @property
    def heading(self) -> str:
        return f"[[{self.key}]]" if self.max_rows else f"[{self.key}]"

    def defaults(self) -> Values:
        return {setting.key: setting.default for setting in self.settings}

    def values_of(self, row: models.Model) -> Values:
        """The settings that this row stores, and the defaults of the others."""
        return self.defaults() | {setting.key: setting.read_from(row) for setting in self._stored_in(type(row))}

    def fields_for(self, model: type[models.Model], values: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments with which to make a row of this model."""
        return {each.field.name: each.to_store(values[each.key]) for each in self._stored_in(model) if each.field}

    def _stored_in(self, model: type[models.Model]) -> Iterable[Setting]:
        return (setting for setting in self.settings if setting.field and setting.field.model is model)


TOP = Table("", (
    stored(Study, "name", bears_on_results=False),
    stored(Study, "slug", bears_on_results=False),
    stored(Study, "protocol"),
    stored(Study, "language"),
    stored(Study, "margin"),
    stored(Study, "planned_judges"),
    stored(Study, "is_sealed", key="sealed"),
    stored(Study, "time_zone", bears_on_results=False),
    Setting("contexts", str, [], many=True),
    stored(Study, "instructions"),
    stored(ConsentText, "text", key="consent", required=False, bears_on_results=False),
    # The field's own default is for the consent texts of earlier releases.
    stored(ConsentText, "also_recorded", default="", bears_on_results=False),
    stored(Study, "debrief", bears_on_results=False),
))  # fmt: skip
SCHEDULE = Table("schedule", (
    Setting("games", int, between=(1, MAX_GAMES)),
    # More slots are added as judges come, so their number settles nothing.
    Setting("slots", int, between=(1, MAX_SLOTS), bears_on_results=False),
    Setting("bots_per_match", int, between=(1, MAX_IN_ROLE)),
    Setting("minutes", int, between=(1, MAX_MINUTES)),
    Setting("practice", bool, False),
))  # fmt: skip
CROWD = Table("crowd", (
    *(stored(Crowd, name) for name in crowds.RULES if name != "excluding"),
    stored(Crowd, "excluding", type=str, many=True, choices=tuple(Flag.values)),
    stored(Crowd, "quota"),
    stored(Crowd, "needs_id"),
    stored(Crowd, "id_parameter", bears_on_results=False),
    stored(Crowd, "hold_minutes", bears_on_results=False),
    stored(Crowd, "joins_limit", bears_on_results=False),
))  # fmt: skip
TRIALS = Table("trials", tuple(stored(Crowd, name) for name in crowds.TRIAL_RULES if name != "lineups"))
THINK_ALOUD = Table("think_aloud", (
    stored(ThinkAloud, "capture"),
    stored(ThinkAloud, "double_coding"),
    stored(ThinkAloud, "hide_suggestions"),
    # These shape a transcript that people then correct.
    stored(ThinkAloud, "language", bears_on_results=False),
    stored(ThinkAloud, "model", bears_on_results=False),
    stored(ThinkAloud, "engine", bears_on_results=False),
    stored(ThinkAloud, "glossary", many=True, bears_on_results=False),
    stored(ThinkAloud, "audio_expires_on", bears_on_results=False),
))  # fmt: skip
PLAYERS = Table("players", max_rows=MAX_ROSTER_ENTRIES, settings=(
    stored(Participant, "name"),
    stored(Participant, "role", choices=(Role.HUMAN.value, Role.BOT.value)),
    stored(Participant, "version"),
    stored(Participant, "notes", bears_on_results=False),
))  # fmt: skip
LINEUPS = Table("lineups", (Setting("players", str, [], required=True, many=True),), max_rows=MAX_LINEUPS)
#: Its rows are read and written by `judging.questions.fields`.
QUESTIONS = Table("questions", (), max_rows=100)
QUESTIONNAIRE = Table("questionnaire", max_rows=100, settings=(
    stored(Question, "text"),
    stored(Question, "when"),
    stored(Question, "kind", key="type"),
    stored(Question, "choices", many=True),
    stored(Question, "is_required", key="required"),
    stored(Question, "feeds"),
    stored(Question, "least", key="screen_out_below"),
    stored(Question, "refused", key="screen_out", many=True),
))  # fmt: skip
CODEBOOK = Table("codebook", max_rows=100, settings=(
    stored(Factor, "key"),
    stored(Factor, "name"),
    stored(Factor, "description"),
))  # fmt: skip
CLIPS = Table("clips", max_rows=MAX_CLIPS, settings=(
    # The pre-registration has the hash of a video's bytes in place of its path.
    Setting("file", str, "", required=True, bears_on_results=False),
    Setting("player", str, "", required=True),
    Setting("context", str, ""),
    stored(Clip, "scene"),
    stored(Clip, "is_practice", key="practice"),
    stored(Clip, "muted"),
    Setting("start", float, 0.0, between=(0, MAX_SECONDS)),
    Setting("end", float, between=(0, MAX_SECONDS)),
    stored(Clip, "mask", type=float, many=True),
    # A game log is evidence, which can be attached at any time.
    Setting("log", str, "", bears_on_results=False),
    Setting("log_offset", float, 0.0, between=(-MAX_OFFSET_MS // 1000, MAX_OFFSET_MS // 1000), bears_on_results=False),
))  # fmt: skip
#: In the order of the file.
TABLES = (SCHEDULE, CROWD, TRIALS, THINK_ALOUD, PLAYERS, LINEUPS, QUESTIONS, QUESTIONNAIRE, CODEBOOK, CLIPS)

PAYS = "Whoever knows it can claim a viewer's pay, so a design never holds it. Set it on the study's Viewers page."
_STATE = "It records what has happened in one study, and is no part of a design."
_LINK = "Links are secret, and each study makes its own."
_ELSEWHERE = "A design holds this under other keys. Export one to see them."
_OF_JUDGES = "A design holds no judges."
#: Every other field of the models that a design describes, with the reason.
LEFT_OUT: dict[type[models.Model], dict[str, str]] = {
    Study: dict.fromkeys(["projector_token", "crowd_token"], _LINK)
    | dict.fromkeys(["schedule_options", "schedule_plan", "questions_revision"], _ELSEWHERE)
    | dict.fromkeys(["created_at", "released_at", "opened_at", "closed_at", "published_at", "is_arriving"], _STATE)
    | dict.fromkeys(["message", "simulated", "is_pilot", "pilot_of"], _STATE),
    Crowd: dict.fromkeys(["completion_code", "completion_url", "screen_out_code", "screen_out_url"], PAYS)
    | {"is_paused": _STATE},
    Participant: dict.fromkeys(["experience", "judge_group", "slot", "excluded_because", "replaced_at"], _OF_JUDGES)
    | dict.fromkeys(["is_absent", "seen_at", "former_names", "withdrawn_at", "source"], _STATE)
    | {"link_token": _LINK},
    Clip: dict.fromkeys(["match", "footage", "part", "start_ms", "end_ms"], _ELSEWHERE)
    | dict.fromkeys(["cut_from", "is_retired", "video", "lost_video", "duration_ms"], _STATE),
    Context: {"name": _ELSEWHERE, "source": _STATE},
    ConsentText: dict.fromkeys(["version", "created_at"], _STATE),
    Factor: {"adopted": "A theme that a coder has only proposed is not in the codebook."},
    Question: {},
    ThinkAloud: {},
}
