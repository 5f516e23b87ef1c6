import os
import sys

import pytest
from playwright.sync_api import expect

from tests.faults.voting import Voting
from tests.installation import wait_until
from tests.pages import PHONE, fits_its_window, watched_page

REASON = "Ran in circles,\nthen “froze” <again>"
WHOLE_PARTS = """
SELECT 1 FROM recordings_part AS part
WHERE chunk_count = (SELECT count(*) FROM recordings_chunk WHERE part_id = part.id)
"""

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Needs tmpfs or prlimit."),
    pytest.mark.skipif("BOTPRIZE_TEST_DATABASE_URL" in os.environ, reason="It fills SQLite's disk."),
    pytest.mark.timeout(600),
]


@pytest.fixture
def disk(installation):
    from tests.faults.disks import disk_under

    with disk_under(installation) as disk:
        yield disk


def vote(page):
    page.check("[name=vote-1][value=bot]")
    page.fill("[name=reason]", REASON)
    page.get_by_role("button", name="Send ballot").click()


def test_a_full_disk_gives_no_receipt_and_all_that_was_kept_arrives_once_there_is_room(
    installation, disk, launch_chromium
):
    browser = launch_chromium("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
    phone = watched_page(browser, [], viewport=PHONE)
    scriptless = watched_page(browser, [], viewport=PHONE, java_script_enabled=False)
    control_room = watched_page(browser, [])
    people = Voting(installation.serve(), "people").make_study()
    installation.sign_in(control_room)
    control_room.goto(f"{installation.url}/admin/studies/people/control/")
    phone.goto(installation.url + people.judges[0].path)

    with Voting(installation) as voting:
        voting.await_more()
        disk.fill()
        wait_until(lambda: voting.failures[503] >= 20)

        phone.get_by_role("button", name="Start recording").click()
        expect(phone.get_by_text("recording is waiting")).to_be_visible()
        vote(phone)
        expect(phone.locator("#unsent [data-outage]")).to_contain_text("disk")
        scriptless.goto(installation.url + people.judges[1].path)
        vote(scriptless)
        scriptless.get_by_role("button", name="Send again").click()
        expect(scriptless.locator("#outage")).to_contain_text("disk")
        assert fits_its_window(phone)
        assert not phone.locator("#receipt").count() + scriptless.locator("#receipt").count()
        if disk.is_real:
            expect(control_room.locator("#disk")).to_contain_text("only 0 MB free")

        disk.free()
        scriptless.get_by_role("button", name="Send again").click()
        for page in phone, scriptless:
            expect(page.locator("#receipt")).to_contain_text("was received")
        voting.await_more()
        voting.verify()

    for judge in people.judges[:2]:
        assert [ballot["reason"] for ballot in judge.stored()[0]["ballots"]] == [REASON]
    wait_until(lambda: installation.query(WHOLE_PARTS))
    assert installation.query("PRAGMA integrity_check") == [("ok",)]

    log = installation.log.read_text("utf-8")
    secrets = [
        voting.authorization["Authorization"].split()[1],
        *(each.token for each in voting.judges + people.judges),
    ]
    assert not [secret for secret in [*secrets, "Remark", "circles"] if secret in log]
    assert "/j/…" in log or not disk.is_real
