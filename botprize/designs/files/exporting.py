"""Writes a study's design with the files of its clips, as a zip or into a folder."""

import hashlib
import shutil
import zipfile
from pathlib import Path
from typing import IO

from botprize.base.atomic_write import replacing
from botprize.base.errors import InputError
from botprize.base.progress import Progress, silent
from botprize.designs.describing import Described
from botprize.designs.files.writing import write_design

TOML_TYPE = "application/toml; charset=utf-8"
_STAGE = "Copying the clips"


def as_toml(described: Described) -> bytes:
    return write_design(described.design, described.notes).encode()


def write_zip(described: Described, out: IO[bytes], progress: Progress = silent) -> None:
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(f"{described.design.values['slug']}.toml", as_toml(described))
        for done, path in enumerate(described.files):
            progress(_STAGE, done / len(described.files))
            with described.open(path) as source, archive.open(path, "w", force_zip64=True) as member:
                shutil.copyfileobj(source, member)


def write_clips(described: Described, folder: Path, progress: Progress = silent) -> None:
    """Put each file at its path below the folder. One that is there already must be the same, and is left alone."""
    for path in described.files:
        if (target := folder / path).exists():
            with described.open(path) as ours, target.open("rb") as theirs:
                if _digest(ours) != _digest(theirs):
                    raise InputError(f"{target} exists and is another file. Choose another folder, or add --no-clips.")
    for done, path in enumerate(described.files):
        progress(_STAGE, done / len(described.files))
        if not (target := folder / path).exists():
            target.parent.mkdir(exist_ok=True)
            with described.open(path) as source, replacing(target) as draft, draft.open("wb") as copy:
                shutil.copyfileobj(source, copy)


def _digest(file: IO[bytes]) -> bytes:
    sha256 = hashlib.sha256()
    while chunk := file.read(2**20):
        sha256.update(chunk)
    return sha256.digest()
