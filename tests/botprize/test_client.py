"""The client against a loopback server that fails on cue."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import tracemalloc
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from botprize import client as client_module
from botprize.client import Client, ClientError, Vote

HANG_UP, CUT_SHORT, REFUSE_UNREAD, DISCARD = "hang up", "cut short", "refuse unread", "discard"


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        cue = self.server.cues.pop(0) if self.server.cues else (200, {})
        if cue == REFUSE_UNREAD:
            return self.answer(413, {"detail": "Too large."})
        length = int(self.headers.get("Content-Length", 0))
        while cue == DISCARD and length:
            length -= len(self.rfile.read(min(length, 65_536)))
        self.server.seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=self.rfile.read(length)))
        if cue == CUT_SHORT:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n{")
        elif cue != HANG_UP:
            self.answer(*((200, {}) if cue == DISCARD else cue))
        return None

    def do_POST(self):
        self.do_GET()

    def answer(self, status, body, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for header in (*headers, ("Content-Length", len(content))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.cues, server.seen, server.waits = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.client = Client(server.url, "secret\n", sleep=server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_votes_keep_their_ids_through_every_kind_of_passing_failure(server):
    server.cues += [HANG_UP, CUT_SHORT, (502, b"<html>"), (429, {}, [("Retry-After", 20)])]
    vote = Vote("Player 1", "Player 2", "bot", at=5)
    server.client.send_votes("m", [vote])
    sent = {"id": vote.id, "judge": "Player 1", "target": "Player 2", "vote": "bot", "at": 5}
    assert [json.loads(request.body) for request in server.seen] == [[sent]] * 5
    assert {(r.path, r.headers["Authorization"]) for r in server.seen} == {
        ("/api/v1/matches/m/votes/", "Bearer secret")
    }
    assert server.waits[-1] == 20


def test_many_votes_go_in_batches_with_ids_of_their_own(server):
    server.client.send_votes("m", (Vote("a", "b", "bot", at) for at in range(2_001)))
    batches = [json.loads(request.body) for request in server.seen]
    assert list(map(len, batches)) == [1_000, 1_000, 1]
    assert len({vote["id"] for batch in batches for vote in batch}) == 2_001


def test_waits_grow_but_are_bounded_and_the_last_refusal_is_raised(server):
    server.cues += [(503, {"detail": "Busy."})] * 6 + [(503, {"detail": "Busy."}, [("Retry-After", 9_999)])] * 2
    with pytest.raises(ClientError, match="Busy") as raised:
        server.client.start("m")
    assert (type(raised.value), raised.value.status, len(server.seen)) == (ClientError, 503, 8)
    assert server.waits == sorted(server.waits)
    assert server.waits[0] <= 0.5
    assert server.waits[-1] == 30


def test_a_server_that_is_down_gives_an_error_without_a_status():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        waits = []
        with pytest.raises(ClientError, match="No answer") as raised:
            Client(f"http://127.0.0.1:{deaf.getsockname()[1]}", "t", attempts=3, sleep=waits.append).match("m")
    assert (raised.value.status, len(waits)) == (None, 2)


@pytest.mark.parametrize(
    ("cue", "detail"),
    [
        ((409, {"detail": "Round 1 is not open."}), "Round 1 is not open."),
        ((400, {"score": ["Not a number."]}), "score: Not a number."),
        ((400, [{}, {"at": ["Required."]}]), "1: at: Required."),
        ((404, b"<html>"), "Not Found"),
        ((200, b"<html>"), "not JSON"),
        ((307, b"", [("Location", "/elsewhere/")]), "redirects to /elsewhere/"),
    ],
)
def test_a_refusal_or_a_redirect_is_raised_at_once_with_its_reason(server, cue, detail):
    server.cues.append(cue)
    with pytest.raises(ClientError) as raised:
        server.client.end("m", {"Player 1": 3})
    assert detail in raised.value.detail
    assert (raised.value.status, len(server.seen)) == (cue[0], 1)


def test_pages_are_asked_of_the_same_route_whatever_the_link_says(server):
    server.cues += [(200, {"results": [1], "next": f"{server.url}/elsewhere/?page=2"}), (200, {"results": [2]})]
    assert server.client.matches("a/b") == [1, 2]
    assert server.seen[1].path == "/api/v1/studies/a%2Fb/matches/?page=2"


def test_a_retried_upload_sends_the_same_whole_file_though_it_grows(server, tmp_path):
    log = tmp_path / "試合.csv"
    log.write_bytes(content := bytes(range(256)) * 2_000)
    server.cues.append(HANG_UP)
    Client(server.url, "t", sleep=lambda _: log.write_bytes(content + b"more")).send_log("m", log, offset_ms=-7)
    first, second = server.seen
    form = message_from_bytes(f"Content-Type: {second.headers['Content-Type']}\r\n\r\n".encode() + second.body)
    assert first.body == second.body
    assert [part.get_payload(decode=True) for part in form.get_payload()] == [b"-7", content]


@pytest.fixture
def large_file(tmp_path):
    with (tmp_path / "match.mp4").open("wb") as file:
        file.truncate(50_000_000)
    return file.name


def test_a_large_file_is_never_held_in_memory(server, large_file):
    server.cues.append(DISCARD)
    tracemalloc.start()
    server.client.send_recording("m", large_file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


def test_an_upload_that_is_refused_half_way_gives_the_servers_reason(server, large_file):
    server.cues.append(REFUSE_UNREAD)
    with pytest.raises(ClientError, match="Too large"):
        server.client.send_recording("m", large_file)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda server: Client(server.url.removeprefix("http://"), "t"),
        lambda server: Client(server.url, "Made a token:\nsecret"),
        lambda server: Client(server.url, "t", certificate="cert.pem"),
        lambda server: Client(server.url.replace("http", "https"), "t", certificate="missing.pem"),
        lambda server: server.client.send_log("m", "missing.csv"),
        lambda server: server.client.end("m", {"Player 1": float("nan")}),
    ],
)
def test_a_callers_mistake_raises_the_same_exception_and_sends_nothing(server, mistake):
    with pytest.raises(ClientError):
        mistake(server)
    assert server.seen == server.waits == []


def test_a_copy_of_the_file_works_with_the_standard_library_alone(server, tmp_path):
    shutil.copy(client_module.__file__, tmp_path / "botprize_client.py")
    script = f"import botprize_client; botprize_client.Client({server.url!r}, 't').start('m')"
    subprocess.run([sys.executable, "-E", "-S", "-c", script], cwd=tmp_path, check=True)
    assert server.seen[0].path == "/api/v1/matches/m/start/"
