"""Finds a Whisper model on disk, fetching and converting it the first time. A stored model needs no network."""

import hashlib
import shutil
from pathlib import Path

from botprize.base.atomic_write import replacing
from botprize.base.errors import InputError
from botprize.base.model_downloads import download, locked, models_folder
from botprize.base.progress import Progress, silent
from recordings.speech.settings import MODELS
from recordings.speech.whisper_models import converted_model_check
from recordings.speech.whisper_models.location import converted_folder, is_stored
from recordings.speech.whisper_models.weights import FILES, WEIGHTS

__all__ = ["fetch", "is_stored"]

_CONVERTED_FILES = ("model.bin", "config.json", "tokenizer.json")


def fetch(model: str, engine: str = "faster-whisper", progress: Progress = silent) -> Path:
    """Return the folder from which an engine can load a model."""
    if model in MODELS:
        return _converted(model, progress) if engine == "faster-whisper" else _original(model, progress)
    folder = Path(model).expanduser()
    if not model or not folder.is_dir():
        raise InputError(f'"{model}" is neither a Whisper model nor a folder. Use one of {", ".join(MODELS)}.')
    if engine == "faster-whisper" and (folder / "model.bin").exists():
        converted_model_check.check(_complete(folder, _CONVERTED_FILES))
        return folder
    _complete(folder, FILES)
    return _converted_folder(folder, progress) if engine == "faster-whisper" else folder


def _original(model: str, progress: Progress) -> Path:
    folder = models_folder() / f"whisper-{model}-original"
    if (folder / WEIGHTS).exists():
        return folder
    repository = f"openai/whisper-{model}"
    if elsewhere := _in_hub_cache(repository):
        return elsewhere
    with locked(folder, progress):
        if not (folder / WEIGHTS).exists():
            advice = (
                f"To work offline, run `botprize fetch_models --model {model}` ahead, or name a folder as the model."
            )
            download(repository, FILES, folder, progress, title=f"Whisper {model}", advice=advice)
    return folder


def _in_hub_cache(repository: str) -> Path | None:
    """Return the folder into which another program has already downloaded this model, if one has."""
    # It is slow to import, and a stored model does not need it.
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, WEIGHTS)
    folder = Path(found).parent if isinstance(found, str) else None
    return folder if folder and all((folder / name).is_file() for name in FILES) else None


def _converted(model: str, progress: Progress) -> Path:
    target = converted_folder(model)
    if target.is_dir():
        return target
    original = target.with_name(f"{target.name}-original")
    with locked(target, progress):
        if not target.is_dir():
            keep_original = (original / WEIGHTS).exists()
            source = _original(model, progress)
            try:
                _convert(source, target, progress)
            except InputError as error:
                raise InputError(f"{error} Remove that folder and fetch the model again.") from error
            if not keep_original:  # The original is four times the size, and only openai-whisper reads it.
                shutil.rmtree(original, ignore_errors=True)
    return target


def _converted_folder(source: Path, progress: Progress) -> Path:
    # The folder's name depends on every source file, so that a corrected configuration is converted again.
    stamps = [(status.st_size, status.st_mtime_ns) for status in ((source / name).stat() for name in FILES)]
    version = hashlib.sha256(f"{source.resolve()} {stamps}".encode()).hexdigest()
    target = models_folder() / f"whisper-{version[:16]}"
    if not target.is_dir():
        with locked(target, progress):
            if not target.is_dir():
                _convert(source, target, progress)
    return target


def _convert(source: Path, target: Path, progress: Progress) -> None:
    from recordings.speech.whisper_models.conversion import convert

    with replacing(target) as draft:
        draft.mkdir()
        convert(source, draft, progress)


def _complete(folder: Path, names: tuple[str, ...]) -> Path:
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise InputError(f"{folder} is not a whole Whisper model: it lacks {', '.join(missing)}. Copy those into it.")
    return folder
