"""Two servers, each with its own data folder and worker, that share a database, a bucket and a secret."""

import io
import itertools
import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest

from tests.cluster.services import Postgres
from tests.faults.voting import Voting
from tests.installation import PASSWORD, Installation, wait_until
from tests.pages import filled_ballot, soup
from tests.recordings.video.making import make_video

pytestmark = pytest.mark.timeout(600)


class Balancer:
    """Stands for an installation, and is each of its machines in turn."""

    def __init__(self, *machines):
        self.api, self._urls = machines[0].api, itertools.cycle([machine.url for machine in machines])

    @property
    def url(self):
        return next(self._urls)


def at_once(work, items):
    with ThreadPoolExecutor(12) as pool:
        return list(pool.map(work, items))


def test_two_machines_act_as_one(stores, tmp_path):
    with Installation(tmp_path / "one", **stores) as one, Installation(tmp_path / "two", **stores) as two:
        # Both find the database empty.
        at_once(Installation.serve, [one, two])
        assert one.query("SELECT count(*) FROM auth_user") == [(1,)]
        both = Balancer(one, two)
        with Voting(both) as voting:
            assert "Run `botprize doctor`" not in one.run("backup", tmp_path / "backup.zip").stderr
            organising_does_not_deadlock_with_ballots(voting)
            voting.verify()
            twins_store_one_ballot(voting, both)
        assert not voting.failures
        # The chunks are no sound, so there is nothing to transcribe.
        one.query("DELETE FROM recordings_job")
        each_job_runs_once(one)
        limits_on_joining_hold(one, both)
        a_session_and_a_lockout_hold_on_both(one, two)
        assert not [*tmp_path.glob("*/home/media"), *tmp_path.glob("*/home/snapshots/*.sqlite3")]
        wait_until(lambda: "-round.sqlite3, in the bucket" in two.run("doctor").stdout)
        a_machine_that_disagrees_is_refused(stores, tmp_path)


def twins_store_one_ballot(voting, both):
    study = {"slug": "twins", "name": "Twins", "protocol": "comparison"}
    both.api.post("studies/", json=study).raise_for_status()
    roster = [{"name": "Judge", "role": "judge"}, *({"name": f"Bot {n}", "role": "bot"} for n in (1, 2))]
    both.api.post("studies/twins/participants/", json=roster).raise_for_status()
    both.api.post("studies/twins/schedule/", json={"seed": 1}).raise_for_status()
    both.api.post("studies/twins/rounds/1/open/").raise_for_status()
    path = urlsplit(both.api.get("studies/twins/links/").json()["results"][0]["url"]).path
    form = filled_ballot(voting.send("GET", path), rating_1=1, rating_2=3)
    assert set(at_once(lambda _: voting.send("POST", path, data=form).status_code, range(8))) == {302}
    assert len(both.api.get("studies/twins/judgements.csv").text.splitlines()) == 1 + 2


def organising_does_not_deadlock_with_ballots(voting):
    """Opening a round locks the study and then the round. A ballot locks the round, and then names the study."""
    number = voting.judges[0].matches[0]["round"]
    for _ in range(2):
        voting.api("POST", f"studies/faults/rounds/{number}/close/")
        voting.api("POST", f"studies/faults/rounds/{number}/open/")
        voting.await_more(2)


def each_job_runs_once(machine):
    api = machine.api
    api.post("studies/", json={"slug": "clips", "name": "Clips", "protocol": "third-person"}).raise_for_status()
    roster = [{"name": "Person", "role": "human"}, {"name": "Bot", "role": "bot"}]
    api.post("studies/clips/participants/", json=roster).raise_for_status()
    for number, player in enumerate(["Person", "Bot"] * 2):
        video = {"file": ("clip.mp4", io.BytesIO(make_video(seconds=1, title=str(number))))}
        api.post("studies/clips/clips/", data={"player": player}, files=video).raise_for_status()
    encodings = "SELECT state, attempt, error FROM recordings_job WHERE kind = 'encode'"
    wait_until(lambda: not {"waiting", "running"} & {job[0] for job in machine.query(encodings)})
    assert machine.query(encodings) == [("done", 1, "")] * 4


def limits_on_joining_hold(machine, both):
    api = machine.api
    api.patch("studies/clips/crowd/", json={"quota": 5, "joins_limit": 8}).raise_for_status()
    api.post("studies/clips/rounds/1/open/").raise_for_status()
    [(token,)] = machine.query("SELECT crowd_token FROM judging_study WHERE slug = 'clips'")
    with httpx.Client(timeout=60) as client:

        def join(_):
            return client.post(f"{both.url}/crowd/{token}/", data={"nonce": secrets.token_hex(16)})

        joins = at_once(join, range(12))
        assert Counter(response.status_code for response in joins) == {302: 5, 409: 7}
        api.patch("studies/clips/crowd/", json={"quota": 50}).raise_for_status()
        assert Counter(response.status_code for response in at_once(join, range(12))) == {302: 3, 429: 9}

        page = client.get(both.url + next(each for each in joins if each.is_redirect).headers["Location"])
        source = soup(page).select_one("video[src], video source")["src"]
        whole, part = client.get(both.url + source), client.get(both.url + source, headers={"Range": "bytes=4-7"})
        assert (part.status_code, part.content, whole.content[4:8]) == (206, b"ftyp", b"ftyp")
        assert part.headers["Content-Range"] == f"bytes 4-7/{len(whole.content)}"


def a_session_and_a_lockout_hold_on_both(one, two):
    with httpx.Client(timeout=60, follow_redirects=True) as client:
        page = client.get(one.link("password"))
        passwords = {"new_password1": PASSWORD, "new_password2": PASSWORD}
        client.post(page.url, data=passwords | {"csrfmiddlewaretoken": client.cookies["csrftoken"]})
        assert client.get(f"{two.url}/admin/").url.path == "/admin/"
        wrong = {"username": "stranger", "password": "wrong", "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        tries = [client.post(f"{machine.url}/review/login/", data=wrong) for machine in (one, two, one, two, one)]
        assert [response.status_code for response in tries] == [200, 200, 200, 200, 429]


def a_machine_that_disagrees_is_refused(stores, tmp_path):
    def refusal(variable):
        machine = Installation(tmp_path / variable, **stores | {variable: ""})
        return machine.run("token", "refused", check=False).stderr

    for variable in "BOTPRIZE_SECRET_KEY", "BOTPRIZE_S3_URL":
        assert f"the same {variable}" in refusal(variable)
    elsewhere = Installation(tmp_path / "three", **stores)
    assert "every machine" in elsewhere.run("restore", tmp_path / "backup.zip", "--overwrite", check=False).stderr


def test_nothing_is_lost_when_postgresql_restarts_or_crashes(stores, tmp_path):
    with Postgres() as postgres, Installation(tmp_path, **stores | {"DATABASE_URL": postgres.url}) as machine:
        machine.environment["BOTPRIZE_WEB_PROCESSES"] = "2"
        machine.serve()
        machine.start("worker")
        with Voting(machine) as voting:
            for crash in False, True:
                voting.await_more()
                refused = voting.failures[503]
                postgres.stop(crash=crash)
                wait_until(lambda refused=refused: voting.failures[503] > refused)
                assert httpx.get(f"{machine.url}/healthz", timeout=60).status_code == 503
                postgres.start()
            voting.await_more()
            voting.verify()
        machine.query("DELETE FROM recordings_job")
        each_job_runs_once(machine)
        assert [process.poll() for process in machine.processes] == [None, None]
        assert "starting again" not in machine.log.read_text()
