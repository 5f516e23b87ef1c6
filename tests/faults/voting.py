"""Scripted judges who keep voting, shooting and talking on a real server, whatever happens to it."""

import io
import itertools
import json
import secrets
import time
import zipfile
from collections import Counter
from threading import Event, Thread
from urllib.parse import urlsplit

import httpx

from tests.installation import wait_until
from tests.pages import text_of

KINDS = ("ballots", "hits", "chunks")
JUDGES, BOTS, ROUNDS = 3, 3, 12
PAUSE_SECONDS = 0.1


class Voting:
    """Makes a study, and sends ballots, hits and audio chunks from entry until `verify` or exit.

    Each is sent again until it is acknowledged, as a browser or a game server does, and never afterwards. So in the
    end the server must hold exactly what was sent. Everything goes by HTTP, to wherever `installation.url` now points.
    """

    def __init__(self, installation, slug="faults"):
        self.installation, self.slug = installation, slug
        self.authorization = {"Authorization": installation.api.headers["Authorization"]}
        #: Attempts that were not acknowledged, by status, or under "no answer".
        self.failures = Counter()
        self.judges = []
        self._client = httpx.Client(verify=False, timeout=120)
        self._stopping, self._abandoned = Event(), Event()
        self._threads, self._errors = [], []

    def __enter__(self):
        self.make_study()
        for judge, kind in itertools.product(self.judges, KINDS):
            self._threads.append(Thread(target=self._keep_sending, args=(getattr(judge, f"send_{kind}"),), daemon=True))
            self._threads[-1].start()
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        self._abandoned.set()
        for thread in self._threads:
            thread.join(70)
        self._client.close()

    def acknowledged(self):
        return {kind: sum(len(getattr(judge, kind)) for judge in self.judges) for kind in KINDS}

    def await_more(self, count=5):
        """Wait until `count` more of each kind have been acknowledged."""
        before = self.acknowledged()
        wait_until(
            lambda: self._errors or all(now >= before[kind] + count for kind, now in self.acknowledged().items())
        )
        assert not self._errors, self._errors

    def verify(self):
        """Stop, and check that the server holds all that it acknowledged, once and whole, and nothing else."""
        self._stopping.set()
        wait_until(lambda: not any(thread.is_alive() for thread in self._threads))
        assert not self._errors, self._errors
        for judge in self.judges:
            judge.verify()
        assert set(self.failures) <= {"no answer", 503}, self.failures

    def api(self, method, route, **options):
        return self.send(method, f"/api/v1/{route}", headers=self.authorization, **options)

    def send(self, method, path, **options):
        """The server's answer, after as many attempts as that takes. A refusal is an error."""
        while not self._abandoned.is_set():
            try:
                response = self._client.request(method, self.installation.url + path, **options)
            except httpx.TransportError:
                self.failures["no answer"] += 1
            else:
                if response.status_code < 500:
                    assert response.status_code < 400, (response.status_code, response.text)
                    return response
                self.failures[response.status_code] += 1
            time.sleep(2 * PAUSE_SECONDS)
        raise ConnectionAbortedError

    def make_study(self):
        """Entry does this. Call it alone for judges who send only what a test tells them to."""
        study = f"studies/{self.slug}"
        roster = [{"name": f"Judge {number}", "role": "judge"} for number in range(JUDGES)]
        roster += [{"name": f"Bot {number}", "role": "bot"} for number in range(BOTS)]
        self.api("POST", "studies/", json={"slug": self.slug, "name": "Faults", "protocol": "botprize-2014"})
        self.api("POST", f"{study}/participants/", json=roster)
        self.api("PATCH", f"{study}/think-aloud/", json={"capture": "microphone", "model": "tiny"})
        self.api("POST", f"{study}/schedule/", json={"seed": 1, "games": ROUNDS})
        matches = self.api("GET", f"{study}/matches/").json()["results"]
        for number in sorted({match["round"] for match in matches}):
            self.api("POST", f"{study}/rounds/{number}/open/")
        for link in self.api("GET", f"{study}/links/").json()["results"]:
            own = [match for match in matches if link["name"] in match["judges"]]
            self.judges.append(Judge(self, link["name"], urlsplit(link["url"]).path, own))
        return self

    def _keep_sending(self, send):
        try:
            for number in itertools.count():
                send(number)
                if self._stopping.wait(PAUSE_SECONDS):
                    return
        except Exception as error:
            self._errors.append(error)


class Judge:
    """One judge's traffic. `ballots`, `hits` and `chunks` list what has been acknowledged."""

    def __init__(self, voting, name, path, matches):
        self.voting, self.name, self.path, self.matches = voting, name, path, matches
        self.token = path.split("/")[2]
        self.ballots, self.hits, self.chunks = [], [], []
        self._started = int(time.time() * 1000)

    def ballot(self, match, number):
        """A filled-in form, and its answers by alias. Its reason tells it from every other."""
        answers = {alias: number >> place & 1 for place, alias in enumerate(self._aliases(match)[1])}
        votes = {f"vote-{place}": "human" if value else "bot" for place, value in enumerate(answers.values(), start=1)}
        reason = f"Remark {number} of {self.name}"
        return {"match": match["id"], "nonce": secrets.token_hex(16), "reason": reason, **votes}, answers

    def send_ballots(self, number):
        # After a ballot for each match come corrections, which are stored in the same way.
        match = self.matches[number % len(self.matches)]
        form, answers = self.ballot(match, number)
        response = self.voting.send("POST", self.path, data=form)
        assert response.status_code == 302, text_of(response)
        self.ballots.append((match["id"], form["reason"], answers))
        assert 'id="receipt"' in self.voting.send("GET", self.path).text

    def send_hits(self, number):
        match = self.matches[number % len(self.matches)]
        own, others = self._aliases(match)
        hits = [(match["id"], alias, bool(number % 2), number) for alias in others]
        batch = [
            {"id": f"{own}/{alias}/{at}", "judge": own, "target": alias, "vote": "human" if human else "bot", "at": at}
            for _, alias, human, at in hits
        ]
        answer = self.voting.api("POST", f"matches/{match['id']}/votes/", json=batch).json()
        assert answer["stored"] in (0, len(batch)), "A batch was half stored."
        self.hits.append(hits)

    def send_chunks(self, number):
        content = f"{number:>8} {secrets.token_hex(2000)}\n".encode()
        about = {"part": "talk", "track": "microphone", "started": self._started, "number": number}
        self.voting.send("PUT", f"{self.path}recordings/{self.matches[0]['id']}/", params=about, content=content)
        self.chunks.append(content)

    def stored(self):
        """What the server holds of this judge, and the bytes of their recordings."""
        with zipfile.ZipFile(io.BytesIO(self.voting.send("GET", f"/me/{self.token}/data.zip").content)) as archive:
            sound = [archive.read(name) for name in archive.namelist() if name not in ("data.json", "README.txt")]
            return json.loads(archive.read("data.json")), b"".join(sound)

    def verify(self):
        data, sound = self.stored()
        assert sound == b"".join(self.chunks), "The chunks differ."
        hits = [(hit["match__key"], hit["target__alias"], hit["voted_human"], hit["at"]) for hit in data["hits"]]
        assert sorted(hits) == sorted(itertools.chain(*self.hits)), "The hits differ."
        ballots = [
            (ballot["match"], ballot["reason"], {each["alias"]: each["value"] for each in ballot["answers"]})
            for ballot in data["ballots"]
        ]
        assert ballots == self.ballots, "The ballots differ."
        counted = [ballot for ballot in data["ballots"] if ballot["state"] != "late"]
        current = [(ballot["match"], ballot["reason"]) for ballot in counted if ballot["state"] == "current"]
        assert sorted(current) == sorted({ballot["match"]: ballot["reason"] for ballot in counted}.items())

    def _aliases(self, match):
        """The judge's own alias, and those on their ballot."""
        [own] = (seat["alias"] for seat in match["seats"] if seat["player"] == self.name)
        return own, [seat["alias"] for seat in match["seats"] if seat["alias"] != own]
