"""Where a converted Whisper model lies. Pages ask this, so it imports nothing that reads or runs a model."""

from pathlib import Path

from botprize.base.model_downloads import models_folder
from recordings.speech.settings import MODELS


def converted_folder(model: str) -> Path:
    return models_folder() / f"whisper-{model}"


def is_stored(model: str) -> bool:
    """Whether the default engine can load the model without a network."""
    return (converted_folder(model) if model in MODELS else Path(model).expanduser()).is_dir()
