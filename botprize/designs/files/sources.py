"""Finds a design and its clips: in a folder, among uploaded files or in a zip.

Only `from_path` ever reads the server's own files, and only commands call it.
"""

import shutil
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, cast

from django.core.files import File

from botprize.base.errors import InputError
from botprize.base.fixture_files import fixture_path
from botprize.designs.design import Design, Opener
from botprize.designs.files.reading import read_design
from botprize.designs.files.toml_text import MAX_DESIGN_BYTES
from judging.formats.limits import MAX_ARCHIVE_MEMBERS
from judging.formats.names import listed, quoted
from recordings.media.limits import MAX_MEDIA_BYTES

Found = tuple[Design, Opener]
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)
_UTF8_NAMES = 0x800


def example_path(protocol: str) -> Path:
    return fixture_path(f"designs/{protocol}.toml")


@contextmanager
def from_path(path: Path, *, slug: str = "") -> Iterator[Found]:
    with _open_on_disk(path) as file:
        if _is_zip(head := file.read(MAX_DESIGN_BYTES + 1)):
            with _from_zip(file, str(path), slug, max_bytes=None) as found:
                yield found
        else:
            yield read_design(head, str(path), slug=slug), lambda name: _open_on_disk(path.parent / name)


@contextmanager
def from_upload(upload: File[Any], clips: Sequence[File[Any]] = (), *, slug: str = "") -> Iterator[Found]:
    name = upload.name or "The design"
    if not _is_zip(head := upload.read(MAX_DESIGN_BYTES + 1)):
        design = read_design(head, name, slug=slug)
        yield design, _among(clips, design)
        return
    if clips:
        raise InputError(f"{name} is a zip, so its clips must be inside it. Send it alone.")
    with _from_zip(cast(IO[bytes], upload), name, slug, max_bytes=MAX_MEDIA_BYTES) as found:
        yield found


def _is_zip(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04")


def _open_on_disk(path: Path) -> IO[bytes]:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file inside it.")
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check its name and its folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its path and its permissions.") from None


def _among(uploads: Sequence[File[Any]], design: Design) -> Opener:
    """A browser sends no folders, so an upload is found by the last part of a path."""
    by_name = {unicodedata.normalize("NFC", upload.name or ""): upload for upload in uploads}
    named = Counter(PurePosixPath(path).name for path in design.paths)
    if unused := [name for name in by_name if name not in named]:
        raise InputError(f"{design.source} has no [[clips]] with the file {listed(unused)}. Add that, or leave it out.")

    def opened(path: str) -> nullcontext[IO[bytes]]:
        if named[name := PurePosixPath(path).name] > 1:
            raise InputError(f"Several folders have a file {quoted(name)}. Send the design and its folders as one zip.")
        if name not in by_name:
            raise InputError(f"{quoted(name)} was not sent. Send it with the design, or put them all in one zip.")
        by_name[name].seek(0)
        return nullcontext(cast(IO[bytes], by_name[name]))

    return opened


@contextmanager
def _from_zip(file: IO[bytes], name: str, slug: str, *, max_bytes: int | None) -> Iterator[Found]:
    with ExitStack() as stack:
        with _explaining_damage(name):
            archive = stack.enter_context(zipfile.ZipFile(file))
            members = {_name_of(member): member for member in archive.infolist()}
            if len(members) > MAX_ARCHIVE_MEMBERS:
                raise InputError(f"{name} holds over {MAX_ARCHIVE_MEMBERS:,} files. Zip only the design and its clips.")
            if max_bytes and sum(member.file_size for member in members.values()) > max_bytes:
                raise InputError(f"{name} unpacks to over {max_bytes / 10**9:g} GB. Run botprize import_design on it.")
            with archive.open(members[own := _design_in(list(members), name)]) as toml:
                content = toml.read(MAX_DESIGN_BYTES + 1)
        inside = {path.relative_to(own.parent): each for path, each in members.items() if own.parent in path.parents}
        yield read_design(content, f"{own.name} in {name}", slug=slug), partial(_unpacked, archive, inside, name)


def _name_of(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _design_in(paths: list[PurePosixPath], name: str) -> PurePosixPath:
    # macOS adds a hidden "._" file for each real one.
    designs = [path for path in paths if path.suffix.lower() == ".toml" and not path.name.startswith(".")]
    if not designs:
        raise InputError(f"{name} holds no .toml file. If it is a study's archive, import it as one.")
    if len(designs) > 1:
        raise InputError(f"{name} holds several designs: {listed(list(map(str, designs)))}. Keep one.")
    return designs[0]


@contextmanager
def _unpacked(
    archive: zipfile.ZipFile, members: dict[PurePosixPath, zipfile.ZipInfo], name: str, path: str
) -> Iterator[IO[bytes]]:
    if (member := members.get(PurePosixPath(path))) is None:
        raise InputError(f"{quoted(path)} is not beside the design in {name}. Add it, or correct the path.")
    # Checking a video seeks in it, which is slow inside a zip.
    with TemporaryFile() as copy:
        with _explaining_damage(name), archive.open(member) as packed:
            shutil.copyfileobj(packed, copy)
        copy.seek(0)
        yield copy


@contextmanager
def _explaining_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS:
        raise InputError(f"{name} is damaged, has a password or is packed in a rare way. Zip it again.") from None
