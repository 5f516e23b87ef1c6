"""A study with one real object of every type that an address can name."""

import re

from django.core.files.base import ContentFile
from django.test import Client

from botprize.designs import pilots
from botprize.designs.preregistration import records
from botprize.evolution.algorithm import genomes
from botprize.evolution.domain import runs
from botprize.evolution.models import Run
from judging.domain.access import team, tokens
from judging.domain.actors import OPERATOR
from judging.domain.importing import previews
from judging.domain.participants import questionnaires, roster
from judging.domain.schedule import schedules
from judging.scheduling.design import Options
from recordings.clips.domain import game_logs
from recordings.models import Clip
from tests.factories import assignment_of, cast, open_round, rostered_study
from tests.recordings.crowds import add_ready_clips, answer, join
from tests.recordings.factories import transcript

#: For the words of an address that come before `<pk>` or `<key>`, the type of object that it names.
TYPES = {
    r"(people|roster|links|changes|consent)/<pk>": "participant",
    r"contexts/<pk>": "context",
    r"import/<pk>": "pending file",
    r"imports/<pk>": "import",
    r"ballots/<pk>": "assignment",
    r"questions/<pk>": "question",
    r"pilots/<pk>": "pilot",
    r"team/<pk>": "membership",
    r"tokens/<pk>": "token",
    r"factors/<pk>": "factor",
    r"(footage|cut/<kind>)/<pk>": "footage",
    r"(parts|pictures)/<pk>": "part",
    r"disagreements/<key>/<pk>": "utterance",
    r"(individuals|expert/<token>/clips)/<pk>": "individual",
    r"(matches|live|correct|ballot|j/<token>/recordings)/<key>": "match",
    r"(clips|v/<token>/recordings)/<key>": "clip",
    r"(<slug>/recordings|review|disagreements)/<key>": "recording",
    r"orders/<key>": "file request",
}
NOTHING = dict.fromkeys(TYPES.values(), 999_999_999)


class Furnished:
    def __init__(self, slug):
        study = self.study = rostered_study("botprize-2014", (3, 1, 2), slug=slug)
        context = roster.add_context(study, "Low gravity", by=OPERATOR)
        schedules.make_schedule(study, Options(seed=1), by=OPERATOR, release=True)
        records.record(study, by=OPERATOR)
        pilot = pilots.start_pilot(study, judges=0, by=OPERATOR)
        open_round(study, 1)
        study.refresh_from_db()
        cast(own := assignment_of(study), 1, reason="Planted reason")
        add_ready_clips(study, 1)
        self.viewer = join(client := Client(), study)
        answer(client, self.viewer)
        clip, recording = Clip.objects.filter(match__study=study, viewings__isnull=False).first(), transcript(study)
        part = recording.parts.get()
        for file in recording.audio, part.picture, clip.footage.picture:
            file.save("stand-in", ContentFile(b"media"))
        for match in clip.match, own.match:
            game_logs.attach_log(match, ContentFile(b"time_ms,event\n1,jump\n", "log.csv"), by=OPERATOR)
        tokens.issue_token("Spare", study=study, by=OPERATOR)
        run = Run(slug=slug, preset="Confidential")
        runs.start_run(run, genomes.preset("nizorbot"), by=OPERATOR)
        self.ids = NOTHING | {
            "participant": own.judge_id,
            "context": context.pk,
            "pending file": previews.hold_file(study, ContentFile(b"judge\n", "votes.csv")).pk,
            "import": study.imports.create(state="complete").pk,
            "assignment": own.pk,
            "question": questionnaires.add_question(study, {"text": "Why?", "when": "after"}, by=OPERATOR).pk,
            "pilot": pilot.pk,
            "membership": team.invite(study, f"{slug}-member", "crew", by=OPERATOR).pk,
            "token": study.tokens.get().pk,
            "factor": study.factors.first().pk,
            "footage": clip.footage_id,
            "part": part.pk,
            "utterance": recording.utterances.first().pk,
            "individual": run.individuals.first().pk,
            "match": own.match.key,
            "clip": clip.match.key,
            "recording": recording.key,
        }

    def path_of(self, route, ids=None):
        """`ids` gives other objects, by type, in place of this study's own."""
        fixed = {"slug": self.study.slug, "ending": "vtt", "table": "marks", "kind": "footage", "action": "code"}
        fixed |= {"ballot": "live", "question": "reason"}
        ids, types = self.ids | (ids or {}), types_in(route)
        return "/" + re.sub(r"<(\w+)>", lambda slot: str(ids.get(types.get(slot[1]), fixed.get(slot[1], 1))), route)


def types_in(route):
    """The type of object behind each of a route's ids. A route that names an unknown type fails here."""
    return {
        slot: next(kind for words, kind in TYPES.items() if words.endswith(f"<{slot}>") and re.search(words, route))
        for slot in ("key", "pk")
        if f"<{slot}>" in route
    }
