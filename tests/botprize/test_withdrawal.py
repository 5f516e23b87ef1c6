"""A withdrawal on the real server, checked by searching every file of the data folder."""

import httpx

from tests.pages import text_of

PLANT = """
from django.test import Client
from judging.domain import exclusions, links, play, questions
from judging.domain.actors import OPERATOR
from judging.models import Question
from tests.factories import *
from tests.recordings.crowds import *
from tests.recordings.factories import *

study = running_study("botprize-2014")
configure(study, capture="microphone")
own = assignment_of(study)
for number in range(40):
    cast(own, number % 2, nonce=str(number), reason=f"PLANTED reason {number} " * number)
    cast(assignment_of(study, "Juniper1"), *[1] * 4, nonce=str(number), reason=f"KEPT {number} " * number)
deliver(own, b"PLANTED voice")
code(transcript(study, "PLANTED speech", name="Juniper0 PLANTED.vtt"), 0, coder_of(study))
alias = own.match.seats.get(player=own.judge).alias
play.record_votes(own.match, [play.Vote("PLANTED hit", alias, "Player 1", "bot", 1)], by=OPERATOR)
exclusions.exclude_ballot(assignment_of(study, "Juniper1"), "Sat beside Juniper0", by=OPERATOR)
add_ready_clips(study, 1)
client = Client(SERVER_NAME="localhost")
viewer = join(client, study, "?PROLIFIC_PID=PLANTEDid")
answer(client, viewer, reason="PLANTED view", marks='[{"at_ms": 1, "polarity": "botlike", "note": "PLANTED mark"}]')
asked = questions.add_question(study, {"text": "Why?", "kind": "text", "when": "after"}, by=OPERATOR)
questions.record_replies(own.judge, {asked: "PLANTED reply"})
print(own.judge.link_token, viewer.split("/")[2])
"""


def test_a_withdrawal_leaves_a_count_and_no_trace(installation, pytestconfig):
    def files_with(text):
        return [path.name for path in installation.home.rglob("*") if path.is_file() and text in path.read_bytes()]

    installation.environment["PYTHONPATH"] = str(pytestconfig.rootpath)
    api = installation.serve().api
    tokens = installation.run("shell", "-c", PLANT).stdout.split()[-2:]
    api.post("studies/cup/rounds/1/close/")
    assert any(name.endswith("-round.sqlite3") for name in files_with(b"PLANTED"))
    for token in tokens:
        page = f"{installation.url}/me/{token}/"
        assert "Download" in text_of(httpx.post(page))
        assert "has been erased" in text_of(httpx.post(page, data={"erase": "on"}, timeout=60))
        assert httpx.get(page).status_code == 404
    assert (files_with(b"PLANTED"), files_with(b"Juniper0")) == ([], [])
    assert files_with(b"KEPT")
    assert api.get("studies/cup/report").json()["about"]["left_out"]["participants who withdrew"] == 2
