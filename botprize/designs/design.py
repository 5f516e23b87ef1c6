"""A design as a value, with the files of its clips, and how a mistake in it is placed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import IO

from botprize.base.errors import BotprizeError, InputError
from botprize.designs.schema import Table, Values

#: Opens a file by its path in the design, or refuses with an `InputError`.
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Design:
    values: Values
    #: What messages call it, such as its file's name.
    source: str

    @property
    def paths(self) -> list[str]:
        """Each file that its clips name, once."""
        named = (clip[key] for clip in self.values["clips"] for key in ("file", "log"))
        return list(dict.fromkeys(filter(None, named)))

    def with_settings(self, settings: Mapping[str, object]) -> "Design":
        return Design(self.values | dict(settings), self.source)


@contextmanager
def placed(source: str, table: Table | None = None, number: int | None = None) -> Iterator[None]:
    """Put the file, the table and the row's number in front of any refusal."""
    try:
        yield
    except BotprizeError as error:
        heading = f", {table.heading}" if table and table.key else ""
        raise InputError(f"{source}{heading}{f' number {number}' if number else ''}: {error}") from None
