"""A game server's client for botprize. It needs only Python 3.11, so this one file may be copied anywhere.

>>> client = Client("http://127.0.0.1:8000", token)
>>> match = client.matches("cup")[0]
>>> client.start(match["id"])
>>> client.send_votes(match["id"], [Vote("Player 1", "Player 2", "bot", at=41_500)])
"""

import json
import os
import random
import re
import ssl
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypedDict, cast
from urllib.parse import quote, urlsplit

__all__ = ["Client", "ClientError", "Match", "Round", "Seat", "Vote"]

VOTES_A_BATCH = 1_000
_BLOCK_BYTES = 1 << 18
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0


class Seat(TypedDict):
    alias: str
    player: str
    kind: Literal["human", "bot"]


class Match(TypedDict):
    id: str
    round: int | None
    station: int | None
    context: str | None
    judges: list[str]
    seats: list[Seat]
    started_at: str | None
    ended_at: str | None
    score: dict[str, float]


class Round(TypedDict):
    number: int
    state: str
    starts_at: str | None
    minutes: int


@dataclass(frozen=True)
class Vote:
    """One hit of the judging gun. Its id is made with it, so it counts once however often it is sent."""

    judge: str
    target: str
    vote: Literal["human", "bot"]
    #: Milliseconds into the match.
    at: int
    # Of two hits with the same `at` the greater id counts, so ids begin with the time.
    id: str = field(default_factory=lambda: f"{time.time_ns():016x}{uuid.uuid4().hex[-16:]}")


class ClientError(Exception):
    """A call failed. `status` is the HTTP status, or None if no answer came, and `detail` says why."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail if status is None else f"{detail} (HTTP {status})")
        self.detail, self.status = detail, status


class _TransientError(ClientError):
    """A failure that may not recur, so the call is worth trying again."""

    retry_after = 0.0


@dataclass(frozen=True)
class _Body:
    media_type: str
    length: int
    #: Yields the body from its first byte each time that it is called, so that a call can be retried.
    blocks: Callable[[], Iterable[bytes]]


class Client:
    """A call is tried up to `attempts` times, but one that adds to a study only once. Threads may share a client."""

    def __init__(
        self,
        url: str,
        token: str,
        *,
        certificate: str | os.PathLike[str] | None = None,
        timeout: float = 60,
        attempts: int = 8,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        """`url` is the server's address. `certificate` is a PEM file to trust in place of the system's authorities."""
        secure, self._host, self._port, self._root = _parse(url)
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise ClientError("That is not a token. Use the last line that `botprize token` prints.")
        if certificate is not None and not secure:
            raise ClientError("A certificate is of no use without TLS. Begin the address with https://.")
        self._authorization = f"Bearer {token.strip()}"
        self._tls = _trusting(certificate) if secure else None
        self._timeout, self._attempts, self._sleep = timeout, attempts, sleep

    def matches(self, study: str) -> list[Match]:
        """Return the matches of the study with this slug, in playing order."""
        return self._list(_route("studies", study, "matches"))

    def rounds(self, study: str) -> list[Round]:
        return self._list(_route("studies", study, "rounds"))

    def match(self, match: str) -> Match:
        return cast(Match, self._call("GET", _route("matches", match)))

    def start(self, match: str) -> Match:
        return cast(Match, self._call("POST", _route("matches", match, "start"), _json({})))

    def end(self, match: str, score: Mapping[str, float] | None = None) -> Match:
        """Report the end, with each alias's score if the game keeps one."""
        body = _json({} if score is None else {"score": dict(score)})
        return cast(Match, self._call("POST", _route("matches", match, "end"), body))

    def send_votes(self, match: str, votes: Iterable[Vote]) -> None:
        """Send any number of hits, in batches. After a failure, send the same `Vote` objects again."""
        rows = [asdict(vote) for vote in votes]
        for start in range(0, len(rows), VOTES_A_BATCH):
            self._call("POST", _route("matches", match, "votes"), _json(rows[start : start + VOTES_A_BATCH]))

    def send_log(self, match: str, path: str | os.PathLike[str], *, offset_ms: int = 0) -> dict[str, Any]:
        """Send the game's event log. `offset_ms` is where in the recording the log's time 0 lies."""
        return self._upload(_route("matches", match, "log"), Path(path), {"offset_ms": offset_ms})

    def send_recording(self, match: str, path: str | os.PathLike[str]) -> dict[str, Any]:
        return self._upload(_route("matches", match, "recording"), Path(path), {})

    def study(self, study: str) -> dict[str, Any]:
        return cast(dict[str, Any], self._call("GET", _route("studies", study)))

    # The calls from here on need a token that is not limited to one study.

    def create_study(self, slug: str, name: str, protocol: str) -> dict[str, Any]:
        body = _json({"slug": slug, "name": name, "protocol": protocol})
        return cast(dict[str, Any], self._call("POST", _route("studies"), body, once=True))

    def participants(self, study: str) -> list[dict[str, Any]]:
        return self._list(_route("studies", study, "participants"))

    def add_participants(
        self, study: str, roles: Mapping[str, str], *, versions: Mapping[str, str] | None = None
    ) -> None:
        """Put names on the roster, each with its role and any version."""
        versions = versions or {}
        body = _json([{"name": name, "role": role, "version": versions.get(name, "")} for name, role in roles.items()])
        self._call("POST", _route("studies", study, "participants"), body, once=True)

    def open_round(self, study: str, number: int) -> None:
        self._call("POST", _route("studies", study, "rounds", str(number), "open"), _json({}), once=True)

    def change_crowd(self, study: str, **rules: object) -> None:
        self._call("PATCH", _route("studies", study, "crowd"), _json(rules))

    def clips(self, study: str) -> list[dict[str, Any]]:
        return self._list(_route("studies", study, "clips"))

    def add_clip(self, study: str, player: str, path: str | os.PathLike[str], *, scene: str = "") -> dict[str, Any]:
        """Upload a clip. Pass the `id` in the answer to `send_log` as the match."""
        fields = {"player": player, "scene": scene}
        return self._upload(_route("studies", study, "clips"), Path(path), fields, once=True)

    def evolution(self, slug: str) -> dict[str, Any]:
        return cast(dict[str, Any], self._call("GET", _route("evolutions", slug)))

    def claim(self, slug: str, count: int, seconds: int) -> dict[str, Any]:
        """Lease up to `count` matches to play. If the answer is lost, they are free when the lease ends."""
        body = _json({"count": count, "seconds": seconds})
        return cast(dict[str, Any], self._call("POST", _route("evolutions", slug, "claim"), body))

    def send_result(self, individual: int, result: Mapping[str, int], *, match: int | None = None) -> dict[str, Any]:
        """Report the claimed `match` or, without it, the individual's next."""
        body = _json(dict(result) if match is None else {**result, "match": match})
        return cast(dict[str, Any], self._call("POST", _route("individuals", str(individual), "result"), body))

    def send_individual_clip(self, individual: int, path: str | os.PathLike[str], *, match: int | None = None) -> None:
        """Send a clip. `match` is the claimed match that it shows, whose result must be sent first."""
        fields = {} if match is None else {"match": match}
        self._upload(_route("individuals", str(individual), "clip"), Path(path), fields)

    def individual_file(self, individual: int) -> dict[str, Any]:
        return cast(dict[str, Any], self._call("GET", _route("individuals", str(individual), "file")))

    def _list(self, route: str) -> list[Any]:
        page = self._call("GET", route)
        rows = list(page["results"])
        while page.get("next"):
            # Only the query is followed: behind a proxy the link may name another host, which must not get the token.
            page = self._call("GET", f"{route}?{urlsplit(page['next']).query}")
            rows += page["results"]
        return rows

    def _upload(self, route: str, path: Path, fields: Mapping[str, object], *, once: bool = False) -> dict[str, Any]:
        try:
            with path.open("rb") as file:
                return cast(dict[str, Any], self._call("POST", route, _multipart(file, path.name, fields), once=once))
        except OSError as error:
            raise ClientError(f"Cannot read {path}: {error.strerror}.") from error

    def _call(self, method: str, route: str, body: _Body | None = None, *, once: bool = False) -> Any:
        attempt, wait = 1, _FIRST_WAIT
        while True:
            try:
                return self._try(method, route, body)
            except _TransientError as error:
                if once or attempt >= self._attempts:
                    raise ClientError(error.detail, error.status) from error.__cause__
                # The jitter keeps game servers that failed together from returning together.
                self._sleep(min(max(wait * random.uniform(0.5, 1), error.retry_after), _LONGEST_WAIT))
            attempt, wait = attempt + 1, min(2 * wait, _LONGEST_WAIT)

    def _try(self, method: str, route: str, body: _Body | None) -> Any:
        try:
            with closing(self._connection()) as connection:
                connection.connect()
                # A server that refuses an upload may hang up on the rest of it, and still have said why.
                with suppress(ConnectionError, ssl.SSLEOFError):
                    connection.request(method, self._root + route, body.blocks() if body else None, self._headers(body))
                with connection.getresponse() as response:
                    return _read(response)
        except ssl.SSLCertVerificationError as error:
            raise ClientError(
                f"The certificate of {self._host} is not trusted: {error.verify_message}. "
                "For `serve --tls`, pass a copy of its certificate file as `certificate`."
            ) from error
        except (OSError, HTTPException) as error:
            raise _TransientError(f"No answer from {self._host}: {error}") from error

    def _connection(self) -> HTTPConnection:
        # Unlike urllib, http.client follows no redirect and takes no proxy from the environment.
        if self._tls:
            return HTTPSConnection(self._host, self._port, timeout=self._timeout, context=self._tls)
        return HTTPConnection(self._host, self._port, timeout=self._timeout)

    def _headers(self, body: _Body | None) -> dict[str, str]:
        headers = {"Authorization": self._authorization, "Accept": "application/json"}
        return headers | ({"Content-Type": body.media_type, "Content-Length": str(body.length)} if body else {})


def _parse(url: str) -> tuple[bool, str, int, str]:
    """Return whether the address uses TLS, its host, its port and the path of the API."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname:
            secure, prefix = parts.scheme == "https", parts.path.rstrip("/").removesuffix("/api/v1")
            return secure, parts.hostname, parts.port or (443 if secure else 80), f"{prefix}/api/v1/"
    raise ClientError(f"{url!r} is not a server's address. Give one like http://127.0.0.1:8000.")


def _trusting(certificate: str | os.PathLike[str] | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=None if certificate is None else os.fspath(certificate))
    except OSError as error:
        raise ClientError(f"Cannot read a certificate from {certificate}: {error}") from error


def _route(*parts: str) -> str:
    return "".join(f"{quote(part, safe='')}/" for part in parts)


def _json(value: object) -> _Body:
    try:
        encoded = json.dumps(value, allow_nan=False).encode()
    except (TypeError, ValueError) as error:
        raise ClientError(f"This cannot be sent as JSON: {error}") from error
    return _Body("application/json", len(encoded), lambda: [encoded])


def _multipart(file: BinaryIO, name: str, fields: Mapping[str, object]) -> _Body:
    """Stream the bytes that the file has now, so that every try sends the same even if the game writes on."""
    boundary, size = uuid.uuid4().hex, os.fstat(file.fileno()).st_size
    opening = f"--{boundary}\r\nContent-Disposition: form-data; name="
    plain_name = re.sub(r'["\\\x00-\x1f]', "_", name)
    head = "".join(f'{opening}"{key}"\r\n\r\n{value}\r\n' for key, value in fields.items())
    head += f'{opening}"file"; filename="{plain_name}"\r\nContent-Type: application/octet-stream\r\n\r\n'
    before, after = head.encode(errors="replace"), f"\r\n--{boundary}--\r\n".encode()

    def blocks() -> Iterator[bytes]:
        yield before
        file.seek(0)
        left = size
        while left:
            if not (block := file.read(min(left, _BLOCK_BYTES))):
                raise ClientError(f"{name} became shorter while it was being sent. Send it once it is complete.")
            left -= len(block)
            yield block
        yield after

    return _Body(f"multipart/form-data; boundary={boundary}", len(before) + size + len(after), blocks)


def _read(response: HTTPResponse) -> Any:
    status, content = response.status, response.read()
    try:
        answer = json.loads(content)
    except ValueError:
        answer = None
    if 200 <= status < 300:
        if answer is None and content:
            raise ClientError("The answer is not JSON. Check that the address is a botprize server's.", status)
        return answer
    if 300 <= status < 400:
        target = response.getheader("Location")
        raise ClientError(f"The server redirects to {target}. If you trust that server, use its address.", status)
    detail = _detail(answer) or response.reason
    if status != 429 and status < 500:
        raise ClientError(detail, status)
    error = _TransientError(detail, status)
    with suppress(ValueError):
        error.retry_after = int(response.getheader("Retry-After", ""))
    raise error


def _detail(answer: object) -> str:
    """Put a refusal into one line, whether it has a `detail` or messages for each field or row."""
    if isinstance(answer, dict):
        if isinstance(answer.get("detail"), str):
            return str(answer["detail"])
        return " ".join(f"{name}: {_detail(messages)}" for name, messages in answer.items() if messages)
    if isinstance(answer, list):
        if all(isinstance(message, str) for message in answer):
            return " ".join(answer)
        return _detail(dict(enumerate(answer)))
    return "" if answer is None else str(answer)
