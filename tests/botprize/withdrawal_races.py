"""Run in `botprize shell`: each kind of write meets its author's withdrawal, in both orders, on the real database."""

import io
import json
from concurrent.futures import ThreadPoolExecutor, wait

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.test import Client

from botprize.base.errors import StudyError
from botprize.privacy import wiping, withdrawal
from judging.domain.actors import OPERATOR
from judging.domain.contest_day import game_reports
from judging.domain.participants import consent, questionnaires
from judging.domain.voting import ballots
from judging.models import Participant, Question
from judging.questions.answers import MATCH_REASON, Blank
from recordings import job_kinds
from recordings.clips.domain import crowds, encoding
from recordings.clips.domain.viewers import admission, clip_assignment, viewings
from recordings.coding.domain import transcript_edits
from recordings.jobs import job_queue
from recordings.models import Clip, Job, Viewer
from recordings.storage import media_files, orphan_files
from tests.factories import assignment_of, cast, main_answers, running_study
from tests.recordings.crowds import add_ready_clips, join
from tests.recordings.factories import code, coder_of, configure, deliver, transcript

#: Every table of what a person gives, with its path to them.
GIVEN = {
    "judging.ballot": "assignment__judge",
    "judging.hit": "shooter__player",
    "judging.reply": "participant",
    "judging.consent": "participant",
    "recordings.recording": "assignment__judge",
    "recordings.viewer": "participant",
}
#: Long enough for the second party to reach the first one's lock. If it is late, it merely comes afterwards.
HEAD_START = 0.15


def ballot(own):
    return own.judge, lambda: cast(own, 1, reason="Why")


def paper_ballot(own):
    answers = main_answers(own, 1, 1)
    return own.judge, lambda: ballots.enter_paper_ballot(own, answers, nonce="paper", by=OPERATOR)


def hit(own):
    vote = game_reports.ReportedHit(
        "1", own.match.seats.get(player=own.judge).alias, ballots.aliases_of(own)[0], "bot", 1
    )
    return own.judge, lambda: game_reports.record_hits(own.match, [vote], by=OPERATOR)


def chunk(own):
    configure(own.judge.study, capture="microphone")
    return own.judge, lambda: deliver(own, b"A voice")


def reply(own):
    asked = questionnaires.add_question(own.judge.study, {"text": "Why?", "kind": Question.Kind.TEXT}, by=OPERATOR)
    return own.judge, lambda: questionnaires.record_replies(own.judge, {asked: "Because"})


def agreement(own):
    consent.publish_text(own.judge.study, "Text.", by=OPERATOR)
    return own.judge, lambda: consent.record_consent(own.judge, 1, takes_part=True, recorded=True, quoted=True)


def upload(own):
    study = own.judge.study
    return own.judge, lambda: transcript(study)


def correction(own):
    recording, coder = transcript(own.judge.study), coder_of(own.judge.study, f"coder{own.pk}")
    code(recording, 0, coder)
    return own.judge, lambda: transcript_edits.add(recording, 1, coder=coder)


def invited_join(own):
    add_ready_clips(own.judge.study, 1)
    crowds.crowd_of(own.judge.study)
    return own.judge, lambda: admission.admit_invited(own.judge)


def answer_with_marks(own):
    add_ready_clips(own.judge.study, 1)
    token = join(Client(SERVER_NAME="localhost"), own.judge.study).split("/")[2]
    viewing = clip_assignment.pending_viewing(Viewer.objects.get(participant__link_token=token))
    given = viewings.Answer({Blank(1, "tpa"): 1, MATCH_REASON: "Why"}, marks=[viewings.Moment(1, "botlike")])
    return viewing.viewer.participant, lambda: viewings.answer(viewing, given, nonce="form")


def finished_job(own):
    add_ready_clips(own.judge.study, 1)
    clip = Clip.objects.get(match__seats__player=own.judge)
    Job.objects.all().delete()
    job_queue.request(job_kinds.ENCODE_CLIP, clip.pk, study_id=own.judge.study_id)
    lease = job_queue.claim()
    return own.judge, lambda: encoding.store_video(clip, io.BytesIO(b"Their game"), 1_000, lease)


WRITES = [
    ballot, paper_ballot, hit, chunk, reply, agreement, upload, correction, invited_join, answer_with_marks,
    finished_job,
]  # fmt: skip


def race(first, second):
    def politely():
        try:
            second()
        except (StudyError, job_queue.LeaseLostError):
            pass
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            first()
            wait([later := pool.submit(politely)], HEAD_START)
        later.result()


def left_by(prepare, *, withdraws_first):
    study = running_study("botprize-2014", slug=f"{prepare.__name__}-{withdraws_first:d}".replace("_", "-"))
    author, write = prepare(assignment_of(study))
    person = Participant.objects.get(pk=author.pk)

    def withdraw():
        withdrawal.withdraw(person, by=OPERATOR)

    race(*(withdraw, write) if withdraws_first else (write, withdraw))
    person.refresh_from_db()
    assert person.withdrawn_at
    left = [label for label, path in GIVEN.items() if apps.get_model(label).objects.filter(**{path: person}).exists()]
    files = set(media_files.names_in(default_storage))
    return [*left, *files.difference(orphan_files.still_named(files))]


def main():
    # Wiping is tested elsewhere, and would only slow these down.
    wiping.SMALL_BYTES = 0
    found = {
        f"{prepare.__name__}, {'second' if withdraws_first else 'first'}": left_by(
            prepare, withdraws_first=withdraws_first
        )
        for prepare in WRITES
        for withdraws_first in (True, False)
    }
    print(json.dumps(found))
