"""Lets a few requests at a time into Django, and keeps those that wait for the network out of their way.

granian gives each request a thread, which is stuck for as long as its sender is. So there must be many threads. But
many at once in Django would fight over the GIL and the database's lock, and each would keep a connection open.
"""

import io
from collections import deque
from collections.abc import Iterable, Iterator
from queue import SimpleQueue
from threading import Lock
from typing import IO, Any, cast

from django.core.handlers.wsgi import WSGIHandler
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpResponseBase

#: A ballot, a batch of hits or a chunk of audio fits, and waits in memory until it is whole.
SMALL_BODY_BYTES = 2_500_000


class Turns:
    """A few database connections, lent in the order in which they are asked for."""

    def __init__(self, count: int) -> None:
        self._lock = Lock()
        self._free = [_new_connection() for _ in range(count)]
        self._waiting: deque[SimpleQueue[BaseDatabaseWrapper]] = deque()

    def take(self) -> BaseDatabaseWrapper:
        with self._lock:
            if self._free:
                return self._free.pop()
            place: SimpleQueue[BaseDatabaseWrapper] = SimpleQueue()
            self._waiting.append(place)
        return place.get()

    def pass_on(self, connection: BaseDatabaseWrapper) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().put(connection)
            else:
                self._free.append(connection)


class Turnstile:
    def __init__(self, django: WSGIHandler, turns: int) -> None:
        self._django, self._turns = django, Turns(turns)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        declared = environ.get("CONTENT_LENGTH") or ""
        size = int(declared) if declared.isdecimal() else 0
        if size > SMALL_BODY_BYTES:
            # It takes no turn, and is read only once Django knows that its sender may send so much.
            environ["wsgi.input"] = Upload(environ["wsgi.input"], size)
            connections[DEFAULT_DB_ALIAS] = connection = _new_connection()
            return Download(self._django(environ, start_response), connection)
        if size:
            body = environ["wsgi.input"].read(size)
            if len(body) < size:
                # Django would take the first half of a form for the whole.
                start_response("408 Request Timeout", [("Content-Type", "text/plain")])
                return [b"The request was cut off on its way. Send it again.\n"]
            environ["wsgi.input"] = io.BytesIO(body)
        return self._in_turn(environ, start_response)

    def _in_turn(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        connections[DEFAULT_DB_ALIAS] = connection = self._turns.take()
        try:
            response: Any = self._django(environ, start_response)
            if not response.streaming:
                content = response.content
                response.close()
                return [content]
            if getattr(response, "file_to_stream", None):
                return Download(response, _new_connection())
            # It may query as it goes, so the connection leaves with it.
            download, connection = Download(response, connection), _new_connection()
            return download
        finally:
            del connections[DEFAULT_DB_ALIAS]
            self._turns.pass_on(connection)


class Upload:
    """A large body, which holds no database connection while it waits, and which fails if it is cut off."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream, self._left = stream, size

    def read(self, size: int) -> bytes:
        if not connections[DEFAULT_DB_ALIAS].in_atomic_block:
            connections[DEFAULT_DB_ALIAS].close()
        piece = self._stream.read(size)
        if len(piece) < min(size, self._left):
            raise ConnectionAbortedError("The request was cut off on its way.")
        self._left -= len(piece)
        return piece

    def readline(self, size: int) -> bytes:
        line = self._stream.readline(size)
        self._left -= len(line)
        return line


class Download:
    """A response that is sent at its reader's pace, outside any turn, with a connection of its own."""

    def __init__(self, response: HttpResponseBase, connection: BaseDatabaseWrapper) -> None:
        self._response, self._connection = response, connection

    def __iter__(self) -> Iterator[bytes]:
        connections[DEFAULT_DB_ALIAS] = self._connection
        return iter(cast(Iterable[bytes], self._response))

    def close(self) -> None:
        try:
            self._response.close()
        finally:
            self._connection.close()


def _new_connection() -> BaseDatabaseWrapper:
    """It connects when it is first used."""
    connection: BaseDatabaseWrapper = connections.create_connection(DEFAULT_DB_ALIAS)
    connection.inc_thread_sharing()
    return connection
